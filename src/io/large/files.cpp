#include "onegin/files.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "base/fail.hpp"
#include "io/dataset/named_fit.hpp"
#include "io/large/piece_reader.hpp"
#include "io/large/spool.hpp"

namespace onegin {
namespace {

Files whole_if(bool whole, Files files) {
  if (whole) files.memory = std::numeric_limits<std::size_t>::max();
  return files;
}

/// Only exact models can cross a cut.
Files following(const Hmm& model, Files files) {
  if (!files.choices.model) files.choices.model = full_schema(model);
  return whole_if(!model.exact(), std::move(files));
}

Fit fit_spool(const io::Spool& spool, std::size_t steps, FitOptions options) {
  CorpusExcerpt excerpt;
  for (std::size_t index = 0; index < spool.count(); ++index)
    spool.visit(index, [&](const Sequences& piece) { excerpt.add(piece, steps); });
  options.place = [](std::size_t /*row*/) { return "one row"; };
  try {
    return fit(spool, excerpt.sequences(), options);
  } catch (const DataError& error) {
    // The excerpt has no places, so a pass that objects to the same value finds one.
    const double value = excerpt.sequences().value(error.row, error.column);
    for (std::size_t index = 0; index < spool.count(); ++index) {
      spool.visit(index, [&](const Sequences& piece) {
        for (std::size_t row = 0; row < piece.rows(); ++row) {
          if (piece.value(row, error.column) == value)
            throw DataError(row, error.column, error.cause);
        }
      });
    }
    throw;
  }
}

/// Where the first impossible sequence fails.
std::vector<std::string> explain_zero(const Hmm& model, const Dataset& data, Cuts cuts) {
  try {
    data.explaining([&] { return model.viterbi(data.sequences().with_cuts(cuts)); });
  } catch (const ImpossibleSequence& error) {
    return {error.what()};
  }
  return {};
}

void require_readable_twice(const Files& files) {
  for (const std::string& path : files.paths) {
    struct stat status {};
    if (path != "-" && (stat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode))) continue;
    fail("the data do not fit in memory, and {} cannot be read twice; save it as a file first",
         path == "-" ? "standard input" : path);
  }
}

}  // namespace

void Census::add(const Dataset& piece) {
  constexpr std::size_t enough_warnings = 10;
  const std::size_t shared = piece.position().first ? 0 : 1;
  rows += piece.rows() - shared;
  steps += piece.sequences().rows() - shared;
  sequences += piece.ids().size() - shared;
  for (const std::string& warning : piece.warnings()) {
    const bool known = std::find(warnings.begin(), warnings.end(), warning) != warnings.end();
    if (pieces == 0 || (!known && warnings.size() < enough_warnings)) warnings.push_back(warning);
  }
  ++pieces;
}

FileFit fit(const Files& files, FitOptions options) {
  std::optional<Fit> result;
  std::optional<io::Spool> spool;
  Schema schema;
  std::vector<std::string> families;
  const Files input = options.init ? following(*options.init, files) : files;
  Census census = io::PieceReader(input).read([&](const Dataset& data) {
    if (data.position().whole()) {
      result = fit(data, options);
      return;
    }
    if (!spool) {
      check_for_corpus(options);
      spool.emplace(options.init ? options.init->lags() : options.emissions.lags);
      families = data.families();
      if (data.covariates() > 0) options.structure.covariates = data.covariates();
      if (data.regressors() > 0) options.emissions.regressors = data.regressors();
    }
    spool->add(data);
    schema = data.schema();
  });
  if (!result) {
    result = io::named_fit(
        schema, families, census.warnings, options,
        [&](const FitOptions& named) { return fit_spool(*spool, census.steps, named); });
  }
  return {std::move(*result), std::move(census)};
}

void FileScore::add_sequences(const Dataset& data, std::span<const double> values) {
  const Sequences steps = data.sequences();
  for (std::size_t sequence = 0; sequence < steps.count(); ++sequence) {
    if (sequence > 0 || data.position().first) {
      ids.push_back(data.ids()[sequence]);
      lengths.push_back(0);
      log_likelihoods.push_back(0);
    }
    lengths.back() += steps.offsets()[sequence + 1] - steps.offsets()[sequence];
    log_likelihoods.back() += values[sequence];
  }
  if (!data.position().last) --lengths.back();
}

FileScore score(const Hmm& model, const Files& files, bool per_sequence) {
  const Execution execution{files.reading.threads};
  FileScore result;
  std::vector<std::string> zero;
  Cuts cuts;
  const Files input = following(model, files);
  result.census = io::PieceReader(input).read([&](const Dataset& data) {
    cuts.exit = data.position().last ? std::vector<double>() : unknown_cut(model);
    const Sequences steps = data.sequences().with_cuts(cuts);
    result.log_likelihood +=
        data.explaining([&] { return model.log_likelihood(steps, execution); });
    if (per_sequence) result.add_sequences(data, model.log_likelihoods(steps, execution));
    if (std::isinf(result.log_likelihood) && zero.empty()) zero = explain_zero(model, data, cuts);
    if (!data.position().last) hand_on(model, steps, cuts);
  });
  result.census.warnings.insert(result.census.warnings.end(), zero.begin(), zero.end());
  return result;
}

Census decode(const Hmm& model, const Files& files, Decoding decoding,
              const std::function<void(const PieceToDecode&)>& use) {
  const Execution execution{files.reading.threads};
  const Files input = whole_if(decoding.whole, following(model, files));
  const std::size_t results_per_row = decoding.posteriors ? sizeof(double) * model.states() : 0;
  RowTexts rows;
  std::optional<io::Spool> spool;
  Census census = io::PieceReader(input, results_per_row, &rows).read([&](const Dataset& data) {
    if (data.position().whole()) return use({data, rows, data.sequences(), data.sequences()});
    if (!spool) {
      require_readable_twice(files);
      spool.emplace();
    }
    spool->add(data);
  });
  if (!spool) return census;

  std::vector<Cuts> best(census.pieces);
  std::vector<Cuts> all(census.pieces);
  if (decoding.viterbi) best = spool->cuts_for_viterbi(model, execution);
  if (decoding.posteriors) all = spool->cuts_for_posteriors(model, execution);
  spool.reset();
  rows = {};
  std::size_t index = 0;
  return io::PieceReader(input, results_per_row, &rows).read([&](const Dataset& data) {
    if (data.position().last != (index + 1 == census.pieces))
      fail("the files changed while they were being decoded");
    const Sequences steps = data.sequences();
    use({data, rows, steps.with_cuts(best[index]), steps.with_cuts(all[index])});
    ++index;
  });
}

}  // namespace onegin
