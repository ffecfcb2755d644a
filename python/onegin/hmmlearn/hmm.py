"""Hidden Markov models with hmmlearn's names. `BaseHMM` describes the arguments that they share.

K is `n_components`, and D is the number of columns.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._arguments import Floats
from ._built_in import BuiltInHMM
from ._defaults import DefaultLetters
from ._families import CategoricalFamily, MultinomialFamily, PoissonFamily
from ._gaussians import SHAPES, Covariances, GaussianFamily, MixtureFamily
from ._training import UNTIL_CONVERGED
from .base import BaseHMM

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["GMMHMM", "BaseHMM", "CategoricalHMM", "GaussianHMM", "MultinomialHMM", "PoissonHMM"]

COVARIANCE_TYPES = frozenset(SHAPES)


class CategoricalHMM(BuiltInHMM):
    """Emits symbols numbered from 0, in one column, by the K x M `emissionprob_` (letter "e").

    Args:
        emissionprob_prior: Dirichlet concentrations for `emissionprob_`.
        n_features: M. By default, one more than the largest symbol.
    """

    _family = CategoricalFamily
    emissionprob_: Floats

    def __init__(
        self,
        n_components: int = 1,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        *,
        emissionprob_prior: ArrayLike = 1.0,
        n_features: int | None = None,
        algorithm: str = "viterbi",
        random_state: Any = None,
        n_iter: int = UNTIL_CONVERGED,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = "ste",
        init_params: str = DefaultLetters("ste"),
        implementation: str = "log",
    ) -> None:
        self._keep(locals())


class GaussianHMM(Covariances, BuiltInHMM):
    """Emits from Gaussians with K x D `means_` (letter "m") and `covars_` ("c").

    Args:
        covariance_type: "spherical", "diag", "full", or "tied" for one matrix in all states.
        min_covar: Added to the variances of the data, where those are the starting values.
        means_prior: The centre of the normal prior on the means.
        means_weight: The number of rows that it is worth.
        covars_prior: Added to each state's scatter.
        covars_weight: Its excess over 1, or over D for matrices, is added to each state's rows.
    """

    _family = GaussianFamily
    means_: Floats

    def __init__(
        self,
        n_components: int = 1,
        covariance_type: str = "diag",
        min_covar: float = 0.0,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        means_prior: ArrayLike = 0,
        means_weight: ArrayLike = 0,
        covars_prior: ArrayLike = 0.0,
        covars_weight: ArrayLike = 1,
        algorithm: str = "viterbi",
        random_state: Any = None,
        n_iter: int = UNTIL_CONVERGED,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = "stmc",
        init_params: str = DefaultLetters("stmc"),
        implementation: str = "log",
    ) -> None:
        self._keep(locals())


class GMMHMM(BuiltInHMM):
    """Emits from mixtures of M Gaussians.

    The attributes are K x M `weights_` (letter "w"), K x M x D `means_` ("m") and `covars_` ("c").

    Args:
        n_mix: M.
        min_covar: Added to the variances of the data, where those are the starting values.
        weights_prior: Dirichlet concentrations for `weights_`.
        means_prior: The centre of the normal prior on the means.
        means_weight: The number of rows that it is worth.
        covars_prior: The shape of an inverse gamma prior, or the scale of an inverse Wishart one.
        covars_weight: The scale of the former, or the degrees of freedom of the latter.
        covariance_type: Makes `covars_` K x M ("spherical"), K x M x D ("diag"), K x M x D x D
            ("full") or K x D x D ("tied").
    """

    _family = MixtureFamily
    weights_: Floats
    means_: Floats
    covars_: Floats

    def __init__(
        self,
        n_components: int = 1,
        n_mix: int = 1,
        min_covar: float = 0.0,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        weights_prior: ArrayLike = 1.0,
        means_prior: ArrayLike = 0.0,
        means_weight: ArrayLike = 0.0,
        covars_prior: ArrayLike | None = None,
        covars_weight: ArrayLike | None = None,
        algorithm: str = "viterbi",
        covariance_type: str = "diag",
        random_state: Any = None,
        n_iter: int = UNTIL_CONVERGED,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = "stmcw",
        init_params: str = DefaultLetters("stmcw"),
        implementation: str = "log",
    ) -> None:
        self._keep(locals())


class MultinomialHMM(BuiltInHMM):
    """Emits counts of D outcomes, by the K x D `emissionprob_` (letter "e").

    Args:
        n_trials: The total of every row, or of each. By default `fit` takes it from the data.
    """

    _family = MultinomialFamily
    emissionprob_: Floats

    def __init__(
        self,
        n_components: int = 1,
        n_trials: ArrayLike | None = None,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        algorithm: str = "viterbi",
        random_state: Any = None,
        n_iter: int = UNTIL_CONVERGED,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = "ste",
        init_params: str = DefaultLetters("ste"),
        implementation: str = "log",
    ) -> None:
        self._keep(locals())


class PoissonHMM(BuiltInHMM):
    """Emits independent counts, at the K x D rates in `lambdas_` (letter "l").

    Args:
        lambdas_prior: Events that a gamma prior adds to each state's.
        lambdas_weight: Rows that it adds.
    """

    _family = PoissonFamily
    lambdas_: Floats

    def __init__(
        self,
        n_components: int = 1,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        lambdas_prior: ArrayLike = 0.0,
        lambdas_weight: ArrayLike = 0.0,
        algorithm: str = "viterbi",
        random_state: Any = None,
        n_iter: int = UNTIL_CONVERGED,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = "stl",
        init_params: str = DefaultLetters("stl"),
        implementation: str = "log",
    ) -> None:
        self._keep(locals())
