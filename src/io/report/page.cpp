#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/report/html.hpp"
#include "io/report/style.hpp"
#include "io/report/svg.hpp"
#include "io/report/tables.hpp"
#include "io/summary/model_grid.hpp"
#include "io/text.hpp"
#include "onegin/report.hpp"

namespace onegin {
namespace io {
namespace {

using views::Figure;

std::string section(std::string_view title, const std::string& html) {
  return element("section", element("h2", escaped(title)) + '\n' + html) + '\n';
}

std::string beside(const std::string& html) { return element(R"(div class="beside")", html); }

std::string omission(std::string_view text) { return paragraph(text, R"(p class="omitted")"); }

std::string figure_html(const Figure& figure, const std::string& charts) {
  std::string omissions;
  for (const std::string& text : figure.omissions) omissions += text + ' ';
  const std::string notes = paragraph(figure.caption, R"(p class="soft")") + omission(omissions);
  return element("figure", svg_legend(figure.charts) + charts + element("figcaption", notes));
}

class Page {
 public:
  Page(const views::Subject& subject, const ReportOptions& options)
      : subject_(subject), options_(options) {}

  std::string body() {
    std::string html = header() + svg_patterns();
    html += series();
    html += beside(section("States", states_table(subject_)) +
                   show(views::transitions(subject_.model)));
    html += distributions();
    html += show(views::durations(subject_));
    html += show(views::residuals(subject_));
    html += training();
    return html + section("Parameters", parameter_tables(subject_, options_.record));
  }

 private:
  std::string show(const Figure& figure, const std::string& more = "") {
    return section(figure.title, figure_html(figure, charts_.apart(figure.charts)) + more);
  }

  std::string header() const {
    const Sequences& data = subject_.data;
    const double log_likelihood =
        subject_.model.log_likelihood(data.with_labels({}), subject_.execution);
    std::string text = model_heading(subject_.model);
    text += fmt::format("Data: {} in {}, with log-likelihood {:.4f}", counted(data.rows(), "step"),
                        counted(data.count(), "sequence"), log_likelihood);
    if (options_.record && !(std::abs(options_.record->log_likelihood / log_likelihood - 1) < 1e-9))
      text += "\nThe model was fitted to other data than these, or has been changed since";
    std::string html = element("h1", escaped(options_.title)) + paragraph(text);
    std::vector<std::string> warnings = options_.warnings;
    if (!subject_.model.exact() &&
        std::count(warnings.begin(), warnings.end(), inexact_warning) == 0)
      warnings.emplace_back(inexact_warning);
    for (const std::string& warning : warnings)
      html += paragraph("Warning: " + warning, R"(p class="warning")");
    return element("header", html + left_out());
  }

  std::string left_out() const {
    std::string html;
    const auto note = [&](std::size_t drawn, std::size_t all, std::string_view things,
                          std::string_view which) {
      if (drawn < all)
        html += omission(
            fmt::format("The pictures show {} of the {} {}{}.", drawn, all, things, which));
    };
    note(subject_.columns.size(), subject_.schema.columns.size(), "columns",
         ", to stay readable; the option \"draw\" names others");
    note(subject_.sequences.size(), subject_.data.count(), "sequences",
         " as series, and all of them elsewhere; the option \"sequences\" names others");
    note(subject_.coloured.size(), subject_.shares.size(), "states",
         ", those with the largest shares, as more cannot be told apart");
    return html;
  }

  std::string series() {
    std::string html;
    std::string caption;
    for (Figure& figure : views::series(subject_)) {
      if (figure.caption == std::exchange(caption, figure.caption)) figure.caption.clear();
      html += paragraph(figure.title, "h3") + figure_html(figure, charts_.stacked(figure.charts));
    }
    return section("Series", html);
  }

  std::string distributions() {
    Figure figure = views::distributions(subject_);
    if (const Figure scatter = views::scatter(subject_); !scatter.charts.empty()) {
      figure.charts.push_back(scatter.charts[0]);
      figure.caption += ' ' + scatter.caption;
      for (const std::string& text : scatter.omissions) figure.omissions.push_back(text);
    }
    return show(figure);
  }

  std::string training() {
    if (!options_.record)
      return section("Training", omission("The model came without a record of its training."));
    const FitRecord& record = *options_.record;
    const std::size_t states = subject_.model.states();
    const std::string curve = show(views::training(record), paragraph(fit_outcome(record)));
    const std::string table =
        record.candidates.size() > 1 ? html_tables(candidates_grid(record.candidates, states)) : "";
    return beside(curve + show(views::selection(record, states), table));
  }

  const views::Subject& subject_;
  const ReportOptions& options_;
  SvgCharts charts_;
};

}  // namespace
}  // namespace io

std::string report(const views::Subject& subject, const ReportOptions& options) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     io::escaped(options.title), io::report_style,
                     io::Page(subject, options).body());
}

}  // namespace onegin
