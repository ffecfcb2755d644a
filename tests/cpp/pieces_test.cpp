#include "onegin/pieces.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "onegin/error.hpp"
#include "onegin/regression.hpp"
#include "support/checks.hpp"

// The expected values are those of the data run whole, which other tests check by enumeration.

namespace onegin {
namespace {

/// A column in memory, cut at given rows.
class Windows final : public Pieces {
 public:
  Windows(const Sequences& whole, std::vector<std::size_t> cuts)
      : whole_(whole), cuts_(std::move(cuts)) {
    cuts_.push_back(0);
    std::sort(cuts_.begin(), cuts_.end());
    cuts_.push_back(whole.rows() - 1);
  }

  double rows() const override { return weighted_rows(whole_); }
  std::uint64_t fingerprint() const override { return onegin::fingerprint(whole_); }
  std::size_t count() const override { return cuts_.size() - 1; }
  std::size_t first_row(std::size_t index) const { return cuts_[index]; }

  void visit(std::size_t index, const Work& work) const override {
    const std::size_t first = cuts_[index];
    const std::size_t end = cuts_[index + 1] + 1;
    std::vector<std::size_t> lengths;
    for (std::size_t sequence = 0; sequence < whole_.count(); ++sequence) {
      const std::size_t from = std::max(whole_.offsets()[sequence], first);
      const std::size_t to = std::min(whole_.offsets()[sequence + 1], end);
      if (from < to) lengths.push_back(to - from);
    }
    work({std::span(static_cast<const double*>(whole_.values()) + first, end - first), lengths});
  }

 private:
  const Sequences& whole_;
  std::vector<std::size_t> cuts_;
};

/// States that stay with the given odds, and otherwise move to any other or only to the next.
Hmm make_model(std::size_t states, double stay, double spacing, bool left_right) {
  Matrix moves = Matrix::filled(states, states, left_right ? 0 : (1 - stay) / (states - 1.0));
  Matrix means = Matrix::unset(states, 1);
  for (std::size_t state = 0; state < states; ++state) {
    const bool last = state + 1 == states;
    moves(state, state) = left_right && last ? 1 : stay;
    if (left_right && !last) moves(state, state + 1) = 1 - stay;
    means(state, 0) = spacing * static_cast<double>(state);
  }
  return {std::vector<double>(states, 1.0 / static_cast<double>(states)), moves,
          gaussian(means, Matrix::filled(states, 1, 1))};
}

void expect_as_whole(const Hmm& model, const Sequences& whole, const Windows& pieces) {
  EXPECT_TRUE(close_to(pieces.log_likelihood(model, {}), model.log_likelihood(whole), 1e-12));
  const Statistics expected = model.statistics(whole);
  const Statistics found = pieces.statistics(model, {});
  EXPECT_TRUE(close_to(found.log_likelihood, expected.log_likelihood, 1e-12));
  for (const auto part : {&Statistics::start, &Statistics::end, &Statistics::transitions})
    EXPECT_TRUE(close_to(found.*part, expected.*part, 1e-8));

  std::vector<Cuts> best = pieces.cuts_for_viterbi(model, {});
  std::vector<Cuts> all = pieces.cuts_for_posteriors(model, {});
  Buffer<State> path;
  std::vector<double> posteriors;
  for (std::size_t index = 0; index < pieces.count(); ++index) {
    pieces.visit(index, [&](const Sequences& piece) {
      const Path own = model.viterbi(piece.with_cuts(best[index]));
      const Matrix probabilities = model.posteriors(piece.with_cuts(all[index]));
      const std::size_t rows = piece.rows() - (index + 1 < pieces.count() ? 1 : 0);
      path.insert(path.end(), own.states.data(), own.states.data() + rows);
      const std::span<const double> values = probabilities.values().first(rows * model.states());
      posteriors.insert(posteriors.end(), values.begin(), values.end());
    });
  }
  EXPECT_TRUE(
      close_to(model.log_probability(whole, path), model.viterbi(whole).log_probability, 1e-12));
  EXPECT_TRUE(close_to(posteriors, model.posteriors(whole).values(), 1e-8));
}

TEST(Pieces, GiveTheResultsOfTheWhole) {
  for (std::uint64_t seed = 0; seed < 96; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    std::mt19937_64 random(seed);
    const std::size_t states = std::array{2, 3, 8}[seed % 3];
    const bool sticky = seed / 3 % 2 == 1;
    const Hmm model =
        make_model(states, sticky ? 0.9999 : 0.8, sticky ? 0.05 : 2, seed / 6 % 2 == 1);
    const std::size_t rows = seed / 12 % 2 == 0 ? 12 : 30000;
    const Matrix values = make_model(states, 0.99, 2, false).sample(rows, seed).observations;
    const std::size_t split = 1 + random() % (rows - 2);
    const auto lengths = seed / 24 % 2 == 0 ? std::vector{rows} : std::vector{split, rows - split};
    const Sequences whole(values, lengths);
    expect_as_whole(model, whole, {whole, {random() % rows, random() % rows, split - seed / 48}});
  }
}

TEST(Pieces, CarryTheRowsThatLagsLookBackOn) {
  const Hmm plain = make_model(2, 0.8, 2, false);
  const Hmm model =
      plain.with(regression(plain.emissions(), {{{0.5, -0.2, 0.1}}, {{-0.3, 0.1, 0.2}}}, 3));
  const Matrix values = model.sample(40, 1).observations;
  const std::vector<std::size_t> lengths = {20, 20};
  const Sequences whole(values, lengths);
  for (std::size_t cut = 0; cut < 37; ++cut)
    expect_as_whole(model, whole, {whole, {cut, cut + 1, cut + 3}});
}

TEST(Pieces, CarryAWeightTooSmallForADouble) {
  const Hmm model = make_model(2, 1, 10, false);
  std::vector<double> values(100, 0.0);
  values.resize(300, 10);
  const Sequences whole(values);
  const Windows pieces(whole, {99});
  expect_as_whole(model, whole, pieces);
  EXPECT_TRUE(close_to(pieces.statistics(model, {}).start[1], 1, 1e-12));
}

TEST(Pieces, HoldMoreSequencesThanRunAtOnce) {
  const Hmm model = make_model(2, 0.8, 2, false);
  const Matrix values = model.sample(240000, 1).observations;
  const std::vector<std::size_t> lengths(80000, 3);
  const Sequences whole(values, lengths);
  expect_as_whole(model, whole, {whole, {10000, 120001, 230000}});
  const std::vector<double> starts = model.statistics(whole).start;
  EXPECT_TRUE(close_to(starts[0] + starts[1], 80000, 1e-12));
}

TEST(Pieces, CarryAnImpossibleSequence) {
  const Hmm model({0.5, 0.5}, Matrix{{1, 0}, {0, 1}}, categorical({{1, 0}, {0, 1}}));
  const std::vector<double> values = {0, 0, 0, 1, 1, 1, 1, 1};
  const Sequences whole(values);
  for (std::size_t cut = 0; cut < 6; ++cut) {
    const Windows pieces(whole, {cut, 6});
    EXPECT_EQ(pieces.log_likelihood(model, {}), -HUGE_VAL);
    EXPECT_THROW(pieces.statistics(model, {}), ImpossibleSequence);
    EXPECT_THROW(pieces.cuts_for_viterbi(model, {}), ImpossibleSequence);
  }
}

}  // namespace
}  // namespace onegin
