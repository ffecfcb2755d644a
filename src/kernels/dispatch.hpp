#pragma once

// Include this before any Highway header.

// The kernels keep vectors in arrays, which rules out the instruction sets whose vectors have no
// fixed size. The rest would only lengthen the build, and each release of Highway adds some.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | ONEGIN_NEON | HWY_SCALAR))
// Every build has the same fallback, whatever its compiler and even where NEON is a given.
#define HWY_BROKEN_EMU128 1
#define HWY_COMPILE_ALL_ATTAINABLE

#include <hwy/detect_targets.h>

// Highway's plain NEON needs AES, which the kernels do not use and a Raspberry Pi 4 lacks.
#ifdef HWY_NEON_WITHOUT_AES
#define ONEGIN_NEON HWY_NEON_WITHOUT_AES
#else
#define ONEGIN_NEON HWY_NEON
#endif

namespace onegin::kernels {

/// Applies ONEGIN_SIMD, the first time that it is called.
void choose_instruction_set();

}  // namespace onegin::kernels

/// The version of a function named in HWY_EXPORT for the instruction set in use.
#define ONEGIN_DISPATCH(function) \
  (::onegin::kernels::choose_instruction_set(), HWY_DYNAMIC_DISPATCH(function))
