#include "applications/classifier/scores.hpp"

#include <cmath>
#include <utility>

#include "base/fail.hpp"

namespace onegin::classification {

void check_columns(const Classifier& classifier, const Sequences& data) {
  const std::size_t columns = classifier.schema().columns.size();
  if (data.columns() != columns) {
    fail("the classifier takes {} columns, but the data have {}", columns, data.columns());
  }
}

void check_labels(const Classes& classes, std::size_t sequences) {
  if (classes.of.size() != sequences) {
    fail("there are {} labels for {} sequences", classes.of.size(), sequences);
  }
  for (const State label : classes.of) {
    if (label < unlabelled || std::cmp_greater_equal(label, classes.names.size())) {
      fail("a sequence has class {}, but only {} are named", label, classes.names.size());
    }
  }
}

Matrix log_likelihoods(std::span<const ClassModel> classes, const Sequences& data,
                       Execution execution) {
  Matrix logs = Matrix::unset(data.count(), classes.size());
  for (std::size_t index = 0; index < classes.size(); ++index) {
    const std::vector<double> own = classes[index].model.log_likelihoods(data, execution);
    for (std::size_t sequence = 0; sequence < own.size(); ++sequence) {
      logs(sequence, index) = own[sequence];
    }
  }
  return logs;
}

Matrix with_priors(Matrix log_likelihoods, std::span<const ClassModel> classes) {
  for (std::size_t index = 0; index < classes.size(); ++index) {
    const double log_prior = std::log(classes[index].prior);
    for (std::size_t row = 0; row < log_likelihoods.rows(); ++row) {
      log_likelihoods(row, index) += log_prior;
    }
  }
  return log_likelihoods;
}

}  // namespace onegin::classification
