#include "models/factorial/beam.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <deque>
#include <utility>

#include "base/numbers.hpp"
#include "models/factorial/guesses.hpp"

namespace onegin {
namespace {

/// An impossible move is merely very unlikely, so that a way out of it can be scored.
constexpr double least_log = -1e4;
/// The chance that a hint is wrong, however sure it is.
constexpr double hint_doubt = 0.02;
/// A row's state is decided once at least this many have followed it.
constexpr std::size_t undecided_rows = 1024;

struct Member {
  std::size_t size = 0;
  int shift = 0;
  Code mask = 0;
  const Matrix* effects = nullptr;
  std::vector<double> logs;   ///< Of the transitions, and then of the start.
  std::vector<double> hints;  ///< Their logs, in the present row.

  std::size_t own(Code code) const { return (code & mask) >> shift; }
  Code with(Code code, std::size_t state) const { return (code & ~mask) | state << shift; }
};

class Beam {
 public:
  Beam(const Chains& chains, const Standardised& data, const Explanations& explanations,
       std::span<const Matrix> hints)
      : data_(data), explanations_(explanations), hints_(hints), residual_(data.rows.columns()) {
    int shift = 0;
    for (const std::size_t size : chains.sizes()) {
      const std::size_t chain = members_.size();
      std::vector<double> logs = chains.transitions(chain);
      logs.insert(logs.end(), chains.start(chain).begin(), chains.start(chain).end());
      for (double& value : logs) value = std::max(std::log(value), least_log);
      members_.push_back({size, shift, (std::bit_ceil(size) - 1) << shift, &data.effects[chain],
                          std::move(logs), std::vector<double>(size)});
      shift += std::countr_zero(std::bit_ceil(size));
    }
  }

  /// Best first.
  const std::vector<Guess>& advance(std::size_t row, bool first) {
    row_ = row;
    before_.swap(pool_.all());
    if (first) before_.clear();
    pool_.clear();
    pool_.offer(weigh(read_hints(), 0));
    read_explanations();
    for (std::uint32_t parent = 0; parent < before_.size(); ++parent) follow(parent);
    pool_.prune();
    for (std::size_t round = 0; round < members_.size() && (round < 2 || !pool_.all()[0].varied);
         ++round) {
      std::vector<Guess> leaders;
      for (Guess& guess : pool_.leaders()) {
        if (!std::exchange(guess.varied, true)) leaders.push_back(guess);
      }
      for (const Guess& guess : leaders) vary(guess);
      pool_.prune();
    }
    return pool_.all();
  }

  State state_of(Code code) const {
    std::size_t state = 0;
    for (const Member& member : members_) state = state * member.size + member.own(code);
    return static_cast<State>(state);
  }

 private:
  /// What an explanation does to a guess whose bits under `mask` are `from`.
  struct Change {
    Code mask = 0;
    Code from = 0;
    Code to = 0;
    double prior = 0;
    double hint = 0;
  };

  /// Returns the combination that they favour.
  Code read_hints() {
    Code best = 0;
    for (std::size_t chain = 0; chain < members_.size(); ++chain) {
      Member& member = members_[chain];
      std::ranges::transform(hints_[chain].row(row_), member.hints.begin(),
                             [](double belief) { return std::log(belief + hint_doubt); });
      best = member.with(best, argmax(member.hints));
    }
    return best;
  }

  void read_explanations() {
    changes_.clear();
    jumps_.clear();
    for (const Explanation& explanation : explanations_.of(row_)) {
      Change& change = changes_.emplace_back();
      jumps_.resize(jumps_.size() + residual_.size());
      const std::span<double> jump = std::span(jumps_).last(residual_.size());
      for (const std::size_t index : std::span(explanation.switches).first(explanation.count)) {
        const Switch& part = explanations_.switches()[index];
        const Member& member = members_[part.chain];
        const std::size_t from = part.entry / member.size;
        const std::size_t to = part.entry % member.size;
        change = {change.mask | member.mask, member.with(change.from, from),
                  member.with(change.to, to),
                  change.prior + member.logs[part.entry] - member.logs[from * (member.size + 1)],
                  change.hint + member.hints[to] - member.hints[from]};
        std::ranges::transform(jump, part.jump, jump.begin(), std::plus());
      }
    }
  }

