import pickle
from functools import reduce
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm

import onegin

EVEN = [0.5, 0.5]
STICKY = [[0.97, 0.03], [0.06, 0.94]]
LEVELS = onegin.Gaussian([[0.0], [3.0]], variances=[[1.0], [1.0]])


def factorial(effects, noise):
    count = len(effects)
    structure = onegin.Structure.chains([EVEN] * count, [STICKY] * count)
    tables = [[np.zeros_like(effect), effect] for effect in effects]
    return onegin.HMM.from_structure(structure, onegin.additive_gaussian(tables, noise))


def test_factorial_equals_its_product_model():
    model = factorial([1.0, 2.5, 4.0], 0.5)
    means = reduce(np.add.outer, [[0, 1.0], [0, 2.5], [0, 4.0]]).reshape(-1, 1)
    emissions = onegin.Gaussian(means, variances=np.full((8, 1), 0.5))
    product = onegin.HMM(np.full(8, 1 / 8), reduce(np.kron, [STICKY] * 3), emissions)
    data = model.sample(3000, seed=1).observations
    assert model.log_likelihood(data) == pytest.approx(product.log_likelihood(data), rel=1e-12)
    assert np.array_equal(model.viterbi(data).states, product.viterbi(data).states)
    middle = product.posteriors(data).reshape(-1, 2, 2, 2).sum(axis=(1, 3))
    assert np.allclose(model.chain_posteriors(data)[1], middle)


def test_the_variational_method_is_exact_where_chains_do_not_compete():
    model = factorial(3 * np.eye(16), np.eye(16))
    assert not model.exact
    data = model.sample(200, seed=2).observations
    data[50] = np.nan
    single = onegin.HMM(EVEN, STICKY, LEVELS)
    expected = sum(single.log_likelihood(column) for column in data.T)
    assert model.log_likelihood(data) == pytest.approx(expected, rel=1e-9)
    assert np.allclose(model.chain_posteriors(data)[5], single.posteriors(data[:, 5]))
    path = model.viterbi(data)
    best = [single.viterbi(column) for column in data.T]
    assert np.array_equal(np.unravel_index(path.states, model.chain_sizes)[3], best[3].states)
    assert path.log_probability == pytest.approx(sum(own.log_probability for own in best))
    after = model.reestimate(model.statistics(data))
    assert after.log_likelihood(data) > expected
    with pytest.raises(onegin.Error, match="exact inference"):
        model.posteriors(data)


def test_sixteen_appliances_are_parted_from_one_meter():
    truth = onegin.load(Path(__file__).parents[2] / "examples" / "household.json")
    sample = truth.sample(3000, seed=1)
    fit = onegin.fit(sample.observations, factorial=16, effort=0.5)
    assert fit.log_likelihood > truth.log_likelihood(sample.observations)
    assert np.allclose(fit.model.emissions.effects, truth.emissions.effects, atol=3)
    for model in (truth, fit.model):
        found = np.unravel_index(model.viterbi(sample.observations).states, [2] * 16)
        assert np.mean(np.equal(found, np.unravel_index(sample.states, [2] * 16))) > 0.99


def test_mean_adjusted_lags_by_enumeration():
    coefficients = np.array([[0.5, -0.2], [0.1, 0.3]])
    structure = onegin.Structure.mean_adjusted([0.3, 0.7], STICKY, coefficients)
    model = onegin.HMM.from_structure(structure, LEVELS)
    data = model.sample(6, seed=3).observations[:, 0]
    total = 0
    for path in map(np.array, np.ndindex(*[2] * 6)):
        gaps = data - 3.0 * path
        own = coefficients[path[2:]]
        noise = gaps[2:] - own[:, 0] * gaps[1:-1] - own[:, 1] * gaps[:-2]
        chance = [0.3, 0.7][path[0]] * np.array(STICKY)[path[:-1], path[1:]].prod()
        total += chance * np.exp(-(noise**2).sum() / 2) / (2 * np.pi) ** 2
    assert model.log_likelihood(data) == pytest.approx(np.log(total), rel=1e-12)


def test_covariates_from_an_array():
    structure = onegin.Structure.covariates(EVEN, [[0, -2], [-1, 0]], [[0, 2], [-2, 0]])
    model = onegin.HMM.from_structure(structure, LEVELS)
    assert np.allclose(structure.transitions_at(1)[0], EVEN)
    given = np.random.default_rng(4).normal(size=1500)
    data = model.sample(1500, seed=4, given=given).observations
    fitted = onegin.fit(data, states=2, covariates=1).model
    assert np.allclose(fitted.structure.transition_slopes[..., 0], [[0, 2], [-2, 0]], atol=0.5)
    assert fitted.pair_posteriors(data).shape == (1499, 2, 2)


@pytest.mark.parametrize(
    ("structure", "options"),
    [
        (onegin.Structure.higher_order(np.full((2, 2), 0.25), [STICKY] * 2), {"order": 2}),
        (
            onegin.Structure.durations(EVEN, [[0, 1], [1, 0]], rates=[3, 8]),
            {"durations": "poisson"},
        ),
    ],
)
def test_fit_show_and_pickle(structure, options):
    model = onegin.HMM.from_structure(structure, LEVELS, state_names=["low", "high"])
    data = model.sample(500, seed=5).observations
    assert onegin.fit(data, states=2, **options).log_likelihood > model.log_likelihood(data)
    assert pickle.loads(pickle.dumps(model)).log_likelihood(data) == model.log_likelihood(data)
    assert "high" in str(model)
    assert structure.family in repr(model)


