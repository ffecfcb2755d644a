#include "io/model/record.hpp"

#include <algorithm>

#include "io/model/model_format.hpp"
#include "io/model/model_parts.hpp"
#include "onegin/output.hpp"

namespace onegin {
namespace {

using io::Json;

Candidate read_candidate(const Json& json) {
  json.allow_only({"states", "parameters", "log_likelihood", "aic", "bic", "score", "collapsed"});
  return {json.at("states").count(),
          json.at("parameters").count(),
          json.at("log_likelihood").any_number(),
          json.at("aic").any_number(),
          json.at("bic").any_number(),
          json.at("score").any_number(),
          json.at("collapsed").boolean()};
}

Bounds read_bounds(const Json& json) {
  json.allow_only({"lower", "upper"});
  Bounds bounds{json.at("lower").any_numbers(), json.at("upper").any_numbers()};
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
                                    {"collapsed", json::boolean(tried.collapsed)}},
                                   json::Layout::one_line));
  }
  return json::list(objects);
}

std::string io::record_object(const FitRecord& record) {
  json::Members members{{"log_likelihood", json::number(record.log_likelihood)},
                        {"parameters", std::to_string(record.parameters)},
                        {"aic", json::number(record.aic)},
                        {"bic", json::number(record.bic)},
                        {"converged", json::boolean(record.converged)},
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
  FitRecord record{json.at("log_likelihood").any_number(),
                   json.at("parameters").count(),
                   json.at("aic").any_number(),
                   json.at("bic").any_number(),
                   json.at("converged").boolean(),
                   json.at("iterations").count(),
                   json.at("starts").count(),
                   json.at("agreeing_starts").count(),
                   json.at("history").any_numbers()};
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

void save(const RecordedModel& recorded, const std::string& path) {
  write_file(path, to_json(recorded));
}

RecordedModel io::read_recorded(const Json& root) {
  RecordedModel result{read_hmm(root)};
  if (const Json* training = root.find("training")) result.record = read_record(*training);
  return result;
}

RecordedModel recorded_from_json(std::string_view text, const std::string& name) {
  return io::read_json(text, name, io::read_recorded);
}

RecordedModel load_recorded(const std::string& path) {
  return io::load_json(path, io::read_recorded);
}

}  // namespace onegin
