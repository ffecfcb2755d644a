"""Finding the best model of some data."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import Floats, choice, count, floats, integers, names
from ._data import Data, DataOptions, Source
from ._emissions import Emissions
from ._errors import Error
from ._hmm import HMM
from ._progress import Progress, ProgressBar
from ._statistics import estimation, hyperparameters
from ._uncertainty import Intervals, uncertainty_fields
from ._views import ViewOptions, write_report

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

    Family = str | Iterable[str] | Mapping[Any, str] | None


class Candidate(NamedTuple):
    """One number of states that was tried. The lowest `score`, by the criterion, wins."""

    states: int
    parameters: int
    log_likelihood: float
    aic: float
    bic: float
    score: float
    collapsed: bool


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted model and how the fit went. Printing it gives a summary."""

    model: HMM = field(repr=False)
    log_likelihood: float
    """What `model.log_likelihood` gives for the same data."""
    parameters: int
    """The number of free ones."""
    aic: float
    bic: float
    converged: bool
    iterations: int
    history: list[float] = field(repr=False)
    """The objective at each iteration of the winning start."""
    shares: list[float] = field(repr=False)
    """The part of the rows that each state explains."""
    starts: int
    agreeing_starts: int
    """Those that reached the winner's optimum."""
    candidates: list[Candidate] = field(repr=False)
    warnings: list[str]
    priors: dict[str, Floats] = field(repr=False)
    """Of a Bayesian fit: every hyperparameter, as a flat array."""
    posterior: dict[str, Floats] = field(repr=False)
    """Of a variational fit, in the same form."""
    intervals: dict[str, Intervals] = field(repr=False)
    """By parameter, if they were asked for or the method is Gibbs sampling."""
    summary: str = field(repr=False)
    _record: _core.report.Record = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model's file with a record of the fit, which `onegin report` shows."""
        _core.report.save(self.model._savable(), self._record, os.fspath(path))

    def report(
        self,
        data: Data,
        path: str | os.PathLike[str],
        *,
        title: str = "",
        **options: Unpack[ViewOptions],
    ) -> None:
        """`HMM.report`, with the training curve, the choice of states and the warnings."""
        write_report(self.model, data, path, title, options, self._record, self.warnings)

    def _repr_html_(self) -> str:
        return _core.report.to_html(self.model._native, self._record)

    def __str__(self) -> str:
        return self.summary


