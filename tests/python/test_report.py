import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import onegin


@pytest.fixture
def ax():
    return pytest.importorskip("matplotlib.figure").Figure().subplots()


def labelled(artists, label):
    return next(artist for artist in artists if artist.get_label() == label)


def tops(collection):
    """Of bars side by side."""
    return collection.get_paths()[0].vertices[1:-2:2, 1]


def test_matplotlib_is_imported_only_to_draw():
    code = "import sys, onegin; onegin.plot.series; assert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_series_is_shaded_by_the_best_path(plane, ax):
    data = plane.sample(300, seed=1).observations
    data[100:110, 1] = np.nan
    assert onegin.plot.series(plane, data, draw=1, ax=ax) is ax
    np.testing.assert_array_equal(ax.lines[0].get_ydata(), data[:, 1])
    shaded = np.full(300, -1)
    for state in range(3):
        for path in labelled(ax.collections, f"state {state}").get_paths():
            for left, right in path.vertices[[0, 2], 0][None] if len(path.vertices) else ():
                shaded[int(left) : int(right)] = state
    np.testing.assert_array_equal(shaded, plane.viterbi(data).states)


def test_the_lanes_hold_the_posteriors_of_the_chosen_sequence(plane, ax):
    data = plane.sample(90, seed=2).observations
    onegin.plot.posteriors(plane, data, lengths=[40, 50], sequences=1, ax=ax)
    levels = [(lane + 1 - tops(bars)) / 0.85 for lane, bars in enumerate(ax.collections)]
    np.testing.assert_allclose(np.transpose(levels), plane.posteriors(data[40:]), atol=1e-12)


def test_a_long_series_keeps_its_extremes(counts, ax):
    data = counts.sample(50_000, seed=3).observations
    data[12_345] = 99
    onegin.plot.series(counts, data, ax=ax)
    assert len(ax.lines[0].get_xdata()) == 800
    assert ax.get_ylim()[1] > 99


def test_dates_are_matplotlib_dates_across_a_gap(counts, ax):
    from matplotlib.dates import date2num

    days = pd.date_range("2024-02-20", periods=30)
    frame = pd.DataFrame({"day": days, "n": np.arange(30) % 7}).drop([10, 11])
    with pytest.warns(UserWarning, match="gap"):
        onegin.plot.series(counts, frame, time="day", ax=ax)
    np.testing.assert_allclose(ax.lines[0].get_xdata(), date2num(days), rtol=1e-14)
    assert np.flatnonzero(np.isnan(ax.lines[0].get_ydata())).tolist() == [10, 11]


def test_densities_are_scaled_by_the_shares(plane, ax):
    data = plane.sample(200, seed=4).observations
    onegin.plot.distributions(plane, data, draw=0, ax=ax)
    x, y = labelled(ax.lines, "state 1").get_data()
    share = plane.posteriors(data)[:, 1].mean()
    np.testing.assert_allclose(y, share * stats.norm.pdf(x, 3, 0.5**0.5), atol=1e-4)
    edges = np.unique(ax.collections[0].get_paths()[0].vertices[:, 0])
    expected = np.histogram(data[:, 0], edges, density=True)[0]
    np.testing.assert_allclose(tops(ax.collections[0]), expected)


def test_counts_get_their_probabilities(counts, ax):
    data = counts.sample(200, seed=5).observations
    onegin.plot.distributions(counts, data, ax=ax)
    x, y = labelled(ax.lines, "state 0").get_data()
    share = counts.posteriors(data)[:, 0].mean()
    np.testing.assert_allclose(y, share * stats.poisson.pmf(x, 2), atol=1e-12)


def test_symbols_get_a_chart_for_each_state(moods, ax):
    onegin.plot.distributions(moods, ["happy", "grumpy", "grumpy"], state="rainy", ax=ax)
    bars = [path.vertices[:, 0].max() for path in ax.collections[0].get_paths()[:2]]
    assert bars == pytest.approx([0.4, 0.6])
    assert [label.get_text() for label in ax.get_yticklabels()] == ["happy", "grumpy"]


def test_durations_allow_for_stays_that_are_cut_short(ax):
    model = onegin.HMM([0.5, 0.5], [[0.7, 0.3], [0.5, 0.5]], onegin.Categorical(np.eye(2)))
    onegin.plot.durations(model, [0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0], state=0, ax=ax)
    estimate = stats.ecdf(stats.CensoredData([1, 3, 4], right=[2])).sf
    np.testing.assert_allclose(tops(ax.collections[0]), estimate.evaluate(np.arange(6)))
    np.testing.assert_allclose(ax.lines[0].get_ydata(), 0.7 ** np.arange(6))


