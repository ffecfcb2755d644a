"""The stand-in against hmmlearn itself, on random models whose seeds are in the tests' names."""

import numpy as np
import pytest
from hmmlearn import hmm as theirs
from hmmlearn import vhmm as their_vhmm
from numpy.testing import assert_allclose, assert_array_equal
from random_models import KINDS, SHAPES, covariances, random_case

from onegin.hmmlearn import hmm as ours
from onegin.hmmlearn import to_onegin
from onegin.hmmlearn import vhmm as our_vhmm

LENGTHS = [300, 1, 120, 79]
TEN = {"n_iter": 10, "tol": -np.inf}
SINGLE = [kind for kind in KINDS if not kind.startswith("GMM")]


def problem(kind, seed):
    case = random_case(kind, seed)
    return case, case.build(ours).sample(sum(LENGTHS), random_state=seed)[0]


def assert_same_parameters(case, mine, reference):
    expected = case.parameters(reference)
    for name, values in case.parameters(mine).items():
        assert_allclose(values, expected[name], rtol=1e-7, atol=1e-9, err_msg=name, strict=True)


def assert_same_fit(case, X, **arguments):
    mine, reference = (case.build(side, **arguments).fit(X, LENGTHS) for side in (ours, theirs))
    assert_same_parameters(case, mine, reference)
    assert_allclose(mine.monitor_.history, reference.monitor_.history, rtol=1e-9)
    assert mine.monitor_.iter == reference.monitor_.iter


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", KINDS)
def test_scores_posteriors_and_paths(kind, seed):
    case, X = problem(kind, seed)
    mine, reference = case.build(ours), case.build(theirs)
    score, posteriors = reference.score_samples(X, LENGTHS)
    assert mine.score(X, LENGTHS) == pytest.approx(score, rel=0, abs=1e-9)
    assert to_onegin(reference).log_likelihood(X, LENGTHS) == pytest.approx(score, rel=0, abs=1e-9)
    assert_allclose(mine.predict_proba(X, LENGTHS), posteriors, rtol=0, atol=1e-9)
    best, path = reference.decode(X, LENGTHS)
    assert mine.decode(X, LENGTHS)[0] == pytest.approx(best, rel=0, abs=1e-9)
    assert_array_equal(mine.predict(X, LENGTHS), path, strict=True)
    assert_array_equal(mine.decode(X, LENGTHS, "map")[1], reference.decode(X, LENGTHS, "map")[1])
    assert_allclose(mine._compute_log_likelihood(X), reference._compute_log_likelihood(X))
    assert_allclose(mine.get_stationary_distribution(), reference.get_stationary_distribution())


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", SINGLE)
def test_ten_iterations(kind, seed):
    assert_same_fit(*problem(kind, seed), **TEN)


@pytest.mark.parametrize("params", ["stmw", "stcw"])
@pytest.mark.parametrize("shape", SHAPES)
def test_ten_iterations_of_mixtures(shape, params):
    """hmmlearn takes the scatter about the old means, so it is right only while they are frozen."""
    case, X = problem(f"GMMHMM-{shape}", 2)
    weight = {"spherical": 0.5, "diag": 0.5}.get(shape, 3)
    prior = np.eye(X.shape[1]) if shape in ("full", "tied") else 2.0
    priors = {"covars_prior": prior, "covars_weight": weight, "weights_prior": 2.0}
    if "m" in params:
        priors |= {"means_prior": 1.0, "means_weight": 2.0}
    assert_same_fit(case, X, params=params, **priors, **TEN)


@pytest.mark.parametrize("kind", SINGLE)
def test_the_stopping_rule(kind):
    assert_same_fit(*problem(kind, 5), n_iter=25, tol=0.5)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("kind", [kind for kind in SINGLE if kind != "PoissonHMM"])
