#pragma once

#include <optional>
#include <string>
#include <vector>

#include "onegin/record.hpp"
#include "onegin/views.hpp"

// A model as HTML (docs/report.md).

namespace onegin {

struct ReportOptions {
  std::string title = "Hidden Markov model";  ///< Or such as the name of the data.
  std::optional<FitRecord> record;            ///< Adds the training curve and the choice of states.
  std::vector<std::string> warnings;          ///< To stand at the top.
};

/// One page of pictures and tables, which has no script and refers to nothing outside itself:
///
///     write_file("report.html", report({fit.model, data}, {.record = record_of(fit)}));
std::string report(const views::Subject& subject, const ReportOptions& options = {});

/// The tables of `summary`, to stand within a page such as a notebook.
std::string to_html(const Hmm& model, const std::optional<FitRecord>& record = {});

}  // namespace onegin
