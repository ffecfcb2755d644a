#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "base/numbers.hpp"
#include "onegin/onegin.hpp"
#include "support/checks.hpp"

namespace onegin {
namespace {

using nlohmann::json;

const std::filesystem::path folder = ONEGIN_SOURCE_DIR "/tests/hard_cases";

void flatten(const json& value, std::vector<double>& out) {
  if (!value.is_array()) return out.push_back(value.is_null() ? not_a_number : value.get<double>());
  for (const json& element : value) flatten(element, out);
}

Matrix matrix_of(const json& rows) {
  std::vector<double> values;
  flatten(rows, values);
  return {rows.size(), values.size() / rows.size(), values};
}

EmissionsPtr emissions_of(const json& file) {
  if (file.contains("probabilities")) return categorical(matrix_of(file["probabilities"]));
  if (file.contains("rates")) return poisson(matrix_of(file["rates"]));
  const Matrix means = matrix_of(file["means"]);
  if (file.contains("variances")) return gaussian(means, matrix_of(file["variances"]));
  std::vector<Matrix> covariances;
  for (const json& covariance : file["covariances"]) covariances.push_back(matrix_of(covariance));
  return multivariate_gaussian(means, covariances);
}

/// Expands pairs of a row and a number of repeats, `copies` times over.
std::vector<double> expand(const json& runs, std::size_t columns, std::size_t copies) {
  std::vector<double> values;
  for (std::size_t copy = 0; copy < copies; ++copy) {
    for (const json& run : runs) {
      std::vector<double> row;
      flatten(run[0], row);
      row.resize(columns, not_a_number);
      for (int left = run[1]; left > 0; --left) values.insert(values.end(), row.begin(), row.end());
    }
  }
  return values;
}

void check_decoding(const Hmm& model, const Sequences& data, const json& expected) {
  const auto copies = static_cast<double>(data.count());
  const Path path = model.viterbi(data);
  const double best = expected["viterbi_log_probability"];
  EXPECT_TRUE(close_to(path.log_probability / copies, best, 1e-9));
  EXPECT_TRUE(close_to(model.log_probability(data, path.states) / copies, best, 1e-9));
  if (expected.contains("viterbi_path")) {
    const std::vector<double> states(path.states.begin(), path.states.end());
    EXPECT_TRUE(close_to(states, expand(expected["viterbi_path"], 1, data.count()), 0));
  }
  const Matrix posteriors = model.posteriors(data);
  for (const auto& item : expected["posteriors"].items()) {
    for (std::size_t copy = 0; copy < data.count(); ++copy) {
      const std::size_t row = data.offsets()[copy] + std::stoul(item.key());
      EXPECT_TRUE(close_to(posteriors.row(row), item.value().get<std::vector<double>>(), 1e-6));
    }
  }
}

void check_stream(const Hmm& model, const Sequences& data, double log_likelihood) {
  Stream stream(model);
  if (log_likelihood == -infinity) {
    EXPECT_THROW(stream.push(data), ImpossibleSequence);
    return;
  }
  const Matrix filtered = stream.push(data).probabilities;
  EXPECT_TRUE(close_to(stream.log_likelihood(), log_likelihood, 1e-9));
  EXPECT_TRUE(close_to(filtered.values(), model.filter(data).values(), 1e-9));
}

void check_copies(const json& file, std::size_t copies) {
  SCOPED_TRACE(std::to_string(copies) + " copies");
  const Hmm model(file["start"].get<std::vector<double>>(), matrix_of(file["transitions"]),
                  emissions_of(file));
  const std::size_t columns = model.emissions()->columns();
  const std::vector<double> values = expand(file["observations"], columns, copies);
  const std::size_t rows = values.size() / columns;
  const Sequences data(values.data(), ValueType::float64, rows, columns,
                       std::vector<std::size_t>(copies, rows / copies));
  const json& expected = file["expected"];
  const bool possible = !expected["log_likelihood"].is_null();
  const std::vector<double> scores(copies,
                                   possible ? expected["log_likelihood"].get<double>() : -infinity);
  on_every_instruction_set([&] {
    EXPECT_TRUE(close_to(model.log_likelihoods(data), scores, 1e-9));
    if (copies == 1) check_stream(model, data, scores[0]);
    if (possible) return check_decoding(model, data, expected);
    EXPECT_THROW(model.viterbi(data), ImpossibleSequence);
    EXPECT_THROW(model.posteriors(data), ImpossibleSequence);
    EXPECT_THROW(model.filter(data), ImpossibleSequence);
  });
}

std::vector<std::string> case_names() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".json") names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

class HardCase : public testing::TestWithParam<std::string> {};

TEST_P(HardCase, AloneAndInABatch) {
  const json file = json::parse(std::ifstream(folder / GetParam()));
  check_copies(file, 1);
  check_copies(file, 19);
}

INSTANTIATE_TEST_SUITE_P(Files, HardCase, testing::ValuesIn(case_names()));

}  // namespace
}  // namespace onegin