  /// The log probability of each state of a chain, after a guess of the row before.
  const double* moves(const Member& member, std::uint32_t parent) const {
    const std::size_t from = before_.empty() ? member.size : member.own(before_[parent].code);
    return &member.logs[from * member.size];
  }

  /// Leaves the guess's residual behind.
  Guess weigh(Code code, std::uint32_t parent) {
    Guess guess{
        .code = code, .parent = parent, .prior = before_.empty() ? 0 : before_[parent].score};
    for (const Member& member : members_) {
      guess.prior += moves(member, parent)[member.own(code)];
      guess.hint += member.hints[member.own(code)];
    }
    for (std::size_t column = 0; column < residual_.size(); ++column) {
      double rest = data_.rows(row_, column);
      for (const Member& member : members_) rest -= (*member.effects)(member.own(code), column);
      residual_[column] = rest;
    }
    guess.score = guess.prior + log_density([](std::size_t) { return 0; });
    return guess;
  }

  /// Of the row, if `jump(column)` were added to the effects of the guess last weighed.
  template <class Jump>
  double log_density(Jump jump) const {
    double squares = 0;
    for (std::size_t column = 0; column < residual_.size(); ++column) {
      const double gap = residual_[column] - jump(column);
      squares += gap * gap;
    }
    return data_.missing(row_) ? 0 : -squares / 2;
  }

  /// Offers a guess of the row before as it is, and changed by each explanation that it allows.
  void follow(std::uint32_t parent) {
    const Guess same = weigh(before_[parent].code, parent);
    pool_.offer(same);
    const double* jump = jumps_.data();
    for (const Change& change : changes_) {
      const double prior = same.prior + change.prior;
      const double hint = same.hint + change.hint;
      if ((same.code & change.mask) == change.from && prior + hint > pool_.least()) {
        const double score = prior + log_density([&](std::size_t column) { return jump[column]; });
        pool_.offer({same.code ^ change.from ^ change.to, parent, false, prior, score, hint});
      }
      jump += residual_.size();
    }
  }

  /// Offers the guesses that differ from this one in one chain.
  void vary(const Guess& guess) {
    weigh(guess.code, guess.parent);
    for (const Member& member : members_) {
      const std::size_t now = member.own(guess.code);
      const double* logs = moves(member, guess.parent);
      for (std::size_t next = 0; next < member.size; ++next) {
        if (next == now) continue;
        const double prior = guess.prior - logs[now] + logs[next];
        const double score =
            prior + log_density([&](std::size_t column) {
              return (*member.effects)(next, column) - (*member.effects)(now, column);
            });
        pool_.offer({member.with(guess.code, next), guess.parent, false, prior, score,
                     guess.hint - member.hints[now] + member.hints[next]});
      }
    }
  }

  const Standardised& data_;
  const Explanations& explanations_;
  std::span<const Matrix> hints_;
  std::vector<Member> members_;
  std::vector<Guess> before_;
  Guesses pool_;

  std::size_t row_ = 0;
  std::vector<Change> changes_;
  std::vector<double> jumps_;  ///< Of each change.
  std::vector<double> residual_;
};

/// Fills in `path`, which ends at the last row, from the guesses of each of its rows.
void trace_back(const Beam& beam, const std::deque<std::vector<Guess>>& rows,
                std::span<State> path) {
  for (std::size_t row = rows.size(), index = 0; row-- > 0; index = rows[row][index].parent) {
    path[row] = beam.state_of(rows[row][index].code);
  }
}

}  // namespace

std::vector<State> beam_path(const Chains& chains, const Standardised& data,
                             const Explanations& explanations, std::span<const Matrix> hints) {
  Beam beam(chains, data, explanations, hints);
  std::vector<State> path(data.rows.rows());
  std::size_t row = 0;
  for (const std::size_t length : data.lengths) {
    std::deque<std::vector<Guess>> open;
    for (std::size_t step = 0; step < length; ++step) {
      open.push_back(beam.advance(row++, step == 0));
      if (open.size() < 2 * undecided_rows && step + 1 < length) continue;
      trace_back(beam, open, std::span(path).first(row).last(open.size()));
      while (open.size() > undecided_rows) open.pop_front();
    }
  }
  return path;
}

}  // namespace onegin
