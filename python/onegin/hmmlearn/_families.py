"""The translation between the attributes of hmmlearn's classes and onegin's emissions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from .._arguments import Floats, count
from .._emissions import Categorical, Emissions, Poisson
from .._errors import Error
from .._fit import Fit, fit
from ._arrays import (
    Lengths,
    Priors,
    Rows,
    Stats,
    distributions,
    free_probabilities,
    informative,
    parameter,
    sequence_lengths,
    set_columns,
    spread,
)

Layout = list[tuple[int, int]]

MOST_SYMBOLS = 1 << 24


class Family(ABC):
    """A view of the emission attributes of `model`, which may be one of hmmlearn's own."""

    name: ClassVar[str]
    attributes: ClassVar[dict[str, str]]
    """By their letters in `params`. The first tells the states apart."""
    whole_numbers: ClassVar[bool] = True

    def __init__(self, model: Any) -> None:
        self.model = model
        self.states = count(model.n_components, "n_components", 1)

    @abstractmethod
    def emissions(self) -> Emissions:
        """From the attributes, which it checks. Sets `n_features`."""

    def estimates(self, emissions: Emissions) -> dict[str, Floats]:
        """The inverse: values for the attributes, by letter."""
        return {code: getattr(emissions, name) for code, name in self.names().items()}

    @abstractmethod
    def names(self) -> dict[str, str]:
        """The names of onegin's parameters, by letter."""

    @abstractmethod
    def priors(self) -> Priors:
        """Under onegin's names."""

    @abstractmethod
    def free_parameters(self) -> dict[str, int]:
        """By letter."""

    @abstractmethod
    def empty_stats(self) -> Stats:
        """The statistics of no data."""

    @abstractmethod
    def accumulate(self, stats: Stats, X: Rows, posteriors: Floats) -> None:
        """Adds a sequence to them."""

    @abstractmethod
    def statistics(self, stats: Stats) -> tuple[Layout, Floats]:
        """The same statistics, as onegin lays them out."""

    def adapt(self, X: Rows) -> Rows:
        """The data as the emissions take them."""
        return X

    def emitting(self) -> Emissions:
        """The emissions to sample from."""
        return self.emissions()

    def set_n_features(self, X: Rows) -> None:
        """Checks data for training against the model, and takes their size from them."""
        set_columns(self.model, X)

    def guesses(self, X: Rows) -> dict[str, Floats]:
        """Starting values, by letter, for all but the first of the attributes."""
        return {}

    def variance_floors(self, X: Rows) -> list[float]:
        """For Baum-Welch from given values."""
        return []

    def search(self, X: Rows, lengths: Lengths, **options: Any) -> Fit:
        """Runs the search for a model of this shape."""
        sizes = sequence_lengths(X, lengths)
        return fit(X, sizes, states=self.states, family=self.name, **options)

    def search_is_exact(self) -> bool:
        """Whether the search's models have just the shape of these."""
        return True


class CountsFamily(Family):
    """What the categorical and the multinomial share: a distribution for each state."""

    attributes: ClassVar = {"e": "emissionprob_"}

    def names(self) -> dict[str, str]:
        return {"e": "probabilities"}

    def free_parameters(self) -> dict[str, int]:
        size = self.model.n_features
        return {"e": free_probabilities(self.model, "emissionprob_", self.states, size)}

    def empty_stats(self) -> Stats:
        return {"obs": np.zeros((self.states, self.model.n_features))}


