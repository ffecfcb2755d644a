"""The result of an E-step, and the options of an M-step."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._arguments import Floats, floats, names
from ._errors import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Statistics:
    """What training needs to know about some data. Statistics of separate data add with `+`.

    They come from `HMM.statistics`. The constructor takes the attributes, for counts that were
    changed or found in another way.
    """

    __slots__ = ("_native",)

    def __init__(
        self,
        log_likelihood: float,
        start: ArrayLike,
        end: ArrayLike,
        transitions: ArrayLike,
        layout: Iterable[tuple[int, int]],
        emissions: ArrayLike,
    ) -> None:
        self._native = _core.Statistics(
            log_likelihood,
            floats(start, "start"),
            floats(end, "end"),
            floats(transitions, "transitions"),
            list(layout),
            floats(emissions, "emissions"),
        )

    @classmethod
    def _wrap(cls, native: _core.Statistics) -> Statistics:
        statistics = cls.__new__(cls)
        statistics._native = native
        return statistics

    @property
    def log_likelihood(self) -> float:
        """Of the data, under the model that produced these statistics."""
        return self._native.log_likelihood

    @property
    def start(self) -> Floats:
        """The expected number of sequences that begin in each state."""
        return self._native.start

    @property
    def end(self) -> Floats:
        """The expected number of sequences that end in each state."""
        return self._native.end

    @property
    def transitions(self) -> Floats:
        """The expected uses of each transition: K x K, or one for each entry of a sparse model."""
        counts, states = self._native.transitions, len(self.start)
        return counts.reshape(states, states) if counts.size == states**2 else counts

    @property
    def emissions(self) -> Floats:
        """The family's own statistics, end to end."""
        return self._native.emissions

    @property
    def layout(self) -> list[tuple[int, int]]:
        """How `emissions` is divided: into runs of (count, D) records.

        With D = 0 a record is one sum. Otherwise it is a weight, a mean of D values, and the
        D x D scatter about that mean.
        """
        return self._native.layout

    def __add__(self, other: Statistics) -> Statistics:
        if not isinstance(other, Statistics):
            return NotImplemented
        return self._wrap(self._native.plus(other._native))

    def __radd__(self, other: int) -> Statistics:
        """Lets `sum` start from 0."""
        return self if other == 0 else NotImplemented

    def __mul__(self, factor: float) -> Statistics:
        """As if the weight of every sequence had been multiplied by `factor`."""
        if not 0 <= factor < math.inf:
            raise Error(f"the factor is {factor}; it must be finite and not negative")
        return self._wrap(self._native.times(factor))

    __rmul__ = __mul__

    def __reduce__(self) -> tuple[Any, ...]:
        counts = (self.start, self.end, self.transitions)
        return Statistics, (self.log_likelihood, *counts, self.layout, self.emissions)

    def __repr__(self) -> str:
        return (
            f"<Statistics of {self.start.sum():g} sequences in {len(self.start)} states, "
            f"log-likelihood {self.log_likelihood:.10g}>"
        )


def estimation(
    priors: Mapping[str, ArrayLike] | None,
    frozen: Iterable[str] | Mapping[str, ArrayLike],
    variance_floors: ArrayLike,
) -> _core.Estimation:
    """The options of an M-step as the extension takes them."""
    masks = frozen if isinstance(frozen, Mapping) else dict.fromkeys(names(frozen), True)
    result = _core.Estimation()
    result.priors = hyperparameters(priors)
    result.frozen = {name: np.ravel(mask).astype(bool).tolist() for name, mask in masks.items()}
    result.variance_floors = _flat(variance_floors, "variance_floors")
    return result


def hyperparameters(arrays: Mapping[str, ArrayLike] | None) -> dict[str, list[float]]:
    """A prior or posterior as the extension takes it."""
    return {name: _flat(values, name) for name, values in (arrays or {}).items()}


def _flat(values: ArrayLike, name: str) -> list[float]:
    flat: list[float] = floats(values, name).ravel().tolist()
    return flat
