#include <unistd.h>

#include <memory>

#include "commands.hpp"
#include "common.hpp"
#include "keeper.hpp"
#include "onegin/error.hpp"
#include "onegin/model_file.hpp"
#include "onegin/streams.hpp"

namespace onegin::cli {
namespace {

/// What the commands that read a table as it arrives share.
struct Live {
  std::string model_path;
  std::string output_path;
  std::string state_path;
  bool finish = false;
  Input input;

  void add_options(Command& command) {
    command.add(
        "Options",
        {text("--state", "FILE", state_path,
              "Resume from this file if it exists, and keep it up to date"),
         flag("--finish", finish,
              "With --state: the sequences end with this input, so no row is left waiting")});
    input.add_options(command);
    std::erase_if(command.options, [](const Option& option) {
      return option.names == "DATA" || option.names == "--labels" || option.names == "--weights";
    });
    command.add("Options", {{"DATA", "FILE...", "By default standard input, taken as it arrives",
                             [this](const std::string& path) { input.paths.push_back(path); }, true,
                             "", true}});
  }

  Hmm follow() {
    if (input.paths.empty()) input.paths = {"-"};
    return input.follow(model_path);
  }

  /// Whether there is a state to resume from.
  bool has_state() const {
    if (state_path == "-") throw UsageError("--state needs a file");
    if (state_path.empty()) return false;
    Output::check(state_path);
    return access(state_path.c_str(), F_OK) == 0;
  }

  LiveInput table() const {
    return {input.paths, input.choices, input.reading, [this](const std::string& warning) {
              input.warn({&warning, 1});
            }};
  }
};

struct Filter : Live {
  bool viterbi = false;
  FilterOptions options;

  void run() {
    if (options.max_delay && !viterbi) throw UsageError("--max-delay needs --viterbi");
    if (options.lag && viterbi) throw UsageError("give --lag or --viterbi, not both");
    if (viterbi && !options.max_delay) options.max_delay = Decoder::default_delay;
    if (!state_path.empty()) options.ending = finish ? Ending::unless_failed : Ending::never;
    Streams streams(follow());
    if (has_state()) streams.load(state_path);
    const auto answer = [&](const std::function<void()>& answered) {
      options.answered = answered;
      Output output(output_path);
      filter_table(output, streams, table(), options);
      output.commit();
    };
    const auto keep = [&] { streams.save(state_path); };
    if (state_path.empty()) return answer({});
    if (output_path == "-") {
      keep_saving(answer, keep);
    } else {  // The file appears whole or not at all, and the state must not run ahead of it.
      answer({});
      keep();
    }
    if (const std::size_t rows = streams.waiting_rows(); rows > 0) {
      table().warn(state_path + " holds back " + std::to_string(rows) +
                   " of the rows until later ones come; --finish answers them now");
    }
  }
};

struct Update : Live {
  OnlineOptions options;

  void run() {
    LiveFit live{OnlineFit(follow(), options)};
    if (has_state()) live.load(state_path);
    Output::check(output_path);
    const auto learn = [&](const std::function<void()>& taken) {
      learn_table(live, table(), taken);
      if (state_path.empty() || finish) live.fit.finish();
      if (state_path.empty() && live.fit.rows() == 0)
        throw Error("there are no rows to learn from");
    };
    keep_saving(learn, [&] {
      if (!state_path.empty()) live.save(state_path);
      if (output_path != "-" && live.fit.rows() > 0) save(live.fit.model(), output_path);
    });
    if (output_path == "-" || live.fit.rows() == 0) save(live.fit.model(), output_path);
  }
};

Option optional_count(std::string names, std::optional<std::size_t>& target, std::string help) {
  return {std::move(names), "N", std::move(help),
          [&target](const std::string& value) { target = to_count(value); }};
}

}  // namespace

Command filter_command() {
  const auto filter = std::make_shared<Filter>();
  Command command{
      "filter",
      "Answer each row as it arrives: its state probabilities, and how surprising it is",
      "  tail -n +1 -f readings.csv | onegin filter model.json --by sensor\n"
      "  onegin filter model.json today.csv --state streams.json",
      {model_argument(filter->model_path), output_option(filter->output_path),
       optional_count("--lag", filter->options.lag,
                      "Answer each row N rows later, smoothed with them"),
       flag("--viterbi", filter->viterbi,
            "Answer each row once its state on the likeliest path is sure"),
       optional_count("--max-delay", filter->options.max_delay,
                      "The most rows that --viterbi waits for; by default 1000")},
      [filter] { filter->run(); }};
  filter->add_options(command);
  return command;
}

Command update_command() {
  const auto update = std::make_shared<Update>();
  Command command{
      "update",
      "Go on training a model as rows arrive, following drift",
      "  tail -n +1 -f readings.csv | onegin update model.json --half-life 5000 -o current.json",
      {model_argument(update->model_path), output_option(update->output_path),
       number("--half-life", update->options.half_life,
              "Rows after which a row counts half as much; by default 1000"),
       count("--batch", update->options.batch, 1, "Rows between updates; by default 100"),
       number("--prior-rows", update->options.prior_rows,
              "The rows that MODEL counts as; by default 100")},
      [update] { update->run(); }};
  update->add_options(command);
  return command;
}

}  // namespace onegin::cli
