#include "io/classifier/file.hpp"

#include "io/limits.hpp"
#include "io/model/model_format.hpp"
#include "io/model/model_parts.hpp"
#include "onegin/classifier_io.hpp"

namespace onegin {
namespace {

using io::Json;

Deltas read_deltas(const Json& json) {
  json.allow_only({"order", "columns"});
  Deltas deltas{json.at("order").count(Deltas::most)};
  for (const Json& column : json.at("columns").items()) {
    deltas.columns.push_back(column.count(io::max_columns));
  }
  return deltas;
}

FrontEnd read_front_end(const Json& json) {
  json.allow_only({"rate", "coefficients", "filters", "window", "step"});
  return {json.at("rate").count(), json.at("coefficients").count(), json.at("filters").count(),
          json.at("window").number(), json.at("step").number()};
}

std::string deltas_value(const Deltas& deltas) {
  const std::vector<double> columns(deltas.columns.begin(), deltas.columns.end());
  return json::object(
      {{"order", std::to_string(deltas.order)}, {"columns", json::numbers(columns)}},
      json::Layout::one_line);
}

std::string front_end_value(const FrontEnd& front_end) {
  return json::object({{"rate", std::to_string(front_end.rate)},
                       {"coefficients", std::to_string(front_end.coefficients)},
                       {"filters", std::to_string(front_end.filters)},
                       {"window", json::number(front_end.window)},
                       {"step", json::number(front_end.step)}},
                      json::Layout::one_line);
}

}  // namespace

Classifier io::read_classifier(const Json& root) {
  check_version(root, "classifier");
  root.allow_only({"model", "version", "comment", "class", "deltas", "front_end", "classes"});
  ClassifierInput input;
  if (const Json* column = root.find("class")) input.class_column = column->text();
  if (const Json* deltas = root.find("deltas")) input.deltas = read_deltas(*deltas);
  if (const Json* front_end = root.find("front_end")) input.front_end = read_front_end(*front_end);
  std::vector<ClassModel> classes;
  for (const Json& one : root.at("classes").items()) {
    one.allow_only({"name", "prior", "model"});
    classes.push_back({one.at("name").text(), one.at("prior").number(), read_hmm(one.at("model"))});
  }
  return Classifier(std::move(classes), std::move(input));
}

std::string to_json(const Classifier& classifier) {
  const auto& [column, deltas, front_end] = classifier.input();
  json::Members members = io::model_of_kind("classifier");
  if (!column.empty()) members.emplace_back("class", json::text(column));
  if (deltas.added() > 0) members.emplace_back("deltas", deltas_value(deltas));
  if (classifier.takes_audio() || front_end != FrontEnd()) {
    members.emplace_back("front_end", front_end_value(front_end));
  }
  std::vector<std::string> classes;
  for (const auto& [name, prior, model] : classifier.classes()) {
    classes.push_back(json::object({{"name", json::text(name)},
                                    {"prior", json::number(prior)},
                                    {"model", json::object(io::model_members(model))}}));
  }
  members.emplace_back("classes", json::list(classes));
  return json::object(members) + '\n';
}

void save(const Classifier& classifier, const std::string& path) {
  write_file(path, to_json(classifier));
}

Classifier classifier_from_json(std::string_view text, const std::string& name) {
  return io::read_json(text, name, io::read_classifier);
}

Classifier load_classifier(const std::string& path) {
  return io::load_json(path, io::read_classifier);
}

}  // namespace onegin
