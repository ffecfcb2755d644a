#include "io/results/result_columns.hpp"

#include <cmath>

#include "emissions/composite/combinations.hpp"
#include "io/csv_text.hpp"
#include "io/dataset/roles.hpp"

namespace onegin::io {

std::vector<std::string> csv_cells(std::span<const std::string> names) {
  std::vector<std::string> texts;
  for (const std::string& name : names) texts.push_back(csv_cell(name));
  return texts;
}

void append_value(std::string& text, double value, std::span<const std::string> symbols) {
  constexpr double exact_integers = 0x1p53;
  if (std::isnan(value)) {
    text += ',';
  } else if (!symbols.empty()) {
    text.append(symbols[static_cast<std::size_t>(value)]) += ',';
  } else if (value == std::floor(value) && std::abs(value) < exact_integers) {
    append_number(text, static_cast<std::int64_t>(value), ',');
  } else {
    append_number(text, value, ',');
  }
}

ResultColumns::ResultColumns(const Hmm& model, const StepResults& results)
    : results_(results), sizes_(model.chain_sizes()) {
  const Schema schema = full_schema(model);
  if (results.paths.empty()) names_.emplace_back("state");
  for (std::size_t path = 1; path <= results.paths.size(); ++path) {
    names_.push_back("state_" + std::to_string(path));
  }
  for (std::size_t path = 1; path <= results.paths.size() && results.log_probabilities; ++path) {
    names_.push_back("log_probability_" + std::to_string(path));
    append_number(log_probabilities_, results.paths[path - 1].log_probability, ',');
  }
  for (const std::string& state : schema.states) {
    states_.push_back(csv_cell(state) + ',');
    if (results.probabilities != nullptr && sizes_.empty()) names_.push_back("p_" + state);
  }
  name_chain_columns();
  for (std::size_t at = 0; results.residuals != nullptr && at < results.residuals->columns();
       ++at) {
    const std::string& name = schema.columns[at].name;
    names_.push_back("residual_" + (name.empty() ? name_by_position(at) : name));
  }
}

std::string ResultColumns::header(std::span<const std::string> input) const {
  return csv_header(input, names_);
}

void ResultColumns::append_state(std::string& text, State state) const {
  if (states_.empty()) return append_number(text, state, ',');
  text += states_[state];
}

void ResultColumns::append(std::string& text, std::size_t step) const {
  if (results_.paths.empty()) append_state(text, results_.states[step]);
  for (const Path& path : results_.paths) append_state(text, path.states[step]);
  if (results_.log_probabilities) text += log_probabilities_;
  if (!sizes_.empty()) {
    for (const std::size_t own : split_combination(sizes_, results_.states[step]))
      append_number(text, own, ',');
  }
  if (results_.probabilities != nullptr) {
    for (const double value : results_.probabilities->row(step)) append_number(text, value, ',');
  }
  if (results_.residuals != nullptr) {
    for (const double value : results_.residuals->row(step)) append_value(text, value, {});
  }
  text.back() = '\n';
}

void ResultColumns::name_chain_columns() {
  for (std::size_t chain = 0; chain < sizes_.size(); ++chain)
    names_.push_back("chain_" + std::to_string(chain));
  for (std::size_t chain = 0; chain < sizes_.size() && results_.probabilities != nullptr; ++chain) {
    for (std::size_t state = 0; state < sizes_[chain]; ++state)
      names_.push_back(fmt::format("p_chain_{}_{}", chain, state));
  }
}

}  // namespace onegin::io
