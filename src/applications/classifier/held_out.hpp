#pragma once

#include <vector>

#include "applications/classifier/trainer.hpp"

namespace onegin::classification {

/// How a shape did, with an element of each vector for each piece that was held out.
struct Verdict {
  ShapeTrial trial;
  std::vector<double> soft_errors;
  std::vector<double> log_likelihoods;  ///< Under the piece's own class, for each cell.

  /// By more than chance would explain.
  bool errs_less(const Verdict& other) const;
  bool errs_no_more(const Verdict& other) const { return !other.errs_less(*this); }
  /// By errors or, where chance would explain their difference, by likelihood.
  bool beats(const Verdict& other) const;
  /// By a large part of the errors, and beyond doubt.
  bool clearly_beats(const Verdict& other) const;
};

/// Cross-validation within each class. Long data are thinned, and only their first fold is used.
class HeldOut {
 public:
  /// Keeps a reference to `trainer`.
  explicit HeldOut(Trainer& trainer);

  /// Whether the sequences were too few, and were cut into pieces.
  bool cut() const { return cut_; }
  std::size_t count() const;
  Verdict judge(const ClassShape& shape) const;

 private:
  struct Fold {
    Portion seen;
    std::vector<training::Piece> unseen;
    std::vector<std::size_t> classes;  ///< Of those.
  };

  void deal(std::size_t label, std::span<const training::Piece> pieces, std::size_t most_rows);

  Trainer& trainer_;
  bool cut_;
  std::vector<Fold> folds_;
};

/// The median over the classes of the mean length of their sequences.
std::size_t usual_length(const Portion& portion);

}  // namespace onegin::classification
