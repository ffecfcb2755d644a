#include "onegin/any_model.hpp"

#include "io/chain/file.hpp"
#include "io/classifier/file.hpp"
#include "io/match/file.hpp"
#include "io/model/model_parts.hpp"
#include "io/model/record.hpp"
#include "io/profile/file.hpp"
#include "io/tagger/file.hpp"
#include "onegin/chain_io.hpp"
#include "onegin/classifier_io.hpp"
#include "onegin/match_io.hpp"
#include "onegin/profile_io.hpp"
#include "onegin/summary.hpp"
#include "onegin/tagger_io.hpp"

namespace onegin {
namespace {

AnyModel read_any(const io::Json& root) {
  const std::string_view kind = io::kind_of(root);
  if (kind == "chain") return io::read_chain(root);
  if (kind == "classifier") return io::read_classifier(root);
  if (kind == "tagger") return io::read_tagger(root);
  if (kind == "profile") return io::read_profile(root);
  if (kind == "pair") return io::read_pair_hmm(root);
  return io::read_recorded(root);
}

}  // namespace

AnyModel load_any(const std::string& path) { return io::load_json(path, read_any); }

std::string summary(const AnyModel& model) {
  return std::visit([](const auto& held) { return summary(held); }, model);
}

std::string to_json(const AnyModel& model) {
  return std::visit([](const auto& held) { return to_json(held); }, model);
}

std::string to_dot(const AnyModel& model) {
  if (const auto* recorded = std::get_if<RecordedModel>(&model)) return to_dot(recorded->model);
  if (const auto* chain = std::get_if<MarkovChain>(&model)) return to_dot(*chain);
  fail("only an HMM or a Markov chain has a graph of its states");
}

}  // namespace onegin
