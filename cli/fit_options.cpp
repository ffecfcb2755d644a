#include "fit_options.hpp"

#include <fmt/core.h>

namespace onegin::cli {
namespace {

StateRange to_states(const std::string& value) {
  const std::size_t dots = value.find("..");
  const std::size_t least = to_count(value.substr(0, dots), 1);
  const std::size_t most =
      dots == std::string::npos ? least : to_count(value.substr(dots + 2), least);
  if (most > max_states) throw UsageError(fmt::format("a model has at most {} states", max_states));
  return {least, most};
}

std::string family_choices() {
  std::string choices;
  for (const std::string& name : family_names()) choices += (choices.empty() ? "" : "|") + name;
  return choices;
}

void set_families(Choices& choices, const std::string& value) {
  for (const std::string& item : split(value)) {
    const std::size_t equals = item.rfind('=');
    const std::string family = item.substr(equals + 1);
    to_choice(family.substr(0, family.find(':')), family_choices());
    (equals == std::string::npos ? choices.family : choices.families[item.substr(0, equals)]) =
        family;
  }
}

Matrix to_matrix(const std::string& value) {
  const std::vector<std::string> rows = split(value, ';');
  std::vector<double> values;
  for (const std::string& row : rows) {
    const std::vector<double> numbers = to_numbers(row);
    if (numbers.size() != rows.size())
      throw UsageError("give as many numbers in a row as there are rows");
    values.insert(values.end(), numbers.begin(), numbers.end());
  }
  return {rows.size(), rows.size(), values};
}

void set_prior(Estimation& estimation, const std::string& value) {
  const std::size_t equals = value.find('=');
  if (equals == std::string::npos)
    throw UsageError("give a name and its values, as in transitions=2");
  estimation.priors[value.substr(0, equals)] = to_numbers(value.substr(equals + 1));
}

void set_frozen(Estimation& estimation, const std::string& value) {
  const std::size_t equals = value.find('=');
  if (equals == std::string::npos) {
    for (const std::string& name : split(value)) estimation.frozen[name] = {true};
    return;
  }
  std::vector<bool>& flags = estimation.frozen[value.substr(0, equals)];
  for (const std::string& item : split(value.substr(equals + 1)))
    flags.push_back(to_choice(item, "0|1") == 1);
}

Options model_options(FitOptions& options, Choices& choices) {
  using Value = const std::string&;
  return {
      states_option(options.states),
      choice<Criterion>("--criterion", "bic|aic|icl|held-out", options.criterion,
                        "How to choose among them; by default bic"),
      family_option(choices),
      choice<Covariance>("--covariance", "full|diagonal|tied|spherical",
                         options.emissions.covariance, "Of Gaussian columns; by default full"),
      count("--mixtures", options.emissions.mixtures, 1, "Components in each state"),
      count("--lags", options.emissions.lags, 0, "Earlier rows on which the emissions depend"),
      list("--regressors", choices.regressors, "Columns on which the Gaussian means depend"),
      choice<Slopes>("--slopes", "switching|shared", options.emissions.slopes,
                     "On the lags and regressors; by default each state has its own"),
      choice<Start>("--start", "smoothed|free|stationary|uniform", options.start,
                    "The first state's distribution; by default smoothed"),
      choice<Topology>("--topology", "ergodic|left-right", options.topology,
                       "Which moves are possible; by default all"),
      count("--skips", options.skips, 0, "States that a left-right move may pass over"),
      {"--allowed", "1,1;0,1", "The possible moves, with a row for each state",
       [&](Value value) { options.allowed = to_matrix(value); }},
      {"--tied", "0,0,1", "A number for each state; those with the same share their emissions",
       [&](Value value) {
         for (const std::string& item : split(value)) options.tied.push_back(to_count(item));
       }},
  };
}

void set_parents(StructureShape& shape, const std::string& value) {
  shape.coupled = true;
  for (const std::string& list : split(value, ';')) {
    shape.parents.emplace_back();
    for (const std::string& item : split(list)) shape.parents.back().push_back(to_count(item));
  }
}

Options structure_options(StructureShape& shape, Choices& choices) {
  return {
      count("--order", shape.order, 1, "The next state depends on this many before it"),
      list("--covariates", choices.covariates,
           "Transitions are logistic in these columns of the row being entered"),
      choice<Durations>("--durations", "geometric|poisson|negative-binomial|free", shape.durations,
                        "How long a state lasts; by default geometric"),
      count("--max-duration", shape.max_duration, 1,
            "The longest stay that is told from longer ones; by default from the data"),
      choice<MeanAdjusted>(
          "--mean-adjusted", "no|shared|switching", shape.mean_adjusted,
          "Hamilton's form of --lags, with one set of coefficients or one for each state"),
      count("--factorial", shape.factorial, 1,
            "Independent chains whose effects add up; --states is then of each, by default 2"),
      flag("--coupled", shape.coupled, "A chain for each column, which depends on all the chains"),
      {"--parents", "0;0,1", "The same, with the chains that each depends on",
       [&](const std::string& value) { set_parents(shape, value); }},
  };
}

Options training_options(FitOptions& options) {
  using Value = const std::string&;
  Estimation& estimation = options.estimation;
  return {
      choice<Method>("--method", "em|viterbi|variational|gibbs", options.method, "By default em"),
      {"--prior", "NAME=X,...",
       "A conjugate prior's values, one for all or one each; may be repeated",
       [&](Value value) { set_prior(estimation, value); }, true},
      {"--frozen", "NAME[=1,0,...]",
       "Parameters, or elements of one, that keep their values in --init",
       [&](Value value) { set_frozen(estimation, value); }, true},
      {"--variance-floors", "X,...", "The least variance, for all columns or for each",
       [&](Value value) { estimation.variance_floors = to_numbers(value); }},
      number("--relevance", options.relevance,
             "Adapt --init, which then weighs as much as this many rows a state"),
      flag("--textbook", options.textbook,
           "Plain Baum-Welch from --init, with no acceleration or floors"),
      number("--effort", options.effort, "Multiplies the work spent on searching"),
      count("--max-iterations", options.max_iterations, 0,
            fmt::format("By default {}", options.max_iterations)),
      number("--tolerance", options.tolerance,
             fmt::format("Of the log-likelihood; by default {}", options.tolerance)),
      count("--seed", options.seed, 0, "By default 0, so runs repeat"),
  };
}

Options uncertainty_options(UncertaintyOptions& options) {
  return {
      flag("--intervals", options.intervals,
           "A standard error and an interval for every parameter"),
      number("--level", options.level,
             fmt::format("Of the intervals; by default {}", options.level)),
      flag("--bootstrap", options.bootstrap, "Take every interval from the parametric bootstrap"),
      count("--resamples", options.resamples, 1,
            fmt::format("Data sets that the bootstrap fits; by default {}", options.resamples)),
      count("--chains", options.chains, 1,
            fmt::format("Of Gibbs sampling; by default {}", options.chains)),
      count("--draws", options.draws, 1,
            fmt::format("That each chain keeps; by default {}", options.draws)),
      count("--burn-in", options.burn_in, 0,
            fmt::format("Draws that each chain discards first; by default {}", options.burn_in)),
  };
}

}  // namespace

Option states_option(StateRange& states) {
  return {"-k,--states", "N|N..M",
          "The number of states, or a range to choose from; by default as many as help",
          [&states](const std::string& value) { states = to_states(value); }};
}

Option family_option(Choices& choices) {
  return {"--family", "[COLUMN=]NAME,...",
          "By default gaussian, or categorical for text and two-valued columns; binomial:N has N "
          "trials. One of\n" +
              family_choices(),
          [&choices](const std::string& value) { set_families(choices, value); }, true};
}

void add_fit_options(Command& command, FitOptions& options, Choices& choices) {
  command.add("Model", model_options(options, choices));
  command.add("Hidden structure (one kind at a time)",
              structure_options(options.structure, choices));
  command.add("Training", training_options(options));
  command.add("Uncertainty", uncertainty_options(options.uncertainty));
}

}  // namespace onegin::cli
