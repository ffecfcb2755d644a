"""The built-in emission families. K is the number of states and D of columns."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from . import _core
from ._arguments import Floats, count, floats
from ._errors import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Emissions:
    """What each state emits: any built-in family, by its name and those of its parameters.

    The parameters are read-only attributes. `parts` are for families that are built from others.

    >>> Emissions("poisson", rates=[[2.0], [9.0]]).rates.shape
    (2, 1)
    """

    _native: _core.Emissions
    _classes: ClassVar[dict[str, type[Emissions]]] = {}

    def __init__(self, family: str, /, *parts: Emissions, **parameters: ArrayLike) -> None:
        for part in parts:
            if not isinstance(part, Emissions):
                raise Error(f"the parts of a {family} must be built-in emissions, not {part!r}")
        description = _core.Description(
            family,
            [(name, floats(values, name)) for name, values in parameters.items()],
            [part._description for part in parts],
        )
        self.__dict__["_native"] = _core.make_emissions(description)

    def __init_subclass__(cls, family: str | None = None) -> None:
        if family is not None:
            Emissions._classes[family] = cls

    @staticmethod
    def _wrap(native: _core.Emissions) -> Emissions:
        description = native.describe()
        kind = Emissions._classes.get(description.family, Emissions)
        if kind is Mixture and description.parts[0].family == "gaussian":
            kind = GaussianMixture
        emissions = kind.__new__(kind)
        emissions.__dict__.update(_native=native, _description=description)
        return emissions

    @cached_property
    def _description(self) -> _core.Description:
        return self._native.describe()

    @cached_property
    def _parameters(self) -> dict[str, Floats]:
        return {parameter.name: parameter.values for parameter in self._description.parameters}

    @property
    def family(self) -> str:
        """The family's name, as in model files."""
        return self._description.family

    @property
    def states(self) -> int:
        """The number of states."""
        return self._native.states

    @property
    def columns(self) -> int:
        """The number of values in a row of data."""
        return self._native.columns

    @property
    def parameters(self) -> Mapping[str, Floats]:
        """The parameters by name, without those of the parts."""
        return MappingProxyType(self._parameters)

    @cached_property
    def parts(self) -> tuple[Emissions, ...]:
        """The emissions that these are built from."""
        return tuple(self._wrap(_core.make_emissions(part)) for part in self._description.parts)

    def cdf(self, value: float, state: int, column: int = 0) -> float:
        """The probability that `state` emits at most `value` in `column`."""
        return self._native.cdf(count(state, "state"), count(column, "column"), value)

    def moments(self, state: int, column: int = 0) -> tuple[float, float]:
        """The mean and variance of what `state` emits in `column`; a symbol counts as its index."""
        return self._native.moments(count(state, "state"), count(column, "column"))

    def __getattr__(self, name: str) -> Floats:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._parameters:
            known = ", ".join(self._parameters) or "none"
            raise AttributeError(f"these {self.family} emissions have no {name}; they have {known}")
        return self._parameters[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._parameters]

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"emissions are immutable; make new ones with other {name}")

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.family, self.parts, self._parameters)

    def __repr__(self) -> str:
        arguments = [repr(self.family)] if type(self) is Emissions else []
        arguments += [f"{name}={show(values)}" for name, values in self._parameters.items()]
        arguments += map(repr, self.parts)
        return f"{type(self).__name__}({', '.join(arguments)})"


class Categorical(Emissions, family="categorical"):
    """Symbols numbered from 0 to M - 1, with K x M `probabilities`."""

    def __init__(self, probabilities: ArrayLike) -> None:
        super().__init__("categorical", probabilities=probabilities)


class Gaussian(Emissions, family="gaussian"):
    """K x D `means` with K x D `variances`, or with `covariances`: K x D x D, or D x D for all."""

    def __init__(
        self,
        means: ArrayLike,
        variances: ArrayLike | None = None,
        *,
        covariances: ArrayLike | None = None,
    ) -> None:
        super().__init__("gaussian", means=means, **_spread(variances, covariances))


class Poisson(Emissions, family="poisson"):
    """Counts, with K x D `rates`."""

    def __init__(self, rates: ArrayLike) -> None:
        super().__init__("poisson", rates=rates)


class Mixture(Emissions, family="mixture"):
    """K x M `weights` over the K * M states of `components`; state k mixes those from k * M.

    The parameters of the components are attributes too, with K x M as their first axes.
    """

    def __init__(self, weights: ArrayLike, components: Emissions) -> None:
        super().__init__("mixture", components, weights=weights)

    def __getattr__(self, name: str) -> Floats:
        if not name.startswith("_") and name not in self._parameters:
            for parameter in self._description.parts[0].parameters:
                if parameter.name == name:
                    values = parameter.values
                    if not parameter.per_state:
                        return values
                    return values.reshape(self.weights.shape + values.shape[1:])
        return super().__getattr__(name)


class GaussianMixture(Mixture):
    """K x M `weights` and K x M x D `means`, with `variances` alike or a D x D matrix for each."""

    def __init__(
        self,
        weights: ArrayLike,
        means: ArrayLike,
        variances: ArrayLike | None = None,
        *,
        covariances: ArrayLike | None = None,
    ) -> None:
        weights = floats(weights, "weights", 2)
        parameters = {"means": floats(means, "means"), **_spread(variances, covariances)}
        for name, values in parameters.items():
            if values.shape[:2] != weights.shape:
                raise Error(f"{name} has shape {values.shape}; it must begin {weights.shape}")
            parameters[name] = values.reshape(weights.size, *values.shape[2:])
        super().__init__(weights, Gaussian(**parameters))


class Product(Emissions, family="product"):
    """Columns that are independent given the state; each part takes the next of them."""

    def __init__(self, *parts: Emissions) -> None:
        super().__init__("product", *parts)


class Tied(Emissions, family="tied"):
    """State k emits as state `sources[k]` of `shared` does, also after training."""

    def __init__(self, sources: ArrayLike, shared: Emissions) -> None:
        super().__init__("tied", shared, sources=sources)


class Precomputed(Emissions, family="precomputed"):
    """For data whose K columns are already the log-likelihoods of the K states."""

    def __init__(self, states: int) -> None:
        super().__init__("precomputed", states=count(states, "states", 1))


def show(values: Floats) -> str:
    """An array on one line, abridged if it is large."""
    text = np.array2string(values, precision=6, separator=", ", threshold=64, edgeitems=2)
    return " ".join(text.split())


def _spread(variances: ArrayLike | None, covariances: ArrayLike | None) -> dict[str, Floats]:
    given = {"variances": variances, "covariances": covariances}
    spread = {name: floats(values, name) for name, values in given.items() if values is not None}
    if len(spread) != 1:
        raise Error("give either variances or covariances")
    return spread


def _unpickle(
    family: str, parts: tuple[Emissions, ...], parameters: dict[str, Floats]
) -> Emissions:
    return Emissions._wrap(Emissions(family, *parts, **parameters)._native)
