"""A Markov chain, and the questions that it answers."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from .. import _core, _symbols
from .._arguments import Floats, count, floats, integers, names
from .._data import Data, DataOptions, Source, warn_about
from .._hmm import HMM, _transitions
from .._saved import Immutable
from .._table import as_array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    StateList = int | str | Iterable[int] | Iterable[str]


class CommunicatingClass(NamedTuple):
    """States that can all reach each other. The period is 0 if there is no way back."""

    states: list[int]
    closed: bool
    period: int


class Passage(NamedTuple):
    """From each state, the probabilities of getting somewhere and the expected steps."""

    probabilities: Floats
    times: Floats


class MarkovChain(Immutable):
    """A Markov chain whose M states are observed. It is immutable, and safe to share among threads.

    `start` holds M probabilities, and `transitions` is M x M, dense or a SciPy sparse matrix.
    Higher orders come from `fit_chain` or a file, and `load` also takes the hidden chain from an
    HMM's file. The methods take data as `HMM`'s do, with states as numbers or names, and give
    results in the order of the states' numbers.
    """

    _kind = _core.MarkovChain
    _native: _core.MarkovChain

    def __init__(
        self, start: ArrayLike, transitions: ArrayLike, *, state_names: Iterable[str] = ()
    ) -> None:
        schema = _core.Schema([], [_core.Column("", names(state_names))], "", "")
        self.__dict__["_native"] = _core.MarkovChain(
            floats(start, "start", 1), _transitions(transitions), schema
        )

    @classmethod
    def hidden_in(cls, model: HMM) -> MarkovChain:
        """The chain that a model's hidden states follow."""
        return cls._wrap(_core.hidden_chain(model._native))

    @property
    def states(self) -> int:
        """The number of states."""
        return self._native.states

    @property
    def order(self) -> int:
        """The number of earlier states on which the next depends."""
        return self._native.order

    @property
    def state_names(self) -> list[str]:
        """The names of the states, if they have any."""
        return self._native.schema.columns[0].symbols

    @property
    def start(self) -> Floats:
        """The distribution of the first state."""
        return self.distribution()

    @cached_property
    def transitions(self) -> Floats:
        """M x M: the probability of moving from the row's state to the column's."""
        matrix = self.n_step(1)
        matrix.flags.writeable = False
        return matrix

    def log_likelihood(
        self,
        data: Data,
        lengths: ArrayLike | None = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> float:
        """Summed over the sequences, each times its weight. Missing states are marginalised."""
        source = self._read(data, lengths, options)
        return self._native.log_likelihood(source, count(threads, "threads"))

    def log_likelihoods(
        self,
        data: Data,
        lengths: ArrayLike | None = None,
        *,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> Floats:
        """The log-likelihood of each sequence."""
        source = self._read(data, lengths, options)
        return self._native.log_likelihoods(source, count(threads, "threads"))

    def sample(self, steps: int, seed: int = 0, *, history: StateList = ()) -> NDArray[Any]:
        """The states that follow `history`, or a whole sequence; by name if they have names."""
        states = self._native.sample(
            count(steps, "steps"), count(seed, "seed"), self._numbers(history, "history")
        )
        if not self.state_names:
            return states
        return _symbols.named(states[:, None].astype(float), self._native.schema.columns)[:, 0]

    def distribution(self, history: StateList = (), steps: int = 1) -> Floats:
        """The distribution of the state that comes `steps` after the last of `history`."""
        numbers = self._numbers(history, "history")
        return self._native.distribution(numbers, count(steps, "steps", 1))

    def n_step(self, steps: int) -> Floats:
        """M x M: the probability of being in the column's state `steps` after the row's."""
        return self._native.transitions(count(steps, "steps"))

    def stationary(self) -> Floats:
        """The share of the long run in each state. Raises `Error` if there are several."""
        return self._native.stationary()

    def stationary_distributions(self) -> Floats:
        """A row for each closed class."""
        return self._native.stationary_distributions()

    def entropy_rate(self) -> float:
        """In nats per step. Raises `Error` if there are several closed classes."""
        return self._native.entropy_rate()

    def period(self) -> int:
        """Of the closed class. Raises `Error` if there are several."""
        return self._native.period()

    def ergodic(self) -> bool:
        """Whether there is one class, and its period is 1."""
        return self._native.ergodic()

    def first_order(self) -> MarkovChain:
        """The same process with its contexts as states, for the questions that need order 1."""
        return self._wrap(self._native.first_order())

    def classes(self) -> list[CommunicatingClass]:
        """In the order of their lowest states."""
        return list(map(CommunicatingClass._make, self._native.classes()))

    def absorption(self) -> Passage:
        """The probability of ending in each closed class (a column each), and the time to any."""
        return Passage._make(self._native.absorption())

    def hitting(self, targets: StateList) -> Passage:
        """The probability of ever reaching `targets`, and the time, infinite if it may never."""
        return Passage._make(self._native.hitting(self._numbers(targets, "targets")))

    def expected_durations(self) -> Floats:
        """The mean length of a visit to each state."""
        return self._native.expected_durations()

    def durations(self, longest: int) -> Floats:
        """M x `longest`: the probability that a visit lasts 1, 2, ... steps."""
        return self._native.durations(count(longest, "longest", 1))

    def to_dot(self) -> str:
        """The states and transitions as a Graphviz graph."""
        return self._native.to_dot()

    def __repr__(self) -> str:
        return f"MarkovChain({self.states} states, order {self.order})"

    @cached_property
    def _takes_indices(self) -> bool:
        return not _symbols.are_numerals(self._native.schema.columns[0])

    def _numbers(self, states: StateList, name: str) -> list[int]:
        several = isinstance(states, Iterable) and not isinstance(states, str)
        listed: list[Any] = list(cast("Iterable[Any]", states)) if several else [states]
        if any(isinstance(state, str) for state in listed):
            return self._native.states_named(names(listed))
        if not self._takes_indices:
            return self._native.states_named([f"{state:.15g}" for state in listed])
        return list(integers(listed, name, 0, np.int32).tolist())

    def _read(self, data: Data, lengths: ArrayLike | None, options: DataOptions) -> _core.Data:
        source = chain_source(data, lengths, options)
        if source.is_plain() and self._takes_indices:
            return source.borrowed()
        choices = _core.Choices()
        self._native.impose_on(choices)
        arranged = source.arranged(choices)
        warn_about(_core.warnings(arranged))
        return arranged


def chain_source(data: Data, lengths: ArrayLike | None, options: DataOptions) -> Source:
    if options.get("labels") is not None:
        raise TypeError("a chain's states are observed, so it takes no labels")
    if isinstance(data, (list, tuple)) and data and isinstance(data[0], (list, tuple)):
        # With one column, nested lists are sequences even if they are of one length.
        data = [as_array(sequence) for sequence in data]
    return Source(data, lengths, options, None)
