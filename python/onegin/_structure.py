"""Hidden processes that are more than one first-order chain. K is the number of states."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._arguments import Floats, floats
from ._emissions import Emissions
from ._errors import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Structure:
    """Takes the place of a model's start and transitions; see `HMM.from_structure`.

    The class methods make each kind. The parameters are read-only attributes.
    """

    _description: _core.Description

    def __init__(self, family: str, /, *parts: Structure, **parameters: ArrayLike | None) -> None:
        """Any kind, with the names that model files use."""
        given = [(name, floats(v, name)) for name, v in parameters.items() if v is not None]
        description = _core.Description(family, given, [part._description for part in parts])
        self.__dict__["_description"] = description
        if family != "chain":
            self.__dict__["_description"] = self._native.describe()

    @classmethod
    def higher_order(cls, start: ArrayLike, transitions: ArrayLike) -> Structure:
        """Order N: `start` has N axes, for the first N states, and `transitions` has N + 1."""
        table = np.atleast_2d(floats(transitions, "transitions"))
        rows = table.reshape(-1, table.shape[-1])
        return cls("order", start=floats(start, "start").ravel(), transitions=rows)

    @classmethod
    def covariates(cls, start: ArrayLike, intercepts: ArrayLike, slopes: ArrayLike) -> Structure:
        """Logistic transitions: K x K intercepts, and K x K x C slopes on the last C columns."""
        stacked = np.atleast_3d(floats(slopes, "slopes"))
        return cls(
            "covariates", start=start, transition_intercepts=intercepts, transition_slopes=stacked
        )

    @classmethod
    def durations(
        cls,
        start: ArrayLike,
        transitions: ArrayLike,
        *,
        rates: ArrayLike | None = None,
        sizes: ArrayLike | None = None,
        probabilities: ArrayLike | None = None,
    ) -> Structure:
        """Semi-Markov, with a zero diagonal in `transitions`.

        A state lasts 1 + a Poisson count of mean `rates`, which with `sizes` is negative binomial,
        or d rows with probability `probabilities[k, d - 1]`.
        """
        return cls(
            "durations",
            start=start,
            transitions=transitions,
            duration_rates=rates,
            duration_sizes=sizes,
            duration_probabilities=probabilities,
        )

    @classmethod
    def mean_adjusted(
        cls, start: ArrayLike, transitions: ArrayLike, coefficients: ArrayLike
    ) -> Structure:
        """Hamilton's autoregression of departures from the means: P coefficients, or K x P."""
        name = "switching_autoregression" if np.ndim(coefficients) == 2 else "autoregression"
        return cls("mean-adjusted", start=start, transitions=transitions, **{name: coefficients})

    @classmethod
    def chains(
        cls,
        starts: Iterable[ArrayLike],
        transitions: Iterable[ArrayLike],
        parents: Iterable[ArrayLike] | None = None,
    ) -> Structure:
        """Factorial chains, or with `parents` coupled ones.

        A chain's transitions have an axis for each of its parents, and one for its next state.
        """
        firsts = list(starts)
        tables = [np.atleast_2d(floats(table, "transitions")) for table in transitions]
        lists: list[Any] = [None] * len(tables) if parents is None else list(parents)
        if not len(firsts) == len(tables) == len(lists):
            raise Error("give a start, transitions and any parents for each of the chains")
        parts = (
            cls("chain", start=start, transitions=table.reshape(-1, table.shape[-1]), parents=own)
            for start, table, own in zip(firsts, tables, lists, strict=True)
        )
        return cls("chains", *parts)

    @classmethod
    def _wrap(cls, description: _core.Description) -> Structure:
        structure = cls.__new__(cls)
        structure.__dict__["_description"] = description
        return structure

    @property
    def _native(self) -> _core.Structure:
        return _core.make_structure(self._description)

    @property
    def family(self) -> str:
        """The kind's name, as in model files."""
        return self._description.family

    @property
    def parameters(self) -> Mapping[str, Floats]:
        """The parameters by name, without those of the parts."""
        return MappingProxyType({each.name: each.values for each in self._description.parameters})

    @property
    def parts(self) -> tuple[Structure, ...]:
        """Each of several chains."""
        return tuple(map(self._wrap, self._description.parts))

    def transitions_at(self, covariates: ArrayLike) -> Floats:
        """K x K: the transitions into a row with these covariates."""
        return self._native.transitions_at(floats(covariates, "covariates").ravel())

    def __getattr__(self, name: str) -> Floats:
        if name.startswith("_") or name not in self.parameters:
            raise AttributeError(f"this structure has no {name}")
        return self.parameters[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.parameters]

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a structure is immutable; make a new one with other {name}")

    def __repr__(self) -> str:
        shown = [f"{name}={values.tolist()}" for name, values in self.parameters.items()]
        return f"Structure({', '.join([repr(self.family), *map(repr, self.parts), *shown])})"


def additive_gaussian(contributions: Iterable[ArrayLike], covariance: ArrayLike) -> Emissions:
    """Emissions of several chains: the mean is the sum of a row from each chain's K x D table."""
    tables = [np.atleast_1d(floats(table, "contributions")) for table in contributions]
    shared = np.atleast_2d(floats(covariance, "covariance"))
    if shared.ndim != 2 or not all(table.size for table in tables):
        raise Error("give a K x D table for each chain, and a D x D covariance")
    rows = [table.reshape(len(table), -1) for table in tables]
    return Emissions._wrap(_core.additive_gaussian(rows, shared))


def separate_emissions(*of_each_chain: Emissions) -> Emissions:
    """Emissions of several chains, each of which emits columns of its own."""
    if not all(isinstance(emissions, Emissions) for emissions in of_each_chain):
        raise Error("give built-in emissions, such as onegin.Gaussian, for each chain")
    return Emissions._wrap(_core.separate_emissions([each._native for each in of_each_chain]))
