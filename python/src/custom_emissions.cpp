#include <algorithm>

#include "arrays.hpp"
#include "base/fail.hpp"
#include "onegin/random.hpp"

namespace onegin::python {
namespace {

/// Rows from values laid out [tile][column][lane].
Matrix untile(const double* values, std::size_t tiles, std::size_t columns, std::size_t stride) {
  Matrix rows = Matrix::unset(tiles * lanes, columns);
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    const double* lane = values + row / lanes * stride + row % lanes;
    for (std::size_t column = 0; column < columns; ++column) {
      rows(row, column) = lane[column * lanes];
    }
  }
  return rows;
}

Matrix untile(const Tiles& rows) {
  return untile(rows.values, rows.count, rows.columns, rows.stride);
}

/// Forwards to an onegin._custom.Adapter, which checks the shapes of all that it returns.
class CustomEmissions final : public Emissions {
 public:
  explicit CustomEmissions(nb::object adapter)
      : adapter_(std::move(adapter)),
        states_(nb::cast<std::size_t>(adapter_.attr("states"))),
        columns_(nb::cast<std::size_t>(adapter_.attr("columns"))) {}

  ~CustomEmissions() override {
    if (Py_IsInitialized() == 0) {
      adapter_.release();
      return;
    }
    const WithGil held;
    adapter_.reset();
  }

  const nb::object& adapter() const { return adapter_; }
  std::size_t states() const override { return states_; }
  std::size_t columns() const override { return columns_; }

  Description describe() const override {
    const WithGil held;
    return nb::cast<Description>(adapter_.attr("describe")());
  }

  bool log_likelihoods(const Tiles& rows, double* out) const override {
    const WithGil held;
    const Array<double> result = call("log_likelihoods", to_numpy(untile(rows)));
    const double* value = result.data();
    for (std::size_t row = 0; row < rows.count * lanes; ++row) {
      double* lane = out + row / lanes * states_ * lanes + row % lanes;
      for (std::size_t state = 0; state < states_; ++state) lane[state * lanes] = *value++;
    }
    return true;
  }

  std::vector<Section> statistics_layout() const override {
    const WithGil held;
    return {{.count = nb::cast<std::size_t>(adapter_.attr("statistics_size"))}};
  }

  void accumulate(const Tiles& rows, const double* weights,
                  std::span<double> statistics) const override {
    const WithGil held;
    const Array<double> sums =
        call("statistics", to_numpy(untile(rows)),
             to_numpy(untile(weights, rows.count, states_, states_ * lanes)));
    std::transform(statistics.begin(), statistics.end(), sums.data(), statistics.begin(),
                   std::plus());
  }

  EmissionsPtr reestimate(std::span<const double> statistics,
                          const Estimation& estimation) const override {
    for (const auto& entry : estimation.frozen) {
      if (entry.first != "start" && entry.first != "transitions") {
        fail("\"{}\" cannot be frozen from outside; keep it in the family's reestimate",
             entry.first);
      }
    }
    const WithGil held;
    return std::make_shared<CustomEmissions>(adapter_.attr("reestimate")(read_only(statistics)));
  }

  void sample(std::size_t state, Random& random, std::span<double> row) const override {
    const WithGil held;
    const Array<double> drawn = call("sample", state, random());
    std::copy_n(drawn.data(), row.size(), row.begin());
  }

 private:
  template <class... Arguments>
  Array<double> call(const char* method, const Arguments&... arguments) const {
    return nb::cast<Array<double>>(adapter_.attr(method)(arguments...));
  }

  nb::object adapter_;
  std::size_t states_;
  std::size_t columns_;
};

}  // namespace

void bind_custom_emissions(nb::module_& module) {
  module.def("custom_emissions", [](nb::object adapter) {
    return EmissionsHandle{std::make_shared<CustomEmissions>(std::move(adapter))};
  });
  module.def("adapter_of", [](const EmissionsHandle& handle) -> nb::object {
    const auto* custom = dynamic_cast<const CustomEmissions*>(handle.emissions.get());
    return custom == nullptr ? nb::none() : custom->adapter();
  });
}

}  // namespace onegin::python
