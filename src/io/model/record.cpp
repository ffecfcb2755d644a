#include "io/model/record.hpp"

#include <algorithm>
#include <array>

#include "base/numbers.hpp"
#include "io/model/model_format.hpp"
#include "io/model/model_parts.hpp"
#include "onegin/output.hpp"

namespace onegin {
namespace {

using io::Json;

std::string truth_value(bool value) { return value ? "true" : "false"; }

/// The inverse of json::number.
double read_figure(const Json& json) {
  constexpr std::array<std::string_view, 4> names = {"inf", "-inf", "nan", "-nan"};
  constexpr std::array values = {infinity, -infinity, not_a_number, not_a_number};
  return json.is<std::string>() ? values[json.one_of(names)] : json.number();
}

std::vector<double> read_figures(const Json& json) {
  std::vector<double> values;
  for (const Json& item : json.items()) values.push_back(read_figure(item));
  return values;
}

std::size_t read_tally(const Json& json) { return json.count(std::size_t{1} << 53); }

Candidate read_candidate(const Json& json) {
  json.allow_only({"states", "parameters", "log_likelihood", "aic", "bic", "score", "collapsed"});
  return {read_tally(json.at("states")),
          read_tally(json.at("parameters")),
          read_figure(json.at("log_likelihood")),
          read_figure(json.at("aic")),
          read_figure(json.at("bic")),
          read_figure(json.at("score")),
          json.at("collapsed").boolean()};
}

Bounds read_bounds(const Json& json) {
  json.allow_only({"lower", "upper"});
  Bounds bounds{read_figures(json.at("lower")), read_figures(json.at("upper"))};
  if (bounds.lower.size() != bounds.upper.size()) json.refuse("these two lists differ in length");
  return bounds;
}

}  // namespace

NamedBounds io::bounds_of(std::span<const Intervals> intervals) {
  NamedBounds named;
  for (const Intervals& parameter : intervals) {
    Bounds& bounds = named[parameter.name];
    for (const Margin& margin : parameter.margins) {
      bounds.lower.push_back(margin.lower);
      bounds.upper.push_back(margin.upper);
    }
  }
  return named;
}

std::string io::candidates_list(std::span<const Candidate> candidates) {
  std::vector<std::string> objects;
  for (const Candidate& tried : candidates) {
    objects.push_back(json::object({{"states", std::to_string(tried.states)},
                                    {"parameters", std::to_string(tried.parameters)},
                                    {"log_likelihood", json::number(tried.log_likelihood)},
                                    {"aic", json::number(tried.aic)},
                                    {"bic", json::number(tried.bic)},
                                    {"score", json::number(tried.score)},
                                    {"collapsed", truth_value(tried.collapsed)}},
                                   json::Layout::one_line));
  }
  return json::list(objects);
}

std::string io::record_object(const FitRecord& record) {
  json::Members members{{"log_likelihood", json::number(record.log_likelihood)},
                        {"parameters", std::to_string(record.parameters)},
                        {"aic", json::number(record.aic)},
                        {"bic", json::number(record.bic)},
                        {"converged", truth_value(record.converged)},
                        {"iterations", std::to_string(record.iterations)},
                        {"starts", std::to_string(record.starts)},
                        {"agreeing_starts", std::to_string(record.agreeing_starts)},
                        {"history", json::numbers(record.history)},
                        {"candidates", candidates_list(record.candidates)}};
  json::Members intervals;
  for (const auto& [name, bounds] : record.intervals) {
    intervals.emplace_back(name, json::object({{"lower", json::numbers(bounds.lower)},
                                               {"upper", json::numbers(bounds.upper)}}));
  }
  if (!intervals.empty()) {
    members.emplace_back("level", json::number(record.level));
    members.emplace_back("intervals", json::object(intervals));
  }
  return json::object(members);
}

FitRecord io::read_record(const Json& json) {
  json.allow_only({"log_likelihood", "parameters", "aic", "bic", "converged", "iterations",
                   "starts", "agreeing_starts", "history", "candidates", "level", "intervals"});
  FitRecord record{read_figure(json.at("log_likelihood")),
                   read_tally(json.at("parameters")),
                   read_figure(json.at("aic")),
                   read_figure(json.at("bic")),
                   json.at("converged").boolean(),
                   read_tally(json.at("iterations")),
                   read_tally(json.at("starts")),
                   read_tally(json.at("agreeing_starts")),
                   read_figures(json.at("history"))};
  for (const Json& tried : json.at("candidates").items())
    record.candidates.push_back(read_candidate(tried));
  if (const Json* intervals = json.find("intervals")) {
    record.level = json.at("level").number();
    for (const Json::Member& member : intervals->members())
      record.intervals[member.key.text()] = read_bounds(member.value);
  }
  return record;
}

FitRecord record_of(const Fit& fit) {
  const auto history =
      std::span(fit.history).first(std::min(fit.history.size(), FitRecord::most_history));
  return {fit.log_likelihood,
          fit.parameters,
          fit.aic,
          fit.bic,
          fit.converged,
          fit.iterations,
          fit.starts,
          fit.agreeing_starts,
          {history.begin(), history.end()},
          fit.candidates,
          fit.uncertainty.level,
          io::bounds_of(fit.uncertainty.intervals)};
}

std::string to_json(const RecordedModel& recorded) {
  json::Members members = io::model_members(recorded.model);
  if (recorded.record) members.emplace_back("training", io::record_object(*recorded.record));
  return json::object(members) + '\n';
}

void save(const Hmm& model, const FitRecord& record, const std::string& path) {
  write_file(path, to_json(RecordedModel{model, record}));
}

RecordedModel io::read_recorded(const Json& root) {
  RecordedModel result{read_hmm(root)};
  if (const Json* training = root.find("training")) result.record = read_record(*training);
  return result;
}

RecordedModel load_recorded(const std::string& path) {
  const io::ModelText file = io::read_model_text(path);
  return io::read_json(file.text, file.name, io::read_recorded);
}

}  // namespace onegin
