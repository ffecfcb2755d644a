"""Subclasses that are written once, and derived from hmmlearn's classes and from ours."""

import numpy as np
import pytest
from hmmlearn import hmm as theirs
from numpy.testing import assert_allclose, assert_array_equal
from random_models import KINDS, random_case
from test_differential import LENGTHS, TEN, assert_same_parameters, problem

from onegin.hmmlearn import base, hmm, to_onegin


def recording(parent):
    class Recording(parent):
        def _accumulate_sufficient_statistics(self, stats, X, *tables):
            super()._accumulate_sufficient_statistics(stats, X, *tables)
            stats.setdefault("tables", []).append(np.array(tables))

        def _do_mstep(self, stats):
            self.seen = {**stats, "tables": np.hstack(stats["tables"])}
            super()._do_mstep(stats)

    return Recording


def exponential(parent):
    class Exponential(parent):
        def _init(self, X, lengths=None):
            super()._init(X, lengths)
            if self._needs_init("r", "rates_"):
                self.rates_ = np.linspace(0.5, 2, self.n_components) / X.mean()

        def _check(self):
            super()._check()
            if (self.rates_ <= 0).any():
                raise ValueError("rates_ must be positive")

        def _get_n_fit_scalars_per_param(self):
            states = self.n_components
            return {"s": states - 1, "t": states * (states - 1), "r": states}

        def _compute_likelihood(self, X):
            return self.rates_ * np.exp(-X * self.rates_)

        def _generate_sample_from_state(self, state, random_state):
            return [random_state.exponential(1 / self.rates_[state])]

        def _initialize_sufficient_statistics(self):
            return {**super()._initialize_sufficient_statistics(), "rows": 0, "total": 0}

        def _accumulate_sufficient_statistics(self, stats, X, lattice, posteriors, *others):
            super()._accumulate_sufficient_statistics(stats, X, lattice, posteriors, *others)
            stats["rows"] += posteriors.sum(axis=0)
            stats["total"] += X[:, 0] @ posteriors

        def _do_mstep(self, stats):
            super()._do_mstep(stats)
            self.rates_ = stats["rows"] / stats["total"]

    return Exponential


@pytest.mark.parametrize("implementation", ["log", "scaling"])
@pytest.mark.parametrize("kind", KINDS)
def test_hooks_see_hmmlearns_lattices_and_statistics(kind, implementation):
    case, X = problem(kind, 2)
    mine, reference = (
        case.build(recording(getattr(side, case.name)), n_iter=1, implementation=implementation)
        .fit(X, LENGTHS)
        .seen
        for side in (hmm, theirs)
    )
    assert mine.keys() == reference.keys()
    for key, values in reference.items():
        assert_allclose(mine[key], values, rtol=1e-8, atol=1e-12, err_msg=key)


@pytest.mark.parametrize("kind", KINDS)
def test_hooks_that_change_nothing_change_nothing(kind):
    case, X = problem(kind, 0)
    priors = {"means_prior": 1.0, "means_weight": 2.0} if "means_" in case.attributes else {}
    hooked, plain = (
        case.build(source, **priors, **TEN).fit(X, LENGTHS)
        for source in (recording(getattr(hmm, case.name)), hmm)
    )
    assert_same_parameters(case, hooked, plain)


def test_lattices_keep_states_that_are_far_behind():
    case = random_case("GaussianHMM-diag", 0)
    case.arguments["n_components"] = 2
    case.attributes = {
        "startprob_": np.array([1.0, 0.0]),
        "transmat_": np.array([[0.5, 0.5], [0.0, 1.0]]),
        "means_": np.array([[0.0], [100.0]]),
        "covars_": np.ones((2, 1)),
    }
    X = np.repeat([0.0, 100.0, 0.0], [2, 300, 700])[:, None]
    mine, reference = (
        case.build(recording(side.GaussianHMM), n_iter=1, params="m").fit(X).seen["tables"]
        for side in (hmm, theirs)
    )
    assert_allclose(mine, reference, rtol=1e-11, atol=1e-6)


