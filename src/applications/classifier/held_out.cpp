#include "applications/classifier/held_out.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "applications/classifier/scores.hpp"
#include "base/numbers.hpp"

namespace onegin::classification {
namespace {

using Pieces = std::vector<training::Piece>;

constexpr std::size_t fold_count = 3;
constexpr std::size_t most_rows_in_all = 60'000;
constexpr std::size_t least_rows_in_class = 3000;
constexpr std::size_t least_rounds_dealt = 4;
constexpr std::size_t enough_rows_held = 8000;
constexpr std::size_t enough_pieces_held = 100;
constexpr std::size_t pieces_in_class = 12;
constexpr std::size_t longest_piece = 200;

/// Margins within about this part of the usual one count as doubtful.
constexpr double doubtful_share = 0.15;
constexpr double notable_gain = 0.01;  ///< Of log-likelihood, for each cell.
constexpr double clear_ratio = 0.7;

template <class Items, class Measure>
auto median_of(const Items& items, Measure measure) {
  std::vector<decltype(measure(items[0]))> values(items.size());
  std::transform(items.begin(), items.end(), values.begin(), measure);
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

bool must_cut(const Trainer& trainer) {
  if (trainer.options().topology == Topology::left_right) return false;
  const std::size_t count =
      median_of(trainer.whole(), [](const Pieces& own) { return own.size(); });
  return count == 1 ||
         (count < 2 * fold_count && usual_length(trainer.whole()) > 3 * longest_piece);
}

Pieces in_pieces(const Pieces& sequences, std::size_t longest) {
  Pieces pieces;
  for (const training::Piece& whole : sequences) {
    for (std::size_t done = 0; done < whole.length; done += longest) {
      pieces.push_back(
          {whole.sequence, whole.first + done, std::min(longest, whole.length - done)});
    }
  }
  return pieces;
}

/// By how many standard errors the mean of `left` less `right` exceeds `handicap`.
double lead(std::span<const double> left, std::span<const double> right, double handicap = 0) {
  const auto count = static_cast<double>(left.size());
  const double mean = (sum(left) - sum(right)) / count;
  double squares = 0;
  for (std::size_t at = 0; at < left.size(); ++at)
    squares += std::pow(left[at] - right[at] - mean, 2);
  return mean == handicap ? 0 : (mean - handicap) / std::sqrt(squares / (count - 1) / count);
}

}  // namespace

std::size_t usual_length(const Portion& portion) {
  return median_of(portion, [](const Pieces& own) { return rows_of(own) / own.size(); });
}

bool Verdict::beats(const Verdict& other) const {
  if (errs_less(other) || other.errs_less(*this)) return errs_less(other);
  // Likelihoods of different columns cannot be compared.
  return trial.shape.deltas == other.trial.shape.deltas &&
         lead(log_likelihoods, other.log_likelihoods, notable_gain) > 1;
}

bool Verdict::errs_less(const Verdict& other) const {
  return lead(other.soft_errors, soft_errors) > 1;
}

bool Verdict::clearly_beats(const Verdict& other) const {
  return lead(other.soft_errors, soft_errors) > 2 && trial.errors < other.trial.errors &&
         trial.soft_error < clear_ratio * other.trial.soft_error;
}

HeldOut::HeldOut(Trainer& trainer)
    : trainer_(trainer),
      cut_(must_cut(trainer)),
      folds_(fold_count, {Portion(trainer.whole().size())}) {
  const Portion& whole = trainer.whole();
  const std::size_t rows = median_of(whole, [](const Pieces& own) { return rows_of(own); });
  const std::size_t length = std::min(divide_up(rows, pieces_in_class), longest_piece);
  for (std::size_t label = 0; label < whole.size(); ++label) {
    deal(label, cut_ ? in_pieces(whole[label], length) : whole[label],
         std::max(most_rows_in_all / whole.size(), least_rows_in_class));
  }
  const Pieces& first = folds_.front().unseen;
  if (rows_of(first) >= enough_rows_held && first.size() >= enough_pieces_held) folds_.resize(1);
  std::erase_if(folds_, [](const Fold& fold) { return fold.unseen.empty(); });
  // In their own order, an excerpt would join the pieces again.
  for (Fold& fold : folds_) {
    std::reverse(fold.unseen.begin(), fold.unseen.end());
    std::reverse(fold.classes.begin(), fold.classes.end());
  }
}

/// Sequences go round the folds, but the pieces of one, which resemble their neighbours, stay in
/// runs. Evenly spaced rounds are passed over if there are too many rows, and a class's only piece
/// is never held out.
void HeldOut::deal(std::size_t label, std::span<const training::Piece> pieces,
                   std::size_t most_rows) {
  const std::size_t rounds = divide_up(pieces.size(), fold_count);
  const std::size_t wanted = std::max(rounds * most_rows / rows_of(pieces), least_rounds_dealt);
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    if (index / fold_count * wanted % rounds >= wanted) continue;
    const std::size_t own = cut_ ? index * fold_count / pieces.size() : index % fold_count;
    for (std::size_t number = 0; number < fold_count; ++number) {
      Fold& fold = folds_[number];
      const bool held = number == own && pieces.size() > 1;
      (held ? fold.unseen : fold.seen[label]).push_back(pieces[index]);
      if (held) fold.classes.push_back(label);
    }
  }
}

std::size_t HeldOut::count() const {
  std::size_t count = 0;
  for (const Fold& fold : folds_) count += fold.unseen.size();
  return count;
}

Verdict HeldOut::judge(const ClassShape& shape) const {
  Verdict verdict{{shape}};
  std::vector<double> margins;
  for (const Fold& fold : folds_) {
    const auto classes = trainer_.train(shape, fold.seen, Trainer::Purpose::trial);
    const training::Excerpt unseen(trainer_.data(shape.deltas), fold.unseen);
    const Execution execution{trainer_.options().threads};
    Matrix scores = with_priors(log_likelihoods(classes, unseen.sequences(), execution), classes);
    for (std::size_t piece = 0; piece < scores.rows(); ++piece) {
      const std::span<double> row = scores.row(piece);
      const double own = std::exchange(row[fold.classes[piece]], -infinity);
      const std::size_t cells = fold.unseen[piece].length * unseen.sequences().columns();
      verdict.log_likelihoods.push_back(own / static_cast<double>(cells));
      margins.push_back(own == row[argmax(row)] ? 0 : own - row[argmax(row)]);
    }
  }
  // Likelihoods are overconfident, each shape's by another factor, so margins are put to one scale.
  const double usual = median_of(margins, [](double margin) { return std::abs(margin); });
  const double scale = doubtful_share * std::clamp(usual, 1e-6, 1e300);
  for (const double margin : margins) {
    verdict.soft_errors.push_back(1 / (1 + std::exp(margin / scale)));
    verdict.trial.errors += margin <= 0 ? 1 : 0;
  }
  verdict.trial.soft_error = sum(verdict.soft_errors) / static_cast<double>(margins.size());
  return verdict;
}

}  // namespace onegin::classification
