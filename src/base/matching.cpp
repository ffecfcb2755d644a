#include "base/matching.hpp"

#include "base/numbers.hpp"

namespace onegin {
namespace {

/// The Hungarian method: each row is seated by the cheapest chain of moves, under prices that make
/// every seated row content with its column.
class Matching {
 public:
  explicit Matching(const Matrix& gains)
      : gains_(gains), size_(gains.rows()), owners_(size_ + 1, size_), prices_(size_ + 1) {
    for (std::size_t row = 0; row < size_; ++row) seat(row);
  }

  std::vector<std::size_t> columns() const {
    std::vector<std::size_t> columns(size_);
    for (std::size_t column = 0; column < size_; ++column) columns[owners_[column]] = column;
    return columns;
  }

 private:
  double profit(std::size_t row, std::size_t column) const {
    return column == size_ ? 0 : gains_(row, column) - prices_[column];
  }

  /// The new row waits in a spare column after the others.
  void seat(std::size_t row) {
    std::vector<double> costs(size_ + 1, infinity);
    std::vector<std::size_t> previous(size_);
    std::vector<bool> settled(size_ + 1);
    std::size_t column = size_;
    owners_[column] = row;
    costs[column] = 0;
    while (owners_[column] != size_) {
      settled[column] = true;
      const std::size_t from = column;
      for (std::size_t to = 0; to < size_; ++to) {
        if (settled[to]) continue;
        const double cost = costs[from] + profit(owners_[from], from) - profit(owners_[from], to);
        if (cost < costs[to]) {
          costs[to] = cost;
          previous[to] = from;
        }
        if (column == from || costs[to] < costs[column]) column = to;
      }
    }
    for (std::size_t other = 0; other < size_; ++other) {
      if (settled[other]) prices_[other] += costs[column] - costs[other];
    }
    for (; column != size_; column = previous[column]) owners_[column] = owners_[previous[column]];
  }

  const Matrix& gains_;
  std::size_t size_;
  std::vector<std::size_t> owners_;  ///< The row in each column; `size_` if there is none.
  std::vector<double> prices_;
};

}  // namespace

std::vector<std::size_t> best_matching(const Matrix& gains) { return Matching(gains).columns(); }

}  // namespace onegin
