import pickle

import numpy as np
import pandas as pd
import pytest

import onegin


def test_pushes_equal_the_batch_filter_through_saving(plane, tmp_path):
    rows = plane.sample(200, seed=1).observations
    stream = plane.stream()
    parts = [stream.push(rows[0]), stream.push(list(rows[1])), stream.push(rows[2:70])]
    stream.save(tmp_path / "state.json")
    stream = plane.stream(resume=tmp_path / "state.json")
    parts.append(stream.push(rows[70:100]))
    stream = pickle.loads(pickle.dumps(stream))
    last = stream.update(rows[100:])
    assert np.allclose(np.vstack([*parts, last.probabilities]), plane.filter(rows), atol=1e-12)
    assert stream.log_likelihood == pytest.approx(plane.log_likelihood(rows))
    gain = plane.log_likelihood(rows[:101]) - plane.log_likelihood(rows[:100])
    assert last.log_likelihoods[0] == pytest.approx(gain)


def test_lone_values_and_symbols(moods, counts):
    stream = moods.stream()
    found = np.vstack([stream.push("happy"), stream.push(["grumpy"]), stream.push(0)])
    assert np.allclose(found, moods.filter([0, 1, 0]))
    assert counts.stream().push(3).shape == (1, 2)
    assert counts.stream().push(np.empty(0)).shape == (0, 2)


def test_interleaved_ids_and_a_refused_call(counts):
    rows = counts.sample(60, seed=2).observations
    ids = np.array(["b", "a", "c"] * 20)
    stream = counts.stream()
    first = stream.push(rows[:31], by=ids[:31])
    with pytest.raises(onegin.DataError, match="not a count"):
        stream.push([1, -3], by=["a", "b"])
    second = stream.push(rows[31:], by=ids[31:])
    assert np.allclose(np.vstack([first, second]), counts.filter(rows, by=ids))
    assert np.allclose(stream.forecast(2, sequence="a").means, counts.forecast(rows[1::3], 2).means)
    with pytest.raises(onegin.Error, match="3 ids"):
        stream.forecast(2)


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def test_smoother_and_decoder_through_pickling(plane):
    rows = plane.sample(80, seed=3).observations
    smoother, decoder = plane.stream().smoother(5), plane.stream().decoder()
    smoother.push(rows[:77])
    smoother = pickled(smoother)
    assert np.allclose(smoother.push(rows[77:])[-1], plane.posteriors(rows)[-6])
    assert np.allclose(smoother.rest(), plane.posteriors(rows)[-5:])
    first = decoder.push(rows[:33])
    decoder = pickled(decoder)
    path = [first, decoder.push(rows[33:]), decoder.rest()]
    assert np.array_equal(np.concatenate(path), plane.viterbi(rows).states)


def test_online_fit_through_pickling(plane):
    rows = plane.sample(500, seed=3).observations
    options = {"half_life": 200, "batch": 30, "frozen": ["transitions"], "priors": {"start": 2}}
    fit = pickled(onegin.OnlineFit(plane, **options))
    for part in np.array_split(rows, 7):
        fit = pickled(fit.partial_fit(part))
    whole = onegin.OnlineFit(plane, **options).partial_fit(rows)
    assert fit.finish().to_json() == whole.finish().to_json()
    assert (fit.rows, fit.log_likelihood) == (whole.rows, whole.log_likelihood)


def test_forecast_of_symbols(moods):
    ahead = moods.forecast(["grumpy"], steps=3)
    states = [
        moods.filter([1])[0] @ np.linalg.matrix_power(moods.transitions, n) for n in (1, 2, 3)
    ]
    assert np.allclose(ahead.states, states)
    assert np.allclose(ahead.symbols["mood"], ahead.states @ moods.emissions.probabilities)


