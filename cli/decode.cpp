#include <memory>
#include <optional>

#include "commands.hpp"
#include "common.hpp"
#include "onegin/write.hpp"

namespace onegin::cli {
namespace {

enum class Algorithm { viterbi, posterior };
enum class Residuals { ordinary, forecast };

struct Decode {
  std::string model_path;
  std::string output_path;
  Input input;
  Algorithm algorithm = Algorithm::viterbi;
  bool posteriors = false;
  bool segments = false;
  std::size_t best = 0;
  std::size_t draws = 0;
  std::optional<Residuals> residuals;
  ResidualOptions residual_options;

  void check() const {
    if (segments && (posteriors || residuals || best > 0 || draws > 0)) {
      throw UsageError("give --segments without --posteriors, --residuals, --best or --draws");
    }
    if (best > 0 && draws > 0) throw UsageError("give --best or --draws, not both");
    if (algorithm != Algorithm::viterbi && (best > 0 || draws > 0)) {
      throw UsageError("--best and --draws choose their own paths; leave out --algorithm");
    }
    if (residual_options.randomised && !residuals)
      throw UsageError("--randomised needs --residuals");
  }

  std::vector<Path> find_paths(const Hmm& model, const PieceToDecode& piece) const {
    const Execution execution = input.execution();
    const Sequences& steps = piece.for_viterbi;
    if (best > 0) return model.best_paths(steps, best, execution);
    if (draws > 0) return model.sample_paths(steps, draws, residual_options.seed, execution);
    std::vector<Path> paths;
    paths.push_back(algorithm == Algorithm::viterbi
                        ? model.viterbi(steps, execution)
                        : model.posterior_path(piece.for_posteriors, execution));
    return paths;
  }

  void write_rows(Output& output, const Hmm& model, const PieceToDecode& piece,
                  std::span<const Path> paths) const {
    const Execution execution = input.execution();
    const Sequences& steps = piece.for_posteriors;
    const auto smooth = model.chain_sizes().empty() ? &Hmm::posteriors : &Hmm::chain_posteriors;
    const Matrix probabilities = posteriors ? (model.*smooth)(steps, execution) : Matrix();
    const Matrix scores =
        residuals ? model.residuals(steps, residual_options, execution) : Matrix();
    write_states(output, model, piece.data, piece.rows,
                 {.states = paths.front().states,
                  .probabilities = posteriors ? &probabilities : nullptr,
                  .paths = paths.first(best > 0 || draws > 0 ? paths.size() : 0),
                  .log_probabilities = best > 0,
                  .residuals = residuals ? &scores : nullptr},
                 execution);
  }

  void run() {
    check();
    residual_options.forecast = residuals == Residuals::forecast;
    const Hmm model = input.follow(model_path);
    const Decoding decoding{.viterbi = algorithm == Algorithm::viterbi,
                            .posteriors = posteriors || algorithm == Algorithm::posterior,
                            .whole = best > 0 || draws > 0 || residuals};
    Output output(output_path);
    SegmentWriter runs(output, model);
    const Census census = decode(model, input, decoding, [&](const PieceToDecode& piece) {
      const std::vector<Path> paths =
          piece.data.explaining([&] { return find_paths(model, piece); });
      if (segments) return runs.write(piece.data, piece.rows, paths.front().states);
      write_rows(output, model, piece, paths);
    });
    input.warn(census.warnings);
    output.commit();
  }
};

}  // namespace

Command decode_command() {
  const auto decode = std::make_shared<Decode>();
  Command command{
      "decode",
      "Find the hidden state of each row",
      "  onegin decode model.json data.csv --posteriors -o states.csv\n"
      "  onegin decode model.json genome.fa.gz --segments",
      {model_argument(decode->model_path), output_option(decode->output_path),
       flag("--posteriors", decode->posteriors,
            "Add each state's probability, given the whole sequence"),
       flag("--segments", decode->segments, "A row for each run of one state instead"),
       choice<Algorithm>("--algorithm", "viterbi|posterior", decode->algorithm,
                         "The likeliest path (the default), or each row's likeliest state")},
      [decode] { decode->run(); }};
  command.add(
      "Uncertainty",
      {count("--best", decode->best, 1, "The N likeliest paths, with their log probabilities"),
       count("--draws", decode->draws, 1, "N paths drawn from the posterior"),
       choice<Residuals>("--residuals", "ordinary|forecast", decode->residuals,
                         "Add pseudo-residuals, given all the other rows or only the earlier ones"),
       flag("--randomised", decode->residual_options.randomised,
            "Place a discrete value at random on its step, not in the middle"),
       count("--seed", decode->residual_options.seed, 0, "By default 0, so runs repeat")});
  command.add("Options", {decode->input.memory_option()});
  decode->input.add_options(command);
  return command;
}

}  // namespace onegin::cli
