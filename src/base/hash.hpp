#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace onegin {

/// Tells data apart that differ by accident, not by design.
class Hash {
 public:
  template <class Values>
  Hash& add(const Values& values) {
    const auto bytes = std::as_bytes(std::span(values));
    return mix(
        std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
  }

  Hash& mix(std::uint64_t number) {
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
    value_ = (value_ ^ value_ >> 32 ^ number) * golden + 1;
    return *this;
  }

  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

}  // namespace onegin
