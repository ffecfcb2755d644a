"""`fit` passes its data and options on, and its results back."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import onegin


def test_a_fit_recovers_the_model_that_simulated_the_data(counts):
    data = counts.sample(3000, seed=1).observations
    fit = onegin.fit(data, states=range(1, 4), family="poisson")
    assert_allclose(np.sort(fit.model.emissions.rates, axis=0), counts.emissions.rates, rtol=0.05)
    assert fit.converged
    assert fit.log_likelihood == pytest.approx(fit.model.log_likelihood(data))
    assert fit.bic == pytest.approx(fit.parameters * np.log(3000) - 2 * fit.log_likelihood)
    assert [candidate.states for candidate in fit.candidates] == [1, 2, 3]
    assert "BIC" in str(fit)
    assert repr(pickle.loads(pickle.dumps(fit))) == repr(fit)


def test_textbook_training_repeats_the_two_steps(plane):
    data = plane.sample(200).observations
    fit = onegin.fit(
        data, init=plane, start="free", textbook=True, max_iterations=3, frozen="means"
    )
    model = plane
    for _ in range(3):
        model = model.reestimate(model.statistics(data), frozen="means")
    assert_allclose(fit.model.emissions.variances, model.emissions.variances)


def test_options_shape_the_model(plane):
    data = plane.sample(300).observations
    model = onegin.fit(data, states=3, topology="left-right", covariance="diagonal").model
    assert not np.tril(model.transitions, -1).any()
    assert model.emissions.variances.shape == (3, 2)
    model = onegin.fit(data, states=2, mixtures=2, allowed=[[0, 1], [1, 1]], effort=0.2).model
    assert model.emissions.means.shape == (2, 2, 2)
    assert model.transitions[0, 0] == 0


def test_a_model_remembers_the_frame_that_it_was_fitted_to(counts, moods):
    frame = pd.DataFrame(
        {
            "shop": np.tile(["north", "south"], 100),
            "units": counts.sample(200).observations[:, 0],
            "mood": moods.sample(200).observations,
        }
    )
    fit = onegin.fit(frame, states=2, by="shop", family={"units": "poisson"})
    assert fit.model.columns == ["units", "mood"]
    assert [part.family for part in fit.model.emissions.parts] == ["poisson", "categorical"]
    assert fit.model.log_likelihood(frame.iloc[:, ::-1]) == pytest.approx(fit.log_likelihood)
    assert set(fit.model.sample(50).observations[:, 1]) == {"happy", "grumpy"}


@pytest.mark.parametrize("symbols", [("heads", "tails"), (0, 1), (5, 7), (False, True)])
def test_two_values_are_categorical_by_default(symbols):
    data = np.array(symbols)[[0, 0, 0, 1] * 25]
    fit = onegin.fit(data, states=1)
    assert fit.log_likelihood == pytest.approx(75 * np.log(0.75) + 25 * np.log(0.25), abs=1e-3)
    assert fit.model.log_likelihood(data) == pytest.approx(fit.log_likelihood)


def test_every_column_of_an_array_is_modelled():
    data = np.column_stack([np.arange(60), np.tile([0, 1, 1], 20)])
    assert onegin.fit(data, states=1).model.emissions.columns == 2


def test_labels_make_the_fit_supervised(counts):
    data, states = counts.sample(500)
    model = onegin.fit(data, states=2, family="poisson", labels=1 - states).model
    assert_allclose(model.emissions.rates[0], data[states == 1].mean(), rtol=1e-3)


def test_a_list_of_sequences_takes_a_list_of_their_labels(counts):
    data, states = counts.sample(100)
    options = {"states": 2, "family": "poisson"}
    listed = onegin.fit(np.split(data, [30]), labels=np.split(states, [30]), **options)
    joined = onegin.fit(data, [30, 70], labels=states, **options)
    assert listed.model.to_json() == joined.model.to_json()
    with pytest.raises(onegin.Error, match="sequences of labels differ"):
        onegin.fit(np.split(data, [30]), labels=np.split(states, [40]), **options)


def test_a_string_that_names_a_file_is_not_taken_for_characters(tmp_path):
    (tmp_path / "levels.dat").write_text("level\n3\n1\n8\n")
    assert onegin.fit(str(tmp_path / "levels.dat"), states=1).model.emissions.means == 4


def test_one_length_may_be_a_number(counts):
    assert counts.log_likelihood([1, 9, 2], 3) == counts.log_likelihood([1, 9, 2])


@pytest.mark.parametrize("options", [{}, {"family": "gaussian"}, {"columns": [0, 1]}])
def test_a_warning_names_an_arrays_column_as_the_summary_does(plane, options):
    data = plane.sample(200).observations
    data[7, 1] = 1e4
    assert 'row 7, column "column2"' in onegin.fit(data, states=1, **options).warnings[0]


@pytest.mark.parametrize("method", ["variational", "gibbs"])
def test_a_family_without_a_conjugate_prior_is_refused_before_the_search(method):
    with pytest.raises(onegin.Error, match=r"gamma emissions have no conjugate.*log-normal"):
        onegin.fit(np.arange(1.0, 999), states=9, family="gamma", method=method, effort=1e6)


def test_the_result_does_not_depend_on_threads(plane):
    data = plane.sample(1000).observations
    one, two = (onegin.fit(data, states=3, threads=threads) for threads in (1, 2))
    assert_array_equal(one.history, two.history)


def test_progress_goes_to_a_bar_or_a_function(plane, capsys):
    data = plane.sample(300).observations
    onegin.fit(data, states=2, progress=True)
    assert "2 states, log-likelihood" in capsys.readouterr().err

    def stop(progress):
        raise LookupError(progress.stage)

    with pytest.raises(LookupError):
        onegin.fit(data, states=20, effort=1000, progress=stop)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"states": 0}, "states"),
        ({"states": 2.5}, "states"),
        ({"states": range(2, 9, 2)}, "states"),
        ({"covariance": "diag"}, "diagonal"),
        ({"family": "poison"}, "poisson"),
        ({"seed": -1}, "seed"),
        ({"init": "model.json"}, "init"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(onegin.Error, match=message):
        onegin.fit([1.0, 4.0, 2.0, 8.0], **options)


def test_a_search_too_large_to_hold_is_refused():
    with pytest.raises(onegin.Error, match="too many to search for"):
        onegin.fit(np.array([0, 1, 2, 3_000_000]), states=2, family="categorical")


def test_family_may_only_repeat_that_of_init():
    init = onegin.HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], onegin.Poisson([[2], [9]]))
    counts = init.sample(200, seed=1).observations
    plain = onegin.fit(counts, init=init).log_likelihood
    assert onegin.fit(counts, init=init, family="poisson").log_likelihood == plain
    for family in ("gaussian", ["gaussian"], {0: "gaussian"}):
        with pytest.raises(onegin.Error, match='init has no "gaussian" emissions'):
            onegin.fit(counts, init=init, family=family)
