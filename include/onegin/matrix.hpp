#pragma once

#include <cstddef>
#include <initializer_list>
#include <new>
#include <span>
#include <vector>

namespace onegin {

namespace detail {

void* allocate(std::size_t bytes);
void release(void* memory) noexcept;

/// Aligns to a cache line and leaves new elements unset, so that results are written only once.
template <class T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class U>
  explicit BufferAllocator(const BufferAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(detail::allocate(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) noexcept { release(memory); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const BufferAllocator&) const = default;
};

}  // namespace detail

/// A vector for results with one element per row. `Buffer<T>(n)` does not set its elements.
template <class T>
using Buffer = std::vector<T, detail::BufferAllocator<T>>;

/// A table of numbers, stored row by row.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::initializer_list<std::initializer_list<double>> rows);
  Matrix(std::size_t rows, std::size_t columns, std::span<const double> values);
  static Matrix filled(std::size_t rows, std::size_t columns, double value);
  static Matrix unset(std::size_t rows, std::size_t columns);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }

  double operator()(std::size_t row, std::size_t column) const {
    return values_[row * columns_ + column];
  }
  double& operator()(std::size_t row, std::size_t column) {
    return values_[row * columns_ + column];
  }
  std::span<const double> row(std::size_t index) const {
    return values().subspan(index * columns_, columns_);
  }
  std::span<double> row(std::size_t index) { return values().subspan(index * columns_, columns_); }
  std::span<const double> values() const { return values_; }
  std::span<double> values() { return values_; }

  bool operator==(const Matrix&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  Buffer<double> values_;
};

}  // namespace onegin
