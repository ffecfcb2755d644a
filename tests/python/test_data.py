"""Every form of data gives the answer of the plain array."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import onegin

COUNTS = np.array([1, 3, 12, 9, 14, 2, 0, 10])
WORDS = ["happy", "happy", "grumpy", "grumpy", "grumpy", "happy"]
DAYS = np.array([0, 0, 1, 1, 1, 0])

FORMS = {
    **{
        kind: COUNTS.astype(kind) for kind in ["f2", "f4", ">f8", "i1", "u1", "i2", "i4", "u8", "O"]
    },
    "column": COUNTS[:, None],
    "strided": np.repeat(COUNTS, 2)[::2],
    "reversed": COUNTS[::-1].copy()[::-1],
    "read-only": np.frombuffer(COUNTS.tobytes(), dtype=COUNTS.dtype),
    "unaligned": np.frombuffer(b"0" + COUNTS.tobytes(), dtype=COUNTS.dtype, offset=1),
    "list": COUNTS.tolist(),
    "list of rows": COUNTS[:, None].tolist(),
    "list of one array": [COUNTS],
    "series": pd.Series(COUNTS),
    "frame": pd.DataFrame({"count": COUNTS}),
    "nullable frame": pd.DataFrame({"count": COUNTS}, dtype="Int64"),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_one_sequence(counts, form):
    assert_array_equal(counts.posteriors(FORMS[form]), counts.posteriors(COUNTS.astype(float)))


def test_column_major_arrays(plane):
    data = plane.sample(20).observations
    assert plane.log_likelihood(np.asfortranarray(data)) == plane.log_likelihood(data)


def test_arrays_are_borrowed_and_results_are_not_copied(counts):
    data = np.ones(1_000_000, dtype=np.float32)
    tracemalloc.start()
    posteriors = counts.posteriors(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000
    assert posteriors.flags.writeable


@pytest.mark.parametrize(
    ("data", "lengths"),
    [
        (COUNTS, [4, 4]),
        (COUNTS, (4, 4)),
        (COUNTS, np.array([4, 4], dtype=np.int32)),
        (COUNTS, [np.int64(4), 4.0]),
        ([COUNTS[:4], COUNTS[4:]], None),
        (COUNTS.reshape(2, 4).tolist(), None),
        (COUNTS.reshape(2, 4, 1), None),
        (pd.Series([COUNTS[:4], COUNTS[4:]], index=[7, 8]), None),
        (pd.DataFrame({"count": COUNTS}), [4, 4]),
        ([pd.DataFrame({"count": half}) for half in COUNTS.reshape(2, 4)], None),
    ],
)
def test_forms_of_several_sequences(counts, data, lengths):
    expected = [counts.log_likelihood(half) for half in COUNTS.reshape(2, 4)]
    assert_allclose(counts.log_likelihoods(data, lengths), expected)


@pytest.mark.parametrize(
    "data",
    [
        [1, None, 12],
        np.ma.array([1, 99, 12], mask=[0, 1, 0]),
        pd.Series([1, pd.NA, 12], dtype="Int64"),
        pd.DataFrame({"count": [1, pd.NA, 12]}),
    ],
)
def test_forms_of_a_missing_value(counts, data):
    assert counts.log_likelihood(data) == counts.log_likelihood(np.array([1, np.nan, 12]))


@pytest.mark.parametrize(
    "data",
    [
        WORDS,
        [WORDS],
        np.array(WORDS),
        np.array(WORDS, dtype=bytes),
        pd.Series(WORDS, dtype="category"),
        pd.DataFrame({"notes": [[]] * 6, "mood": WORDS}),
    ],
)
def test_strings_are_symbols(moods, data):
    assert moods.log_likelihood(data) == moods.log_likelihood(DAYS)


def test_a_string_is_a_sequence_of_characters(moods):
    model = onegin.HMM(moods.start, moods.transitions, moods.emissions, symbols="hg")
    assert model.log_likelihood("hhgggh") == moods.log_likelihood(DAYS)


def test_a_path_is_read_as_a_file(moods, tmp_path):
    path = tmp_path / "moods.csv"
    path.write_text("\n".join(["mood", *WORDS]))
    assert moods.log_likelihood(path) == moods.log_likelihood(DAYS)
    assert onegin.fit(str(path), states=1).model.columns == ["mood"]
    with pytest.raises(onegin.Error, match=r"absent\.csv"):
        moods.viterbi("absent.csv")


def test_an_unknown_symbol_is_missing_and_named(moods):
    with pytest.warns(UserWarning, match="bored") as caught:
        score = moods.log_likelihood(["happy", "bored", np.nan])
    assert caught[0].filename == __file__
    assert score == moods.log_likelihood([0, np.nan, np.nan])


def test_symbols_that_are_numbers_are_matched_by_value(moods):
    model = onegin.HMM(moods.start, moods.transitions, moods.emissions, symbols=["1", "2"])
    assert model.log_likelihood(DAYS + 1) == moods.log_likelihood(DAYS)
    assert_array_equal(model.sample(9).observations, 1 + (moods.sample(9).observations == "grumpy"))


@pytest.mark.parametrize("ids", [["a", "b"], [2**60, 2**60 + 1]])
@pytest.mark.parametrize("zone", [None, "UTC"])
def test_rows_are_grouped_and_ordered_and_results_keep_their_order(counts, ids, zone):
    days = pd.date_range("2020-01-01", periods=4, tz=zone)
    frame = pd.DataFrame({"id": np.repeat(ids, 4), "day": days.append(days), "count": COUNTS})
    order = np.random.default_rng(0).permutation(8)
    frame, expected = frame.iloc[order], counts.posteriors(COUNTS, [4, 4])[order]
    assert_allclose(counts.posteriors(frame, by="id", time="day"), expected)
    assert_allclose(counts.posteriors(frame.set_index("day"), by="id", time="day"), expected)
    assert_allclose(counts.posteriors(COUNTS[order], by=frame.id, time=frame.day), expected)
    path = counts.viterbi(frame, by="id", time="day")
    joint = counts.log_probability(frame, path.states, by="id", time="day")
    assert joint == pytest.approx(path.log_probability)


def test_columns_are_matched_by_name(plane):
    model = onegin.HMM(plane.start, plane.transitions, plane.emissions, columns=["x", "y"])
    data = plane.sample(10).observations
    frame = pd.DataFrame({"y": data[:, 1], "other": 0, "x": data[:, 0]})
    assert model.log_likelihood(frame) == plane.log_likelihood(data)


def test_labels_pin_states(moods):
    frame = pd.DataFrame({"mood": WORDS, "weather": ["rainy", *[None] * 5]})
    expected = moods.posteriors(DAYS, labels=[1, -1, -1, -1, -1, np.nan])
    assert_allclose(expected[0], [0, 1])
    assert_allclose(moods.posteriors(frame, labels="weather"), expected)
    assert_allclose(moods.posteriors(WORDS, labels=frame.weather), expected)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (COUNTS, {"lengths": [9, -1]}, r"lengths\[1\] is -1"),
        (COUNTS, {"lengths": np.array([3.5, 4.5])}, r"lengths\[0\] is 3.5"),
        (COUNTS, {"lengths": [3, 4]}, "add up to 7"),
        (COUNTS, {"lengths": []}, "add up to 0"),
        ([COUNTS], {"lengths": [8]}, "its own lengths"),
        (COUNTS, {"labels": [0]}, "1 labels for 8 rows"),
        (COUNTS, {"by": [0]}, "1 values for 8 rows"),
        (COUNTS.reshape(4, 2), {}, "column"),
        ([np.ones((2, 1)), np.ones((2, 2))], {}, "numbers of columns"),
        (COUNTS * 1j, {}, "complex"),
        (COUNTS, {"threads": -1}, "threads"),
        (None, {}, "must be an array"),
        (pd.DataFrame({"units": [1, -3]}), {}, r'row 1.*"units".*-3'),
        (pd.DataFrame({"units": COUNTS}), {"by": "shop"}, "shop"),
    ],
)
def test_bad_data_are_explained(counts, data, options, message):
    with pytest.raises(onegin.Error, match=message):
        counts.log_likelihood(data, **options)


def test_a_bad_value_is_located(counts):
    with pytest.raises(onegin.DataError) as caught:
        counts.viterbi([1, 2, -3])
    assert (caught.value.row, caught.value.column) == (2, 0)


def test_a_misspelt_keyword_is_refused(counts):
    with pytest.raises(TypeError, match="lenghts"):
        counts.log_likelihood(COUNTS, lenghts=[4, 4])


def test_an_index_that_runs_newest_first_draws_a_warning():
    model = onegin.HMM([1, 0], [[0.9, 0.1], [0.1, 0.9]], onegin.Poisson([[2], [9]]))
    series = pd.Series([1, 2, 9, 8], index=pd.date_range("2025-01-01", periods=4))
    newest_first = series.iloc[::-1]
    with pytest.warns(UserWarning, match="give time=data.index"):
        model.log_likelihood(newest_first)
    mended = model.log_likelihood(newest_first, time=newest_first.index)
    assert mended == model.log_likelihood(series)
