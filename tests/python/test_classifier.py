import pickle
import wave

import numpy as np
import pytest
from scipy.special import softmax

import onegin

SEED = 8


@pytest.fixture
def random():
    print("seed", SEED)
    return np.random.default_rng(SEED)


def strokes(random, count=30):
    """Two classes with the same values in opposite orders."""
    y = np.array(["up", "down"] * (count // 2))
    ramps = [np.linspace(-2, 2, random.integers(15, 30)) for _ in y]
    ramps = [ramp if kind == "up" else -ramp for ramp, kind in zip(ramps, y, strict=True)]
    return [ramp + random.normal(size=len(ramp)) for ramp in ramps], y


def test_a_course_in_time_gets_a_left_right_model(random):
    classifier = onegin.Classifier().fit(*strokes(random))
    assert classifier.shape_["topology"] == "left-right"
    assert classifier.score(*strokes(random, 100)) > 0.97


def test_regimes_get_an_ergodic_model(random):
    def regimes(count):
        y = [0, 1] * count
        flips = [np.cumsum(random.random(100) < (0.05, 0.3)[k]) + random.integers(2) for k in y]
        return [4 * (flip % 2) + random.normal(size=100) for flip in flips], y

    classifier = onegin.Classifier().fit(*regimes(15))
    assert classifier.shape_["topology"] == "ergodic"
    assert classifier.score(*regimes(50)) > 0.97


def test_a_fine_correlation_gets_a_full_covariance_without_a_floor(random):
    def clouds(count):
        y = [0, 1] * count
        shapes = [[[1, r], [r, 1]] for r in (0.95, 0.995)]
        return np.array([random.multivariate_normal([0, 0], shapes[k], 20) for k in y]), y

    classifier = onegin.Classifier().fit(*clouds(40))
    assert classifier.score(*clouds(100)) > 0.95


def test_posteriors_follow_bayes_rule(random):
    X, y = strokes(random)
    classifier = onegin.Classifier(2, deltas=0).fit(X[:9], y[:9])
    logs = np.array([[model.log_likelihood(x) for model in classifier.models_] for x in X])
    np.testing.assert_allclose(classifier.class_prior_, [4 / 9, 5 / 9])
    np.testing.assert_allclose(classifier.log_likelihoods(X), logs)
    expected = softmax(logs + np.log([4, 5]), axis=1)
    np.testing.assert_allclose(classifier.predict_proba(X), expected)
    assert list(classifier.predict(X)) == list(classifier.classes_[expected.argmax(1)])
    np.testing.assert_allclose(classifier.predict_proba([X[0], []])[1], [4 / 9, 5 / 9])
    uniform = classifier.set_params(priors="uniform").fit(X[:9], y[:9])
    assert list(uniform.class_prior_) == [0.5, 0.5]


def test_scikit_learn_can_drive_it(random):
    selection = pytest.importorskip("sklearn.model_selection")
    from sklearn import base, exceptions, metrics

    X, y = strokes(random)
    classifier = onegin.Classifier(topology="left-right", deltas=0)
    assert base.is_classifier(classifier)
    assert base.clone(classifier).get_params() == classifier.get_params()
    assert selection.cross_val_score(classifier, X, y, cv=3, scoring="roc_auc").min() > 0.9
    search = selection.GridSearchCV(classifier, {"states": [1, 3]}, cv=3).fit(X, y)
    assert search.best_params_ == {"states": 3}
    weak = base.clone(classifier).set_params(states=1).fit(X, y)
    assert (weak.confusion(X, y) == metrics.confusion_matrix(y, weak.predict(X))).all()
    with pytest.raises(exceptions.NotFittedError):
        classifier.predict(X)


def test_it_survives_pickle_and_its_file(random, tmp_path):
    X, y = strokes(random)
    classifier = onegin.Classifier(3, deltas=2, mixtures=2).fit(X, np.where(y == "up", 10, 9))
    classifier.save(tmp_path / "model.json")
    for copy in (
        pickle.loads(pickle.dumps(classifier)),
        onegin.Classifier.load(tmp_path / "model.json"),
    ):
        assert list(copy.classes_) == [9, 10]
        assert (copy.log_likelihoods(X) == classifier.log_likelihoods(X)).all()


def test_each_form_of_data_gives_the_same_result(random, tmp_path):
    pandas = pytest.importorskip("pandas")
    X, y = random.normal(size=(12, 10)) + np.arange(12)[:, None] % 2, np.arange(12) % 2
    frame = pandas.DataFrame({"id": np.repeat(range(12), 10), "y": y.repeat(10), "x": X.ravel()})
    frame.to_csv(tmp_path / "data.csv", index=False)
    expected = onegin.Classifier().fit(X, y).predict_proba(X)
    for data, classes, options in [
        (X[:, :, None], y, {}),
        (X.tolist(), list(y), {}),
        (pandas.DataFrame(X), pandas.Series(y), {}),
        (X.ravel(), y, {"lengths": [10] * 12}),
        ([part[["x"]] for _, part in frame.groupby("id")], y, {}),
        (frame, "y", {"by": "id"}),
        (tmp_path / "data.csv", "y", {"by": "id"}),
    ]:
        classifier = onegin.Classifier().fit(data, classes, **options)
        np.testing.assert_allclose(classifier.predict_proba(data, **options), expected)
        assert classifier.score(data, classes, **options) == (expected.argmax(1) == y).mean()


def test_strings_are_sequences_of_characters():
    classifier = onegin.Classifier().fit(
        ["aaab", "abaa", "ccbc", "bccc"], [True, True, False, False]
    )
    assert classifier.predict(["aaaaac", "c"]).tolist() == [True, False]


def test_symbols_that_depend_on_earlier_ones_get_lags(random):
    def echoes(count):
        y = [0, 1] * count
        X = random.integers(0, 23, (len(y), 60))
        for step in range(2, 60):
            echo = random.random(len(y)) < 0.4
            X[echo, step] = (X[:, step - 2] + y + 1)[echo] % 23
        return X, y

    classifier = onegin.Classifier(family="categorical").fit(*echoes(30))
    assert classifier.shape_["lags"] == 2
    assert classifier.score(*echoes(50)) > 0.95


def test_binomial_trials_and_gamma_zeros_come_from_all_classes():
    for family, X in ("binomial", [[0, 1, 2], [7, 9, 8]]), ("gamma", [[0, 1, 2], [7, 9, 8]]):
        classifier = onegin.Classifier(family=family).fit(X, ["low", "high"])
        assert np.isfinite(classifier.log_likelihoods(X)).all()


def test_deltas_are_slopes_over_five_frames(random):
    sound = random.normal(size=4000) / 10
    rows = onegin.mfcc(sound, 8000, deltas=2)

    def slopes(values):
        padded = np.pad(values, [(2, 2), (0, 0)], "edge")
        return [np.polyfit(range(5), padded[at : at + 5], 1)[0] for at in range(len(values))]

    np.testing.assert_allclose(rows[:, 13:], slopes(rows[:, :26]), atol=1e-9)
    whole = (sound * 32768).astype(np.int16)
    np.testing.assert_allclose(onegin.mfcc(whole, 8000), onegin.mfcc(whole / 32768, 8000))


def test_wav_files_come_as_a_folder_or_a_list(random, tmp_path):
    paths, y = [tmp_path / kind / f"{n}.wav" for kind in "ab" for n in range(3)], list("aaabbb")
    for path in paths:
        tone = np.sin(np.arange(4000) * (0.2 if path.parent.name == "a" else 0.5))
        samples = (8000 * tone + random.normal(0, 300, 4000)).astype("<i2")
        path.parent.mkdir(exist_ok=True)
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, 16000, 0, "NONE", ""))
            file.writeframes(samples.tobytes())
    front_end = onegin.FrontEnd(coefficients=5)
    last = onegin.mfcc(samples, 16000, front_end=front_end)
    assert (onegin.mfcc(paths[-1], front_end=front_end) == last).all()
    for data in (tmp_path,), (paths, y), (np.array(paths, dtype=str), y):
        classifier = onegin.Classifier(2, front_end=front_end).fit(*data)
        assert classifier.score(*data) == 1
        assert (classifier.log_likelihoods([last]) == classifier.log_likelihoods(paths[-1])).all()
    assert classifier.align(paths[0], ["a"]) == [[("a", 0, 23, 0, 0.23)]]


