// The saved states of streams and of online training.

#include "base/fail.hpp"
#include "io/model/model_format.hpp"
#include "io/model/model_parts.hpp"
#include "onegin/json.hpp"
#include "onegin/streams.hpp"

namespace onegin {
namespace {

using io::Json;
using json::Layout;

constexpr std::size_t state_version = 1;

std::string state_text(std::string_view kind, json::Members members) {
  members.insert(members.begin(),
                 {{"state", json::text(kind)}, {"version", std::to_string(state_version)}});
  return json::object(members) + '\n';
}

template <class Read>
auto read_state(std::string_view kind, std::string_view text, const std::string& name, Read read) {
  return io::read_json(text, name, [&](const Json& root) {
    if (const Json* found = root.find("state"); found == nullptr || found->text() != kind)
      fail("this is not the saved state of onegin {}; name another file", kind);
    root.at("version").count(state_version);
    return read(root);
  });
}

std::string backlog_value(const Backlog& backlog) {
  return json::object({{"delay", std::to_string(backlog.delay)},
                       {"predicted", json::numbers(backlog.predicted)},
                       {"evidence", json::numbers(backlog.evidence)}},
                      Layout::one_line);
}

Backlog read_backlog(const Json& value) {
  return {value.at("delay").count(), value.at("predicted").any_numbers(),
          value.at("evidence").any_numbers()};
}

json::Members follower_members(const Follower& follower) {
  const StreamState& state = stream_of(follower).state();
  json::Members members = {{"steps", std::to_string(state.steps)},
                           {"log_likelihood", json::number(state.log_likelihood)},
                           {"filtered", json::numbers(state.filtered)},
                           {"predicted", json::numbers(state.predicted)},
                           {"total", json::number(state.total)},
                           {"recent", json::numbers(state.recent)}};
  if (const Backlog* backlog = backlog_of(follower)) {
    members.emplace_back(std::holds_alternative<Smoother>(follower) ? "smoother" : "decoder",
                         backlog_value(*backlog));
  }
  return members;
}

Follower read_follower(const Hmm& model, const Json& value) {
  Stream stream(model, {.steps = value.at("steps").count(),
                        .log_likelihood = value.at("log_likelihood").any_number(),
                        .filtered = value.at("filtered").any_numbers(),
                        .predicted = value.at("predicted").any_numbers(),
                        .total = value.at("total").number(),
                        .recent = value.at("recent").any_numbers()});
  if (const Json* backlog = value.find("smoother")) return Smoother(stream, read_backlog(*backlog));
  if (const Json* backlog = value.find("decoder")) return Decoder(stream, read_backlog(*backlog));
  return stream;
}

std::string entry_value(const Streams::Entry& entry) {
  json::Members members = follower_members(entry.follower);
  members.emplace_back("time", json::number(entry.time));
  std::vector<std::string> waiting;
  for (const Streams::Waiting& row : entry.waiting) {
    waiting.push_back(json::object(
        {{"before", json::text(row.before)}, {"after", json::text(row.after)}}, Layout::one_line));
  }
  members.emplace_back("waiting", json::list(waiting, Layout::one_line));
  return json::object(members, Layout::one_line);
}

Streams::Entry read_entry(const Hmm& model, const Json& value) {
  Streams::Entry entry{read_follower(model, value), value.at("time").any_number()};
  for (const Json& row : value.at("waiting").items())
    entry.waiting.push_back({row.at("before").text(), row.at("after").text()});
  const Backlog* backlog = backlog_of(entry.follower);
  if (entry.waiting.size() != (backlog == nullptr ? 0 : backlog->rows()))
    value.at("waiting").refuse("these are not as many as the rows that wait");
  return entry;
}

std::string statistics_value(const Statistics& statistics) {
  return json::object({{"start", json::numbers(statistics.start)},
                       {"end", json::numbers(statistics.end)},
                       {"transitions", json::numbers(statistics.transitions)},
                       {"emissions", json::numbers(statistics.emissions)}});
}

std::optional<Statistics> read_statistics(const Hmm& model, const Json* value) {
  if (value == nullptr) return std::nullopt;
  return Statistics{.start = value->at("start").any_numbers(),
                    .end = value->at("end").any_numbers(),
                    .transitions = value->at("transitions").any_numbers(),
                    .layout = model.expansion().emissions->statistics_layout(),
                    .emissions = value->at("emissions").any_numbers()};
}

json::Members online_members(const LiveFit& live) {
  const OnlineState& state = live.fit.state();
  json::Members times;
  for (const auto& [id, time] : live.times) times.emplace_back(id, json::number(time));
  json::Members running;
  for (const auto& [id, own] : state.running) {
    running.emplace_back(id, json::object({{"values", json::numbers(own.values)},
                                           {"entry", json::numbers(own.cuts.entry)},
                                           {"earlier", json::numbers(own.cuts.earlier)}},
                                          Layout::one_line));
  }
  json::Members members = {{"rows", std::to_string(state.rows)},
                           {"log_likelihood", json::number(state.log_likelihood)},
                           {"running", json::object(running)},
                           {"times", json::object(times)}};
  if (state.memory) members.emplace_back("memory", statistics_value(*state.memory));
  if (state.anchor) members.emplace_back("anchor", statistics_value(*state.anchor));
  return members;
}

LiveFit read_online(const Hmm& model, const OnlineOptions& options, const Json& root) {
  OnlineState state{.rows = root.at("rows").count(),
                    .log_likelihood = root.at("log_likelihood").any_number(),
                    .memory = read_statistics(model, root.find("memory")),
                    .anchor = read_statistics(model, root.find("anchor"))};
  for (const Json::Member& member : root.at("running").members()) {
    state.running[member.key.text()] = {member.value.at("values").any_numbers(),
                                        {.entry = member.value.at("entry").any_numbers(),
                                         .earlier = member.value.at("earlier").any_numbers()}};
  }
  LiveFit live{OnlineFit(model, options, std::move(state))};
  for (const Json::Member& member : root.at("times").members())
    live.times[member.key.text()] = member.value.any_number();
  return live;
}

}  // namespace

std::string state_to_json(const Follower& follower) {
  return state_text("follower", follower_members(follower));
}

Follower resume_follower(const Hmm& model, std::string_view text) {
  return read_state("follower", text, "state",
                    [&](const Json& root) { return read_follower(model, root); });
}

std::string Streams::to_json() const {
  json::Members members;
  for (const auto& [id, entry] : entries) members.emplace_back(id, entry_value(entry));
  return state_text("filter", {{"header", json::text(header)}, {"streams", json::object(members)}});
}

void Streams::resume(std::string_view text, const std::string& name) {
  *this = read_state("filter", text, name, [&](const Json& root) {
    Streams streams(model());
    for (const Json::Member& member : root.at("streams").members())
      streams.entries.emplace(member.key.text(), read_entry(model(), member.value));
    streams.header = root.at("header").text();
    return streams;
  });
}

void Streams::load(const std::string& path) {
  const io::ModelText file = io::read_model_text(path);
  resume(file.text, file.name);
}

std::string LiveFit::to_json() const { return state_text("update", online_members(*this)); }

void LiveFit::resume(std::string_view text) {
  *this = read_state("update", text, "state", [&](const Json& root) {
    return read_online(fit.model(), fit.options(), root);
  });
}

void LiveFit::save(const std::string& path) const {
  json::Members members = online_members(*this);
  members.emplace_back("model", json::object(io::model_members(fit.model())));
  write_file(path, state_text("update", members));
}

void LiveFit::load(const std::string& path) {
  const io::ModelText file = io::read_model_text(path);
  *this = read_state("update", file.text, file.name, [&](const Json& root) {
    const Hmm model = io::read_hmm(root.at("model"));
    if (full_schema(model).columns != full_schema(fit.model()).columns)
      fail("this state comes from a model of other columns");
    return read_online(model, fit.options(), root);
  });
}

}  // namespace onegin
