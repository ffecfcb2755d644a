"""Building, showing, saving and pickling models."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import onegin

NORMAL = onegin.Gaussian([[0, 1], [2, 3]], covariances=[[[2, 1], [1, 2]], [[1, 0], [0, 3]]])
RATES = onegin.Poisson([[1], [5]])
MEANS = np.arange(12.0).reshape(2, 3, 2)
MIXTURE = onegin.GaussianMixture([[0.2, 0.3, 0.5], [0.6, 0.3, 0.1]], MEANS, variances=MEANS + 1)
FAMILIES = [
    onegin.Categorical([[0.1, 0.9], [0.7, 0.3]]),
    NORMAL,
    RATES,
    MIXTURE,
    onegin.Mixture([[0.5, 0.5], [0.9, 0.1]], onegin.Poisson([[1], [2], [8], [9]])),
    onegin.Product(NORMAL, RATES),
    onegin.Tied([0, 0], onegin.Poisson([[3]])),
]


@pytest.mark.parametrize("emissions", FAMILIES, ids=lambda emissions: type(emissions).__name__)
def test_models_survive_files_and_pickles(emissions, tmp_path):
    model = onegin.HMM([1 / 3, 2 / 3], [[0.9, 0.1], [1 / 7, 6 / 7]], emissions)
    data = model.sample(30, seed=2).observations
    model.save(tmp_path / "model.json")
    rebuilt = onegin.HMM(model.start, model.transitions, pickle.loads(pickle.dumps(emissions)))
    for copy in onegin.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model)), rebuilt:
        assert type(copy.emissions) is type(emissions)
        assert repr(copy) == repr(model)
        assert copy.log_likelihood(data) == model.log_likelihood(data)


def test_results_and_errors_pickle(moods):
    statistics = moods.statistics([0, 1, 1])
    copy = pickle.loads(pickle.dumps(statistics))
    assert moods.reestimate(copy).to_json() == moods.reestimate(statistics).to_json()
    assert pickle.loads(pickle.dumps(moods)).symbols == {"mood": ["happy", "grumpy"]}
    error = pickle.loads(pickle.dumps(onegin.ImpossibleSequence("no path", 1, 2)))
    assert (str(error), error.sequence, error.step) == ("no path", 1, 2)


def test_the_command_reads_what_python_saves(moods, tmp_path):
    if "ONEGIN_COMMAND" not in os.environ:
        pytest.skip("ONEGIN_COMMAND is not set")
    moods.save(tmp_path / "moods.json")
    command = [os.environ["ONEGIN_COMMAND"], "show", tmp_path / "moods.json"]
    assert subprocess.check_output(command, text=True) == str(moods)


def test_parameters_are_attributes():
    assert_array_equal(MIXTURE.means, MEANS)
    assert_array_equal(onegin.Emissions("poisson", rates=[[1], [5]]).rates, RATES.rates)
    assert "rates" in dir(RATES)
    assert repr(RATES) == "Poisson(rates=[[1.], [5.]])"
    assert not hasattr(RATES, "means")


def test_marginal_distributions():
    assert RATES.cdf(0, state=1) == pytest.approx(np.exp(-5))
    assert NORMAL.moments(1, column=1) == pytest.approx((3, 3))
    with pytest.raises(onegin.Error, match="no state 2"):
        RATES.moments(2)


def test_models_are_immutable(counts):
    for array in counts.start, counts.transitions, counts.emissions.rates:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
    with pytest.raises(AttributeError):
        counts.start = [1, 0]
    with pytest.raises(AttributeError):
        counts.emissions.rates = [[1], [2]]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: onegin.Poisson([[1], [-1]]), "rates"),
        (lambda: onegin.Poisson([[1], [1, 2]]), "rates"),
        (lambda: onegin.Gaussian([[0]]), "variances or covariances"),
        (lambda: onegin.GaussianMixture([[1]], MEANS, MEANS), "means"),
        (lambda: onegin.Emissions("poison", rates=[[1]]), "poisson"),
        (lambda: onegin.HMM([0.5, 0.6], np.eye(2), RATES), "start"),
        (lambda: onegin.HMM([1, 0], [1, 0], RATES), "transitions"),
        (lambda: onegin.HMM([1, 0], np.eye(2), np.eye(2)), "emissions"),
        (lambda: onegin.HMM([1, 0], np.eye(2), RATES).sample(-1), "steps"),
        (lambda: onegin.HMM.from_json("{"), "line 1"),
        (lambda: onegin.load("absent.json"), "absent.json"),
        (lambda: onegin.Statistics(0, [1], [1], [1], [(2, 1)], [0]), "layout"),
    ],
)
def test_bad_models_are_explained(build, message):
    with pytest.raises(onegin.Error, match=message):
        build()


def test_the_import_needs_only_numpy():
    program = (
        "import sys, numpy; before = set(sys.modules); import onegin;"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert set(imported) - sys.stdlib_module_names <= {"onegin", "numpy"}


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("product", onegin.HMM),
        ("chain", onegin.MarkovChain),
        ("classifier", onegin.Classifier),
        ("tagger", onegin.Tagger),
        ("profile", onegin.Profile),
        ("pair", onegin.PairHMM),
    ],
)
def test_load_gives_the_kind_that_the_file_holds(name, kind):
    assert type(onegin.load(Path(__file__).parents[1] / f"fuzz/model/{name}.json")) is kind
