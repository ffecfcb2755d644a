#include "emissions/conditional/design.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "emissions/conditional/history.hpp"
#include "kernels/moments.hpp"
#include "kernels/regression.hpp"

namespace onegin {
namespace {

std::array<std::size_t, lanes> count_gaps(const double* tile, std::size_t columns) {
  std::array<std::size_t, lanes> gaps{};
  for (std::size_t column = 0; column < columns; ++column, tile += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) gaps[lane] += std::isnan(tile[lane]) ? 1 : 0;
  }
  return gaps;
}

/// Replaces the missing `errors` of a normal distribution about zero by their means given the
/// others, and returns their covariance given those.
std::vector<double> condition(std::span<double> errors, const double* covariance) {
  const std::size_t size = errors.size();
  std::vector<double> spread(covariance, covariance + size * size);
  std::vector<double> means(size);
  for (std::size_t known = 0; known < size; ++known) {
    if (std::isnan(errors[known])) continue;
    const std::vector<double> link(spread.data() + known * size,
                                   spread.data() + (known + 1) * size);
    const double surprise = errors[known] - means[known];
    for (std::size_t row = 0; row < size; ++row) {
      means[row] += link[row] / link[known] * surprise;
      for (std::size_t column = 0; column < size; ++column) {
        spread[row * size + column] -= link[row] * link[column] / link[known];
      }
    }
  }
  std::copy(means.begin(), means.end(), errors.begin());
  return spread;
}

}  // namespace

Design::Design(const Tiles& rows, std::size_t lags, std::size_t regressors)
    : modelled_(rows.slice(0, rows.columns - regressors)),
      inputs_(lags * modelled_.columns + regressors),
      rests_(rows.count * modelled_.columns * lanes) {
  const double** input = inputs_.data();
  for (std::size_t lag = 1; lag <= lags; ++lag) {
    for (std::size_t column = 0; column < modelled_.columns; ++column) {
      *input++ = earlier(rows, lag).at(0, column);
    }
  }
  for (std::size_t column = modelled_.columns; column < rows.columns; ++column) {
    *input++ = rows.at(0, column);
  }
}

Tiles Design::rests(const double* slopes) const {
  kernels::subtract_inputs(modelled_, inputs_.span(), slopes, rests_.data());
  return {rests_.data(), modelled_.count, modelled_.columns, modelled_.columns * lanes,
          modelled_.missing};
}

void Design::pack(double* joint) const {
  for (std::size_t tile = 0; tile < modelled_.count; ++tile) {
    joint = std::copy_n(modelled_.at(tile, 0), modelled_.columns * lanes, joint);
    for (const double* input : inputs_.span()) {
      joint = std::copy_n(input + tile * modelled_.stride, lanes, joint);
    }
  }
}

bool Design::screen(double* joint, double* counted) const {
  const std::size_t columns = modelled_.columns;
  bool partial = false;
  for (std::size_t tile = 0; tile < modelled_.count; ++tile, joint += width() * lanes) {
    const auto own_gaps = count_gaps(joint, columns);
    const auto input_gaps = count_gaps(joint + columns * lanes, inputs_.size());
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const bool counts = input_gaps[lane] == 0 && own_gaps[lane] < columns;
      *counted++ = counts ? 1 : 0;
      partial = partial || (counts && own_gaps[lane] > 0);
      for (std::size_t index = 0; !counts && index < width(); ++index) {
        joint[index * lanes + lane] = 0;
      }
    }
  }
  return partial;
}

/// Fills the gaps in `joint` with their conditional means, and adds their conditional covariances
/// to the record.
void Design::complete(const Equations& equations, const double* weights, double* joint,
                      double* record) const {
  const std::size_t columns = modelled_.columns;
  const Tiles noise = rests(equations.slopes);
  std::vector<double> errors(columns);
  for (std::size_t row = 0; row < modelled_.count * lanes; ++row) {
    double* cells = joint + row / lanes * width() * lanes + row % lanes;
    std::vector<std::size_t> gaps;
    for (std::size_t column = 0; column < columns; ++column) {
      if (std::isnan(cells[column * lanes])) gaps.push_back(column);
      errors[column] = noise.at(row / lanes, column)[row % lanes] - equations.intercepts[column];
    }
    if (gaps.empty()) continue;
    const std::vector<double> spread = condition(errors, equations.covariance);
    for (const std::size_t gap : gaps) {
      double& cell = cells[gap * lanes] = equations.intercepts[gap] + errors[gap];
      for (std::size_t input = 0; input < inputs_.size(); ++input) {
        cell += equations.slopes[gap * inputs_.size() + input] * cells[(columns + input) * lanes];
      }
      for (const std::size_t other : gaps) {
        record[1 + width() * (1 + gap) + other] += weights[row] * spread[gap * columns + other];
      }
    }
  }
}

void Design::accumulate(std::span<const Equations> states, const double* weights,
                        const double* guesses, double* records) const {
  const std::size_t count = modelled_.count;
  const Scratch joint(count * width() * lanes);
  const Tiles rows{joint.data(), count, width(), width() * lanes};
  pack(joint.data());
  if (!modelled_.missing) {
    return kernels::joint_moments(rows, {weights, states.size()}, guesses, records);
  }
  const Scratch counted(count * lanes);
  const bool partial = screen(joint.data(), counted.data());
  const Scratch own_weights(count * lanes);
  for (std::size_t state = 0; state < states.size(); ++state) {
    for (std::size_t row = 0; row < counted.size(); ++row) {
      const std::size_t place = (row / lanes * states.size() + state) * lanes + row % lanes;
      own_weights[row] = counted[row] * weights[place];
    }
    double* record = records + state * (1 + width() + width() * width());
    if (partial) {
      pack(joint.data());
      screen(joint.data(), counted.data());
      complete(states[state], own_weights.data(), joint.data(), record);
    }
    kernels::joint_moments(rows, {own_weights.data(), 1}, guesses + state * width(), record);
  }
}

}  // namespace onegin