class CategoricalFamily(CountsFamily):
    name = "categorical"

    def emissions(self) -> Emissions:
        probabilities = distributions(
            self.model, "emissionprob_", self.states, self.model.n_features
        )
        self.model.n_features = probabilities.shape[1]
        return Categorical(probabilities)

    def priors(self) -> Priors:
        shape = (self.states, self.model.n_features)
        return informative(1, probabilities=spread(self.model, "emissionprob_prior", shape, 1))

    def accumulate(self, stats: Stats, X: Rows, posteriors: Floats) -> None:
        np.add.at(stats["obs"].T, X[:, 0].astype(np.intp), posteriors)

    def statistics(self, stats: Stats) -> tuple[Layout, Floats]:
        return [(stats["obs"].size, 0)], stats["obs"].T

    def adapt(self, X: Rows) -> Rows:
        """A sequence may lie along a single row."""
        if min(X.shape) != 1:
            raise Error(f"X must be one column of symbols, but its shape is {X.shape}")
        return X.reshape(-1, 1)

    def set_n_features(self, X: Rows) -> None:
        symbols = int(_whole_numbers(X).max()) + 1
        if symbols > MOST_SYMBOLS:
            raise Error(f"X holds the symbol {symbols - 1}; number the symbols from 0 without gaps")
        if self.model.n_features is None:
            assigned = np.shape(getattr(self.model, "emissionprob_", ()))[1:]
            self.model.n_features = max((symbols, *assigned))
        if symbols > self.model.n_features:
            raise Error(
                f"X holds the symbol {symbols - 1}, but n_features is {self.model.n_features}"
            )

    def search(self, X: Rows, lengths: Lengths, **options: Any) -> Fit:
        last = self.model.n_features - 1
        if np.nanmax(X) < last:
            # A sequence of no weight widens the alphabet, and does nothing else.
            lengths = sequence_lengths(X, lengths)
            options["weights"] = np.append(np.ones(len(lengths)), 0)
            X, lengths = np.vstack([X, [[last]]]), np.append(lengths, 1)
        return super().search(X, lengths, **options)


class MultinomialFamily(CountsFamily):
    name = "multinomial"

    def emissions(self, **trials: Floats) -> Emissions:
        probabilities = distributions(self.model, "emissionprob_", self.states, None)
        self.model.n_features = probabilities.shape[1]
        return Emissions(self.name, probabilities=probabilities, **trials)

    def emitting(self) -> Emissions:
        trials = np.unique([] if self.model.n_trials is None else self.model.n_trials)
        if len(trials) != 1:
            raise Error("to sample, set n_trials to a single number")
        return self.emissions(trials=np.full(self.states, trials[0]))

    def priors(self) -> Priors:
        return {}

    def accumulate(self, stats: Stats, X: Rows, posteriors: Floats) -> None:
        stats["obs"] += posteriors.T @ X

    def statistics(self, stats: Stats) -> tuple[Layout, Floats]:
        return [(stats["obs"].size, 0)], stats["obs"]

    def set_n_features(self, X: Rows) -> None:
        super().set_n_features(X)
        _whole_numbers(X)
        totals = X.sum(axis=1)
        if self.model.n_trials is None:
            self.model.n_trials = totals
        elif np.size(self.model.n_trials) not in (1, len(X)) or np.any(
            abs(totals - self.model.n_trials) > 0
        ):
            raise Error("the rows of X do not add up to n_trials; set it to None to allow any")


class PoissonFamily(Family):
    name = "poisson"
    attributes: ClassVar = {"l": "lambdas_"}

    def emissions(self) -> Emissions:
        rates = parameter(self.model, "lambdas_", self.states, None)
        self.model.n_features = rates.shape[1]
        return Poisson(rates)

    def names(self) -> dict[str, str]:
        return {"l": "rates"}

    def priors(self) -> Priors:
        shape = (self.states, self.model.n_features)
        return informative(
            0,
            events=spread(self.model, "lambdas_prior", shape),
            exposure=spread(self.model, "lambdas_weight", shape),
        )

    def free_parameters(self) -> dict[str, int]:
        return {"l": self.states * self.model.n_features}

    def empty_stats(self) -> Stats:
        return {
            "post": np.zeros(self.states),
            "obs": np.zeros((self.states, self.model.n_features)),
        }

    def accumulate(self, stats: Stats, X: Rows, posteriors: Floats) -> None:
        stats["post"] += posteriors.sum(axis=0)
        stats["obs"] += posteriors.T @ X

    def statistics(self, stats: Stats) -> tuple[Layout, Floats]:
        sums = np.zeros((*stats["obs"].shape, 4))
        sums[..., 0], sums[..., 1] = stats["post"][:, None], stats["obs"]
        return [(sums.size, 0)], sums


def _whole_numbers(X: Rows) -> Rows:
    """The values that are not missing. Only the need for NaN excuses an array of floats."""
    present = X[X == X] if X.dtype.kind == "f" else X
    if X.dtype.kind == "f" and present.size in (0, X.size):
        raise Error(f"X must hold integers, but its type is {X.dtype}; convert it with astype(int)")
    if present.min() < 0:
        raise Error(f"X holds {present.min()}; symbols and counts start at 0")
    return present