def fit(
    data: Data,
    lengths: ArrayLike | None = None,
    *,
    states: int | range | tuple[int, int] | None = None,
    criterion: str = "bic",
    family: Family = None,
    covariance: str = "full",
    mixtures: int = 1,
    lags: int = 0,
    regressors: str | int | Iterable[str | int] = (),
    slopes: str = "switching",
    start: str = "smoothed",
    topology: str = "ergodic",
    skips: int = 0,
    allowed: ArrayLike | None = None,
    tied: ArrayLike = (),
    order: int = 1,
    covariates: str | int | Iterable[str | int] = (),
    durations: str = "geometric",
    max_duration: int = 0,
    mean_adjusted: str = "no",
    factorial: int = 1,
    coupled: bool = False,
    parents: Iterable[ArrayLike] = (),
    method: str = "em",
    init: HMM | None = None,
    priors: Mapping[str, ArrayLike] | None = None,
    posterior: Mapping[str, ArrayLike] | None = None,
    frozen: Iterable[str] | Mapping[str, ArrayLike] = (),
    variance_floors: ArrayLike = (),
    relevance: float = 0,
    textbook: bool = False,
    effort: float = 1,
    max_iterations: int = 10000,
    tolerance: float = 1e-6,
    intervals: bool = False,
    level: float = 0.95,
    bootstrap: bool = False,
    resamples: int = 200,
    chains: int = 4,
    draws: int = 1000,
    burn_in: int = 500,
    checkpoint: str | os.PathLike[str] = "",
    seed: int = 0,
    threads: int = 0,
    progress: bool | Callable[[Progress], object] = False,
    **data_options: Unpack[DataOptions],
) -> Fit:
    """Finds the best model of the data. The result depends on the seed, not on the threads.

    Args:
        data: As `HMM` takes them, with `lengths` or the keywords of `DataOptions`.
        states: A number, a `range`, or the least and the most. By default more are tried while
            they help.
        criterion: Chooses among numbers of states: "bic", "aic", "icl" or "held-out".
        family: One of `family_names()`, a list with one for each column, or a mapping by column.
            The default is "gaussian", or "categorical" for text and columns of two values.
            "binomial:10" has 10 trials.
        covariance: "full", "diagonal", "tied" or "spherical".
        mixtures: Components in each state.
        lags: Earlier rows on which the emissions depend; the first rows are conditioned on.
        regressors: Columns on which the Gaussian means depend: names, or numbers in an array.
        slopes: On the lags and regressors: "switching" with the state, or "shared".
        start: The first state's distribution: "smoothed", "free", "stationary" or "uniform".
        topology: "ergodic" or "left-right".
        skips: States that a left-to-right move may pass over.
        allowed: K x K, where zero forbids a move.
        tied: A number for each state; states with the same number share their emissions.
        order: The next state depends on this many before it.
        covariates: Columns that the transitions into their row are logistic in.
        durations: How long a state lasts: "geometric", "poisson", "negative-binomial" or "free".
        max_duration: The longest stay that is told from longer ones. By default from the data.
        mean_adjusted: Hamilton's form of `lags`, with "shared" or "switching" coefficients.
        factorial: Independent chains whose effects add up. `states` is then of each, by default 2.
        coupled: A chain for each column, which depends on all the chains.
        parents: The same, with a list for each chain of those that it depends on.
        method: "em", "viterbi", "variational" or "gibbs".
        init: A model to train instead of searching. Its zeros and its order of states are kept.
        priors: Hyperparameters by name, such as `{"transitions": 2}`.
        posterior: Where variational Bayes begins, such as an earlier `Fit.posterior`; with `init`.
        frozen: Names of parameters that keep their values in `init`, or masks by name.
        variance_floors: The least variance, for all columns or for each.
        relevance: Above zero, adapts `init`, which weighs as much as this many rows in each state.
        textbook: Baum-Welch from `init` exactly as printed, with no acceleration or safeguards.
        effort: Multiplies the work spent on searching.
        max_iterations: For each start.
        tolerance: Converged when the log-likelihood is about this near its limit.
        intervals: Finds a standard error and an interval for every parameter.
        level: The probability that an interval holds the truth.
        bootstrap: Takes every interval from the bootstrap, and not only those that need it.
        resamples: Data sets that the bootstrap simulates and fits.
        chains: Of Gibbs sampling.
        draws: That each chain keeps.
        burn_in: Draws that each chain discards first.
        checkpoint: A file in which a long fit keeps its work, to resume if it is run again.
        seed: Of the search and of all draws.
        threads: 0 means every core.
        progress: True for a bar on standard error, or a function that is called with a `Progress`.
    """
    if init is not None and not isinstance(init, HMM):
        raise Error(f"init must be a onegin.HMM, not {type(init)}")
    if init is not None and family is not None:
        _check_family(family, init)
    options = _core.FitOptions()
    options.states = _state_range(states)
    options.criterion = choice(_core.Criterion, criterion, "criterion")
    options.emissions.covariance = choice(_core.Covariance, covariance, "covariance")
    options.emissions.mixtures = count(mixtures, "mixtures", 1)
    options.emissions.lags = count(lags, "lags")
    options.emissions.slopes = choice(_core.Slopes, slopes, "slopes")
    options.start = choice(_core.Start, start, "start")
    options.topology = choice(_core.Topology, topology, "topology")
    options.skips = count(skips, "skips")
    if allowed is not None:
        options.allowed = floats(allowed, "allowed", 2)
    options.tied = integers(tied, "tied", 0, np.int64).tolist()
    options.structure.order = count(order, "order", 1)
    options.structure.durations = choice(_core.Durations, durations, "durations")
    options.structure.max_duration = count(max_duration, "max_duration")
    options.structure.mean_adjusted = choice(_core.MeanAdjusted, mean_adjusted, "mean_adjusted")
    options.structure.factorial = count(factorial, "factorial", 1)
    options.structure.parents = [integers(own, "parents", 0, np.int64).tolist() for own in parents]
    options.structure.coupled = bool(coupled or options.structure.parents)
    options.method = choice(_core.Method, method, "method")
    options.init = None if init is None else init._native
    options.estimation = estimation(priors, frozen, variance_floors)
    options.relevance = relevance
    options.textbook = bool(textbook)
    options.effort = effort
    options.max_iterations = count(max_iterations, "max_iterations")
    options.tolerance = tolerance
    options.uncertainty = _core.UncertaintyOptions(
        bool(intervals),
        level,
        bool(bootstrap),
        count(resamples, "resamples"),
        count(chains, "chains", 1),
        count(draws, "draws"),
        count(burn_in, "burn_in"),
        hyperparameters(posterior),
    )
    options.checkpoint = os.fspath(checkpoint)
    options.seed = count(seed, "seed")
    options.threads = count(threads, "threads")

    if isinstance(data, _core.Corpus):
        return _result(_run(data, options, progress))
    source = Source(data, lengths, data_options, options.init)
    given = source.names(regressors) + source.names(covariates)
    if not given and source.is_plain() and _needs_no_table(source, family, init):
        options.emissions.families = names(family or ())
        return _result(_run(source.borrowed(), options, progress))
    choices = chosen_families(source, family)
    choices.regressors, choices.covariates = source.names(regressors), source.names(covariates)
    if source.is_path():
        return _result(_run(source.files(choices, options.threads), options, progress))
    return _result(_run(source.arranged(choices), options, progress))


