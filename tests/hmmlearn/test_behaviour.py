"""Where the stand-in differs from hmmlearn on purpose, and its life as an estimator."""

import copy
import inspect
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hmmlearn import hmm as theirs
from hmmlearn import vhmm as their_vhmm
from numpy.testing import assert_allclose, assert_array_equal
from random_models import KINDS, SHAPES, random_case
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import onegin
from onegin.hmmlearn import hmm, to_onegin, vhmm

CLASSES = [(hmm, theirs, name) for name in hmm.__all__]
CLASSES += [(vhmm, their_vhmm, name) for name in vhmm.__all__]


def three_levels(**arguments):
    model = hmm.GaussianHMM(3, **arguments)
    model.startprob_, model.transmat_ = np.full(3, 1 / 3), 0.05 + 0.85 * np.eye(3)
    model.means_, model.covars_ = np.array([[0.0], [4.0], [9.0]]), [[1.0], [0.5], [2.0]]
    return model


@pytest.fixture(scope="module")
def X():
    return three_levels().sample(600, random_state=1)[0]


@pytest.mark.parametrize(("module", "peer", "name"), CLASSES)
def test_arguments_are_hmmlearns_but_for_three_defaults(module, peer, name):
    mine, reference = (inspect.signature(getattr(side, name)).parameters for side in (module, peer))
    assert [(a.name, a.kind) for a in mine.values()] == [
        (a.name, a.kind) for a in reference.values()
    ]
    changed = {key for key in mine if mine[key].default != reference[key].default}
    assert changed <= {"n_iter", "min_covar", "covars_prior"}
    model = getattr(module, name)(3, tol=0.5)
    assert clone(model).get_params() == model.get_params()
    assert repr(clone(model)) == f"{name}(n_components=3, tol=0.5)"


@pytest.mark.parametrize("kind", KINDS)
def test_the_default_fit_is_as_good_as_the_truth(kind):
    case = random_case(kind, 1)
    truth = case.build(hmm)
    X = truth.sample(400, random_state=1)[0]
    arguments = {key: value for key, value in case.arguments.items() if key != "covars_prior"}
    model = getattr(hmm, case.name)(**arguments).fit(X)
    assert model.score(X) > truth.score(X)
    assert model.startprob_.min() > 0.05
    assert model.monitor_.converged


def test_the_default_fit_is_onegins(X):
    expected = onegin.fit(X, states=3, covariance="diagonal")
    model = hmm.GaussianHMM(3).fit(X)
    assert_array_equal(model.means_, expected.model.emissions.means)
    assert model.bic(X) == pytest.approx(expected.bic)
    assert to_onegin(model).log_likelihood(X) == model.score(X)


@pytest.mark.parametrize("kind", [hmm.GaussianHMM, vhmm.VariationalGaussianHMM])
@pytest.mark.parametrize(("scale", "shift"), [(1e-4, 0), (1, 1e9)])
def test_units_do_not_matter(X, kind, scale, shift):
    plain, moved = kind(3).fit(X), kind(3).fit(X * scale + shift)
    assert_array_equal(plain.predict(X), moved.predict(X * scale + shift))
    assert_allclose(moved.covars_, plain.covars_ * scale**2, rtol=1e-3)


def test_variational_training_empties_surplus_states(X):
    model = vhmm.VariationalGaussianHMM(5).fit(X)
    assert len(np.unique(model.predict(X))) == 3
    assert np.diff(model.monitor_.history).min() > -1e-8


def test_converged_is_false_after_running_out_of_iterations(X):
    model = three_levels(n_iter=2, tol=1e-9, init_params="").fit(X)
    assert (model.monitor_.iter, model.monitor_.converged) == (2, False)
    assert model.set_params(n_iter=500).fit(X).monitor_.converged


def test_assigned_values_are_kept_unless_init_params_is_given():
    rising = np.array([[0.9, 0.1, 0], [0, 0.9, 0.1], [0, 0, 1]])
    X = np.random.default_rng(0).normal(np.tile(np.repeat([5, 0, 9], 20), 4))[:, None]
    kept, overwritten = hmm.GaussianHMM(3), hmm.GaussianHMM(3, init_params="stmc")
    for model in (kept, overwritten):
        model.startprob_, model.transmat_ = np.array([1.0, 0, 0]), rising
        model.fit(X, [60] * 4)
    assert_array_equal(kept.transmat_ == 0, rising == 0)
    assert_allclose(kept.means_[:, 0], [5, 0, 9], atol=0.5)
    assert kept.aic(X, [60] * 4) == pytest.approx(2 * (2 + 6) - 2 * kept.score(X, [60] * 4))
    assert overwritten.transmat_.all()


def test_a_frozen_chain_decides_which_state_is_which():
    truth = hmm.PoissonHMM(2)
    truth.startprob_, truth.transmat_ = [0.5, 0.5], [[0.98, 0.02], [0.5, 0.5]]
    truth.lambdas_ = [[20.0], [2.0]]
    model = hmm.PoissonHMM(2, params="l", init_params="l")
    model.startprob_, model.transmat_ = truth.startprob_, truth.transmat_
    assert_allclose(model.fit(truth.sample(2000, 0)[0]).lambdas_, truth.lambdas_, rtol=0.2)


