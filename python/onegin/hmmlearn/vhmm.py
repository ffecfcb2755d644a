"""Models trained by variational Bayes, which empties the states that the data do not need.

`BaseHMM` describes the arguments that all models share. An argument `x_prior` becomes the attribute
`x_prior_`, and training updates `x_posterior_`. The priors of distributions are Dirichlet
concentrations, which by default add up to 1.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .._arguments import Floats
from .._emissions import Categorical, Emissions
from ._arrays import Priors, Rows, column_means
from ._defaults import DefaultLetters
from ._families import CategoricalFamily
from ._gaussians import Covariances, GaussianFamily
from ._training import UNTIL_CONVERGED
from ._variational import Belief, VariationalHMM

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["VariationalCategoricalHMM", "VariationalGaussianHMM"]


class VariationalCategoricalHMM(VariationalHMM):
    """Emits symbols numbered from 0, in one column, by the K x M `emissionprob_` (letter "e").

    Args:
        n_features: M. By default, one more than the largest symbol.
    """

    _family = CategoricalFamily
    emissionprob_: Floats

    def __init__(
        self,
        n_components: int = 1,
        startprob_prior: ArrayLike | None = None,
        transmat_prior: ArrayLike | None = None,
        emissionprob_prior: ArrayLike | None = None,
        n_features: int | None = None,
        algorithm: str = "viterbi",
        random_state: Any = None,
        n_iter: int = UNTIL_CONVERGED,
        tol: float = 1e-6,
        verbose: bool = False,
        params: str = "ste",
        init_params: str = DefaultLetters("ste"),
        implementation: str = "log",
    ) -> None:
        self._keep(locals())

    def _emission_beliefs(self) -> list[Belief]:
        return [Belief("e", "emissionprob", "probabilities", (self.n_components, self.n_features))]

    def _default_priors(self, X: Rows) -> dict[str, Any]:
        return {"emissionprob": 1 / self.n_features}

    def _hint(self, emissions: Emissions) -> Priors:
        return {"probabilities": self._read("prior")["probabilities"] + emissions.probabilities}

    def _blank_emissions(self) -> Emissions:
        return Categorical(np.full((self.n_components, self.n_features), 1 / self.n_features))


class VariationalGaussianHMM(Covariances, VariationalHMM):
    """Emits from Gaussians with K x D `means_` (letter "m") and `covars_` ("c").

    Args:
        covariance_type: "spherical", "diag", "full", or "tied" for one matrix in all states.
        means_prior: The centre of the normal prior on the means; by default, the data's.
        beta_prior: The number of rows that it is worth; by default 1.
        dof_prior: The degrees of freedom of the Wishart prior on the precisions; by default D.
        scale_prior: Its inverse scale, in the shape in which `covars_` is assigned; by default a
            thousandth of the data's variances.
    """

    _family = GaussianFamily
    means_: Floats

    def __init__(
        self,
        n_components: int = 1,
        covariance_type: str = "full",
        startprob_prior: ArrayLike | None = None,
        transmat_prior: ArrayLike | None = None,
        means_prior: ArrayLike | None = None,
        beta_prior: ArrayLike | None = None,
        dof_prior: ArrayLike | None = None,
        scale_prior: ArrayLike | None = None,
        algorithm: str = "viterbi",
        random_state: Any = None,
        n_iter: int = UNTIL_CONVERGED,
        tol: float = 1e-6,
        verbose: bool = False,
        params: str = "stmc",
        init_params: str = DefaultLetters("stmc"),
        implementation: str = "log",
    ) -> None:
        self._keep(locals())

    def _emission_beliefs(self) -> list[Belief]:
        family, columns = GaussianFamily(self), self.n_features
        pooled = columns if family.kind == "spherical" else 1
        return [
            Belief("m", "means", "means", (family.states, columns)),
            Belief("m", "beta", "means_weight", (family.states,)),
            Belief("c", "scale", "scatter", family.covars_shape(columns), pooled),
            Belief("c", "dof", "scatter_weight", family.groups(), pooled),
        ]

    def _default_priors(self, X: Rows) -> dict[str, Any]:
        family = GaussianFamily(self)
        scale = 1e-3 * family.overall_covars(X) * (np.eye(X.shape[1]) if family.matrices else 1)
        return {"means": column_means(X), "beta": 1, "scale": scale, "dof": X.shape[1]}

    def _vague_posteriors(self, X: Rows) -> Priors:
        """Each state has its share of the rows, and the covariance of them all."""
        family, (_, _, scale, dof) = GaussianFamily(self), self._emission_beliefs()
        rows = dof.read(self, "prior") + dof.pooled * len(X) / np.prod(dof.shape)
        return {scale.name: (family.overall_covars(X).T * rows).T, dof.name: rows}

    def _hint(self, emissions: Emissions) -> Priors:
        return {"means": emissions.means}

    def _blank_emissions(self) -> Emissions:
        family, columns = GaussianFamily(self), self.n_features
        covars = np.ones(family.covars_shape(columns)) * (np.eye(columns) if family.matrices else 1)
        return family.around(np.zeros((family.states, columns)), covars)
