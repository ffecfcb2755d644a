#include "onegin/matrix.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "base/fail.hpp"
#include "base/numbers.hpp"

namespace onegin {

void* detail::allocate(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  // With aligned_alloc, glibc seldom reuses a freed block for the next of its size, and a loop over
  // large buffers grows without bound. So the byte before each says how far it was moved up.
  auto* block = static_cast<std::uint8_t*>(std::malloc(round_up(bytes, cache_line) + cache_line));
  if (block == nullptr) throw std::bad_alloc();
  const std::size_t shift = cache_line - reinterpret_cast<std::uintptr_t>(block) % cache_line;
  std::uint8_t* memory = block + shift;
  memory[-1] = static_cast<std::uint8_t>(shift);
#ifdef MADV_HUGEPAGE
  // Faulting in a large result by small pages takes longer than computing it.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* inner = memory;
  if (std::align(huge_page, huge_page, inner, bytes) != nullptr) {
    madvise(inner, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
  return memory;
}

void detail::release(void* memory) noexcept {
  auto* bytes = static_cast<std::uint8_t*>(memory);
  if (bytes != nullptr) std::free(bytes - bytes[-1]);
}

Matrix::Matrix(std::initializer_list<std::initializer_list<double>> rows)
    : rows_(rows.size()), columns_(rows.size() == 0 ? 0 : rows.begin()->size()) {
  for (const auto& row : rows) {
    if (row.size() != columns_) {
      fail("a matrix has a row of {} values after one of {}", row.size(), columns_);
    }
    values_.insert(values_.end(), row);
  }
}

Matrix::Matrix(std::size_t rows, std::size_t columns, std::span<const double> values)
    : rows_(rows), columns_(columns), values_(values.begin(), values.end()) {
  if (values.size() != rows * columns) {
    fail("{} values do not fill a matrix of {} x {}", values.size(), rows, columns);
  }
}

Matrix Matrix::filled(std::size_t rows, std::size_t columns, double value) {
  Matrix matrix = unset(rows, columns);
  std::fill(matrix.values_.begin(), matrix.values_.end(), value);
  return matrix;
}

Matrix Matrix::unset(std::size_t rows, std::size_t columns) {
  Matrix matrix;
  if (columns != 0 && rows > matrix.values_.max_size() / columns) throw std::bad_alloc();
  matrix.rows_ = rows;
  matrix.columns_ = columns;
  matrix.values_.resize(rows * columns);
  return matrix;
}

}  // namespace onegin
