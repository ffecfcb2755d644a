"""Emission families written in Python."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from . import _core
from ._arguments import Floats, count, floats
from ._errors import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class CustomEmissions(ABC):
    """Derive from this to write a family with K `states` and D `columns` in Python.

    Objects must not change. Their methods get blocks of N rows, in no particular order and perhaps
    from several threads. NaN marks a missing cell; rows that are wholly missing are left out.
    """

    states: int
    columns: int = 1

    @abstractmethod
    def log_likelihoods(self, rows: Floats) -> ArrayLike:
        """N x K: the log-likelihood of each of the N x D `rows` under each state."""

    def statistics(self, rows: Floats, weights: Floats) -> ArrayLike:
        """For training: sums over the rows, with N x K `weights`, of one shape whatever N is.

        The sums of the blocks are added up. N may be 0.
        """
        raise NotImplementedError(f"{type(self).__name__} needs `statistics` to be trained")

    def reestimate(self, statistics: Floats) -> CustomEmissions:
        """For training: the emissions that best fit the total of `statistics`."""
        raise NotImplementedError(f"{type(self).__name__} needs `reestimate` to be trained")

    def sample(self, state: int, random: np.random.Generator) -> ArrayLike:
        """For sampling: one row of D values."""
        raise NotImplementedError(f"{type(self).__name__} needs `sample` to be sampled")

    @property
    def parameters(self) -> Mapping[str, ArrayLike]:
        """The free parameters, for AIC, BIC and summaries: by default the public float arrays."""
        return {
            name: value
            for name, value in vars(self).items()
            if isinstance(value, np.ndarray) and value.dtype.kind == "f" and name[0] != "_"
        }


class Adapter:
    """What the extension calls, with each result checked so that it can trust the shapes."""

    def __init__(self, emissions: CustomEmissions) -> None:
        self.emissions = emissions
        self.name = type(emissions).__name__
        self.states = count(emissions.states, f"{self.name}.states", 1)
        self.columns = count(emissions.columns, f"{self.name}.columns", 1)

    @cached_property
    def statistics_shape(self) -> tuple[int, ...]:
        rows, weights = np.empty((0, self.columns)), np.empty((0, self.states))
        return np.shape(self.emissions.statistics(rows, weights))

    @property
    def statistics_size(self) -> int:
        return int(np.prod(self.statistics_shape))

    def describe(self) -> _core.Description:
        parameters = self.emissions.parameters.items()
        return _core.Description(self.name, [(k, floats(v, k)) for k, v in parameters], [])

    def log_likelihoods(self, rows: Floats) -> Floats:
        present = ~np.isnan(rows).all(axis=1)
        result = np.zeros((len(rows), self.states))
        result[present] = self._checked(
            self.emissions.log_likelihoods(rows[present]),
            "log_likelihoods",
            (int(present.sum()), self.states),
        )
        wrong = ~(result < np.inf)
        if wrong.any():
            row, state = np.argwhere(wrong)[0]
            raise Error(
                f"{self.name}.log_likelihoods gave {result[row, state]} "
                f"for the row {rows[row].tolist()} in state {state}"
            )
        return result

    def statistics(self, rows: Floats, weights: Floats) -> Floats:
        # Copies of rows, of weight zero, fill the library's blocks.
        used = weights.any(axis=1) & ~np.isnan(rows).all(axis=1)
        sums = self.emissions.statistics(rows[used], weights[used])
        return self._checked(sums, "statistics", self.statistics_shape)

    def reestimate(self, statistics: Floats) -> Adapter:
        emissions = self.emissions.reestimate(statistics.reshape(self.statistics_shape).copy())
        if isinstance(emissions, CustomEmissions):
            result = Adapter(emissions)
            if (result.states, result.columns) == (self.states, self.columns):
                return result
        raise Error(f"{self.name}.reestimate must return emissions of the same states and columns")

    def sample(self, state: int, seed: int) -> Floats:
        row = np.ravel(self.emissions.sample(state, np.random.default_rng(seed)))
        return self._checked(row, "sample", (self.columns,))

    def _checked(self, result: ArrayLike, method: str, shape: tuple[int, ...]) -> Floats:
        array = floats(result, f"the result of {self.name}.{method}")
        if array.shape != shape:
            raise Error(f"{self.name}.{method} returned shape {array.shape} instead of {shape}")
        return array
