"""A family written in Python, against its built-in twin."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import gammaln

import onegin


class Counts(onegin.CustomEmissions):
    def __init__(self, rates):
        self.rates = np.asarray(rates, dtype=float)
        self.states = len(self.rates)

    def log_likelihoods(self, rows):
        return rows * np.log(self.rates) - self.rates - gammaln(rows + 1)

    def statistics(self, rows, weights):
        return weights.sum(axis=0), rows[:, 0] @ weights

    def reestimate(self, statistics):
        return Counts(statistics[1] / statistics[0])

    def sample(self, state, random):
        return random.poisson(self.rates[state])


@pytest.fixture
def custom(counts):
    return onegin.HMM(counts.start, counts.transitions, Counts([2, 11]))


@pytest.mark.parametrize("steps", [7, 200_001])
def test_inference_and_the_m_step(custom, counts, steps):
    data = counts.sample(steps).observations
    data[3] = np.nan
    assert custom.log_likelihood(data, threads=2) == pytest.approx(counts.log_likelihood(data))
    assert_array_equal(custom.viterbi(data).states, counts.viterbi(data).states)
    ours, theirs = (model.reestimate(model.statistics(data)) for model in (custom, counts))
    assert_allclose(ours.emissions.rates, theirs.emissions.rates[:, 0])


def test_training(custom, counts):
    data = counts.sample(1000).observations
    ours, theirs = (onegin.fit(data, init=model) for model in (custom, counts))
    assert ours.converged
    assert ours.bic == pytest.approx(theirs.bic, abs=1e-3)
    assert_allclose(ours.model.emissions.rates, theirs.model.emissions.rates[:, 0], rtol=1e-3)


def test_sampling_and_pickling(custom, tmp_path):
    data, states = custom.sample(2000, seed=4)
    assert data[states == 1].mean() == pytest.approx(11, rel=0.05)
    assert_array_equal(pickle.loads(pickle.dumps(custom)).sample(2000, seed=4).observations, data)
    with pytest.raises(onegin.Error, match="pickle"):
        custom.save(tmp_path / "model.json")


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (lambda rows: 1 / 0, ZeroDivisionError, "division"),
        (lambda rows: rows, onegin.Error, "returned shape"),
        (lambda rows: rows * [np.nan, 1], onegin.Error, "gave nan"),
    ],
)
def test_faults_in_the_family_reach_the_caller(custom, answer, error, message):
    custom.emissions.log_likelihoods = answer
    with pytest.raises(error, match=message):
        custom.log_likelihood(np.ones(200_000), threads=2)
