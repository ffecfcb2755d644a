#pragma once

#include <span>
#include <string>

#include "io/model/json.hpp"
#include "onegin/record.hpp"

// The record of a fit as JSON.

namespace onegin::io {

RecordedModel read_recorded(const Json& root);

NamedBounds bounds_of(std::span<const Intervals> intervals);

std::string candidates_list(std::span<const Candidate> candidates);
std::string record_object(const FitRecord& record);
FitRecord read_record(const Json& json);

}  // namespace onegin::io
