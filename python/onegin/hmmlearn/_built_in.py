"""Training for the families that the library has, which needs Python only where a hook does."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np

from .._arguments import Floats
from .._errors import Error
from .._fit import fit
from .._hmm import HMM
from .._statistics import Statistics
from ._arrays import Lengths, Priors, Rows, Stats, distributions
from ._defaults import Default
from ._families import Family
from ._inference import hook
from ._monitor import ConvergenceMonitor
from ._training import CHAIN, CHAIN_NAMES, TRAINING_HOOKS, log
from .base import BaseHMM


class BuiltInHMM(BaseHMM):
    """Each hook adds the family's part to the chain's, so a subclass can call either level."""

    _family: ClassVar[type[Family]]
    _variance_floors: tuple[float, ...] = ()

    @hook
    def _init(self, X: Rows, lengths: Lengths = None) -> None:
        """Chooses starting values, by onegin's search unless the states are already told apart."""
        X = self._rows(X)
        self._prepare(X)
        names, family = self._attributes(), self._family(self)
        wanted = {code for code, name in names.items() if self._needs_init(code, name)}
        values = {code: self._uniform(code) for code in CHAIN}
        if wanted - values.keys():
            values |= family.guesses(X)
        if next(iter(family.attributes)) in wanted:
            found = self._search(X, lengths, **self._structure(wanted, len(X)))
            trained = "" if self._is_stepped() else self.params
            for code, value in self._estimates(found.model).items():
                if code in trained or code not in values:
                    values[code] = value
        self._assign(values, wanted)

    @hook
    def _check(self) -> None:
        super()._check()
        self._family(self).emissions()
        for name in self._family.attributes.values():
            setattr(self, name, np.asarray(getattr(self, name)))

    @hook
    def _get_n_fit_scalars_per_param(self) -> dict[str, int]:
        return super()._get_n_fit_scalars_per_param() | self._family(self).free_parameters()

    @hook
    def _initialize_sufficient_statistics(self) -> Stats:
        return super()._initialize_sufficient_statistics() | self._family(self).empty_stats()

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
        tables = (lattice, posteriors, fwdlattice, bwdlattice)
        super()._accumulate_sufficient_statistics(stats, X, *tables)
        if not self._trains_emissions():
            return
        if np.isnan(X).any():
            raise Error("X holds NaN, which the statistics that hooks see cannot leave out")
        self._family(self).accumulate(stats, X, posteriors)

    @hook
    def _do_mstep(self, stats: Stats) -> None:
        super()._do_mstep(stats)
        if not self._trains_emissions():
            return
        family = self._family(self)
        counts = (stats["start"], stats["start"], stats["trans"])
        statistics = Statistics(0, *counts, *family.statistics(stats))
        model = self._model().reestimate(statistics, **self._textbook_estimation())
        self._assign(family.estimates(model.emissions), self.params)

    def _fit(self, X: Rows, lengths: Lengths) -> None:
        exact = self._family(self).search_is_exact()
        if not (exact and self._search_suffices(self._attributes().items())):
            super()._fit(X, lengths)
            return
        self._prepare(X)
        found = self._search(X, lengths, priors=self._priors(), **self._limits())
        self._adopt(found.model)
        self._check()
        self._parameter_count = self._count_parameters()
        self._record(found)

    def _train(self, X: Rows, lengths: Lengths) -> None:
        monitor = self.monitor_
        hooked, watched = self._overrides(*TRAINING_HOOKS), type(monitor) is not ConvergenceMonitor
        if isinstance(monitor.n_iter, Default) and monitor.tol >= 0 and not (hooked or watched):
            options = {"priors": self._priors(), "frozen": self._frozen(), **self._limits()}
            self._run(X, lengths, **options)
            return
        self._variance_floors = tuple(self._family(self).variance_floors(X))
        if hooked:
            super()._train(X, lengths)
        elif watched or monitor.verbose:
            self._iterate(lambda: self._step(X, lengths))
        elif limit := self._iteration_limit():
            options = {"max_iterations": limit, "tolerance": monitor.tol}
            options |= self._textbook_estimation()
            self._run(X, lengths, textbook=True, start="free", **options)

    def _run(self, X: Rows, lengths: Lengths, **options: Any) -> None:
        result = fit(X, lengths, init=self._model(), **options)
        self._adopt(result.model)
        self._record(result)
        # Stopping at n_iter is what was asked for, and the monitor tells of it.
        for message in result.warnings:
            if "not converged" not in message or not options.get("textbook"):
                log.warning("%s", message)

    def _step(self, X: Rows, lengths: Lengths) -> float:
        model = self._model()
        statistics = model.statistics(X, lengths)
        self._adopt(model.reestimate(statistics, **self._textbook_estimation()))
        return statistics.log_likelihood

    def _structure(self, wanted: set[str], rows: int) -> dict[str, Any]:
        """Options under which the search numbers its states to suit a chain that was assigned.

        That chain is a prior: a light one if it is a starting value, and a heavy one if frozen.
        """
        states = self.n_components
        kept = {
            code: distributions(self, name, *self._uniform(code).shape)
            for code, name in CHAIN.items()
            if code not in wanted
        }
        options: dict[str, Any] = {"priors": {}}
        for code, values in kept.items():
            if np.ptp(values) > 0:
                weight = states if code in self.params else rows
                options["priors"][CHAIN_NAMES[code]] = 1 + weight * values
        if "t" in kept and not kept["t"].all():
            options["allowed"] = kept["t"]
            if "s" in kept and kept["s"][0] == 1 and not np.tril(kept["t"], -1).any():
                options |= {"topology": "left-right", "skips": states}
        return options

    def _textbook_estimation(self) -> dict[str, Any]:
        floors = self._variance_floors
        return {"priors": self._priors(), "frozen": self._frozen(), "variance_floors": floors}

    def _priors(self) -> Priors:
        return self._chain_priors() | self._family(self).priors()

    def _frozen(self) -> list[str]:
        names = CHAIN_NAMES | self._family(self).names()
        return [name for code, name in names.items() if code not in self.params]

    def _trains_emissions(self) -> bool:
        return any(code in self.params for code in self._family.attributes)

    def _model(self) -> HMM:
        return self._with_emissions(self._family(self).emissions())

    def _adopt(self, model: HMM) -> None:
        self._assign(self._estimates(model), self.params)