def test_builder_and_joins():
    moves = {"a": {"a": 0.5, "b": 0.5}, "b": {"b": 0.8, "end": 0.2}}
    word = onegin.build({"a": 1}, moves, LEVELS, silent=["end"])
    assert word.log_likelihood([0.0]) == -np.inf
    assert word.log_likelihood([0.0, 3.0]) == pytest.approx(np.log(0.1 / (2 * np.pi)))
    loop = onegin.in_loop(onegin.in_parallel({"yes": word, "no": word}, [3, 1]), 0.5)
    assert loop.state_names == ["yes.a", "yes.b", "no.a", "no.b"]
    assert list(loop.viterbi([-3.0, 6.0, -3.0, 6.0]).states) == [0, 1, 0, 1]
    twice = onegin.in_series([word, onegin.with_end(word, [0.1, 0])])
    assert pickle.loads(pickle.dumps(twice)).to_json() == twice.to_json()


def test_the_hidden_chain_crosses_silent_states_and_stops_at_ends():
    moves = {"a": {"a": 0.5, "on": 0.5}, "on": {"b": 0.6, "end": 0.4}, "b": {"b": 0.8, "end": 0.2}}
    chain = onegin.MarkovChain.hidden_in(
        onegin.build({"a": 1}, moves, LEVELS, silent=["on", "end"])
    )
    assert chain.state_names == ["a", "b", "end"]
    assert np.allclose(chain.transitions, [[0.5, 0.3, 0.2], [0, 0.8, 0.2], [0, 0, 1]])
    assert chain.hitting("end").times[0] == pytest.approx(2 + 0.6 * 5)


def test_the_hidden_chains_of_structures():
    def hidden(structure):
        return onegin.MarkovChain.hidden_in(onegin.HMM.from_structure(structure, LEVELS))

    table = np.random.default_rng(6).dirichlet([1, 1], (2, 2))
    second = hidden(onegin.Structure.higher_order([[0.1, 0.9], [0, 0]], table))
    expected = 0.9 * table[0, 1, 1] * table[1, 1, 0]
    assert np.exp(second.log_likelihood([0, 1, 1, 0])) == pytest.approx(expected)

    aged = hidden(onegin.Structure.durations(EVEN, [[0, 1], [1, 0]], rates=[3, 8]))
    first = [name.startswith("0@") for name in aged.state_names]
    assert aged.stationary()[first].sum() == pytest.approx(4 / (4 + 9))

    product = onegin.MarkovChain.hidden_in(factorial([1.0, 2.0], 1))
    assert np.allclose(product.transitions, np.kron(STICKY, STICKY))
    assert np.allclose(
        hidden(onegin.Structure.mean_adjusted(EVEN, STICKY, [0.5])).transitions, STICKY
    )
    with pytest.raises(onegin.Error, match="change with the covariates"):
        hidden(onegin.Structure.covariates(EVEN, STICKY, STICKY))


def test_residuals_allow_for_lags_and_regressors():
    lagged = onegin.HMM.from_structure(
        onegin.Structure.mean_adjusted([1, 0], np.eye(2), [0.5]), LEVELS
    )
    found = lagged.residuals([1.0, 2.0, -1.0, 4.0], [3, 1], forecast=True)[:, 0]
    assert np.allclose(found, [np.nan, 1.5, -2, np.nan], equal_nan=True)
    with pytest.raises(onegin.Error, match="forecast residuals"):
        lagged.residuals([1.0, 2.0])
    lines = onegin.Regression(intercepts=[0.0, 1.0], slopes=[[2.0], [-1.0]], variances=[1.0, 1.0])
    found = onegin.HMM(EVEN, [EVEN, EVEN], lines).residuals([[1.0, 0.5], [1.0, np.nan]])
    expected = norm.ppf(norm.cdf([0, 0.5]).mean())
    assert np.allclose(found, [[expected], [np.nan]], equal_nan=True)


def test_covariate_intervals_are_those_of_logistic_regression_where_states_are_plain_to_see():
    structure = onegin.Structure.covariates(EVEN, [[0, -1], [-1, 0]], [[0, 1], [-1, 0]])
    apart = onegin.Gaussian([[0.0], [30.0]], variances=[[1.0], [1.0]])
    given = np.random.default_rng(7).normal(size=600)
    sample = onegin.HMM.from_structure(structure, apart).sample(600, seed=7, given=given)
    fit = onegin.fit(sample.observations, states=2, covariates=1, intervals=True, effort=0.2)
    entered = given[1:][sample.states[:-1] == 0]
    chances = np.array([fit.model.structure.transitions_at(value)[0, 1] for value in entered])
    design = np.column_stack([np.ones_like(entered), entered])
    covariance = np.linalg.inv(design.T * (chances * (1 - chances)) @ design)
    slopes = fit.intervals["transition_slopes"]
    assert slopes.standard_error[0, 1, 0] == pytest.approx(covariance[1, 1] ** 0.5, rel=1e-3)
    assert slopes.basis[0, 0, 0] == "fixed"
