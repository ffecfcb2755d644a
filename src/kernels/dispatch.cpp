#include "kernels/dispatch.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "base/fail.hpp"
#include "onegin/execution.hpp"

namespace onegin {
namespace {

std::string lower_case(std::string_view text) {
  std::string lowered;
  for (const unsigned char letter : text) lowered += static_cast<char>(std::tolower(letter));
  return lowered;
}

std::string target_name(std::int64_t target) {
  if (target == HWY_AVX3) return "avx512";
  if (target == HWY_AVX2) return "avx2";
  return target == ONEGIN_NEON ? "neon" : "scalar";
}

/// Best first. Highway's own library reports the fallback of the compiler that built it, which may
/// not be ours.
std::vector<std::int64_t> supported_targets() {
  const std::int64_t supported = (hwy::SupportedTargets() | HWY_SCALAR) & HWY_TARGETS;
  std::vector<std::int64_t> targets;
  for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, ONEGIN_NEON, HWY_SCALAR}) {
    if ((supported & target) != 0) targets.push_back(target);
  }
  return targets;
}

/// Read before any is forced, since forcing one hides the rest.
const std::vector<std::int64_t>& usable_targets() {
  static const std::vector<std::int64_t> targets = supported_targets();
  return targets;
}

void force_target(std::string_view name) {
  std::string known;
  for (const std::int64_t target : usable_targets()) {
    if (target_name(target) == lower_case(name)) {
      hwy::SetSupportedTargetsForTest(target);
      hwy::GetChosenTarget().Update(target);
      return;
    }
    known += (known.empty() ? "" : ", ") + target_name(target);
  }
  fail("\"{}\" is not an instruction set of this machine; ONEGIN_SIMD may be: {}", name, known);
}

}  // namespace

void kernels::choose_instruction_set() {
  [[maybe_unused]] static const bool chosen = [] {
    const char* setting = std::getenv("ONEGIN_SIMD");
    const bool named = setting != nullptr && *setting != '\0';
    force_target(named ? setting : target_name(usable_targets().front()));
    return true;
  }();
}

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const std::int64_t target : usable_targets()) names.push_back(target_name(target));
  return names;
}

std::string instruction_set() {
  kernels::choose_instruction_set();
  return target_name(supported_targets().front());
}

void use_instruction_set(std::string_view name) {
  kernels::choose_instruction_set();
  force_target(name);
}

}  // namespace onegin
