#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "onegin/error.hpp"

namespace onegin::io {

/// A parsed value that knows where it stood, so that a wrong one can be pointed at. Each accessor
/// throws JsonError if the value is of another kind.
struct Json {
  struct Member;
  using Array = std::vector<Json>;
  using Object = std::vector<Member>;

  std::variant<std::monostate, bool, double, std::string, Array, Object> value;
  std::size_t offset = 0;

  template <class Kind>
  bool is() const {
    return std::holds_alternative<Kind>(value);
  }
  bool boolean() const;
  double number() const;
  /// Also the texts that json::number writes for numbers that are not finite.
  double any_number() const;
  std::vector<double> any_numbers() const;
  /// A whole number from 0 to `most`, which by default is the last that a double is sure to hold.
  std::size_t count(std::size_t most = std::size_t{1} << 53) const;
  const std::string& text() const;
  const Array& items() const;
  const Object& members() const;

  /// Null if the object has no such key.
  const Json* find(std::string_view key) const;
  const Json& at(std::string_view key) const;
  void allow_only(std::initializer_list<std::string_view> keys) const;
  /// The position of this text among `names`.
  std::size_t one_of(std::span<const std::string_view> names) const;

  [[noreturn]] void refuse(const std::string& cause) const;
};

struct Json::Member {
  Json key;
  Json value;
};

class JsonError : public Error {
 public:
  JsonError(std::size_t offset, const std::string& cause) : Error(cause), offset(offset) {}

  /// The message with the file's name, the line and the column.
  std::string located(std::string_view text, std::string_view name) const;

  std::size_t offset;
};

/// Throws JsonError, also for repeated keys and for too deep a nesting.
Json parse_json(std::string_view text);

}  // namespace onegin::io
