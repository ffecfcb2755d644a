#pragma once

#include <array>
#include <memory>
#include <vector>

#include "applications/classifier/deltas.hpp"
#include "training/checks/columns.hpp"
#include "training/excerpt.hpp"
#include "training/monitor.hpp"

namespace onegin::classification {

/// Some rows of the data for each class.
using Portion = std::vector<std::vector<training::Piece>>;

std::size_t rows_of(std::span<const training::Piece> pieces);

/// Trains the models of all classes, in any shape and on any portion of the data.
class Trainer {
 public:
  enum class Purpose { trial, result };

  /// Keeps references to all.
  Trainer(const Sequences& data, const Classes& classes, const ClassifierOptions& options,
          training::Monitor& monitor);

  const ClassifierOptions& options() const { return options_; }
  /// Each labelled sequence that has rows and weight, as one piece.
  const Portion& whole() const { return whole_; }
  Deltas deltas(std::size_t order) const { return {order, order == 0 ? Columns() : gaussian_}; }
  bool has_gaussian() const { return !gaussian_.empty(); }
  /// The most symbols of any column if all are of symbols, and otherwise 0.
  double alphabet() const;
  /// With deltas up to this order.
  const Sequences& data(std::size_t order) { return features(order).data.sequences(); }

  std::vector<ClassModel> train(const ClassShape& shape, const Portion& portion, Purpose purpose);

 private:
  using Columns = std::vector<std::size_t>;

  struct Features {
    Features(const Sequences& values, const Deltas& deltas) : data(values, deltas) {}

    Extended data;
    FitOptions options;  ///< With the schema and the families.
    std::vector<training::ColumnProfile> columns;
    std::vector<double> variances;  ///< That are typical within a class.
  };

  const Features& features(std::size_t order);

  const Sequences& data_;
  const Classes& classes_;
  const ClassifierOptions& options_;
  training::Monitor& monitor_;
  Portion whole_;
  std::vector<double> priors_;
  Columns gaussian_;
  std::array<std::unique_ptr<Features>, Deltas::most + 1> features_;
};

}  // namespace onegin::classification
