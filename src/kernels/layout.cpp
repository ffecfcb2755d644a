#include "kernels/layout.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "base/scratch.hpp"
#include "base/value_type.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/layout.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {
namespace {

template <class T>
HWY_INLINE Vector load_converted(const T* from) {
  const auto stored = hn::LoadU(hn::Rebind<T, Tag>(), from);
  if constexpr (std::is_same_v<T, double>) {
    return stored;
  } else if constexpr (std::is_same_v<T, std::int64_t>) {
    return hn::ConvertTo(tag, stored);
  } else if constexpr (std::is_same_v<T, std::uint8_t>) {
    return hn::PromoteTo(tag, hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(), stored));
  } else {
    return hn::PromoteTo(tag, stored);
  }
}

Irregular classify(const double* values, std::size_t count) {
  auto missing = hn::FirstN(tag, 0);
  auto infinite = missing;
  for (std::size_t index = 0; index < count; index += vector_size) {
    const Vector value = load(values + index);
    missing = hn::Or(missing, hn::IsNaN(value));
    infinite = hn::Or(infinite, hn::IsInf(value));
  }
  return {!hn::AllFalse(tag, missing), !hn::AllFalse(tag, infinite)};
}

/// A live stream's one row, in every lane.
Irregular repeat_row(std::span<const double> row, double* out) {
  Irregular found;
  for (const double value : row) {
    for (std::size_t part = 0; part < vectors_per_tile; ++part, out += vector_size) {
      store(splat(value), out);
    }
    found = {found.missing || std::isnan(value), found.infinite || std::isinf(value)};
  }
  return found;
}

/// Returns whether every value is finite.
template <class T>
bool gather_typed(const T* values, const RowTable& table, const Block& block, double* out) {
  const std::size_t columns = table.columns;
  const std::size_t count = block.tiles * columns;
  Vector poison = splat(0);  // Zero times anything but a finite number is NaN.
  for (std::size_t group = 0; group < lanes; group += vector_size) {
    const std::size_t* first = &block.first[group];
    const std::size_t last = std::min(*std::max_element(first, first + vector_size), table.rows);
    const std::size_t inside = std::min(block.tiles, table.rows - last) * columns;
    const std::size_t whole = inside < vector_size ? 0 : inside;
    // Sixteen short runs defeat the hardware's own prefetching.
    const std::size_t ahead = last + 2 * block.tiles <= table.rows ? count : 0;
    const T* from[vector_size];
    for (std::size_t lane = 0; lane < vector_size; ++lane) {
      from[lane] = values + std::min(first[lane], last) * columns;
    }
    for (std::size_t next = 0; next < whole; next += vector_size) {
      const std::size_t index = std::min(next, whole - vector_size);
      Vector square[vector_size];
      ONEGIN_UNROLL
      for (std::size_t lane = 0; lane < vector_size; ++lane) {
        square[lane] = load_converted(from[lane] + index);
        hwy::Prefetch(from[lane] + index + ahead);
      }
      transpose(square);
      Vector total = splat(0);
      ONEGIN_UNROLL
      for (std::size_t row = 0; row < vector_size; ++row) {
        store(square[row], out + (index + row) * lanes + group);
        if constexpr (std::is_floating_point_v<T>) total = hn::Add(total, square[row]);
      }
      poison = hn::MulAdd(total, splat(0), poison);
    }
    if (whole == count) continue;
    for (std::size_t tile = whole / columns; tile < block.tiles; ++tile) {
      for (std::size_t lane = 0; lane < vector_size; ++lane) {
        const T* row = values + std::min(first[lane] + tile, table.rows - 1) * columns;
        double* to = out + tile * columns * lanes + group + lane;
        for (std::size_t column = 0; column < columns; ++column) {
          to[column * lanes] = static_cast<double>(row[column]);
        }
      }
    }
    for (std::size_t index = whole; index < count; ++index) {
      poison = hn::MulAdd(load(out + index * lanes + group), splat(0), poison);
    }
  }
  return hn::AllFalse(tag, hn::IsNaN(poison));
}

using IndexTag = hn::RebindToSigned<Tag>;

/// Returns whether all the values were symbols or missing.
bool find_indices(const Tiles& rows, std::size_t symbols, std::int64_t* indices) {
  const Vector alphabet = splat(static_cast<double>(symbols));
  const Vector last = splat(static_cast<double>(symbols - 1));
  const Vector shifter = splat(0x1p52);  // Adding it rounds, and leaves the index in the low bits.
  Vector error = splat(0);
  for (std::size_t tile = 0; tile < rows.count; ++tile) {
    ONEGIN_UNROLL
    for (std::size_t lane = 0; lane < lanes; lane += vector_size, indices += vector_size) {
      const Vector value = load(rows.at(tile, 0) + lane);
      const auto present = hn::Eq(value, value);
      const Vector nearest = hn::Min(hn::Max(value, splat(0)), last);
      const Vector shifted = hn::Add(hn::IfThenElse(present, nearest, alphabet), shifter);
      const Vector miss = hn::Sub(hn::Sub(shifted, shifter), value);
      error = hn::Or(error, hn::IfThenElseZero(present, miss));
      hn::Store(hn::BitCast(IndexTag(), hn::Xor(shifted, shifter)), IndexTag(), indices);
    }
  }
  return hn::AllTrue(tag, hn::Eq(error, splat(0)));
}

/// Where up to a vector's worth of a table's columns go.
struct Columns {
  double* out;
  std::size_t tile_stride;
  std::size_t count;
  double* extra;  ///< For the column after them, unless null.
};

struct LookUp {
  std::size_t tiles;
  const std::int64_t* indices;
  const double* table;
  std::size_t symbols;
  std::size_t stride;

