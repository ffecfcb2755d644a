"""The base class for models with emissions of your own."""

from __future__ import annotations

import math
import string
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._arguments import Floats
from .._chain import MarkovChain
from .._emissions import Precomputed
from .._hmm import HMM
from .._statistics import Statistics
from ._arrays import (
    Lengths,
    Priors,
    Rows,
    Stats,
    borrowed,
    distributions,
    free_probabilities,
    informative,
    logarithm,
    split,
    spread,
)
from ._defaults import DefaultLetters
from ._inference import DECODER_ALGORITHMS, hook
from ._monitor import ConvergenceMonitor
from ._training import CHAIN, UNTIL_CONVERGED, Training, log

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["DECODER_ALGORITHMS", "BaseHMM", "ConvergenceMonitor"]


class BaseHMM(Training):
    """A hidden Markov model trained by Baum-Welch, whose emissions a subclass supplies.

    The subclass overrides `_compute_log_likelihood`; to sample, `_generate_sample_from_state`; and
    to train its emissions, `_init`, the two methods for statistics, and `_do_mstep`.

    Args:
        n_components: The number of states, K.
        startprob_prior: Dirichlet concentrations for `startprob_`.
        transmat_prior: The same for each row of `transmat_`.
        algorithm: How `decode` and `predict` choose states: "viterbi" or "map".
        random_state: A seed or a `RandomState`, for fitting and sampling.
        n_iter: The most iterations. By default training goes on until it converges.
        tol: Baum-Welch stops when an iteration gains less log-likelihood than this.
        verbose: Whether to print the iterations to standard error.
        params: The letters of the parameters to train: "s" for `startprob_`, "t" for `transmat_`,
            and the family's own.
        init_params: The letters of those whose starting values `fit` chooses. By default, all that
            have not been assigned.
        implementation: "log" or "scaling": the form of the lattices that hooks receive. Results
            are exact with either.
    """

    _parameter_count: int | None = None
    """As the last fit began. Zeros that training arrives at were still free."""

    def __init__(
        self,
        n_components: int = 1,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        algorithm: str = "viterbi",
        random_state: Any = None,
        n_iter: int = UNTIL_CONVERGED,
        tol: float = 1e-2,
        verbose: bool = False,
        params: str = string.ascii_letters,
        init_params: str = DefaultLetters(string.ascii_letters),
        implementation: str = "log",
    ) -> None:
        self._keep(locals())

    def aic(self, X: ArrayLike, lengths: Lengths = None) -> float:
        """Akaike's information criterion; lower is better."""
        return -2 * self.score(X, lengths) + 2 * self._free_parameters()

    def bic(self, X: ArrayLike, lengths: Lengths = None) -> float:
        """The Bayesian information criterion; lower is better."""
        return -2 * self.score(X, lengths) + math.log(len(self._rows(X))) * self._free_parameters()

    def get_stationary_distribution(self) -> Floats:
        """The distribution of the states that `transmat_` leaves unchanged."""
        states = self.n_components
        transitions = distributions(self, "transmat_", states, states)

        return MarkovChain(np.full(states, 1 / states), transitions).stationary()

    @hook
    def _init(self, X: Rows, lengths: Lengths = None) -> None:
        """Chooses starting values. Those of the chain are uniform."""
        self._prepare(X)
        for code, name in CHAIN.items():
            if self._needs_init(code, name):
                setattr(self, name, self._uniform(code))

    @hook
    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        """The number of free parameters, by letter."""
        states = self.n_components
        return {
            "s": free_probabilities(self, "startprob_", 1, states),
            "t": free_probabilities(self, "transmat_", states, states),
        }

    @hook
    def _initialize_sufficient_statistics(self) -> Stats:
        """The statistics of no data: `nobs` sequences, and counts of `start` and `trans`."""
        states = self.n_components
        return {"nobs": 0, "start": np.zeros(states), "trans": np.zeros((states, states))}

    @hook
    def _accumulate_sufficient_statistics(
        self,
        stats: Stats,
        X: Rows,
        lattice: Floats,
        posteriors: Floats,
        fwdlattice: Floats,
        bwdlattice: Floats,
    ) -> None:
        """Adds one sequence to `stats`.

        The other arrays are T x K, and `lattice` is the likelihood of each row under each state.
        For "log", the three lattices are logarithms. For "scaling", each row of `fwdlattice` is
        scaled to sum to 1, and each row of `bwdlattice` by the same factors from that row onwards.
        """
        stats["nobs"] += 1
        if "s" in self.params:
            stats["start"] += posteriors[0]
        if "t" in self.params:
            logs = lattice if self.implementation == "log" else logarithm(lattice)
            stats["trans"] += self._chain().statistics(logs).transitions

    @hook
    def _do_mstep(self, stats: Stats) -> None:
        """Updates the parameters in `params` from the statistics of all sequences."""
        counts = Statistics(0, stats["start"], stats["start"], stats["trans"], [], [])
        model = self._chain().reestimate(counts, priors=self._chain_priors())
        self._assign({"s": model.start, "t": model.transitions}, self.params)

    @hook
    def _do_estep(self, X: Rows, lengths: Lengths) -> tuple[Stats, float]:
        """The statistics of all sequences, and their log-likelihood."""
        model, logs, sizes = self._pose_lattices(X, lengths)
        posteriors = model.posteriors(logs, sizes)
        forward, backward = _core.lattices(model._native, borrowed(logs, sizes))
        stats = self._initialize_sufficient_statistics()
        tables = [split(table, sizes) for table in (logs, posteriors, forward, backward)]
        for sequence, *parts in zip(split(X, lengths), *tables, strict=True):
            converted = parts if self.implementation == "log" else _scaled(*parts)
            self._accumulate_sufficient_statistics(stats, sequence, *converted)
        return stats, model.log_likelihood(logs, sizes)

    def _fit(self, X: Rows, lengths: Lengths) -> None:
        self._init(X, lengths)
        self._check()
        self._parameter_count = self._count_parameters()
        self._train(X, lengths)

    def _train(self, X: Rows, lengths: Lengths) -> None:
        def step() -> float:
            stats, log_likelihood = self._do_estep(X, lengths)
            self._do_mstep(stats)
            return log_likelihood

        self._iterate(step)

    def _prepare(self, X: Rows) -> None:
        self._check_and_set_n_features(X)
        parameters = self._count_parameters()
        if parameters > X.size:
            message = "%d values are too few for %d free parameters; expect a degenerate solution"
            log.warning(message, X.size, parameters)

    def _count_parameters(self) -> int:
        counts = self._get_n_fit_scalars_per_param()
        return int(sum(number for code, number in counts.items() if code in self.params))

    def _free_parameters(self) -> int:
        if self._parameter_count is not None and all(map(self._is_fitted, self._fitted)):
            return self._parameter_count
        return self._count_parameters()

    def _uniform(self, code: str) -> Floats:
        return np.full((self.n_components,) * (1 if code == "s" else 2), 1 / self.n_components)

    def _chain(self) -> HMM:
        return self._with_emissions(Precomputed(self.n_components))

    def _chain_priors(self) -> Priors:
        states = self.n_components
        return informative(
            1,
            start=spread(self, "startprob_prior", (states,), 1),
            transitions=spread(self, "transmat_prior", (states, states), 1),
        )


_BaseHMM = BaseHMM
"""hmmlearn's older name, which many subclasses still use."""


def _scaled(logs: Floats, posteriors: Floats, forward: Floats, backward: Floats) -> list[Floats]:
    """The lattices of one sequence, from the form of "log" to that of "scaling"."""
    with np.errstate(under="ignore", over="ignore"):
        so_far = np.logaddexp.reduce(forward, axis=1, keepdims=True)
        ahead = so_far[-1] - np.vstack([[0], so_far[:-1]])
        return [np.exp(logs), posteriors, np.exp(forward - so_far), np.exp(backward - ahead)]
