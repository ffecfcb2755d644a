#pragma once

#include <nanobind/ndarray.h>

#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "bindings.hpp"
#include "onegin/matrix.hpp"

namespace onegin::python {

/// An array from Python, of any shape, stored row by row.
template <class T>
using Array = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

using Grid = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

inline Matrix matrix_of(const Grid& grid) {
  return {grid.shape(0), grid.shape(1), {grid.data(), grid.size()}};
}

template <class T>
std::span<const T> span_of(const Array<T>& array) {
  return {array.data(), array.size()};
}

template <class T>
std::vector<T> vector_of(const Array<T>& array) {
  return {array.data(), array.data() + array.size()};
}

/// Hands the memory of `owner`, in which `values` lie, over to NumPy.
template <class Owner, class T>
nb::object adopt(Owner owner, T* values, std::span<const std::size_t> shape) {
  auto held = std::make_unique<Owner>(std::move(owner));
  const nb::capsule capsule(held.get(),
                            [](void* memory) noexcept { delete static_cast<Owner*>(memory); });
  static_cast<void>(held.release());  // NOLINT(bugprone-unused-return-value): the capsule owns it
  return nb::ndarray<nb::numpy, T>(values, shape.size(), shape.data(), capsule).cast();
}

template <class T, class Allocator>
nb::object to_numpy(std::vector<T, Allocator> vector) {
  const std::size_t shape[] = {vector.size()};
  T* values = vector.data();
  return adopt(std::move(vector), values, shape);
}

inline nb::object to_numpy(Matrix matrix) {
  const std::size_t shape[] = {matrix.rows(), matrix.columns()};
  double* values = matrix.values().data();
  return adopt(std::move(matrix), values, shape);
}

/// A copy that cannot be written to, for the parts of immutable objects.
template <class T>
nb::object read_only(std::span<const T> values, std::span<const std::size_t> shape) {
  std::vector<T> copy(values.begin(), values.end());
  const T* first = copy.data();
  return adopt(std::move(copy), first, shape);
}

template <class T>
nb::object read_only(std::span<const T> values) {
  const std::size_t shape[] = {values.size()};
  return read_only(values, shape);
}

}  // namespace onegin::python
