#include "onegin/statistics.hpp"

#include "base/fail.hpp"
#include "base/moments.hpp"

namespace onegin {
namespace {

void add(std::span<const double> from, double* into) {
  for (const double value : from) *into++ += value;
}

void multiply(std::span<double> values, double factor) {
  for (double& value : values) value *= factor;
}

}  // namespace

std::size_t layout_size(std::span<const Section> layout) {
  std::size_t size = 0;
  for (const Section& section : layout) size += section.size();
  return size;
}

Statistics& Statistics::operator+=(const Statistics& other) {
  if (start.size() != other.start.size() || transitions.size() != other.transitions.size() ||
      layout != other.layout) {
    fail("these statistics cannot be added: they come from models of different shapes");
  }
  log_likelihood += other.log_likelihood;
  add(other.start, start.data());
  add(other.end, end.data());
  add(other.transitions, transitions.data());
  std::size_t first = 0;
  for (const Section& section : layout) {
    if (section.dimensions == 0) {
      add({other.emissions.data() + first, section.count}, emissions.data() + first);
    } else {
      for (std::size_t at = first; at < first + section.size(); at += section.record_size()) {
        merge_moments(section.dimensions, &other.emissions[at], &emissions[at]);
      }
    }
    first += section.size();
  }
  return *this;
}

Statistics& Statistics::operator*=(double factor) {
  log_likelihood *= factor;
  multiply(start, factor);
  multiply(end, factor);
  multiply(transitions, factor);
  double* record = emissions.data();
  for (const Section& section : layout) {
    const std::size_t dimensions = section.dimensions;
    for (std::size_t index = 0; index < section.count; ++index, record += section.record_size()) {
      record[0] *= factor;
      multiply({record + 1 + dimensions, dimensions * dimensions}, factor);
    }
  }
  return *this;
}

}  // namespace onegin
