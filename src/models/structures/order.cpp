#include <algorithm>

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "models/structures/registry.hpp"
#include "models/structures/sizes.hpp"
#include "onegin/families.hpp"

namespace onegin {
namespace {

/// The expanded states are the histories of 1 to N states, the shorter first. Only the first rows
/// of a sequence use the short ones, which gives each path of states a single expanded path.
///
/// They form a tree in which history h is followed by K (h + 1) + k, for the next state k.
class HigherOrder final : public Structure {
 public:
  explicit HigherOrder(Description description)
      : Structure(std::move(description)),
        states_(describe().parameters[1].shape[1]),
        histories_(describe().parameters[1].shape[0]) {
    std::size_t order = 1;
    std::size_t size = states_;
    for (; size < histories_ && states_ > 1; size *= states_, ++order) short_ += size;
    if (size != histories_) {
      fail("transitions has {} rows, but needs one for each history: a power of the {} states",
           histories_, states_);
    }
    require_room_for_order(states_, order);
  }

  std::size_t states() const override { return states_; }
  bool may_be_stationary() const override { return true; }

  Expansion expand(const EmissionsPtr& emissions) const override {
    const std::vector<double> masses = start_masses();
    const std::vector<double>& table = values_of(describe(), "transitions");
    std::vector<Transition> moves;
    std::vector<std::size_t> reported;
    for (std::size_t from = 0; from < masses.size(); ++from) {
      reported.push_back(from % states_);
      for (std::size_t state = 0; state < states_; ++state) {
        if (from < short_) {
          const std::size_t to = states_ * (from + 1) + state;
          moves.push_back({from, to, masses[to] > 0 ? masses[to] / masses[from] : 0});
        } else {
          const std::size_t entry = (from - short_) * states_ + state;
          moves.push_back({from, short_ + entry % histories_, table[entry]});
        }
      }
    }
    std::vector<double> start(masses.size());
    std::copy_n(masses.begin(), states_, start.begin());
    return {.start = std::move(start),
            .transitions = Transitions::sparse(masses.size(), std::move(moves)),
            .emissions = tied(reported, emissions),
            .reported = reported};
  }

  Description counts(const Expansion& expansion, const Statistics& statistics) const override {
    // A sequence that ends before its Nth row is completed as the model expects.
    std::vector<double> completed(short_ + histories_);
    std::vector<double> arrived = statistics.start;
    const std::span<const double> weights = expansion.transitions.weights();
    for (std::size_t entry = 0; entry < short_ * states_; ++entry) {
      const std::size_t from = entry / states_;
      completed[entry + states_] = (completed[from] + statistics.end[from]) * weights[entry];
      arrived[entry + states_] = statistics.transitions[entry] + completed[entry + states_];
    }
    Description result = describe();
    std::copy_n(&arrived[short_], histories_, values_of(result, "start").begin());
    std::copy_n(&statistics.transitions[short_ * states_], histories_ * states_,
                values_of(result, "transitions").begin());
    return result;
  }

 private:
  /// The probability that a sequence begins with each history.
  std::vector<double> start_masses() const {
    std::vector<double> masses(short_);
    const std::vector<double>& start = values_of(describe(), "start");
    masses.insert(masses.end(), start.begin(), start.end());
    for (std::size_t history = short_; history-- > 0;) {
      masses[history] = sum({&masses[states_ * (history + 1)], states_});
    }
    return masses;
  }

  std::size_t states_;
  std::size_t histories_;
  std::size_t short_ = 0;  ///< Histories of fewer than N states.
};

/// Of all lengths from 1 to `order`.
double count_histories(std::size_t states, std::size_t order) {
  const auto base = static_cast<double>(states);
  return states == 1 ? static_cast<double>(order) : base * (std::pow(base, order) - 1) / (base - 1);
}

}  // namespace

extern const StructureFamily order_family{
    "order",
    {{"start", Domain::distribution, "H"}, {"transitions", Domain::distribution, "HK"}},
    construct_structure<HigherOrder>};

StructurePtr higher_order(std::span<const double> start, const Matrix& transitions) {
  return make_structure(
      {"order", {to_parameter("start", start), to_parameter("transitions", transitions)}});
}

bool has_room_for_order(std::size_t states, std::size_t order) {
  return count_histories(states, order) <= max_states;
}

void require_room_for_order(std::size_t states, std::size_t order) {
  require_room(count_histories(states, order),
               fmt::format("a hidden chain of order {} on {} states, with {:.3g} transitions,",
                           order, states, std::pow(states, order + 1)));
}

}  // namespace onegin
