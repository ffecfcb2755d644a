#pragma once

// Include this before any Highway header.

// The kernels keep vectors in arrays, which rules out the instruction sets whose vectors have no
// fixed size. The others listed would only lengthen the build.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

namespace onegin::kernels {

/// Applies ONEGIN_SIMD, the first time that it is called.
void choose_instruction_set();

}  // namespace onegin::kernels

/// The version of a function named in HWY_EXPORT for the instruction set in use.
#define ONEGIN_DISPATCH(function) \
  (::onegin::kernels::choose_instruction_set(), HWY_DYNAMIC_DISPATCH(function))