def test_priors(kind, seed):
    case, X = problem(kind, seed)
    random, states = np.random.default_rng(seed), case.arguments["n_components"]
    priors = {"startprob_prior": 2.0, "transmat_prior": random.uniform(1, 4, (states, states))}
    if case.name == "CategoricalHMM":
        priors["emissionprob_prior"] = random.uniform(1, 4, case.attributes["emissionprob_"].shape)
    if case.name == "GaussianHMM":
        priors |= {"means_prior": case.attributes["means_"] + 1, "means_weight": 3.0}
        priors |= {"covars_prior": 0.7, "covars_weight": 6}
    assert_same_fit(case, X, **priors, **TEN)


@pytest.mark.parametrize("params", ["s", "t", "m", "tmc"])
def test_frozen_parameters(params):
    assert_same_fit(*problem("GaussianHMM-full", 3), params=params, **TEN)


@pytest.mark.parametrize("shape", ["diag", "full", "tied"])
def test_covariances_start_from_those_of_the_data(shape):
    assert_same_fit(*problem(f"GaussianHMM-{shape}", 2), init_params="c", min_covar=1e-3, **TEN)


@pytest.mark.parametrize("kind", SINGLE)
def test_criteria(kind):
    case, X = problem(kind, 1)
    mine, reference = (case.build(side, **TEN).fit(X, LENGTHS) for side in (ours, theirs))
    assert mine.aic(X, LENGTHS) == pytest.approx(reference.aic(X, LENGTHS))
    assert mine.bic(X, LENGTHS) == pytest.approx(reference.bic(X, LENGTHS))


def random_beliefs(case, X):
    random, states = np.random.default_rng(0), case.arguments["n_components"]
    beliefs = {}
    for role in ("prior", "posterior"):
        shapes = {"startprob": states, "transmat": (states, states)}
        if case.name == "CategoricalHMM":
            shapes["emissionprob"] = (states, X.max() + 1)
        else:
            shape = case.arguments["covariance_type"]
            shapes |= {"beta": states, "dof": None if shape == "tied" else states}
            beliefs[f"means_{role}_"] = random.normal(0, 3, (states, X.shape[1]))
            beliefs[f"scale_{role}_"] = 9 * covariances(random, shape, (states,), X.shape[1])
        beliefs |= {f"{stem}_{role}_": random.uniform(3, 6, size) for stem, size in shapes.items()}
    return beliefs


@pytest.mark.parametrize("chain", ["st", "t"])
@pytest.mark.parametrize(
    ("kind", "columns"),
    [
        ("CategoricalHMM", 1),
        ("GaussianHMM-full", 3),
        ("GaussianHMM-tied", 3),
        # With more columns, hmmlearn treats these as if they had full matrices.
        ("GaussianHMM-diag", 1),
        ("GaussianHMM-spherical", 1),
    ],
)
def test_ten_variational_iterations(kind, columns, chain):
    case, X = problem(kind, 4)
    params = chain + ("e" if kind == "CategoricalHMM" else "mc")
    X = X[:, :columns]
    case.arguments.pop("covars_prior", None)
    case.attributes = random_beliefs(case, X)
    mine, reference = (
        case.build(getattr(side, f"Variational{case.name}"), params=params, **TEN).fit(X, LENGTHS)
        for side in (our_vhmm, their_vhmm)
    )
    for name in case.attributes:
        assert_allclose(getattr(mine, name), getattr(reference, name), rtol=1e-7, err_msg=name)
    # hmmlearn's bound lacks the constant of the normal density.
    constant = 0 if kind == "CategoricalHMM" else X.size * np.log(2 * np.pi) / 2
    assert_allclose(np.add(mine.monitor_.history, constant), reference.monitor_.history, rtol=1e-9)
    if chain == "st":
        assert mine.score(X, LENGTHS) == pytest.approx(reference.score(X, LENGTHS))
        assert to_onegin(reference).log_likelihood(X) == pytest.approx(reference.score(X))
