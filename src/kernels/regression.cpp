#include "kernels/regression.hpp"

#include "kernels/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/regression.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace onegin::kernels::HWY_NAMESPACE {

void subtract_inputs(const Tiles& rows, std::span<const double* const> inputs, const double* slopes,
                     double* out) {
  for (std::size_t tile = 0; tile < rows.count; ++tile) {
    const double* slope = slopes;
    for (std::size_t column = 0; column < rows.columns; ++column, out += lanes) {
      Vector rest[vectors_per_tile];
      ONEGIN_UNROLL
      for (std::size_t part = 0; part < vectors_per_tile; ++part) {
        rest[part] = load(rows.at(tile, column) + part * vector_size);
      }
      for (const double* input : inputs) {
        const Vector factor = splat(*slope++);
        const double* values = input + tile * rows.stride;
        ONEGIN_UNROLL
        for (std::size_t part = 0; part < vectors_per_tile; ++part) {
          rest[part] = hn::NegMulAdd(factor, load(values + part * vector_size), rest[part]);
        }
      }
      ONEGIN_UNROLL
      for (std::size_t part = 0; part < vectors_per_tile; ++part) {
        store(rest[part], out + part * vector_size);
      }
    }
  }
}

}  // namespace onegin::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegin::kernels {

HWY_EXPORT(subtract_inputs);

void subtract_inputs(const Tiles& rows, std::span<const double* const> inputs, const double* slopes,
                     double* out) {
  ONEGIN_DISPATCH(subtract_inputs)(rows, inputs, slopes, out);
}

}  // namespace onegin::kernels
#endif
