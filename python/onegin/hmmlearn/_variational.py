"""Variational Bayes on beliefs that are kept in hmmlearn's attributes."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from .._arguments import Floats
from .._emissions import Emissions
from .._errors import Error
from .._fit import Fit, fit
from .._hmm import HMM
from ._arrays import Lengths, Priors, Rows, parameter, spread
from ._families import Family
from ._inference import hook
from ._monitor import ConvergenceMonitor
from ._training import TRAINING_HOOKS, Training


class Belief(NamedTuple):
    """A hyperparameter, held in the attributes `<stem>_prior_` and `<stem>_posterior_`."""

    code: str
    """The letter of the parameter that it concerns."""
    stem: str
    name: str
    """In onegin."""
    shape: tuple[int, ...]
    pooled: int = 1
    """How many columns onegin's value is the sum over."""

    def read(self, model: object, role: str) -> Floats:
        return parameter(model, f"{self.stem}_{role}_", *self.shape) * self.pooled

    def write(self, model: object, role: str, values: Floats) -> None:
        # onegin repeats for each column what hmmlearn keeps once for a state.
        own = np.reshape(values, (*self.shape, -1))[..., 0] / self.pooled
        setattr(model, f"{self.stem}_{role}_", own)


class VariationalHMM(Training):
    """Trains distributions over the parameters, and scores and decodes with their means."""

    _family: ClassVar[type[Family]]

    @abstractmethod
    def _emission_beliefs(self) -> list[Belief]:
        """The first tells the states apart."""

    @abstractmethod
    def _default_priors(self, X: Rows) -> dict[str, Any]:
        """Of the emissions, by stem."""

    @abstractmethod
    def _blank_emissions(self) -> Emissions:
        """Any of the right shape."""

    @abstractmethod
    def _hint(self, emissions: Emissions) -> Priors:
        """Posteriors that only lean towards the states of these emissions."""

    def _vague_posteriors(self, X: Rows) -> Priors:
        """Starting values for the emissions, by onegin's names, where the prior is a poor one."""
        return {}

    @hook
    def _init(self, X: Rows, lengths: Lengths = None) -> None:
        """Sets the priors, and the posteriors from which training starts."""
        self._check_and_set_n_features(X)
        wanted = self._set_priors(X)
        priors = self._read("prior")
        values = priors | self._vague_posteriors(X)
        values["transitions"] = priors["transitions"] + len(X) / self.n_components**2
        if self._emission_beliefs()[0] in wanted:
            found = self._search(X, lengths, method="variational", priors=priors)
            values |= self._hint(found.model.emissions) if self._is_stepped() else found.posterior
        for belief in wanted:
            belief.write(self, "posterior", values[belief.name])

    def _fit(self, X: Rows, lengths: Lengths) -> None:
        for name in TRAINING_HOOKS:
            if self._overrides(name):
                raise Error(f"variational training does not call {name}; derive from BaseHMM")
        self._check_and_set_n_features(X)
        beliefs = self._beliefs()
        if self._search_suffices((b.code, f"{b.stem}_posterior_") for b in beliefs):
            self._set_priors(X)
            priors = self._read("prior")
            result = self._search(X, lengths, method="variational", priors=priors, **self._limits())
            self._adopt(result)
            self._record(result)
            return
        self._init(X, lengths)
        monitor = self.monitor_
        frozen = any(belief.code not in self.params for belief in beliefs)
        if frozen or monitor.verbose or type(monitor) is not ConvergenceMonitor:
            self._iterate(lambda: self._run(X, lengths, 1).history[0])
            self._run(X, lengths, 0)
        else:
            self._record(self._run(X, lengths, self._iteration_limit()))

    def _run(self, X: Rows, lengths: Lengths, iterations: int) -> Fit:
        uniform = np.full((self.n_components,) * 2, 1 / self.n_components)
        result = fit(
            X,
            lengths,
            method="variational",
            init=HMM(uniform[0], uniform, self._blank_emissions()),
            priors=self._read("prior"),
            posterior=self._read("posterior"),
            textbook=True,
            max_iterations=iterations,
            tolerance=self.monitor_.tol,
        )
        self._adopt(result)
        return result

    def _adopt(self, result: Fit) -> None:
        for belief in self._beliefs():
            if belief.code in self.params:
                belief.write(self, "posterior", result.posterior[belief.name])
        self._assign(self._estimates(result.model), self._attributes())

    def _set_priors(self, X: Rows) -> list[Belief]:
        """Returns the beliefs whose posteriors need starting values."""
        even = 1 / self.n_components
        defaults = {"startprob": even, "transmat": even, **self._default_priors(X)}
        for belief in self._beliefs():
            if self._needs_init(belief.code, f"{belief.stem}_prior_"):
                prior = spread(self, f"{belief.stem}_prior", belief.shape, defaults[belief.stem])
                setattr(self, f"{belief.stem}_prior_", np.array(prior))
        return [b for b in self._beliefs() if self._needs_init(b.code, f"{b.stem}_posterior_")]

    def _beliefs(self) -> list[Belief]:
        states = self.n_components
        return [
            Belief("s", "startprob", "start", (states,)),
            Belief("t", "transmat", "transitions", (states, states)),
            *self._emission_beliefs(),
        ]

    def _read(self, role: str) -> Priors:
        return {belief.name: belief.read(self, role) for belief in self._beliefs()}