  /// Loads each symbol's row of the table, and transposes.
  void copy_rows(std::size_t first, const Columns to) const {
    const double* from = table + first;
    const std::size_t row_size = stride;
    const std::int64_t* index = indices;
    for (std::size_t row = 0, end = tiles * lanes; row < end; row += vector_size) {
      Vector square[vector_size];
      ONEGIN_UNROLL
      for (Vector& part : square) part = load(from + static_cast<std::size_t>(*index++) * row_size);
      transpose(square);
      double* out = to.out + row / lanes * to.tile_stride + row % lanes;
      ONEGIN_UNROLL
      for (std::size_t column = 0; column < vector_size; ++column) {
        if (column < to.count) {
          store(square[column], out + column * lanes);
        } else if (column == to.count && to.extra != nullptr) {
          store(square[column], to.extra + row);
        }
      }
    }
  }

  /// For an alphabet so small that two vectors hold a column of the table.
  void shuffle(std::size_t first, const Columns to) const {
    Vector halves[2][vector_size];
    for (std::size_t half = 0; half < 2; ++half) {
      for (std::size_t row = 0; row < vector_size; ++row) {
        halves[half][row] =
            load(table + std::min(half * vector_size + row, symbols) * stride + first);
      }
      transpose(halves[half]);
    }
    const std::size_t columns = to.count + (to.extra == nullptr ? 0 : 1);
    for (std::size_t column = 0; column < columns; ++column) {
      const bool is_extra = column == to.count;
      shuffle_column(halves[0][column], halves[1][column],
                     is_extra ? to.extra : to.out + column * lanes,
                     is_extra ? lanes : to.tile_stride);
    }
  }

  HWY_INLINE void shuffle_column(Vector low, Vector high, double* out,
                                 std::size_t tile_stride) const {
    const IndexTag index_tag;
    const auto last = hn::Set(index_tag, vector_size - 1);
    for (const std::int64_t *index = indices, *end = index + tiles * lanes; index < end;
         out += tile_stride) {
      ONEGIN_UNROLL
      for (std::size_t lane = 0; lane < lanes; lane += vector_size, index += vector_size) {
        const auto symbol = hn::Load(index_tag, index);
        const auto place = hn::IndicesFromVec(tag, hn::And(symbol, last));
        store(hn::IfThenElse(hn::RebindMask(tag, hn::Gt(symbol, last)),
                             hn::TableLookupLanes(high, place), hn::TableLookupLanes(low, place)),
              out + lane);
      }
    }
  }
};

}  // namespace

Irregular gather(const RowTable& table, const Block& block, double* out) {
  if (table.rows == 1 && block.tiles == 1 && table.type == ValueType::float64) {
    return repeat_row({static_cast<const double*>(table.values), table.columns}, out);
  }
  const bool finite = with_typed(table.values, table.type, [&](const auto* values) {
    return gather_typed(values, table, block, out);
  });
  return finite ? Irregular{} : classify(out, block.tiles * table.columns * lanes);
}

void scatter(const double* tiles, const PerLane<double*>& out, const PerLane<std::size_t>& counts) {
  for (std::size_t group = 0; group < lanes; group += vector_size) {
    const std::size_t* count = &counts[group];
    const std::size_t most = *std::max_element(count, count + vector_size);
    const std::size_t whole = most / vector_size * vector_size;
    for (std::size_t index = 0; index < whole; index += vector_size) {
      Vector square[vector_size];
      ONEGIN_UNROLL
      for (std::size_t row = 0; row < vector_size; ++row) {
        square[row] = load(tiles + (index + row) * lanes + group);
      }
      transpose(square);
      ONEGIN_UNROLL
      for (std::size_t lane = 0; lane < vector_size; ++lane) {
        if (index + vector_size <= count[lane]) store(square[lane], out[group + lane] + index);
      }
    }
    for (std::size_t lane = group; lane < group + vector_size; ++lane) {
      const std::size_t end = counts[lane];
      for (std::size_t index = end / vector_size * vector_size; index < end; ++index) {
        out[lane][index] = tiles[index * lanes + lane];
      }
    }
  }
}

bool look_up(const Tiles& rows, const double* table, std::size_t symbols, std::size_t stride,
             std::size_t width, double* out, double* extra) {
  const Scratch<std::int64_t> indices(rows.count * lanes);
  if (!find_indices(rows, symbols, indices.data())) return false;
  const LookUp job{rows.count, indices.data(), table, symbols, stride};
  // Shuffles need the table's columns as vectors, and making those takes a few tiles' time. They
  // write column by column, which would thrash the cache if there were many.
  const bool shuffles = vector_size > 2 && symbols <= 2 * vector_size && !rows.missing &&
                        rows.count >= 4 && width <= 24;
  for (std::size_t first = 0; first < width + (extra == nullptr ? 0 : 1); first += vector_size) {
    const std::size_t count = std::min(vector_size, width - first);
    const Columns to{out + first * lanes, width * lanes, count,
                     count < vector_size ? extra : nullptr};
    shuffles ? job.shuffle(first, to) : job.copy_rows(first, to);
  }
  return true;
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(gather);
HWY_EXPORT(scatter);
HWY_EXPORT(look_up);

Irregular gather(const RowTable& table, const Block& block, double* out) {
  return ONEGIN_DISPATCH(gather)(table, block, out);
}

void scatter(const double* tiles, const PerLane<double*>& out, const PerLane<std::size_t>& counts) {
  ONEGIN_DISPATCH(scatter)(tiles, out, counts);
}

bool look_up(const Tiles& rows, const double* table, std::size_t symbols, std::size_t stride,
             std::size_t width, double* out, double* extra) {
  return ONEGIN_DISPATCH(look_up)(rows, table, symbols, stride, width, out, extra);
}

}  // namespace onegin::kernels
#endif