def _state_range(states: int | range | tuple[int, int] | None) -> _core.StateRange:
    if states is None:
        return _core.StateRange(0, 0)
    if isinstance(states, range):
        ends = [states.start, states.stop - 1] if states.step == 1 else []
    else:
        ends = list(states) if isinstance(states, tuple) else [states, states]
    if len(ends) != 2:
        raise Error(f"states is {states!r}; give a number, a range in steps of 1, or (least, most)")
    return _core.StateRange(*(count(end, "states", 1) for end in ends))


def _check_family(family: Family, init: HMM) -> None:
    """The families are those of `init`, which `family` may only repeat."""
    emissions = init.emissions
    own = _families_in(emissions._description) if isinstance(emissions, Emissions) else set()
    for name in names(family.values() if isinstance(family, Mapping) else family or ()):
        if name and name.partition(":")[0] not in own:
            raise Error(f'init has no "{name}" emissions; leave out family, or init')


def _families_in(description: _core.Description) -> set[str]:
    plain = {"regression": "gaussian", "additive": "gaussian", "lagged-categorical": "categorical"}
    own = plain.get(description.family, description.family)
    return {own}.union(*map(_families_in, description.parts))


def _needs_no_table(source: Source, family: Family, init: HMM | None) -> bool:
    if init is not None:
        return init._takes_indices
    if family is not None:
        return not isinstance(family, Mapping)
    # The table gives columns of two values their default family. A glance rules most data out.
    head = source.values[:1000].T
    return all(len(np.unique(column[column == column])) > 2 for column in head)


def chosen_families(source: Source, family: Family) -> _core.Choices:
    choices = _core.Choices()
    if isinstance(family, Mapping):
        choices.families = {source.name(column): name for column, name in family.items()}
    elif isinstance(family, str):
        choices.family = family
    elif family is not None:
        if not source.is_array():
            raise Error("for named columns, give one family, or a mapping from columns to families")
        choices.families = {source.name(index): name for index, name in enumerate(family)}
    return choices


def _run(
    data: _core.Data | _core.Files | _core.Corpus,
    options: _core.FitOptions,
    progress: bool | Callable[[Progress], object],
) -> _core.Fit:
    if callable(progress):
        return _core.fit(data, options, lambda *stand: progress(Progress(*stand)))
    if not progress:
        return _core.fit(data, options, None)
    bar, outcome = ProgressBar(), "stopped"
    try:
        result = _run(data, options, bar)
        outcome = f"{result.model.states} states, log-likelihood {result.log_likelihood:.10g}"
        return result
    finally:
        bar.finish(outcome)


def _result(native: _core.Fit) -> Fit:
    values = uncertainty_fields(native.uncertainty)
    values["_record"] = _core.report.Record(native)
    values |= {
        each.name: getattr(native, each.name) for each in fields(Fit) if each.name not in values
    }
    values["model"] = HMM._wrap(native.model)
    values["candidates"] = [
        Candidate(*(getattr(candidate, name) for name in Candidate._fields))
        for candidate in values["candidates"]
    ]
    return Fit(**values)
