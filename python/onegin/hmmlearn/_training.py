"""What all ways of training share: which values to choose, and when to stop."""

from __future__ import annotations

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from .._arguments import Floats, count
from .._errors import Error
from .._fit import Fit
from .._hmm import HMM
from ._arrays import Lengths, Rows, set_columns
from ._defaults import Default, DefaultCount, seed
from ._inference import LIKELIHOOD_HOOKS, Inference
from ._monitor import ConvergenceMonitor

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Self

CHAIN = {"s": "startprob_", "t": "transmat_"}
CHAIN_NAMES = {"s": "start", "t": "transitions"}
TRAINING_HOOKS = (
    *LIKELIHOOD_HOOKS,
    "_initialize_sufficient_statistics",
    "_accumulate_sufficient_statistics",
    "_do_estep",
    "_do_mstep",
)
UNTIL_CONVERGED = DefaultCount(10000)
TOLERANCE = 1e-6
"""How near its limit the objective must be, when a fit runs until it converges."""

log = logging.getLogger("onegin.hmmlearn")


class Training(Inference, ABC):
    """The base of all models."""

    n_iter: int
    tol: float
    verbose: bool
    params: str
    init_params: str
    _fitted: dict[str, Any] = {}  # noqa: RUF012 (replaced, never changed)
    """The values that fitting gave to attributes, which tells them from assigned ones."""

    def _keep(self, arguments: dict[str, Any]) -> None:
        """Does a constructor's work, given its `locals()`."""
        for name, value in arguments.items():
            if name != "self":
                setattr(self, name, value)
        self.monitor_ = ConvergenceMonitor(self.tol, self.n_iter, self.verbose)

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)
        if name in ("n_iter", "tol", "verbose") and hasattr(self, "monitor_"):
            setattr(self.monitor_, name, value)

    def fit(self, X: ArrayLike, lengths: Lengths = None) -> Self:
        """Chooses starting values as `init_params` says, and trains the parameters in `params`."""
        if self.implementation not in ("log", "scaling"):
            raise Error(f"implementation is {self.implementation!r}; it may be: log, scaling")
        self.monitor_._reset()
        before = dict(vars(self))
        try:
            self._fit(self._rows(X), lengths)
        finally:
            self._fitted = {
                name: value
                for name, value in vars(self).items()
                if name.endswith("_")
                and (before.get(name) is not value or self._fitted.get(name) is value)
            }
        return self

    @abstractmethod
    def _fit(self, X: Rows, lengths: Lengths) -> None:
        """Initialises and trains."""

    def _check_and_set_n_features(self, X: Rows) -> None:
        """Checks data for training, and sets `n_features`."""
        if self._family is not None:
            self._family(self).set_n_features(X)
        else:
            set_columns(self, X)

    def _needs_init(self, code: str, name: str) -> bool:
        """Whether `fit` is to choose the starting value of attribute `name`, letter `code`."""
        if self._is_open(code, name):
            return True
        if code not in self.init_params:
            return False
        if isinstance(self.init_params, Default):
            message = (
                "fit starts from the assigned %s; it will be overwritten only if init_params is "
                "given and contains %r"
            )
            log.warning(message, name.lstrip("_"), code)
            return False
        log.warning("%s will be overwritten, as init_params contains %r", name.lstrip("_"), code)
        return True

    def _is_open(self, code: str, name: str) -> bool:
        """Whether it has no value, or only one from an earlier fit that is not to be continued."""
        return not hasattr(self, name) or (code in self.init_params and self._is_fitted(name))

    def _is_fitted(self, name: str) -> bool:
        """Whether the attribute, or the private one behind it, is the last fit's."""
        return any(self._fitted.get(key, self) is vars(self).get(key) for key in (name, f"_{name}"))

    def _search_suffices(self, attributes: Iterable[tuple[str, str]]) -> bool:
        """Whether nothing is assigned, frozen, hooked or watched, so that the search can do all."""
        return (
            all(code in self.params and self._is_open(code, name) for code, name in attributes)
            and not self._overrides("_init", *TRAINING_HOOKS)
            and type(self.monitor_) is ConvergenceMonitor
            and not self._is_stepped()
            and self.monitor_.tol >= 0
        )

    def _search(self, X: Rows, lengths: Lengths, **options: Any) -> Fit:
        assert self._family is not None
        options["seed"] = 0 if self.random_state is None else seed(self.random_state)
        found = self._family(self).search(X, lengths, **options)
        for message in found.warnings:
            log.warning("%s", message)
        return found

    def _iteration_limit(self) -> int:
        return count(min(self.n_iter, self.monitor_.n_iter), "n_iter")

    def _is_stepped(self) -> bool:
        """Whether the caller runs the iterations one by one, and so wants a start, not a result."""
        return self._iteration_limit() <= 1

    def _limits(self) -> dict[str, Any]:
        """For a fit that runs until it converges."""
        tolerance = min(self.monitor_.tol, TOLERANCE)
        return {"max_iterations": self._iteration_limit(), "tolerance": tolerance}

    def _iterate(self, step: Callable[[], float]) -> None:
        """Calls `step`, which returns the objective before its update, until the monitor says."""
        monitor, limit = self.monitor_, self._iteration_limit()
        for _ in range(limit):
            monitor.report(step())
            if monitor.converged:
                break
        monitor._verdict = monitor.iter < limit or monitor._gain < monitor.tol

    def _record(self, fit: Fit) -> None:
        """Tells the monitor of a fit that the library ran by itself."""
        for objective in fit.history[max(len(fit.history) - fit.iterations, 0) :]:
            self.monitor_.report(objective)
        self.monitor_._verdict = fit.converged

    def _attributes(self) -> dict[str, str]:
        """The names of the parameters, by letter."""
        return CHAIN if self._family is None else CHAIN | self._family.attributes

    def _estimates(self, model: HMM) -> dict[str, Floats]:
        assert self._family is not None
        chain = {"s": model.start, "t": model.transitions}
        return chain | self._family(self).estimates(model.emissions)

    def _assign(self, values: dict[str, Floats], codes: Iterable[str]) -> None:
        """Sets the parameters that have these letters, and a value, to writable copies."""
        for code in values.keys() & set(codes):
            name = self._attributes()[code]
            setattr(self, name, np.array(values[code]))
            self._fitted = {**self._fitted, name: getattr(self, name)}
