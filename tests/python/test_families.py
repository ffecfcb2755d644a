"""Each family against SciPy, against 60-digit arithmetic, and against numerical optima."""

import mpmath
import numpy as np
import pytest
from scipy import optimize, stats

import onegin


class WithZeros:
    """A SciPy distribution with an extra mass at zero."""

    def __init__(self, base, zeros):
        self.base, self.zeros = base, zeros

    def logpdf(self, x):
        at_zero = (1 - self.zeros) * self.base.cdf(0) + self.zeros
        return np.where(x == 0, np.log(at_zero), np.log1p(-self.zeros) + log_density(self.base, x))

    def cdf(self, x):
        return self.zeros + (1 - self.zeros) * self.base.cdf(x)

    def mean(self):
        return (1 - self.zeros) * self.base.mean()

    def var(self):
        return (1 - self.zeros) * self.base.moment(2) - self.mean() ** 2


def log_density(distribution, x):
    return distribution.logpmf(x) if hasattr(distribution, "logpmf") else distribution.logpdf(x)


# The parameters of three states, and SciPy's distribution for one.
FAMILIES = {
    "gaussian": (
        {"means": [0, 2, -1], "variances": [1, 0.3, 4]},
        lambda mean, variance: stats.norm(mean, variance**0.5),
    ),
    "poisson": ({"rates": [4, 0.3, 300]}, stats.poisson),
    "bernoulli": ({"probabilities": [0.3, 0.9, 0.5]}, stats.bernoulli),
    "binomial": (
        {"probabilities": [0.3, 0.9, 0.5], "trials": [600, 7, 600]},
        lambda p, n: stats.binom(n, p),
    ),
    "negative-binomial": (
        {"means": [6, 0.5, 400], "sizes": [2, 0.2, 30]},
        lambda mean, size: stats.nbinom(size, size / (size + mean)),
    ),
    "zero-inflated-poisson": (
        {"rates": [3, 0.5, 280], "zeros": [0.3, 0.1, 0.6]},
        lambda rate, zeros: WithZeros(stats.poisson(rate), zeros),
    ),
    "student-t": (
        {"locations": [1, -2, 4], "scales": [2, 0.5, 1], "degrees": [5, 8, 200]},
        lambda location, scale, degrees: stats.t(degrees, location, scale),
    ),
    "exponential": ({"rates": [2, 0.1, 30]}, lambda rate: stats.expon(scale=1 / rate)),
    "gamma": (
        {"means": [2, 0.1, 30], "shapes": [3, 0.4, 80], "zeros": [0.1, 0.3, 0.01]},
        lambda mean, shape, zeros: WithZeros(stats.gamma(shape, scale=mean / shape), zeros),
    ),
    "log-normal": (
        {"log_means": [0, 2, -3], "log_variances": [0.5, 0.1, 1]},
        lambda mean, variance: stats.lognorm(variance**0.5, scale=np.exp(mean)),
    ),
    "beta": ({"alphas": [2, 0.6, 90], "betas": [5, 0.8, 40]}, stats.beta),
    "von-mises": (
        {"means": [3, -1, 0.2], "concentrations": [1.5, 0.05, 40]},
        lambda mean, concentration: stats.vonmises(concentration, mean),
    ),
}
every_family = pytest.mark.parametrize("family", FAMILIES)


def independent(emissions):
    """A model in which each row draws its state afresh."""
    states = emissions.states
    return onegin.HMM(np.full(states, 1 / states), np.full((states, states), 1 / states), emissions)


def one_state(family, state, columns=1):
    parameters = FAMILIES[family][0]
    cells = {name: [[values[state]] * columns] for name, values in parameters.items()}
    return independent(onegin.Emissions(family, **cells))


def reference(family, state):
    parameters, distribution = FAMILIES[family]
    return distribution(*(values[state] for values in parameters.values()))


def climb(model, data, steps, **options):
    """EM, checking that no step lowers the likelihood."""
    before = -np.inf
    for _ in range(steps):
        statistics = model.statistics(data)
        assert statistics.log_likelihood >= before - 1e-11 * abs(before)
        before = statistics.log_likelihood
        model = model.reestimate(statistics, **options)
    return model


@every_family
def test_densities_with_missing_cells(family):
    parameters = {name: np.c_[v, v[::-1]] for name, v in FAMILIES[family][0].items()}
    model = independent(onegin.Emissions(family, **parameters))
    data = np.array(model.sample(700, seed=1).observations, dtype=float)
    data[np.random.default_rng(1).random(data.shape) < 0.2] = np.nan
    logs = np.zeros((len(data), 3))
    for state in range(3):
        for column, source in enumerate([state, 2 - state]):
            seen = ~np.isnan(data[:, column])
            logs[seen, state] += log_density(reference(family, source), data[seen, column])
    expected = np.logaddexp.reduce(logs, axis=1) - np.log(3)
    scores = model.log_likelihoods(data, lengths=[1] * len(data))
    np.testing.assert_allclose(scores, expected, rtol=1e-11, atol=1e-11)


