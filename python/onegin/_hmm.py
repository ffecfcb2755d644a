"""The hidden Markov model."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core, _symbols
from ._arguments import Floats, States, count, floats, integers, names
from ._custom import Adapter, CustomEmissions
from ._data import Data, DataOptions, Source, is_path, warn_about
from ._emissions import Categorical, Emissions, show
from ._errors import Error
from ._saved import Immutable
from ._statistics import Statistics, estimation
from ._stream import DRAWS, QUANTILES, Forecast, Stream
from ._structure import Structure
from ._table import is_frame
from ._views import ViewOptions, write_report

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self, Unpack

    Lengths = ArrayLike | None


class Path(NamedTuple):
    """A state for each row, and the log probability of these states and the data together."""

    states: States
    log_probability: float


class Sample(NamedTuple):
    """Simulated observations, and the states that emitted them."""

    observations: NDArray[Any]
    states: States


class Expectations(NamedTuple):
    """Posteriors and statistics from one pass over the data."""

    posteriors: Floats
    statistics: Statistics


class Gradients(NamedTuple):
    """The log-likelihood, and its gradients with respect to three arrays of logarithms."""

    log_likelihood: float
    log_start: Floats
    log_transitions: Floats
    log_emissions: Floats
    """T x K, for the log-likelihood of each row under each state."""


class HMM(Immutable):
    """A hidden Markov model with K states. It is immutable, and safe to share among threads.

    `start` holds K probabilities, and `transitions` is K x K, dense or a SciPy sparse matrix. The
    rest is optional: names for the states and columns, the `symbols` of the one column (or a
    mapping from columns to theirs), and the default `by` and `time` for frames.

    The methods take `data` as an array of T or T x D values with optional `lengths`, a list of such
    arrays, or a frame with the keywords of `DataOptions`. NaN is missing. Results for each row are
    in the order of the input. `threads=0` means every core, and results do not depend on it.
    """

    _kind = _core.report.Recorded
    _native: _core.Hmm
    _record: _core.report.Record | None = None
    """Of the fit that made it, if it comes from a file that has one."""

    def __init__(
        self,
        start: ArrayLike,
        transitions: ArrayLike,
        emissions: Emissions | CustomEmissions,
        *,
        state_names: Iterable[str] = (),
        columns: Iterable[str] = (),
        symbols: Iterable[str] | Mapping[str, Iterable[str]] = (),
        by: str = "",
        time: str = "",
    ) -> None:
        schema = _core.Schema(names(state_names), _symbols.columns(columns, symbols), by, time)
        self.__dict__["_native"] = _core.Hmm(
            floats(start, "start", 1), _transitions(transitions), _emissions(emissions), schema
        )

    @classmethod
    def from_structure(
        cls,
        structure: Structure,
        emissions: Emissions,
        *,
        state_names: Iterable[str] = (),
        columns: Iterable[str] = (),
        symbols: Iterable[str] | Mapping[str, Iterable[str]] = (),
    ) -> HMM:
        """A model whose hidden process is more than one first-order chain."""
        schema = _core.Schema(names(state_names), _symbols.columns(columns, symbols), "", "")
        return cls._wrap(_core.structured(structure._native, _emissions(emissions), schema))

    @classmethod
    def _wrap(cls, native: _core.Hmm | _core.report.Recorded) -> Self:
        if isinstance(native, _core.Hmm):
            return super()._wrap(native)
        model = super()._wrap(native.model)
        model.__dict__["_record"] = native.record
        return model

    @property
    def states(self) -> int:
        """The number of states."""
        return self._native.states

    @cached_property
    def structure(self) -> Structure | None:
        """What takes the place of `start` and `transitions`, if anything does."""
        native = _core.structure_of(self._native)
        return None if native is None else Structure._wrap(native.describe())

    @property
    def silent_names(self) -> list[str]:
        """The states that emit nothing. They follow the others in `start` and `transitions`."""
        return self._native.schema.silent

    @property
    def chain_sizes(self) -> list[int]:
        """The states of each of several hidden chains; `np.unravel_index` splits a path by them."""
        return self._native.chain_sizes

    @property
    def exact(self) -> bool:
        """False for factorial chains so many that likelihoods are variational lower bounds."""
        return self._native.exact

    @cached_property
    def start(self) -> Floats:
        """The distribution of the first state."""
        return self._native.start

    @cached_property
    def transitions(self) -> Floats:
        """K x K: the probability of moving from the row's state to the column's."""
        matrix = self._native.transitions.matrix()
        matrix.flags.writeable = False
        return matrix

    @property
    def sparse_transitions(self) -> tuple[Floats, NDArray[Any], NDArray[Any]]:
        """The entries' weights, destinations and offsets, as SciPy's `csr_array` takes them."""
        entries = self._native.transitions
        return entries.weights(), entries.destinations(), entries.offsets()

    @cached_property
    def emissions(self) -> Any:
        """The `Emissions`, or `CustomEmissions`, with their parameters as attributes."""
        adapter = _core.adapter_of(self._native.emissions)
        return Emissions._wrap(self._native.emissions) if adapter is None else adapter.emissions

    @property
    def state_names(self) -> list[str]:
        """The names of the states, if they have any."""
        return self._native.schema.states

    @property
    def columns(self) -> list[str]:
        """The names of the modelled columns, if they have any."""
        return [column.name for column in self._native.schema.columns]

    @property
    def symbols(self) -> dict[str, list[str]]:
        """The names of the symbols in each column that has them."""
        return {c.name: c.symbols for c in self._native.schema.columns if c.symbols}

    def log_likelihood(
        self,
        data: Data,
        lengths: Lengths = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> float:
        """Summed over the sequences, each times its weight; -inf if one is impossible."""
        if type(data) is not np.ndarray and is_path(data):
            source = Source(data, lengths, options, self._native)
            files = source.files(_core.Choices(), count(threads, "threads"))
            total, messages = _core.score_files(self._native, files)
            warn_about(messages)
            return total
        return self._native.log_likelihood(self._read(data, lengths, options), threads)

    def log_likelihoods(
        self,
        data: Data,
        lengths: Lengths = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> Floats:
        """The log-likelihood of each sequence."""
        return self._native.log_likelihoods(self._read(data, lengths, options), threads)

    def filter(
        self,
        data: Data,
        lengths: Lengths = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> Floats:
        """T x K: each state's probability given the rows up to and including this one."""
        return self._native.filter(self._read(data, lengths, options), threads)

    def posteriors(
        self,
        data: Data,
        lengths: Lengths = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> Floats:
        """T x K: each state's probability given the whole sequence."""
        return self._native.posteriors(self._read(data, lengths, options), threads)

    def chain_posteriors(
        self,
        data: Data,
        lengths: Lengths = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> list[Floats]:
        """The posteriors of each of several hidden chains."""
        every = self._native.chain_posteriors(self._read(data, lengths, options), threads)
        return np.split(every, np.cumsum(self.chain_sizes)[:-1], axis=1)

    def pair_posteriors(
        self,
        data: Data,
        lengths: Lengths = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> Floats:
        """K x K probabilities for each two successive steps, one sequence after another."""
        pairs = self._native.pair_posteriors(self._read(data, lengths, options), threads)
        return pairs.reshape(-1, self.states, self.states)

    def viterbi(
        self,
        data: Data,
        lengths: Lengths = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> Path:
        """The most probable path. Raises `ImpossibleSequence` if there is none."""
        return Path._make(self._native.viterbi(self._read(data, lengths, options), threads))

    def posterior_path(
        self,
        data: Data,
        lengths: Lengths = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> Path:
        """The most probable state of each row. As a path it may be impossible."""
        return Path._make(self._native.posterior_path(self._read(data, lengths, options), threads))

    def best_paths(
        self,
        data: Data,
        paths: int,
        lengths: Lengths = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> list[Path]:
        """That many of the most probable paths, best first, or all if fewer are possible."""
        numbers = count(paths, "paths"), count(threads, "threads")
        found = _core.best_paths(self._native, self._read(data, lengths, options), *numbers)
        return [Path._make(path) for path in found]

    def sample_paths(
        self,
        data: Data,
        paths: int,
        lengths: Lengths = None,
        *,
        seed: int = 0,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> list[Path]:
        """That many independent draws from the posterior of the whole path."""
        numbers = count(paths, "paths"), count(seed, "seed"), count(threads, "threads")
        drawn = _core.sample_paths(self._native, self._read(data, lengths, options), *numbers)
        return [Path._make(path) for path in drawn]

    def residuals(
        self,
        data: Data,
        lengths: Lengths = None,
        *,
        forecast: bool = False,
        randomised: bool = False,
        seed: int = 0,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> Floats:
        """T x D pseudo-residuals, each standard normal if the model is right.

        A row is judged by all the others of its sequence, or with `forecast` by the earlier ones. A
        discrete value stands in the middle of its step, or with `randomised` anywhere on it.
        """
        choices = bool(forecast), bool(randomised), count(seed, "seed"), count(threads, "threads")
        return _core.residuals(self._native, self._read(data, lengths, options), *choices)

    def statistics(
        self,
        data: Data,
        lengths: Lengths = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> Statistics:
        """The E-step."""
        return Statistics._wrap(
            self._native.statistics(self._read(data, lengths, options), threads)
        )

    def expectations(
        self,
        data: Data,
        lengths: Lengths = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> Expectations:
        """The posteriors, times the weights of their sequences, and the statistics in one pass."""
        posteriors, statistics = self._native.expectations(
            self._read(data, lengths, options), threads
        )
        return Expectations(posteriors, Statistics._wrap(statistics))

    def gradients(
        self,
        data: Data,
        lengths: Lengths = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> Gradients:
        """The log-likelihood and its gradients, for training the network behind `Precomputed`."""
        posteriors, counts = self.expectations(data, lengths, threads=threads, **options)
        return Gradients(counts.log_likelihood, counts.start, counts.transitions, posteriors)

    def log_probability(
        self,
        data: Data,
        states: ArrayLike,
        lengths: Lengths = None,
        **options: Unpack[DataOptions],
    ) -> float:
        """The log probability of the data and these states, one for each row, together."""
        path = integers(states, "states", 0, np.int32)
        return self._native.log_probability(self._read(data, lengths, options), path)

    def sample(self, steps: int, seed: int = 0, *, given: Data = None) -> Sample:
        """One simulated sequence: T symbols for `Categorical` emissions, otherwise T x D values.

        `given` is an array or a frame with a row of the regressors and covariates for each step.
        A model with an end stops when it reaches it.
        """
        rows = np.empty((0, 0)) if given is None else self._given_rows(given)
        values, states = self._native.sample(count(steps, "steps"), count(seed, "seed"), rows)
        observations = _symbols.named(values, self._native.schema.columns)
        if isinstance(self.emissions, Categorical) and values.shape[1] == 1:
            observations = (values.astype(np.int64) if observations is values else observations)[
                :, 0
            ]
        return Sample(observations, states)

    def stream(self, resume: str | os.PathLike[str] | None = None) -> Stream:
        """A filter for rows as they arrive: new, or from the file that `Stream.save` wrote."""
        return Stream(self, resume)

    def forecast(
        self,
        data: Data,
        steps: int = 10,
        lengths: Lengths = None,
        *,
        sequence: object = None,
        quantiles: ArrayLike = QUANTILES,
        given: Data = None,
        draws: int = DRAWS,
        seed: int = 0,
        **options: Unpack[DataOptions],
    ) -> Forecast:
        """The steps after the last row; `Stream.forecast` explains the keywords."""
        stream = self.stream()
        stream.push(data, lengths, **options)
        return stream.forecast(
            steps, sequence=sequence, quantiles=quantiles, given=given, draws=draws, seed=seed
        )

    def reestimate(
        self,
        statistics: Statistics,
        *,
        priors: Mapping[str, ArrayLike] | None = None,
        frozen: Iterable[str] | Mapping[str, ArrayLike] = (),
        variance_floors: ArrayLike = (),
    ) -> HMM:
        """The M-step: a new model. It is the plain one but for the keywords, which are `fit`'s."""
        options = estimation(priors, frozen, variance_floors)
        return self._wrap(self._native.reestimate(statistics._native, options))

    def to_dot(self) -> str:
        """The states and transitions as a Graphviz graph."""
        return _core.to_dot(self._native)

    def report(
        self,
        data: Data,
        path: str | os.PathLike[str],
        *,
        title: str = "",
        **options: Unpack[ViewOptions],
    ) -> None:
        """Writes one self-contained HTML page of pictures and tables of the model on the data."""
        write_report(self, data, path, title, options, self._record)

    def _repr_html_(self) -> str:
        return _core.report.to_html(self._native, self._record)

    def __str__(self) -> str:
        return self._kind(self._native, None).summary()

    def __repr__(self) -> str:
        chain = f"{self.states} states"
        if self.states <= 8 and self.structure is not None:
            chain = repr(self.structure)
        elif self.states <= 8:
            chain = f"start={show(self.start)},\n    transitions={show(self.transitions)}"
        return f"HMM({chain},\n    emissions={self.emissions!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        if not isinstance(self.emissions, CustomEmissions):
            return super().__reduce__()
        schema = self._native.schema
        construct = partial(
            HMM,
            state_names=self.state_names,
            columns=self.columns,
            symbols=self.symbols,
            by=schema.by,
            time=schema.time,
        )
        return construct, (self.start, self.transitions, self.emissions)

    def _given_rows(self, given: Data) -> Floats:
        wanted = self.columns[len(self.columns) - self._native.given_columns :]
        if is_frame(given) and wanted:
            for name in set(wanted) - set(given.columns):
                raise Error(f'given has no column "{name}"')
            given = given[wanted]
        rows = floats(given, "given")
        return floats(rows[:, None] if rows.ndim == 1 else rows, "given", 2)

    def _saved(self) -> _core.Saved:
        return self._kind(self._savable(), self._record)

    def _savable(self) -> _core.Hmm:
        if isinstance(self.emissions, CustomEmissions):
            raise Error("a model file cannot hold emissions written in Python; pickle the model")
        return self._native

    @cached_property
    def _takes_indices(self) -> bool:
        return not any(map(_symbols.are_numerals, self._native.schema.columns))

    def _read(self, data: Data, lengths: Lengths, options: DataOptions) -> _core.Data:
        if type(data) is np.ndarray and not options and self._takes_indices:
            borrowed = _core.borrow(data, lengths)
            if borrowed is not None:
                return borrowed
        source = Source(data, lengths, options, self._native)
        if source.is_plain() and self._takes_indices:
            return source.borrowed()
        arranged = source.arranged(_core.Choices())
        warn_about(_core.warnings(arranged))
        return arranged


def _transitions(weights: Any) -> _core.Transitions:
    if not hasattr(weights, "tocoo"):
        return _core.Transitions.dense(floats(weights, "transitions", 2))
    if weights.shape[0] != weights.shape[1]:
        raise Error(f"transitions must be square, but its shape is {weights.shape}")
    entries = weights.tocoo(copy=True)
    entries.sum_duplicates()
    origins, destinations = entries.row.astype(np.uint64), entries.col.astype(np.uint64)
    values = floats(entries.data, "transitions")
    return _core.Transitions.sparse(weights.shape[0], origins, destinations, values)


def _emissions(emissions: object) -> _core.Emissions:
    if isinstance(emissions, Emissions):
        return emissions._native
    if isinstance(emissions, CustomEmissions):
        return _core.custom_emissions(Adapter(emissions))
    raise Error(f"emissions must be a family, such as onegin.Gaussian, not {type(emissions)}")