def test_connected_strokes(random):
    X, y = strokes(random, 60)
    classifier = onegin.Classifier(4, topology="left-right", deltas=0).fit(X, y)
    said = [0, 2, 4, 1]
    joined = np.concatenate([X[index] for index in said])
    ends = np.cumsum([len(X[index]) for index in said])
    for (words,) in classifier.recognise([joined]), classifier.align([joined], [y[said]]):
        assert [word.word for word in words] == list(y[said])
        assert [word.end for word in words] == pytest.approx(ends, abs=5)


@pytest.mark.parametrize(
    ("options", "X", "y", "cause"),
    [
        ({}, [[1, 2, 3], [4, 5]], [0, 1, 1], "3 labels for 2 sequences"),
        ({}, [[1, 2, 3], []], [0, 1], 'class "1" has no rows'),
        ({}, [[1, 2, 3], [4, 5]], [0, np.nan], "missing"),
        ({}, [1, 2, 3], [0, 1, 1], "list of sequences"),
        ({}, [], [], "at least one sequence"),
        ({}, [[1, 2, np.inf], [4, 5]], [0, 1], "row 2"),
        ({"deltas": 3}, [[1, 2, 3], [4, 5]], [0, 1], "order 2"),
        ({"topology": "ring"}, [[1, 2, 3], [4, 5]], [0, 1], "left-right"),
    ],
)
def test_bad_input_is_explained(options, X, y, cause):
    with pytest.raises(onegin.Error, match=cause):
        onegin.Classifier(**options).fit(X, y)