@pytest.mark.parametrize(
    "family",
    [
        "gaussian",
        "student-t",
        "poisson",
        "negative-binomial",
        "zero-inflated-poisson",
        "binomial",
        "exponential",
        "gamma",
        "log-normal",
        "beta",
        "von-mises",
    ],
)
def test_quantiles_hold_their_share_of_simulated_rows(family):
    random = np.random.default_rng(4)
    counted = "poisson" in family or "binomial" in family
    data = random.poisson([2] * 60 + [9] * 60) if counted else random.beta([2] * 60 + [9] * 60, 4)
    model = onegin.fit(data, states=2, family=family, effort=0.1).model
    levels = np.array([0.05, 0.5, 0.95])
    ahead = model.forecast(data, steps=2, quantiles=levels)
    mixed = onegin.HMM(ahead.states[1], [ahead.states[1]] * 2, model.emissions)
    drawn = mixed.sample(20000, seed=1).observations
    assert np.all((drawn <= ahead.quantiles[1]).mean(axis=0) > levels - 0.012)
    assert np.all((drawn < ahead.quantiles[1]).mean(axis=0) < levels + 0.012)
    assert ahead.means[1, 0] == pytest.approx(drawn.mean(), rel=0.03)


def test_partial_fit_follows_drift_however_the_rows_are_divided(counts):
    later = onegin.HMM(counts.start, [[0.7, 0.3], [0.1, 0.9]], onegin.Poisson([[4.0], [16.0]]))
    rows = np.vstack([model.sample(8000, seed=5).observations for model in (counts, later)])
    fit = onegin.OnlineFit(counts)
    for part in np.array_split(rows, 431):
        fit.partial_fit(part)
    assert fit.model.to_json() == onegin.OnlineFit(counts).partial_fit(rows).model.to_json()
    assert np.allclose(fit.finish().emissions.rates, later.emissions.rates, rtol=0.06)
    assert np.allclose(fit.model.transitions, later.transitions, atol=0.04)
    assert fit.partial_fit([rows[:5], rows[5:12]]).rows == 16012


def test_partial_fit_survives_a_long_constant_stretch(plane, moods):
    for model, row, other in (plane, [0.0, 0.0], [3.0, 1.0]), (moods, [0], [1]):
        fit = onegin.OnlineFit(model, half_life=10).partial_fit(np.tile(row, (20000, 1)))
        assert fit.model.log_likelihood(np.array([row, other])) > -100


def test_records_are_met_by_name_and_keep_their_gaps_in_time():
    random = np.random.default_rng(6)
    days = pd.date_range("2025-03-01", periods=60).delete([7, 8, 30])
    frame = pd.DataFrame({"day": days, "x": random.normal(size=57), "y": random.normal(5, 1, 57)})
    with pytest.warns(UserWarning, match="missing"):
        model = onegin.fit(frame, states=2, time="day", effort=0.1).model
        expected = model.filter(frame)
        whole = onegin.OnlineFit(model, batch=10).partial_fit(frame)
    for rows in frame.to_dict("records"), [row for _, row in frame[["y", "x", "day"]].iterrows()]:
        stream, fit = model.stream(), onegin.OnlineFit(model, batch=10)
        assert np.allclose(np.vstack([stream.push(row) for row in rows]), expected)
        for row in rows:
            fit = pickled(fit.partial_fit(row))
        assert fit.model.to_json() == whole.model.to_json()
        with pytest.raises(onegin.Error, match="earlier than"):
            stream.push(rows[3])
    assert np.array_equal(model.stream().push([None, 5]), model.stream().push([np.nan, 5]))


def test_counts_of_any_size_stream_as_scipy_scores_them():
    stats = pytest.importorskip("scipy.stats")
    rates, counts = np.array([0, 0.5, 40, 300]), [0, 3, 255, 256, np.nan, 41, 0]
    model = onegin.HMM(np.full(4, 0.25), np.full((4, 4), 0.25), onegin.Poisson(rates[:, None]))
    stream = model.stream()
    for count in counts:
        chances = np.ones(4) if np.isnan(count) else stats.poisson.pmf(count, rates)
        assert stream.push([count])[0] == pytest.approx(chances / chances.sum(), abs=1e-12)
    total = sum(np.log(stats.poisson.pmf(count, rates).mean()) for count in counts if count >= 0)
    assert stream.log_likelihood == pytest.approx(total, rel=1e-12)
