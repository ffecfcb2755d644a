#include <algorithm>
#include <map>

#include "applications/codes/checks.hpp"
#include "base/numbers.hpp"
#include "onegin/code.hpp"
#include "onegin/families.hpp"
#include "onegin/hmm.hpp"

// The algorithm of Bahl, Cocke, Jelinek and Raviv is the engine's forward-backward, on a chain
// whose state is the content of the register.

namespace onegin {
namespace {

/// A piece of the stream has about this many steps times states.
constexpr std::size_t cells_in_piece = std::size_t{1} << 20;

/// An input and the outputs that are sent with it. States that share them are tied.
using Branch = std::pair<bool, std::uint32_t>;

Hmm register_chain(const ConvolutionalCode& code, std::vector<Branch>& branches) {
  const std::uint32_t newest = 1U << (code.constraint_length() - 1);
  std::vector<Transition> moves;
  std::vector<std::size_t> sources;
  std::map<Branch, std::size_t> known;
  for (std::uint32_t content = 0; content < 2 * newest; ++content) {
    moves.push_back({content, content >> 1, 0.5});
    moves.push_back({content, newest | content >> 1, 0.5});
    const auto [branch, added] =
        known.emplace(Branch(content >= newest, code.send(content)), known.size());
    if (added) branches.push_back(branch->first);
    sources.push_back(branch->second);
  }
  std::vector<double> start(sources.size());
  start[0] = start[newest] = 0.5;
  Transitions transitions = Transitions::sparse(sources.size(), std::move(moves));
  return {std::move(start), transitions, tied(std::move(sources), precomputed(branches.size()))};
}

/// The log-likelihood of each branch at each of the steps, relative to the signs of their values.
/// From step `tail_begins` on, the input is 0.
Matrix branch_evidence(std::span<const Branch> branches, std::span<const double> log_odds,
                       std::size_t outputs, std::size_t tail_begins) {
  Matrix evidence = Matrix::unset(log_odds.size() / outputs, branches.size());
  for (std::size_t step = 0; step < evidence.rows(); ++step) {
    double* cell = evidence.row(step).data();
    for (const auto& [input, sent] : branches) {
      double total = input && step >= tail_begins ? -infinity : 0;
      for (std::size_t output = 0; output < outputs; ++output) {
        const double odds = log_odds[step * outputs + output];
        total -= std::max(0.0, (sent >> output & 1) != 0 ? odds : -odds);  // 0 for NaN
      }
      *cell++ = total;
    }
  }
  return evidence;
}

}  // namespace

Matrix ConvolutionalCode::posteriors(std::span<const double> log_odds, Execution execution) const {
  codes::require_soft_values(log_odds);
  const std::size_t length = message_length(log_odds.size());
  if (length == 0) return Matrix::unset(0, 2);
  std::vector<Branch> branches;
  const Hmm chain = register_chain(*this, branches);
  const std::size_t steps = length + tail();
  const std::size_t stride = std::max<std::size_t>(cells_in_piece / chain.states(), 256);
  // A piece also has the first step of the next.
  std::vector<Cuts> cuts(std::max<std::size_t>(divide_up(steps - 1, stride), 1));
  const auto evidence = [&](std::size_t piece) {
    const std::size_t first = piece * stride;
    const std::size_t count = std::min(stride + 1, steps - first);
    return branch_evidence(branches, log_odds.subspan(first * outputs(), count * outputs()),
                           outputs(), length - std::min(first, length));
  };

  for (std::size_t piece = 0; piece + 1 < cuts.size(); ++piece) {
    cuts[piece].exit.assign(chain.states(), 0);
    chain.log_likelihood(Sequences(evidence(piece)).with_cuts(cuts[piece]), execution);
    cuts[piece + 1].entry = std::move(cuts[piece].reached);
    cuts[piece].exit = std::vector<double>();
  }
  Matrix bits = Matrix::unset(length, 2);
  for (std::size_t piece = cuts.size(), end = length; piece-- > 0; cuts.pop_back()) {
    const Matrix states =
        chain.posteriors(Sequences(evidence(piece)).with_cuts(cuts[piece]), execution);
    if (piece > 0) cuts[piece - 1].exit = std::move(cuts[piece].returned);
    while (end > piece * stride) {
      const std::span<const double> row = states.row(--end - piece * stride);
      bits(end, 0) = sum(row.first(row.size() / 2));
      bits(end, 1) = sum(row.last(row.size() / 2));
    }
  }
  return bits;
}

}  // namespace onegin
