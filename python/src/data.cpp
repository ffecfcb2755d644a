#include "data.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cstdint>

#include "base/fail.hpp"

namespace onegin::python {
namespace {

std::optional<ValueType> value_type(nb::dlpack::dtype type) {
  if (type == nb::dtype<double>()) return ValueType::float64;
  if (type == nb::dtype<std::int64_t>()) return ValueType::int64;
  if (type == nb::dtype<float>()) return ValueType::float32;
  if (type == nb::dtype<std::int32_t>()) return ValueType::int32;
  if (type == nb::dtype<std::uint8_t>()) return ValueType::uint8;
  return std::nullopt;
}

/// Nothing if `lengths` is neither a list of integers nor an array of int64, or one is negative.
std::optional<Data> divide(Data::Values values, ValueType type, nb::handle lengths) {
  if (lengths.is_none()) return Data(std::move(values), type, {});
  std::vector<std::size_t> list;
  Array<std::ptrdiff_t> array;
  std::span<const std::size_t> sizes;
  if (nb::isinstance<nb::list>(lengths)) {
    if (!nb::try_cast(lengths, list, false)) return {};
    sizes = list;
  } else {
    if (!nb::try_cast(lengths, array, false) || array.ndim() != 1) return {};
    if (std::ranges::any_of(span_of(array), [](auto length) { return length < 0; })) return {};
    sizes = {reinterpret_cast<const std::size_t*>(array.data()), array.size()};
  }
  // To Sequences, no lengths would mean one sequence.
  static constexpr std::size_t no_rows[] = {0};
  return Data(std::move(values), type, sizes.empty() ? no_rows : sizes);
}

/// Nothing if the array or the lengths must be converted first.
std::optional<Data> borrow(nb::handle array, nb::handle lengths) {
  nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu> values;
  if (!nb::try_cast(array, values, false) || values.ndim() < 1 || values.ndim() > 2) return {};
  const std::optional<ValueType> type = value_type(values.dtype());
  if (!type || reinterpret_cast<std::uintptr_t>(values.data()) % values.itemsize() != 0) return {};
  return divide(Data::Values(values), *type, lengths);
}

}  // namespace

Data::Data(Values values, ValueType type, std::span<const std::size_t> lengths)
    : values_(std::move(values)),
      sequences_(values_.data(), type, values_.shape(0), values_.ndim() == 2 ? values_.shape(1) : 1,
                 lengths) {}

Data::Data(std::unique_ptr<const Dataset> dataset)
    : dataset_(std::move(dataset)), sequences_(dataset_->sequences()) {}

void Data::set_labels(const Array<State>& labels) {
  sequences_ = sequences_.with_labels(span_of(labels));
  labels_ = labels;
}

void Data::set_weights(const Array<double>& weights) {
  sequences_ = sequences_.with_weights(span_of(weights));
  weights_ = weights;
}

Data Data::as_piece(Cuts& cuts, bool labelled) const {
  Data piece = *this;
  piece.sequences_ = (labelled ? sequences_ : sequences_.with_labels({})).with_cuts(cuts);
  return piece;
}

std::vector<State> Data::per_step(const Array<State>& states) const {
  if (!dataset_) return vector_of(states);
  if (states.size() != dataset_->rows()) {
    fail("there are {} states for {} rows", states.size(), dataset_->rows());
  }
  if (sequences_.rows() != dataset_->rows()) {
    fail("the path has no states for the gaps in time; fill them, or pass gaps=\"ignore\"");
  }
  std::vector<State> steps(states.size());
  for (std::size_t row = 0; row < steps.size(); ++row) {
    steps[dataset_->step_of(row)] = states.data()[row];
  }
  return steps;
}

void bind_data(nb::module_& module) {
  nb::class_<Data>(module, "Data")
      .def("set_labels", &Data::set_labels)
      .def("set_weights", &Data::set_weights);
  module.def("borrow", borrow, nb::arg(), nb::arg().none());
}

}  // namespace onegin::python