@every_family
@pytest.mark.parametrize("state", range(3))
def test_samples_distribution_functions_and_moments(family, state):
    model, truth = one_state(family, state), reference(family, state)
    draws = np.ravel(model.sample(20000, seed=2).observations)
    below = truth.cdf(-np.pi) if family == "von-mises" else 0
    for value in np.quantile(draws, [0.02, 0.3, 0.5, 0.8, 0.99], method="lower"):
        assert model.emissions.cdf(value, 0) == pytest.approx(truth.cdf(value) - below, abs=1e-9)
        assert np.mean(draws <= value) == pytest.approx(truth.cdf(value) - below, abs=0.014)
    if family != "von-mises":
        assert model.emissions.moments(0) == pytest.approx((truth.mean(), truth.var()))


@every_family
@pytest.mark.parametrize("frozen", [None, 0, 1])
def test_training_reaches_the_numerical_optimum(family, frozen):
    parameters, distribution = FAMILIES[family]
    held = {"trials", *list(parameters)[frozen:][:1]} if frozen is not None else {"trials"}
    free = [name for name in parameters if name not in held]
    data = np.ravel(one_state(family, 0).sample(600, seed=3).observations).astype(float)
    start = {name: v[0] * (1 if name == "trials" else 0.7) for name, v in parameters.items()}
    model = independent(onegin.Emissions(family, **{k: [[v]] for k, v in start.items()}))
    model = climb(model, np.r_[np.nan, data], 150, frozen=held & set(parameters))
    fitted = {name: getattr(model.emissions, name).item() for name in parameters}
    assert all(fitted[name] == start[name] for name in held & set(parameters))

    def loss(values):
        trial = fitted | dict(zip(free, values, strict=True))
        return np.nan_to_num(-log_density(distribution(*trial.values()), data).sum(), nan=np.inf)

    if free:
        best = optimize.minimize(loss, [fitted[name] for name in free], method="Nelder-Mead")
        assert model.log_likelihood(data) == pytest.approx(-best.fun, abs=1e-6)


@every_family
def test_no_step_lowers_the_likelihood_of_a_mixture(family):
    parameters = {name: np.c_[v, v[::-1]] for name, v in FAMILIES[family][0].items()}
    parts = onegin.Emissions(family, **parameters)
    data = np.array(independent(parts).sample(150, seed=4).observations, dtype=float)
    data[np.random.default_rng(4).random(data.shape) < 0.2] = np.nan
    mixed = onegin.Emissions("mixture", parts, weights=[[0.9, 0.09, 0.01]])
    climb(independent(mixed), data, 60, variance_floors=1e-8)


@every_family
@pytest.mark.parametrize("mixtures", [1, 2])
def test_constant_data_give_a_valid_fit(family, mixtures):
    value = 0.5 if family == "beta" else 1.0
    fit = onegin.fit(np.full(40, value), states=2, family=family, mixtures=mixtures)
    assert np.isfinite(fit.log_likelihood)


@pytest.mark.parametrize("huge", [1e7, 1e13])
@pytest.mark.parametrize(
    ("family", "name"), [("student-t", "degrees"), ("negative-binomial", "sizes")]
)
def test_training_returns_from_a_limiting_distribution(family, name, huge):
    truth = one_state(family, 0)
    data = truth.sample(500, seed=8).observations
    start = onegin.Emissions(family, **{**truth.emissions.parameters, name: [[huge]]})
    model = climb(independent(start), data, 100)
    assert model.log_likelihood(data) > truth.log_likelihood(data)


@pytest.mark.parametrize(
    ("family", "parameters"),
    [
        ("poisson", [9e4]),
        ("poisson", [2e5]),
        ("poisson", [1e12]),
        ("binomial", [0.4, 2e5]),
        ("binomial", [0.4, 4e5]),
        ("binomial", [0.005, 1.5e7]),
        ("binomial", [1e-9, 1e10]),
        ("negative-binomial", [5, 1e9]),
        ("student-t", [0, 1, 1e15]),
        ("beta", [9e4, 9e6]),
        ("von-mises", [1, 2e6]),
    ],
)
def test_distribution_functions_at_large_parameters(family, parameters):
    names, distribution = FAMILIES[family]
    emissions = onegin.Emissions(
        family, **{k: [[v]] for k, v in zip(names, parameters, strict=True)}
    )
    values = np.ravel(independent(emissions).sample(30, seed=9).observations)
    actual = [emissions.cdf(value, 0) for value in values]
    np.testing.assert_allclose(actual, distribution(*parameters).cdf(values), atol=2e-7)