@pytest.mark.parametrize("implementation", ["log", "scaling"])
def test_a_new_family(implementation):
    truth = exponential(base.BaseHMM)(2)
    truth.startprob_, truth.transmat_ = [0.5, 0.5], [[0.95, 0.05], [0.1, 0.9]]
    truth.rates_ = np.array([0.2, 3.0])
    X, states = truth.sample(sum(LENGTHS), random_state=1, currstate=1)
    assert states[0] == 1
    assert (truth.predict(X) == states).mean() > 0.9

    models = []
    for parent in (base.BaseHMM, theirs.BaseHMM):
        model = exponential(parent)(
            2, params="str", init_params="r", implementation=implementation, **TEN
        )
        model.startprob_, model.transmat_ = np.full(2, 0.5), np.full((2, 2), 0.5)
        models.append(model.fit(X, LENGTHS))
    mine, reference = models
    assert_allclose(mine.rates_, reference.rates_, rtol=1e-9)
    assert_allclose(mine.transmat_, reference.transmat_, rtol=1e-9)
    assert_array_equal(mine.predict(X, LENGTHS), reference.predict(X, LENGTHS))
    assert mine.bic(X, LENGTHS) == pytest.approx(reference.bic(X, LENGTHS))

    assert exponential(base.BaseHMM)(2).fit(X).score(X) > truth.score(X)
    mine.rates_[0] = -1
    with pytest.raises(ValueError, match="rates_ must be positive"):
        mine.score(X)


def test_a_likelihood_hook_sees_one_sequence_at_a_time():
    def on_differences(parent):
        class OnDifferences(parent):
            def _compute_log_likelihood(self, X):
                return super()._compute_log_likelihood(X - X[0])

        return OnDifferences

    case, X = problem("GaussianHMM-diag", 1)
    mine, reference = (case.build(on_differences(side.GaussianHMM)) for side in (hmm, theirs))
    assert mine.score(X, LENGTHS) == pytest.approx(reference.score(X, LENGTHS), rel=1e-12)
    with pytest.raises(ValueError, match="does not know the emissions"):
        to_onegin(mine)


def test_the_chains_step_can_be_called_alone():
    class ChainOnly(hmm.GaussianHMM):
        def _do_mstep(self, stats):
            base.BaseHMM._do_mstep(self, stats)

    case, X = problem("GaussianHMM-diag", 1)
    mine = case.build(ChainOnly, **TEN).fit(X, LENGTHS)
    assert_same_parameters(case, mine, case.build(theirs, params="st", **TEN).fit(X, LENGTHS))


def test_init_can_replace_what_its_parent_chose():
    class Sticky(hmm.GaussianHMM):
        def _init(self, X, lengths=None):
            super()._init(X, lengths)
            if self._needs_init("t", "transmat_"):
                self.transmat_ = 0.01 + 0.98 * np.eye(2)

    model = Sticky(2, params="smc").fit(problem("GaussianHMM-diag", 1)[1])
    assert model.transmat_[0, 1] == 0.01


def test_a_monitor_of_ones_own_stops_the_fit():
    class Three(base.ConvergenceMonitor):
        @property
        def converged(self):
            return self.iter == 3

    case, X = problem("PoissonHMM", 1)
    mine = case.build(hmm)
    mine.monitor_ = Three(0, 100, False)
    reference = case.build(theirs, n_iter=3, tol=-np.inf)
    assert_same_parameters(case, mine.fit(X, LENGTHS), reference.fit(X, LENGTHS))


def test_without_hooks_python_sees_no_lattice(monkeypatch):
    class Plain(hmm.GaussianHMM):
        pass

    monkeypatch.delattr("onegin._core.emission_lattice")
    case, X = problem("GaussianHMM-full", 1)
    case.build(Plain, **TEN).fit(X, LENGTHS).decode(X, LENGTHS)
    Plain(2).fit(X).score_samples(X)
