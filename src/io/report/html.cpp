#include "io/report/html.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/summary/model_grid.hpp"
#include "io/text.hpp"
#include "onegin/report.hpp"

namespace onegin {
namespace io {
namespace {

std::string html_row(const std::vector<std::string>& row, bool heading) {
  std::string cells;
  for (const std::string_view cell : row) {
    const std::size_t end = std::min(cell.find('\n'), cell.size());
    std::string html = escaped(cell.substr(0, end));
    if (end < cell.size()) html += "<br>" + element("small", escaped(cell.substr(end + 1)));
    cells += element(heading || cells.empty() ? "th" : "td", html);
  }
  return element("tr", cells) + '\n';
}

}  // namespace

std::string escaped(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::array entities = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string html;
  for (const char letter : text) {
    const std::size_t found = special.find(letter);
    html += found == special.npos ? std::string_view(&letter, 1) : entities[found];
  }
  return html;
}

std::string element(std::string_view opening, std::string_view html) {
  return fmt::format("<{}>{}</{}>", opening, html, opening.substr(0, opening.find(' ')));
}

std::string paragraph(std::string_view text, std::string_view opening) {
  std::string html;
  for (const char letter : escaped(trimmed(text)))
    html += letter == '\n' ? "<br>" : std::string_view(&letter, 1);
  return html.empty() ? html : element(opening, html) + '\n';
}

std::string html_tables(const Grid& grid) {
  std::string html;
  for (auto row = grid.rows().begin(); row != grid.rows().end(); ++row) {
    if (row->empty()) continue;
    const std::string head = element("thead", html_row(*row, true));
    std::string body;
    while (row + 1 != grid.rows().end() && !row[1].empty()) body += html_row(*++row, false);
    html += element(R"(div class="table")", element("table", head + element("tbody", body))) + '\n';
  }
  return html;
}

}  // namespace io

std::string to_html(const Hmm& model, const std::optional<FitRecord>& record) {
  std::string html = io::paragraph(io::model_heading(model));
  html += io::html_tables(io::model_grid(model, {}, record ? record->intervals : NamedBounds()));
  if (record && record->candidates.size() > 1)
    html += io::html_tables(io::candidates_grid(record->candidates, model.states()));
  if (record) html += io::paragraph(io::fit_outcome(*record));
  return io::element("div", html);
}

}  // namespace onegin