def exact_log_density(family, x, *parameters):
    lgamma, log = mpmath.loggamma, mpmath.log
    x, a, b, c = (mpmath.mpf(float(value)) for value in (x, *parameters, 0, 0)[:4])
    return {
        "poisson": lambda: x * log(a) - a - lgamma(x + 1),
        "binomial": lambda: log(mpmath.binomial(b, x)) + x * log(a) + (b - x) * log(1 - a),
        "negative-binomial": lambda: (
            log(mpmath.binomial(x + b - 1, x)) + b * log(b / (a + b)) + x * log(a / (a + b))
        ),
        "gamma": lambda: b * log(b / a) - lgamma(b) + (b - 1) * log(x) - b * x / a,
        "beta": lambda: (a - 1) * log(x) + (b - 1) * log(1 - x) - log(mpmath.beta(a, b)),
        "von-mises": lambda: b * mpmath.cos(x - a) - log(2 * mpmath.pi * mpmath.besseli(0, b)),
        "student-t": lambda: (
            -log(mpmath.beta(c / 2, 0.5) * b * mpmath.sqrt(c))
            - (c + 1) / 2 * log(1 + ((x - a) / b) ** 2 / c)
        ),
    }[family]()


@pytest.mark.parametrize(
    ("family", "parameters", "far"),
    [
        ("poisson", [1e12], 3),
        ("poisson", [1e-200], 1e6),
        ("binomial", [0.3, 1e12], 0),
        ("binomial", [1e-11, 1e12], 1e12),
        ("negative-binomial", [5, 1e12], 1e5),
        ("negative-binomial", [1e11, 1e10], 0),
        ("negative-binomial", [3, 1e-8], 1e9),
        ("gamma", [1e-5, 1e11], 1),
        ("gamma", [1e9, 0.05], 1e-250),
        ("beta", [1e10, 3e10], 1e-9),
        ("beta", [0.1, 1e9], 0.999),
        ("von-mises", [1, 1e10], 1e5),
        ("student-t", [1e9, 1e-3, 1e13], 0),
        ("student-t", [0, 1e-9, 0.3], 1e100),
    ],
)
def test_extreme_parameters_lose_no_digits(family, parameters, far):
    cells = {name: [[v]] for name, v in zip(FAMILIES[family][0], parameters, strict=False)}
    model = independent(onegin.Emissions(family, **cells))
    data = np.r_[np.ravel(model.sample(20, seed=5).observations), far]
    with mpmath.workdps(60):
        expected = [float(exact_log_density(family, x, *parameters)) for x in data]
    scores = model.log_likelihoods(data, lengths=[1] * len(data))
    np.testing.assert_allclose(scores, expected, rtol=1e-10, atol=1e-10)


@pytest.mark.parametrize(
    ("family", "value", "message"),
    [
        ("poisson", -3, "-3 is not a count"),
        ("negative-binomial", 2.5, "2.5 is not a count"),
        ("bernoulli", 2, "2 is not 0 or 1"),
        ("log-normal", 0, "0 is not a number above 0"),
        ("beta", 1, "1 is not between 0 and 1"),
        ("gamma", -1, "-1 is not a number from 0"),
    ],
)
def test_a_value_outside_the_support_is_named(family, value, message):
    data = np.ravel(one_state(family, 0).sample(50, seed=6).observations).astype(float)
    data[31] = value
    with pytest.raises(onegin.DataError, match=f"row 31.*{message}"):
        one_state(family, 0).log_likelihood(data)
    with pytest.raises(onegin.DataError, match=f"row 31.*{message}"):
        onegin.fit(data, states=2, family=family)


@pytest.mark.parametrize("trials", [9, 700, 10**6])
def test_multinomial(trials):
    p = np.array([0.2, 0.5, 0.3, 0])
    model = independent(onegin.Emissions("multinomial", probabilities=[p], trials=[trials]))
    data = np.array(model.sample(400, seed=7).observations, dtype=float)
    np.testing.assert_allclose(data.mean(axis=0) / trials, p, atol=0.03)
    expected = stats.multinomial(trials, p).logpmf(data).sum()
    assert model.log_likelihood(data) == pytest.approx(expected, rel=1e-9)
    fitted = climb(model, data, 1).emissions.probabilities
    np.testing.assert_allclose(fitted[0], data.sum(axis=0) / data.sum())

    data[::2, 0] = np.nan

    def conditional(q):
        whole = stats.multinomial(trials, q).logpmf(data[1::2, :3])
        rest = stats.binom(data[::2, 1:3].sum(axis=1), q[1] / (1 - q[0])).logpmf(data[::2, 1])
        return whole.sum() + rest.sum()

    model = climb(model, data, 30)
    best = model.emissions.probabilities[0, :3]
    assert model.log_likelihood(data) == pytest.approx(conditional(best), rel=1e-9)
    for nudge in np.array([[1, -1, 0], [-1, 1, 0], [0, 1, -1], [0, -1, 1]]) * 1e-5:
        assert conditional(best + nudge) < conditional(best)
