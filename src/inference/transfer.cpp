#include "inference/transfer.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/numbers.hpp"
#include "base/scratch.hpp"

namespace onegin::inference {
namespace {

class Transfers {
 public:
  Transfers(const Problem& problem, Paths paths, std::span<const Seam> seams)
      : problem_(problem), paths_(paths), states_(problem.states()), terms_(states_) {
    for (const Seam& seam : seams) {
      if (slices_.empty() || slices_.back() != seam.before) slices_.push_back(seam.before);
      slices_.push_back(seam.after);
    }
    find_cores();
    find_end_emissions();
  }

  void run_forward(std::span<const Seam> seams) {
    const Scratch<> arrived(states_);
    for (std::size_t index = 0; index < slices_.size(); ++index) {
      Leg& slice = *slices_[index];
      const double* core = cores_[index].reached;
      slice.score = cores_[index].score + end_offsets_[2 * index];
      for (std::size_t to = 0; to < states_; ++to) {
        arrived[to] = combine([&](std::size_t from) {
          return slice.entry[from] + end_emissions(2 * index)[from] + core[from * states_ + to];
        });
      }
      if (slice.reached == nullptr) {
        slice.score += end_offsets_[2 * index + 1] +
                       combine([&](std::size_t to) { return arrived[to] + leaving(index, to); });
      } else {
        slice.score += subtract_largest(arrived.span());
        std::copy_n(arrived.data(), states_, slice.reached);
      }
      if (seams.empty() || seams.front().before != &slice) continue;
      std::copy_n(arrived.data(), states_, seams.front().entry.begin());
      seams = seams.subspan(1);
    }
  }

  void run_backward(std::span<const Seam> seams) {
    for (std::size_t index = slices_.size(); index-- > 0;) {
      if (seams.empty() || seams.back().after != slices_[index]) continue;
      const double* core = cores_[index].reached;
      const std::span<double> exit = seams.back().exit;
      for (std::size_t from = 0; from < states_; ++from) {
        exit[from] =
            combine([&](std::size_t to) { return core[from * states_ + to] + leaving(index, to); });
      }
      subtract_largest(exit);
      seams = seams.first(seams.size() - 1);
    }
  }

 private:
  /// A slice's matrix leaves out the emissions of its first and last rows, so that it serves both
  /// directions. Row i is therefore a recursion that enters the second row from state i.
  void find_cores() {
    const std::size_t size = states_ * states_;
    Matrix log_transitions = problem_.transitions.matrix();
    for (double& value : log_transitions.values()) value = std::log(value);
    matrices_.resize(slices_.size() * size);
    for (const Leg* slice : slices_) {
      cores_.push_back({.first = slice->first + 1,
                        .rows = slice->rows - 1,
                        .entry = log_transitions.values().data(),
                        .reached = &matrices_[cores_.size() * size]});
    }
    carry(problem_, addresses(cores_), paths_, Direction::forward, states_);
  }

  /// Of the first and the last row of each slice, in turn.
  void find_end_emissions() {
    const std::size_t ends = 2 * slices_.size();
    end_emissions_.resize(ends * states_);
    const Scratch<> tile(states_ * lanes);
    for (std::size_t first = 0; first < ends; first += lanes) {
      const std::size_t count = std::min(lanes, ends - first);
      kernels::Block block{.tiles = 1};
      for (std::size_t lane = 0; lane < count; ++lane) {
        const Leg& slice = *slices_[(first + lane) / 2];
        block.first[lane] = lane % 2 == 0 ? slice.first : slice.last();
      }
      problem_.evidence.log_likelihoods(block, tile.data());
      for (std::size_t lane = 0; lane < count; ++lane) {
        const std::span<double> logs = end_emissions(first + lane);
        for (std::size_t state = 0; state < states_; ++state)
          logs[state] = tile[state * lanes + lane];
        end_offsets_.push_back(subtract_largest(logs));
      }
    }
  }

  std::span<double> end_emissions(std::size_t end) {
    return {&end_emissions_[end * states_], states_};
  }

  /// The weight of what follows a state in the last row of a slice, that row included.
  double leaving(std::size_t index, std::size_t state) {
    const double* exit = slices_[index]->exit;
    return end_emissions(2 * index + 1)[state] + (exit == nullptr ? 0 : exit[state]);
  }

  template <class Term>
  double combine(Term term) {
    for (std::size_t state = 0; state < states_; ++state) terms_[state] = term(state);
    return paths_ == Paths::best ? terms_[argmax(terms_)] : log_sum_exp(terms_);
  }

  const Problem& problem_;
  Paths paths_;
  std::size_t states_;
  std::vector<double> terms_;
  std::vector<Leg*> slices_;
  std::vector<Leg> cores_;
  std::vector<double> matrices_;
  std::vector<double> end_emissions_;
  std::vector<double> end_offsets_;
};

}  // namespace

void transfer(const Problem& problem, Paths paths, std::span<const Seam> seams) {
  Transfers transfers(problem, paths, seams);
  transfers.run_forward(seams);
  transfers.run_backward(seams);
}

}  // namespace onegin::inference
