#include "onegin/streams.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "base/fail.hpp"
#include "data.hpp"
#include "models/live/rows.hpp"

// None of these objects may be used by two threads at once; the Python classes hold a lock.

namespace onegin::python {
namespace {

std::vector<std::string> numbered_ids(const Sequences& sequences) {
  std::vector<std::string> ids;
  while (ids.size() < sequences.count()) ids.push_back(std::to_string(ids.size()));
  return ids;
}

nb::tuple push(Streams& self, const Data& data, const Choices& choices) {
  Filtered result =
      data.dataset() != nullptr
          ? without_gil([&] { return self.push(*data.dataset(), choices); })
          : data.run([&](const Sequences& rows) { return self.push(rows, numbered_ids(rows)); });
  return nb::make_tuple(to_numpy(std::move(result.probabilities)),
                        to_numpy(std::move(result.log_likelihoods)));
}

std::vector<std::string> known_ids(const Streams& self) {
  std::vector<std::string> ids;
  for (const auto& entry : self.entries) ids.push_back(entry.first);
  return ids;
}

Stream copy_of(const Streams& self, const std::string& id) {
  const auto found = self.entries.find(id);
  return found == self.entries.end() ? Stream(self.model()) : stream_of(found->second.follower);
}

nb::tuple look_ahead(const Stream& stream, std::size_t steps, const Array<double>& quantiles,
                     const Grid& given, std::size_t draws, std::uint64_t seed) {
  const ForecastOptions options{steps, vector_of(quantiles), matrix_of(given), draws, seed};
  Forecast result = without_gil([&] { return forecast(stream, options); });
  nb::list columns;
  for (ColumnForecast& column : result.columns) {
    columns.append(nb::make_tuple(to_numpy(std::move(column.means)),
                                  to_numpy(std::move(column.quantiles)),
                                  to_numpy(std::move(column.probabilities))));
  }
  return nb::make_tuple(to_numpy(std::move(result.states)), columns);
}

std::span<const double> values_of(const Matrix& rows) { return rows.values(); }
std::span<const State> values_of(const std::vector<State>& states) { return states; }

/// What a Smoother or Decoder answers to all the rows, in one flat array; or to none, if it throws.
template <class Value, class Delayed>
nb::object push_delayed(Delayed& self, const Data& data) {
  return to_numpy(data.run([&](const Sequences& rows) {
    if (rows.count() > 1) fail("these are {} sequences; follow each on its own", rows.count());
    if (!rows.labels().empty()) fail("a stream takes no labels");
    Delayed next = self;
    std::vector<Value> answers;
    std::vector<double> values(rows.columns());
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      copy_rows(rows, row, 1, values.data());
      const auto answer = renumbering(0, row, row, [&] { return next.step(values); });
      answers.insert(answers.end(), values_of(answer).begin(), values_of(answer).end());
    }
    self = std::move(next);
    return answers;
  }));
}

void partial_fit(LiveFit& self, const Data& data, const Choices& choices, std::optional<bool> whole,
                 unsigned threads) {
  const Dataset* table = data.dataset();
  const bool has_ids = table != nullptr && !table->schema().by.empty();
  const bool several = data.run([](const Sequences& rows) { return rows.count() > 1; });
  if (whole.value_or(several && !has_ids))
    return data.run([&](const Sequences& rows) { self.fit.add(rows, {threads}); });
  if (table != nullptr) return without_gil([&] { self.push(*table, choices); });
  data.run([&](const Sequences& rows) {
    for (std::size_t at = 0; at < rows.count(); ++at) self.fit.push(rows, at, std::to_string(at));
  });
}

void construct_online(LiveFit* self, const Hmm& model, double half_life, std::size_t batch,
                      double prior_rows, const Estimation& estimation) {
  new (self) LiveFit{OnlineFit(model, {half_life, batch, prior_rows, estimation})};
}

template <class Resumable>
std::string state_of(const Resumable& self) {
  return state_to_json(self);
}

}  // namespace

void bind_streams(nb::module_& module) {
  nb::module_ own = module.def_submodule("streams");
  nb::class_<Stream>(own, "Stream")
      .def_prop_ro("log_likelihood", &Stream::log_likelihood)
      .def("forecast", look_ahead);
  nb::class_<Streams>(own, "Streams")
      .def(nb::init<const Hmm&>())
      .def("push", push)
      .def("ids", known_ids)
      .def("has",
           [](const Streams& self, const std::string& id) { return self.entries.contains(id); })
      .def("copy_of", copy_of)
      .def("to_json", &Streams::to_json)
      .def("resume", [](Streams& self, std::string_view text) { self.resume(text); })
      .def("save", &Streams::save, Released())
      .def("load", &Streams::load, Released());
  nb::class_<Smoother>(own, "Smoother")
      .def(nb::init<Stream, std::size_t>())
      .def("push", push_delayed<double, Smoother>)
      .def("to_json", state_of<Smoother>)
      .def("rest", [](const Smoother& self) { return to_numpy(self.rest()); });
  nb::class_<Decoder>(own, "Decoder")
      .def(nb::init<Stream, std::size_t>())
      .def("push", push_delayed<State, Decoder>)
      .def("to_json", state_of<Decoder>)
      .def("rest", [](const Decoder& self) { return to_numpy(self.rest()); });
  own.def("resume_follower", resume_follower);
  nb::class_<LiveFit>(own, "OnlineFit")
      .def("__init__", construct_online)
      .def("model", [](const LiveFit& self) { return self.fit.model(); })
      .def_prop_ro("rows", [](const LiveFit& self) { return self.fit.rows(); })
      .def_prop_ro("log_likelihood", [](const LiveFit& self) { return self.fit.log_likelihood(); })
      .def("partial_fit", partial_fit, nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def("to_json", &LiveFit::to_json)
      .def("resume", &LiveFit::resume)
      .def("finish", [](LiveFit& self) { without_gil([&] { self.fit.finish(); }); });
  own.def("timed_choices", [] { return Choices{.keep_times = true}; });
}

}  // namespace onegin::python
