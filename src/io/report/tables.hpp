#pragma once

#include <string>

#include "onegin/report.hpp"

// The tables of a report, as HTML.

namespace onegin::io {

/// A row for each state, with its part in the data.
std::string states_table(const views::Subject& subject);

/// With the record's intervals, or else with those that the data give at little cost.
std::string parameter_tables(const views::Subject& subject, const std::optional<FitRecord>& record);

}  // namespace onegin::io
