#include <algorithm>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "emissions/composite/stack.hpp"
#include "models/silent.hpp"
#include "onegin/builder.hpp"

namespace onegin {
namespace {

/// A model copied into a builder, with its states renamed.
class Copy {
 public:
  /// Each state's moves are multiplied by 1 less its element of `leaks`, if there are any.
  Copy(Builder& builder, const Hmm& model, const std::string& prefix,
       std::span<const double> leaks = {})
      : builder_(builder), start_(model.start()) {
    const Transitions& moves = model.transitions();
    for (const std::string& name : node_names(model.schema(), moves.states(), moves.nodes())) {
      names_.push_back(prefix + name);
    }
    for (std::size_t node = 0; node < moves.nodes(); ++node) {
      node < moves.states() ? builder.state(names_[node]) : builder.silent(names_[node]);
      if (moves.offsets()[node] == moves.offsets()[node + 1]) ends_.push_back(names_[node]);
      const double kept = node < leaks.size() ? 1 - leaks[node] : 1;
      for (auto at = moves.offsets()[node]; at < moves.offsets()[node + 1]; ++at) {
        const double weight = kept * moves.weights()[at];
        if (weight > 0) builder.move(names_[node], names_[moves.destinations()[at]], weight);
      }
    }
  }

  const std::vector<std::string>& names() const { return names_; }
  const std::vector<std::string>& ends() const { return ends_; }

  /// `name`, numbered if the model has such a state already.
  std::string unused(const std::string& name) const {
    std::string result = name;
    for (int count = 2; std::count(names_.begin(), names_.end(), result) > 0; ++count) {
      result = fmt::format("{} {}", name, count);
    }
    return result;
  }

  /// Makes the model begin with the larger one.
  void open() const {
    for (std::size_t node = 0; node < start_.size(); ++node) {
      builder_.start(names_[node], start_[node]);
    }
  }

  /// Makes the model begin after a new silent state.
  void open_after(const std::string& begin) const {
    builder_.silent(begin);
    for (std::size_t node = 0; node < start_.size(); ++node) {
      if (start_[node] > 0) builder_.move(begin, names_[node], start_[node]);
    }
  }

 private:
  Builder& builder_;
  std::span<const double> start_;
  std::vector<std::string> names_;
  std::vector<std::string> ends_;
};

Hmm build(const Builder& builder, const std::vector<Piece>& pieces) {
  if (pieces.empty()) fail("there are no models to join");
  std::vector<EmissionsPtr> emissions;
  for (const Piece& piece : pieces) {
    if (piece.model.schema().columns != pieces[0].model.schema().columns) {
      fail(R"(the models "{}" and "{}" have different columns or symbols)", pieces[0].name,
           piece.name);
    }
    emissions.push_back(piece.model.emissions());
  }
  return builder.build(stack(emissions), pieces[0].model.schema());
}

}  // namespace

Hmm in_series(const std::vector<Piece>& pieces) {
  Builder builder;
  std::vector<std::string> ends;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const Piece& piece = pieces[index];
    const Copy copy(builder, piece.model, piece.name + '.');
    index == 0 ? copy.open() : copy.open_after(piece.name);
    for (const std::string& end : ends) builder.move(end, piece.name);
    ends = copy.ends();
    if (ends.empty() && index + 1 < pieces.size()) {
      fail("the model \"{}\" has no end, so nothing can follow it; give it one", piece.name);
    }
  }
  return build(builder, pieces);
}

Hmm in_parallel(const std::vector<Piece>& pieces) {
  double total = 0;
  for (const Piece& piece : pieces) total += piece.weight;
  Builder builder;
  std::size_t ending = 0;
  for (const Piece& piece : pieces) {
    if (!(piece.weight > 0 && piece.weight < infinity)) {
      fail("the weight of \"{}\" is {}; it must be above 0", piece.name, piece.weight);
    }
    const Copy copy(builder, piece.model, piece.name + '.');
    copy.open_after(piece.name);
    builder.start(piece.name, piece.weight / total);
    ending += copy.ends().empty() ? 0 : 1;
  }
  if (ending > 0 && ending < pieces.size()) {
    fail("only {} of these {} models have an end; give one to all or none", ending, pieces.size());
  }
  return build(builder, pieces);
}

Hmm in_loop(const Hmm& model, double again) {
  if (!(again >= 0 && again <= 1)) fail("again is {}, which is not a probability", again);
  Builder builder;
  const Copy copy(builder, model, "");
  if (copy.ends().empty()) fail("the model has no end, so it cannot begin again; give it one");
  const std::string begin = copy.unused("begin");
  const std::string turn = copy.unused("turn");
  copy.open_after(begin);
  builder.start(begin).silent(turn).move(turn, begin, again);
  for (const std::string& end : copy.ends()) builder.move(end, turn);
  if (again < 1) builder.silent(copy.unused("end")).move(turn, copy.unused("end"), 1 - again);
  return builder.build(model.emissions(), model.schema());
}

Hmm with_end(const Hmm& model, std::span<const double> probabilities) {
  if (probabilities.size() != model.states()) {
    fail("there are {} probabilities of ending for {} states", probabilities.size(),
         model.states());
  }
  Builder builder;
  const Copy copy(builder, model, "", probabilities);
  const std::string end = copy.unused("end");
  builder.silent(end);
  copy.open();
  for (std::size_t state = 0; state < model.states(); ++state) {
    const double chance = probabilities[state];
    if (!(chance >= 0 && chance <= 1)) fail("end[{}] is {}, not a probability", state, chance);
    if (chance > 0) builder.move(copy.names()[state], end, chance);
  }
  if (sum(probabilities) == 0) fail("no state may end; give at least one a probability above 0");
  return builder.build(model.emissions(), model.schema());
}

}  // namespace onegin
