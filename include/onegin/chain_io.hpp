#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onegin/chain_fit.hpp"
#include "onegin/dataset.hpp"
#include "onegin/pagerank.hpp"
#include "onegin/read.hpp"
#include "onegin/write.hpp"

// Chains and edge lists in files and on the screen (docs/chains.md).

namespace onegin {

/// `fit_chain` with the dataset's schema, and with its warnings put before the fit's own. The
/// dataset has one categorical column.
ChainFit fit_chain(const Dataset& data, ChainOptions options = {});

/// The states that have these names. Throws Error for any other.
std::vector<State> states_named(const MarkovChain& chain, std::span<const std::string> names);

/// A saved chain loads again to the bit. The file of an HMM loads as its hidden chain.
void save(const MarkovChain& chain, const std::string& path);
MarkovChain load_chain(const std::string& path);
std::string to_json(const MarkovChain& chain);
MarkovChain chain_from_json(std::string_view text, const std::string& name = "model");

/// What a report tells beyond a chain's transitions, classes and long run.
struct ChainQuestions {
  std::vector<State> targets;  ///< If there are any, when the chain reaches them.
  std::size_t steps = 0;       ///< If above 0, the transitions over that many steps.
  std::size_t durations = 0;   ///< The probabilities of visits up to this length.
};

/// For a person to read. Large chains are abridged.
std::string summary(const MarkovChain& chain, const ChainQuestions& questions = {});
std::string summary(const ChainFit& fit);
/// The same in full, as one JSON object each.
std::string analysis_json(const MarkovChain& chain, const ChainQuestions& questions = {});
std::string to_json(const ChainFit& fit);
std::string to_dot(const MarkovChain& chain);

/// The chain's column. A column of ids comes first if there are several sequences. Each continues
/// from `history`.
void write_sample(Output& output, const MarkovChain& chain, const SampleOptions& options,
                  std::span<const State> history = {});

/// The edges in a table, with its nodes numbered.
class EdgeList {
 public:
  /// The ends of the edges are `choices.columns`, or the first two. Their weights are in
  /// `choices.weights`, or in a third column that has no name or is called "weight".
  EdgeList(Table table, const Choices& choices);

  /// It borrows from this object.
  Edges edges() const { return {sources_, targets_, weights_}; }
  std::string name(std::size_t node) const;
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void read_weights(Table& table, TableColumn& column);
  void number_nodes(const Table& table, TableColumn& sources, TableColumn& targets);

  Buffer<std::int32_t> sources_;
  Buffer<std::int32_t> targets_;
  Buffer<double> weights_;
  std::vector<std::string> names_;  ///< None if the nodes are their own numbers.
  std::vector<std::string> warnings_;
};

/// `node,rank` for the `top` nodes that have an edge, the highest first.
void write_ranks(Output& output, const EdgeList& list, std::span<const double> ranks,
                 std::size_t top);

}  // namespace onegin
