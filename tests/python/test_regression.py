import itertools
import pickle

import numpy as np
import pytest

import onegin

stats = pytest.importorskip("scipy.stats")

SEED = 1989
START = [0.3, 0.7]
MOVES = [[0.9, 0.1], [0.2, 0.8]]


def vector_model():
    """Two columns on their last two rows and one regressor."""
    slopes = np.random.default_rng(SEED).uniform(-0.3, 0.3, (2, 2, 5))
    covariances = [[[1, 0.6], [0.6, 2]], [[0.5, -0.2], [-0.2, 0.3]]]
    emissions = onegin.Regression([[0, 1], [3, -2]], slopes, covariances=covariances, lags=2)
    return onegin.HMM(START, MOVES, emissions)


def row_logs(emissions, rows):
    logs = np.zeros((len(rows), 2))
    for row, state in itertools.product(range(2, len(rows)), range(2)):
        inputs = np.concatenate([rows[row - 1, :2], rows[row - 2, :2], rows[row, 2:]])
        seen = ~np.isnan(rows[row, :2])
        if np.isnan(inputs).any() or not seen.any():
            continue
        mean = emissions.intercepts[state] + emissions.slopes[state] @ inputs
        normal = stats.multivariate_normal(mean[seen], emissions.covariances[state][seen][:, seen])
        logs[row, state] = normal.logpdf(rows[row, :2][seen])
    return logs


def sample(steps, missing=0.0):
    random = np.random.default_rng(SEED)
    rows = vector_model().sample(steps, SEED, given=random.normal(size=steps)).observations
    return np.where(random.random(rows.shape) < missing, np.nan, rows)


@pytest.mark.parametrize("lengths", [[900], [1, 0, 2, 3, 40, 1, 5] * 6])
def test_inference_is_that_of_scipys_densities(lengths):
    model = vector_model()
    rows = sample(sum(lengths), missing=0.03)
    pieces = np.split(rows, np.cumsum(lengths)[:-1])
    logs = np.concatenate([row_logs(model.emissions, piece) for piece in pieces])
    plain = onegin.HMM(START, MOVES, onegin.Precomputed(2))
    expected = plain.log_likelihoods(logs, lengths)
    assert model.log_likelihoods(rows, lengths) == pytest.approx(expected, abs=1e-9), SEED
    assert np.allclose(model.posteriors(rows, lengths), plain.posteriors(logs, lengths)), SEED


@pytest.mark.parametrize(("offset", "trend"), [(0, 0), (1e9, 0), (0, 30)])
def test_one_state_is_least_squares(offset, trend):
    random = np.random.default_rng(SEED)
    x = random.normal(size=400) + trend * np.arange(400)
    y = 2 * x + random.normal(size=400)
    design = np.column_stack([np.ones(399), y[:-1], x[1:]])
    best, squares, *_ = np.linalg.lstsq(design, y[1:], rcond=None)
    fit = onegin.fit(np.column_stack([x, y]) + offset, states=1, lags=1, regressors=0)
    assert fit.model.emissions.slopes.ravel() == pytest.approx(best[1:], abs=1e-5), SEED
    assert fit.log_likelihood == pytest.approx(-199.5 * np.log(2 * np.pi * np.e * squares[0] / 399))
    assert fit.bic == pytest.approx(4 * np.log(399) - 2 * fit.log_likelihood)


def test_a_vector_model_is_recovered_from_its_gappy_sample():
    rows = sample(4000, missing=0.02)
    fit = onegin.fit(rows, states=2, lags=2, regressors=2, tolerance=1e-9)
    found = fit.model.emissions
    assert np.allclose(found.slopes, vector_model().emissions.slopes, atol=0.12), SEED
    assert "is missing in" in fit.warnings[-1]
    assert pickle.loads(pickle.dumps(fit.model)).log_likelihood(rows) == fit.log_likelihood
    for name, change in itertools.product(["slopes", "covariances"], [0.998, 1.002]):
        parameters = {**found.parameters, name: found.parameters[name] * change}
        emissions = onegin.Emissions("regression", **parameters)
        nearby = onegin.HMM(fit.model.start, fit.model.transitions, emissions)
        assert nearby.log_likelihood(rows) < fit.log_likelihood, SEED


def test_frozen_intercepts_and_useless_regressors():
    x = np.random.default_rng(SEED).normal(3, 1, 200)
    y = 1 + 2 * x + np.sin(50 * x)
    init = onegin.HMM([1], [[1]], onegin.Regression([0], [[0]], [1]))
    fit = onegin.fit(np.column_stack([y, x]), init=init, frozen="intercepts")
    assert fit.model.emissions.slopes.item() == pytest.approx(x @ y / (x @ x))
    alone = onegin.fit(np.column_stack([y, x]), states=1, regressors=1)
    padded = onegin.fit(np.column_stack([y, x, x, 0 * x + 0.1]), states=1, regressors=[1, 2, 3])
    assert padded.log_likelihood == pytest.approx(alone.log_likelihood)


def test_symbols_that_depend_on_earlier_ones():
    table = np.random.default_rng(SEED).dirichlet(np.full(3, 0.4), (2, 3, 3))
    model = onegin.HMM(START, [[0.98, 0.02], [0.03, 0.97]], onegin.LaggedCategorical(table))
    symbols = model.sample(3000, SEED).observations.ravel().astype(int)
    logs = np.log(table[:, symbols[:-2], symbols[1:-1], symbols[2:]].T)
    plain = onegin.HMM(START, model.transitions, onegin.Precomputed(2))
    expected = plain.log_likelihood(np.vstack([np.zeros((2, 2)), logs]))
    assert model.log_likelihood(symbols) == pytest.approx(expected), SEED
    fit = onegin.fit(symbols, states=2, family="categorical", lags=2)
    assert expected < fit.log_likelihood < expected + 40, SEED
    with pytest.raises(onegin.DataError, match="3 is not one of the symbols"):
        model.log_likelihood(np.array([3, 0, 0, 0]))


def test_refusals():
    counts = np.arange(50) % 7
    with pytest.raises(onegin.Error, match="poisson emissions take no lags"):
        onegin.fit(counts, states=2, family="poisson", lags=1)
    with pytest.raises(onegin.Error, match="give fewer lags"):
        onegin.fit(counts, states=2, family="categorical", lags=20)
    with pytest.raises(onegin.Error, match="1 given column"):
        vector_model().sample(5)
    with pytest.raises(onegin.DataError):
        vector_model().log_likelihood(np.vstack([[np.inf, 0, 0], sample(9)]))
