#include <fmt/core.h>

#include <algorithm>

#include "io/csv_text.hpp"
#include "onegin/profile_io.hpp"

namespace onegin {
namespace {

std::string score_cells(const ProfileHit& hit, const ProfileScore& score) {
  return fmt::format("{},{:.2f},{:.3g},{:.2f},{},{},", io::csv_cell(hit.sequence), score.bits,
                     score.evalue, score.bias, hit.length, score.reverse ? '-' : '+');
}

std::string place_cells(const ProfileDomain& domain) {
  return fmt::format("{},{},{},{},", domain.start, domain.end, domain.profile_start,
                     domain.profile_end);
}

/// `add_rows(hit, ending, text)` ends each row with `ending`.
template <class AddRows>
void write_hit_table(Output& output, std::span<const Profile> profiles, const ProfileHits& found,
                     std::string_view own_column, AddRows add_rows) {
  std::string text = fmt::format(
      "sequence,bits,evalue,bias,length,strand,start,end,profile_start,profile_end,{},profile\n",
      own_column);
  for (std::size_t at = 0; at < profiles.size(); ++at) {
    const std::string ending = ',' + io::csv_cell(profiles[at].name()) + '\n';
    for (const ProfileHit& hit : found.hits[at]) {
      add_rows(hit, ending, text);
      io::write_if_full(output, text);
    }
  }
  output.write(text);
}

}  // namespace

void write_hits(Output& output, std::span<const Profile> profiles, const ProfileHits& found) {
  write_hit_table(
      output, profiles, found, "domains",
      [](const ProfileHit& hit, const std::string& ending, std::string& text) {
        const auto rank = [&](const ProfileDomain& one) {
          return std::pair(one.reverse == hit.reverse, one.bits);
        };
        const auto best = std::max_element(
            hit.domains.begin(), hit.domains.end(),
            [&](const auto& left, const auto& right) { return rank(left) < rank(right); });
        text += score_cells(hit, hit) + (hit.domains.empty() ? ",,,," : place_cells(*best));
        text += std::to_string(hit.domains.size()) + ending;
      });
}

void write_domains(Output& output, std::span<const Profile> profiles, const ProfileHits& found) {
  write_hit_table(output, profiles, found, "domain",
                  [](const ProfileHit& hit, const std::string& ending, std::string& text) {
                    for (std::size_t at = 0; at < hit.domains.size(); ++at) {
                      text += score_cells(hit, hit.domains[at]) + place_cells(hit.domains[at]);
                      text += std::to_string(at + 1) + ending;
                    }
                  });
}

}  // namespace onegin
