"""The translation for Gaussians and their mixtures."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from .._arguments import Floats, count, floats
from .._emissions import Emissions, Gaussian, Mixture
from .._errors import Error
from ._arrays import (
    Lengths,
    Priors,
    Rows,
    Stats,
    attribute,
    check_shape,
    column_means,
    distributions,
    free_probabilities,
    informative,
    log_likelihoods,
    logarithm,
    parameter,
    spread,
)
from ._families import Family, Layout
from .utils import fill_covars, log_normalize

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._fit import Fit

SHAPES = {"spherical": "spherical", "diag": "diagonal", "full": "full", "tied": "tied"}
"""The names of the covariance types in onegin."""


class NormalFamily(Family):
    """What single Gaussians and mixtures share."""

    name = "gaussian"
    whole_numbers = False

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.kind: str = model.covariance_type
        if self.kind not in SHAPES:
            raise Error(f"covariance_type is {self.kind!r}; it may be: {', '.join(SHAPES)}")
        self.matrices = self.kind in ("full", "tied")
        self.spread_name = "covariances" if self.matrices else "variances"
        self.components: tuple[int, ...] = (self.states,)

    def groups(self) -> tuple[int, ...]:
        """The axes along which covariances differ."""
        return self.components[:-1] if self.kind == "tied" else self.components

    def covars_shape(self, columns: int) -> tuple[int, ...]:
        """Of the covariances in their compact form."""
        return self.groups() + (columns,) * (2 if self.matrices else self.kind == "diag")

    def names(self) -> dict[str, str]:
        return {"m": "means", "c": self.spread_name}

    def free_parameters(self) -> dict[str, int]:
        size = self.model.n_features
        each = size * (size + 1) // 2 if self.matrices else size if self.kind == "diag" else 1
        return {"m": math.prod(self.components) * size, "c": math.prod(self.groups()) * each}

    def variance_floors(self, X: Rows) -> list[float]:
        """So low that they change nothing but a collapse. A sample of the rows gives the scale."""
        floors = []
        for column in X[:: len(X) // 1024 + 1].T.astype(float):
            present = column[np.isfinite(column)]
            floors.append(1e-12 * ((present.var() if len(present) else 0) or 1))
        return floors

    def overall_covars(self, X: Rows) -> Floats:
        """The covariance of all the data, for each group."""
        filled = np.where(np.isfinite(X), X, column_means(X))
        overall = np.atleast_2d(np.cov(filled.T, ddof=int(len(X) > 1)))
        overall += np.diag(np.maximum(getattr(self.model, "min_covar", 0), self.variance_floors(X)))
        compact = {"diag": np.diag(overall), "spherical": np.diag(overall).mean()}
        shape = self.covars_shape(X.shape[1])
        return np.broadcast_to(compact.get(self.kind, overall), shape)

    def _priors(self, means_weight: Floats, scatter: Floats, scatter_weight: Floats) -> Priors:
        priors = informative(
            0, means_weight=means_weight, scatter=scatter, scatter_weight=scatter_weight.clip(0)
        )
        if "means_weight" in priors:
            shape = (*self.components, self.model.n_features)
            priors["means"] = spread(self.model, "means_prior", shape)
        return priors

    def _records(self, weights: Floats, means: Floats, scatter: Floats) -> tuple[Layout, Floats]:
        """The moments of N Gaussians, whose `scatter` is N x D x D, or N x D if that is enough."""
        width = means.shape[1] if self.matrices else 1
        means = means.reshape(-1, width)
        weights = np.repeat(weights, len(means) // weights.size)
        records = np.column_stack([weights, means, scatter.reshape(len(means), -1)])
        return [(len(records), width)], records

    def _squares(self, vectors: Floats) -> Floats:
        return vectors[:, :, None] * vectors[:, None, :] if self.matrices else vectors**2

    def _weighted_squares(self, weights: Floats, X: Floats) -> Floats:
        """Summed over the rows."""
        return (X.T * weights) @ X if self.matrices else weights @ X**2


class GaussianFamily(NormalFamily):
    attributes: ClassVar = {"m": "means_", "c": "_covars_"}

    def emissions(self) -> Emissions:
        means = parameter(self.model, "means_", self.states, None)
        self.model.n_features = means.shape[1]
        return self.around(means, attribute(self.model, "_covars_"))

    def around(self, means: Floats, covars: Floats) -> Emissions:
        """A spherical variance may be repeated for each column, as it is after a fit."""
        if self.kind == "spherical" and covars.ndim > 1 and covars.size > 0:
            repeats = covars.reshape(len(covars), -1)
            covars = repeats[:, 0] if (repeats == repeats[:, :1]).all() else covars
        check_shape(covars, "covars_", self.covars_shape(means.shape[-1]))
        return Gaussian(means, **{self.spread_name: covars})

    def estimates(self, emissions: Emissions) -> dict[str, Floats]:
        return {"m": emissions.means, "c": self._stored(emissions.parameters[self.spread_name])}

    def guesses(self, X: Rows) -> dict[str, Floats]:
        return {"c": self._stored(self.overall_covars(X))}

    def _stored(self, covars: Floats) -> Floats:
        if self.kind != "spherical":
            return covars
        return np.repeat(covars[:, None], self.model.n_features, axis=1)

    def priors(self) -> Priors:
        size = self.model.n_features
        means_weight = spread(self.model, "means_weight", (self.states, size))
        if not self.matrices:
            scatter = spread(self.model, "covars_prior", (self.states, size))
            weight = (spread(self.model, "covars_weight", scatter.shape) - 1).clip(0)
            if self.kind == "spherical":
                scatter, weight = scatter.sum(axis=1), weight.sum(axis=1)
            return self._priors(means_weight, scatter, weight)
        if (means_weight != means_weight[:, :1]).any():
            raise Error(f"with {self.kind} covariances, means_weight must be alike in all columns")
        return self._priors(
            means_weight[:, 0],
            spread(self.model, "covars_prior", self.covars_shape(size)),
            spread(self.model, "covars_weight", self.groups()) - size,
        )

    def search(self, X: Rows, lengths: Lengths, **options: Any) -> Fit:
        return super().search(X, lengths, covariance=SHAPES[self.kind], **options)

    def empty_stats(self) -> Stats:
        shape = (self.states, self.model.n_features)
        stats = {"post": np.zeros(self.states), "obs": np.zeros(shape), "obs**2": np.zeros(shape)}
        if self.matrices:
            stats["obs*obs.T"] = np.zeros((*shape, shape[1]))
        return stats

    def accumulate(self, stats: Stats, X: Rows, posteriors: Floats) -> None:
        X = floats(X, "X")
        stats["post"] += posteriors.sum(axis=0)
        stats["obs"] += posteriors.T @ X
        if "c" in self.model.params:
            stats[self._squares_key()] += [self._weighted_squares(w, X) for w in posteriors.T]

    def statistics(self, stats: Stats) -> tuple[Layout, Floats]:
        means = _average(stats["obs"], stats["post"])
        scatter = stats[self._squares_key()] - (self._squares(means).T * stats["post"]).T
        return self._records(stats["post"], means, scatter)

    def _squares_key(self) -> str:
        return "obs*obs.T" if self.matrices else "obs**2"


class Covariances:
    """Gives a Gaussian model the `covars_` that is read in one form and assigned in another."""

    _covars_: Floats
    covariance_type: str
    n_components: int

    @property
    def covars_(self) -> Floats:
        """K x D x D. It is assigned as K, K x D, K x D x D or D x D, by `covariance_type`."""
        means = np.shape(getattr(self, "means_", ()))
        size = means[1] if len(means) == 2 else getattr(self, "n_features", 1)
        return fill_covars(self._covars_, self.covariance_type, self.n_components, size)

    @covars_.setter
    def covars_(self, covars: ArrayLike) -> None:
        values = np.array(floats(covars, "covars_"))
        family = GaussianFamily(self)
        family.around(np.zeros((family.states, *values.shape[-1:])), values)
        self._covars_ = values


class MixtureFamily(NormalFamily):
    attributes: ClassVar = {"m": "means_", "c": "covars_", "w": "weights_"}

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.size = count(model.n_mix, "n_mix", 1)
        self.components = (self.states, self.size)

    def emissions(self) -> Emissions:
        weights = distributions(self.model, "weights_", *self.components)
        means = parameter(self.model, "means_", *self.components, None)
        self.model.n_features = columns = means.shape[2]
        covars = parameter(self.model, "covars_", *self.covars_shape(columns))
        covars = covars.reshape(-1, *covars.shape[len(self.groups()) :])
        return Mixture(weights, Gaussian(means.reshape(-1, columns), **{self.spread_name: covars}))

    def estimates(self, emissions: Emissions) -> dict[str, Floats]:
        weights = emissions.weights if emissions.parts else np.ones(self.components)
        parts = (emissions.parts or [emissions])[0].parameters
        covars = parts[self.spread_name]
        if self.kind == "tied" and len(covars) > self.states:
            covars = (covars.T * weights.ravel()).T.reshape(*self.components, -1).sum(axis=1)
        return {
            "m": parts["means"].reshape(*self.components, -1),
            "c": covars.reshape(self.covars_shape(emissions.columns)),
            "w": weights,
        }

    def names(self) -> dict[str, str]:
        return {**super().names(), "w": "weights"}

    def free_parameters(self) -> dict[str, int]:
        weights = free_probabilities(self.model, "weights_", *self.components)
        return {**super().free_parameters(), "w": weights}

    def guesses(self, X: Rows) -> dict[str, Floats]:
        return {"c": self.overall_covars(X), "w": np.full(self.components, 1 / self.size)}

    def priors(self) -> Priors:
        priors = self._priors(
            spread(self.model, "means_weight", self.components).ravel(), *self._scatter_prior()
        )
        weights = spread(self.model, "weights_prior", self.components, 1)
        return {**priors, **informative(1, weights=weights)}

    def _scatter_prior(self) -> tuple[Floats, Floats]:
        """Inverse Wishart, or inverse gamma with shape `covars_prior` and scale `covars_weight`."""
        size = self.model.n_features
        shape = self.covars_shape(size)
        if self.matrices:
            flat = -(size + 1 + (self.size if self.kind == "tied" else 1))
            degrees = spread(self.model, "covars_weight", self.groups(), flat)
            return spread(self.model, "covars_prior", shape), degrees - flat
        flat_shape = -1 - (size if self.kind == "spherical" else 1) / 2
        shapes = spread(self.model, "covars_prior", shape, flat_shape)
        return 2 * spread(self.model, "covars_weight", shape), 2 * (shapes - flat_shape)

    def search(self, X: Rows, lengths: Lengths, **options: Any) -> Fit:
        covariance = SHAPES[self.kind] if self.kind != "tied" else "full"
        return super().search(X, lengths, covariance=covariance, mixtures=self.size, **options)

    def search_is_exact(self) -> bool:
        """The search cannot tie covariances within each state, so `estimates` averages them."""
        return self.kind != "tied" or self.size == 1

    def empty_stats(self) -> Stats:
        size = self.model.n_features
        return {
            "post_mix_sum": np.zeros(self.components),
            "post_sum": np.zeros(self.states),
            "m_n": self._prior_sums(),
            "c_n": np.zeros(self.covars_shape(size)),
        }

    def accumulate(self, stats: Stats, X: Rows, posteriors: Floats) -> None:
        """`c_n` is the scatter about the present means."""
        mixture = self.emissions()
        components = mixture.parts[0]
        logs = log_likelihoods(components, X).reshape(-1, *self.components)
        logs += logarithm(mixture.weights)
        log_normalize(logs, axis=2)
        with np.errstate(under="ignore"):
            shares = (np.exp(logs) * posteriors[:, :, None]).reshape(len(X), -1)
        pairs = zip(shares.T, components.means, strict=True)
        scatter = np.array([self._weighted_squares(w, X - mean) for w, mean in pairs])
        scatter = scatter.reshape(self.components + scatter.shape[1:])
        pooled = {"tied": (1,), "spherical": (2,)}.get(self.kind, ())
        stats["post_sum"] += posteriors.sum(axis=0)
        stats["post_mix_sum"] += shares.sum(axis=0).reshape(self.components)
        stats["m_n"] += (shares.T @ X).reshape(*self.components, -1)
        stats["c_n"] += scatter.sum(axis=pooled)

    def statistics(self, stats: Stats) -> tuple[Layout, Floats]:
        weights, scatter = stats["post_mix_sum"].ravel(), stats["c_n"]
        means = _average((stats["m_n"] - self._prior_sums()).reshape(len(weights), -1), weights)
        moves = self._squares(means - np.reshape(self.model.means_, means.shape))
        # The M-step pools these again, so any division of the pooled scatter will do.
        copies = moves.size // scatter.size
        scatter = np.repeat(scatter / copies, copies, axis=0 if self.kind == "tied" else -1)
        scatter = scatter.reshape(moves.shape) - (moves.T * weights).T
        layout, records = self._records(weights, means, scatter)
        return [(len(weights), 0), *layout], np.append(weights, records)

    def _prior_sums(self) -> Floats:
        weights = spread(self.model, "means_weight", self.components)[..., None]
        shape = (*self.components, self.model.n_features)
        return weights * spread(self.model, "means_prior", shape)


def _average(sums: Floats, weights: Floats) -> Floats:
    averages: Floats = sums / np.where(weights > 0, weights, 1)[:, None]
    return averages
