#include "io/model/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <istream>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "base/numbers.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace onegin::io {
namespace {

/// Lets the builder see how far the parser has read, which the parser does not tell.
class Cursor : public std::streambuf {
 public:
  explicit Cursor(std::string_view text) {
    char* begin = const_cast<char*>(text.data());
    setg(begin, begin, begin + text.size());
  }
  std::size_t offset() const { return gptr() - eback(); }
};

/// Turns the parser's events into a tree.
class Builder {
 public:
  Builder(std::string_view text, const Cursor& cursor) : text_(text), cursor_(cursor) {}

  Json take() { return std::move(root_); }

  bool null() { return add({{}, token()}); }
  bool boolean(bool value) { return add({value, token()}); }
  bool binary(const nlohmann::json::binary_t& /*value*/) { return null(); }
  bool number_float(double value, const std::string& /*text*/) { return add({value, token()}); }
  bool number_integer(std::int64_t value) { return add({static_cast<double>(value), token()}); }
  bool number_unsigned(std::uint64_t value) { return add({static_cast<double>(value), token()}); }
  bool string(const std::string& value) { return add({value, token()}); }
  bool start_array(std::size_t /*size*/) { return open({Json::Array(), token()}); }
  bool start_object(std::size_t /*size*/) { return open({Json::Object(), token()}); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    std::get<Json::Object>(open_.back().value).push_back({{name, token()}, {}});
    return true;
  }

  bool end_object() {
    std::unordered_set<std::string_view> keys;
    for (const Json::Member& member : open_.back().members()) {
      const std::string& name = member.key.text();
      if (!keys.insert(name).second) member.key.refuse(in_quotes(name) + " is given twice");
    }
    return close();
  }

  static bool parse_error(std::size_t read, const std::string& /*token*/,
                          const std::exception& error) {
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash == std::string_view::npos ? cause.find("] ") + 2 : dash + 3);
    throw JsonError(read - 1, "not JSON: " + printable(cause.substr(0, cause.find("; last read"))));
  }

 private:
  /// Where the token that was just read began.
  std::size_t token() {
    return text_.find_first_not_of(" \t\r\n,:", std::exchange(previous_end_, cursor_.offset()));
  }

  bool add(Json value) {
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (auto* items = std::get_if<Json::Array>(&open_.back().value)) {
      items->push_back(std::move(value));
    } else {
      std::get<Json::Object>(open_.back().value).back().value = std::move(value);
    }
    return true;
  }

  bool open(Json value) {
    if (open_.size() == max_json_depth) {
      value.refuse(fmt::format("nested deeper than the limit of {}", max_json_depth));
    }
    open_.push_back(std::move(value));
    return true;
  }

  bool close() {
    token();
    Json value = std::move(open_.back());
    open_.pop_back();
    return add(std::move(value));
  }

  std::string_view text_;
  const Cursor& cursor_;
  std::size_t previous_end_ = 0;
  std::vector<Json> open_;
  Json root_;
};

template <class Kind>
const Kind& expect(const Json& json, const char* kind) {
  if (!json.is<Kind>()) json.refuse(fmt::format("expected {} here", kind));
  return std::get<Kind>(json.value);
}

}  // namespace

bool Json::boolean() const { return expect<bool>(*this, "true or false"); }
double Json::number() const { return expect<double>(*this, "a number"); }
const std::string& Json::text() const { return expect<std::string>(*this, "a text in quotes"); }
const Json::Array& Json::items() const { return expect<Array>(*this, "a list in [ ]"); }
const Json::Object& Json::members() const { return expect<Object>(*this, "an object in { }"); }

double Json::any_number() const {
  constexpr std::array<std::string_view, 4> names = {"inf", "-inf", "nan", "-nan"};
  constexpr std::array values = {infinity, -infinity, not_a_number, not_a_number};
  return is<std::string>() ? values[one_of(names)] : number();
}

std::vector<double> Json::any_numbers() const {
  std::vector<double> values;
  for (const Json& item : items()) values.push_back(item.any_number());
  return values;
}

std::size_t Json::count(std::size_t most) const {
  if (number() < 0 || number() > static_cast<double>(most) || number() != std::floor(number())) {
    refuse(fmt::format("expected a whole number up to {}, not {}", most, number()));
  }
  return static_cast<std::size_t>(number());
}

const Json* Json::find(std::string_view key) const {
  for (const Member& member : members()) {
    if (member.key.text() == key) return &member.value;
  }
  return nullptr;
}

const Json& Json::at(std::string_view key) const {
  const Json* found = find(key);
  if (found == nullptr) refuse(fmt::format("this object lacks \"{}\"", key));
  return *found;
}

void Json::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const Member& member : members()) member.key.one_of({keys.begin(), keys.size()});
}

std::size_t Json::one_of(std::span<const std::string_view> names) const {
  const auto found = std::find(names.begin(), names.end(), text());
  if (found == names.end()) {
    const std::vector<std::string> known(names.begin(), names.end());
    refuse(fmt::format("{} is unknown here; expected one of {}", in_quotes(text()), listed(known)));
  }
  return found - names.begin();
}

void Json::refuse(const std::string& cause) const { throw JsonError(offset, cause); }

std::string JsonError::located(std::string_view text, std::string_view name) const {
  const std::string_view before = text.substr(0, offset);
  return fmt::format("{}, line {}, column {}: {}", name, 1 + count_line_ends(before),
                     1 + count_characters(before.substr(before.rfind('\n') + 1)), what());
}

Json parse_json(std::string_view text) {
  Cursor cursor(text);
  std::istream stream(&cursor);
  Builder builder(text, cursor);
  nlohmann::json::sax_parse(stream, &builder);
  return builder.take();
}

}  // namespace onegin::io