def test_a_second_fit_starts_afresh(X):
    model = pickle.loads(pickle.dumps(hmm.GaussianHMM(3).fit(X + 100)))
    assert_array_equal(model.fit(X).means_, hmm.GaussianHMM(3).fit(X).means_)


def test_unseen_symbols_stay_possible():
    symbols = np.tile([0, 0, 0, 1, 1, 2], 30)[:, None]
    assert np.isfinite(hmm.CategoricalHMM(2, n_features=5).fit(symbols).score([[4], [3]]))


def test_a_state_far_from_all_data_stays_valid(X):
    model = three_levels(n_iter=5, init_params="")
    model.means_[2] = 1e6
    assert np.isfinite(model.fit(X).score(X))
    assert_allclose(model.transmat_.sum(axis=1), 1)


def test_variances_are_about_frozen_means(X):
    model = hmm.GaussianHMM(1, params="c", init_params="stc", n_iter=1)
    model.means_ = [[2.0]]
    assert model.fit(X).covars_.item() == pytest.approx(((X - 2) ** 2).mean())


def test_the_gamma_prior_is_conjugate_in_each_state():
    model = hmm.PoissonHMM(2, lambdas_prior=3, lambdas_weight=2, init_params="st", n_iter=1)
    model.lambdas_ = [[1.0], [500.0]]
    model.fit([[1], [2], [3], [500]])
    assert_allclose(model.lambdas_[:, 0], [(6 + 3) / (3 + 2), (500 + 3) / (1 + 2)])


@pytest.mark.parametrize("shape", SHAPES)
def test_the_likelihood_of_mixtures_never_falls(shape):
    case = random_case(f"GMMHMM-{shape}", 3)
    X = case.build(hmm).sample(300, random_state=0)[0] + 2
    model = case.build(hmm, n_iter=20, tol=-np.inf).fit(X, [100] * 3)
    assert np.diff(model.monitor_.history).min() > -1e-9


def test_decoding_gives_true_probabilities_or_an_error():
    model = hmm.CategoricalHMM(2)
    model.startprob_, model.transmat_ = [0.25, 0.75], np.eye(2)
    model.emissionprob_ = np.eye(2)
    assert model.decode([[0], [0]], algorithm="map")[0] == pytest.approx(np.log(0.25))
    assert model.score([[0], [1]]) == -np.inf
    with pytest.raises(onegin.ImpossibleSequence):
        model.predict([[0], [1]])
    with pytest.raises(ValueError, match="-1"):
        model.score([[0], [-1]])
    with pytest.raises(ValueError, match="closed"):
        model.get_stationary_distribution()


def test_edits_in_place_take_effect(X):
    model = three_levels()
    before = model.score(X)
    model.means_ += 1
    assert model.score(X + 1) == pytest.approx(before)


def test_forms_of_data(X):
    model, gappy = three_levels(), X.copy()
    expected = model.score(X, [200, 400])
    for values in (X[:, 0], X.tolist(), pd.DataFrame(X), np.asfortranarray(X), X.astype("f4")):
        assert model.score(values, pd.Series([200, 400])) == pytest.approx(expected, rel=1e-6)
    gappy[::7] = np.nan
    assert_allclose(hmm.GaussianHMM(3).fit(gappy).means_, model.means_, atol=0.3)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("startprob_", [0.5, 0.5], r"startprob_ must have shape \(3\)"),
        ("startprob_", [1.5, -0.5, 0], "not a probability"),
        ("transmat_", np.ones((3, 3)), "transmat_ must sum to 1"),
        ("means_", np.zeros((3, 2)), "covars_ must have shape"),
        ("covars_", [[1], [0], [1]], "positive|above 0"),
        ("algorithm", "best", "viterbi, map"),
    ],
)
def test_bad_attributes_are_named(X, name, value, message):
    model = three_levels()
    with pytest.raises(ValueError, match=message):
        setattr(model, name, value)
        model.predict(X)


def test_an_unfitted_model_says_so(X):
    with pytest.raises(NotFittedError, match="call fit"):
        hmm.GaussianHMM(2).score(X)


def test_sampling_follows_random_state():
    model, source = three_levels(), np.random.RandomState(0)
    assert_array_equal(model.sample(9, 4)[0], model.sample(9, 4)[0])
    assert (model.sample(9, source)[0] != model.sample(9, source)[0]).all()
    assert (model.sample(9)[0] != model.sample(9)[0]).all()


def test_scikit_learn(X):
    search = GridSearchCV(hmm.GaussianHMM(), {"n_components": [1, 2, 3]}, cv=2).fit(X)
    assert search.best_params_ == {"n_components": 3}
    pipeline = make_pipeline(StandardScaler(), hmm.GaussianHMM(3))
    pipeline.fit(X, None)
    for twin in (pipeline, copy.deepcopy(pipeline), pickle.loads(pickle.dumps(pipeline))):
        assert_array_equal(twin.predict(X), search.predict(X))


def test_only_numpy_is_imported():
    program = (
        "import sys; from onegin.hmmlearn import hmm;"
        "hmm.GaussianHMM(2).fit([[0.0], [0.2], [5.0], [5.1]] * 9).sample(3);"
        "assert not {'sklearn', 'scipy', 'hmmlearn', 'typing_extensions'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