def test_a_structure_gets_its_own_durations(ax):
    structure = onegin.Structure.durations([0.5, 0.5], [[0, 1], [1, 0]], rates=[4, 2])
    model = onegin.HMM.from_structure(structure, onegin.Poisson([[1.0], [9.0]]))
    onegin.plot.durations(model, model.sample(2000, seed=6).observations, state=0, ax=ax)
    steps, shares = (values[:8] for values in ax.lines[0].get_data())
    np.testing.assert_allclose(shares, stats.poisson.sf(steps - 2, 4), atol=0.02)


def test_the_residual_checks_agree_with_their_definitions(plane, ax):
    data = plane.sample(30, seed=7).observations
    scores = plane.residuals(data, forecast=True)[:, 0]
    onegin.plot.residuals(plane, data, ax=ax)
    expected = [stats.norm.ppf((np.arange(30) + 0.5) / 30), np.sort(scores)]
    np.testing.assert_allclose(ax.lines[-1].get_data(), expected, atol=1e-9)
    ax.clear()
    onegin.plot.residuals(plane, data, kind="autocorrelation", ax=ax)
    sums = np.correlate(scores - scores.mean(), scores - scores.mean(), "full")[29:]
    bars = [path.vertices[1, 1] for path in ax.collections[1].get_paths()[:20]]
    np.testing.assert_allclose(bars, sums[1:21] / sums[0], atol=1e-9)


def test_the_diagram_bears_names_as_they_are(ax):
    names = ["$^$", "_b"]
    moves = [[0.9998, 0.0002], [0.25, 0.75]]
    model = onegin.HMM([1, 0], moves, onegin.Poisson([[1.0], [2.0]]), state_names=names)
    onegin.plot.transitions(model, ax=ax)
    assert {"0.9998", "0.0002", "0.25", "0.75"} < {text.get_text() for text in ax.texts}
    onegin.plot.series(model, [1, 2, 3], ax=ax)
    assert len(ax.get_legend().get_texts()) == 2
    ax.figure.draw_without_rendering()


def test_a_fit_keeps_its_record_through_pickle_and_save(counts, ax, tmp_path):
    data = counts.sample(200, seed=8).observations
    fit = pickle.loads(pickle.dumps(onegin.fit(data, states=(1, 3), family="poisson", effort=0.2)))
    assert list(onegin.plot.training(fit, ax=ax).lines[0].get_ydata()) == fit.history
    bics = labelled(onegin.plot.selection(fit, ax=ax).lines, "BIC").get_ydata()
    assert list(bics) == [tried.bic for tried in fit.candidates]
    fit.save(tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_text())["training"]["history"] == fit.history
    loaded = pickle.loads(pickle.dumps(onegin.load(tmp_path / "model.json")))
    assert loaded.to_json() == (tmp_path / "model.json").read_text()
    loaded.report(data, tmp_path / "loaded.html")
    assert "Choice of states" in (tmp_path / "loaded.html").read_text()
    fit.report(data, tmp_path / "fit.html", title="a < b")
    page = (tmp_path / "fit.html").read_text()
    assert "<h1>a &lt; b</h1>" in page and "Choice of states" in page
    assert "<td>chosen</td>" in fit._repr_html_()


def test_a_view_that_cannot_be_made_says_why(counts, ax):
    with pytest.raises(onegin.Error, match="not two columns"):
        onegin.plot.scatter(counts, [1, 2, 3], ax=ax)
    with pytest.raises(onegin.Error, match="no chart of state 5"):
        onegin.plot.durations(counts, [1, 2, 13], state=5, ax=ax)
    with pytest.raises(onegin.DataError):
        onegin.plot.series(counts, [1, -2], ax=ax)


def test_emissions_without_a_distribution_get_a_page(tmp_path):
    model = onegin.HMM([0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]], onegin.Precomputed(2))
    model.report(np.array([[-1, -2], [-np.inf, 0], [-3, -1.5]]), tmp_path / "page.html")
    assert "There are no residuals, because" in (tmp_path / "page.html").read_text()


def test_a_notebook_shows_tables_with_names_as_text():
    model = onegin.HMM([1], [[1]], onegin.Poisson([[2.5]]), state_names=["<b>"], columns=["a&b"])
    html = model._repr_html_()
    assert "<th>rates a&amp;b</th><td>2.5</td>" in html
    assert "<b>" not in html
