#include "kernels/layout.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "base/value_type.hpp"
#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/layout.cpp"
#include <hwy/foreach_target.h>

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

}  // namespace

Irregular gather(const RowTable& table, const Block& block, double* out) {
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
  const hn::Rebind<std::int32_t, Tag> index_tag;
  const Vector alphabet = splat(static_cast<double>(symbols));
  const std::size_t needed = width + (extra == nullptr ? 0 : 1);
  auto valid = hn::FirstN(tag, vector_size);
  for (std::size_t tile = 0; tile < rows.count; ++tile) {
    for (std::size_t group = 0; group < lanes; group += vector_size) {
      const Vector value = load(rows.at(tile, 0) + group);
      const auto known = hn::And(hn::Eq(value, hn::Abs(hn::Trunc(value))), hn::Lt(value, alphabet));
      valid = hn::And(valid, hn::Or(known, hn::IsNaN(value)));
      HWY_ALIGN std::int32_t symbol[vector_size];
      hn::Store(hn::DemoteTo(index_tag, hn::IfThenElse(known, value, alphabet)), index_tag, symbol);
      double* to = out + tile * width * lanes + group;
      for (std::size_t first = 0; first < needed; first += vector_size) {
        Vector square[vector_size];
        ONEGIN_UNROLL
        for (std::size_t lane = 0; lane < vector_size; ++lane) {
          square[lane] = load(table + static_cast<std::size_t>(symbol[lane]) * stride + first);
        }
        transpose(square);
        ONEGIN_UNROLL
        for (std::size_t row = 0; row < vector_size; ++row) {
          if (first + row < width) {
            store(square[row], to + (first + row) * lanes);
          } else {
            if (extra != nullptr) store(square[row], extra + tile * lanes + group);
            break;
          }
        }
      }
    }
  }
  return hn::AllTrue(tag, valid);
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
