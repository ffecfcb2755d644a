#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/dictionary.hpp"
#include "base/fail.hpp"
#include "io/model/json.hpp"
#include "onegin/hmm.hpp"
#include "onegin/json.hpp"

// What the files of all kinds of model share.

namespace onegin::io {

struct ModelText {
  std::string text;
  std::string name;  ///< For messages.
};

class Source;

ModelText read_model_text(Source& source);
ModelText read_model_text(const std::string& path);

/// Returns `read(root)`. Its errors get the file's name and, if they know it, the place.
template <class Read>
auto read_json(std::string_view text, const std::string& name, Read read) {
  try {
    return read(parse_json(text));
  } catch (const JsonError& error) {
    throw Error(error.located(text, name));
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
}

/// The same for a file.
template <class Read>
auto load_json(const std::string& path, Read read) {
  const ModelText file = read_model_text(path);
  return read_json(file.text, file.name, read);
}

/// The kind and the version, and then the `rest`.
json::Members model_of_kind(std::string_view kind, json::Members rest = {});
/// What the file calls itself, or else "hmm" if it has emissions and "chain" if not.
std::string_view kind_of(const Json& root);
/// The file may leave out its kind and its version.
void check_version(const Json& root, std::string_view kind);
/// A list of texts or numbers, of which none may be repeated.
Dictionary read_names(const Json& list);
std::size_t count_states(const Json& root, std::size_t most);
Schema read_schema(const Json& root);
/// All but the states.
void add_schema(json::Members& members, const Schema& schema);
Hmm read_hmm(const Json& root);

/// Reads what is given state by state: a list for all of them, or an object for some.
class StateReader {
 public:
  StateReader(std::size_t states, const Schema& schema);

  State find(const Json& name) const;
  /// Uniform if `json` is null.
  std::vector<double> start(const Json* json) const;
  Transitions transitions(const Json& json) const;
  /// The last `silent` states need no row.
  std::vector<Transition> moves(const Json& json, std::size_t silent) const;

 private:
  template <class Visit>
  void for_each(const Json& json, Visit visit) const;
  std::vector<Transition> distribution(const Json& json, std::size_t from) const;

  std::size_t states_;
  Dictionary names_;
};

}  // namespace onegin::io
