#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "arrays.hpp"
#include "onegin/dataset.hpp"

namespace onegin::python {

/// What a call works on: a borrowed array, or the dataset made from a table.
class Data {
 public:
  using Values = nb::ndarray<nb::ro>;

  Data(Values values, ValueType type, std::span<const std::size_t> lengths);
  explicit Data(std::unique_ptr<const Dataset> dataset);

  /// For an array; a table has columns for these.
  void set_labels(const Array<State>& labels);
  void set_weights(const Array<double>& weights);

  /// The same data, with or without their labels, between borrowed cuts.
  Data as_piece(Cuts& cuts, bool labelled) const;

  /// Null for an array.
  const Dataset* dataset() const { return dataset_.get(); }

  /// Returns `work(sequences)`, with the GIL released and errors in the user's terms.
  template <class Work>
  auto run(const Work& work) const {
    const auto bound = [&] { return work(sequences_); };
    return without_gil([&] { return dataset_ ? dataset_->explaining(bound) : bound(); });
  }

  /// Results for each step as an array with a row for each row of the input.
  template <class Results>
  nb::object per_row(Results results) const {
    return to_numpy(dataset_ ? dataset_->in_input_order(std::move(results)) : std::move(results));
  }

  /// The inverse, for a state in each row of the input.
  std::vector<State> per_step(const Array<State>& states) const;

 private:
  Values values_;
  Array<State> labels_;
  Array<double> weights_;
  std::shared_ptr<const Dataset> dataset_;
  Sequences sequences_;
};

}  // namespace onegin::python
