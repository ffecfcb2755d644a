import pickle

import numpy as np
import pytest

import onegin

WEATHER = [[0.4, 0.3, 0.3], [0.2, 0.6, 0.2], [0.1, 0.1, 0.8]]
SEED = 1913


@pytest.fixture
def weather():
    return onegin.MarkovChain([0, 0, 1], WEATHER, state_names=["rain", "cloud", "sun"])


def test_worked_weather(weather):
    week = ["sun", "sun", "sun", "rain", "rain", "sun", "cloud", "sun"]
    for days in (week, [2, 2, 2, 0, 0, 2, 1, 2], np.array([2, 2, 2, 0, 0, 2, 1, 2])):
        assert np.exp(weather.log_likelihood(days)) == pytest.approx(1.536e-4)
    assert np.exp(weather.log_likelihoods([[2, 2], [2, 0]])) == pytest.approx([0.8, 0.1])
    assert weather.expected_durations()[2] == pytest.approx(5)
    assert weather.stationary() == pytest.approx(np.array([2, 3, 6]) / 11)
    assert weather.n_step(5) == pytest.approx(np.linalg.matrix_power(WEATHER, 5))
    assert weather.distribution("rain", 5) == pytest.approx(weather.n_step(5)[0])
    times = np.linalg.solve(np.eye(2) - np.array(WEATHER)[1:, 1:], np.ones(2))
    assert weather.hitting("rain").times == pytest.approx([0, *times])
    assert weather.classes() == [([0, 1, 2], True, 1)]
    assert "Ergodic" in str(weather)


def test_samples_fit_back_and_files_load(weather, tmp_path):
    fit = onegin.fit_chain(weather.sample(20000, seed=SEED), order="auto")
    assert (fit.order, fit.chain.state_names) == (1, ["cloud", "rain", "sun"])
    assert fit.chain.transitions[2] == pytest.approx([0.1, 0.1, 0.8], abs=0.02)
    fit.chain.save(tmp_path / "chain.json")
    for copy in (onegin.load(tmp_path / "chain.json"), pickle.loads(pickle.dumps(fit.chain))):
        assert copy.to_json() == fit.chain.to_json()


def test_intervals_are_wilsons():
    stats = pytest.importorskip("scipy.stats")
    fit = onegin.fit_chain([0, 0, 1, 0, 0, 0, 1, 1, 0], confidence=0.9)
    expected = stats.binomtest(3, 5).proportion_ci(0.9, method="wilson")
    assert fit.estimates[0][2:] == pytest.approx((3, 0.6, *expected))


def test_frames_and_numerals():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"id": list("ababab"), "grade": [10, 20, 20, 20, 10, 30]})
    chain = onegin.fit_chain(frame, by="id", start="free").chain
    assert chain.distribution(20) == pytest.approx([1 / 3, 1 / 3, 1 / 3])
    assert chain.log_likelihood(frame) == pytest.approx(np.log(0.25 / 27))
    assert chain.sample(2, history=30).tolist() == [30, 30]


def test_hidden_chain(moods):
    chain = onegin.MarkovChain.hidden_in(moods)
    assert chain.state_names == ["sunny", "rainy"]
    assert chain.stationary() == pytest.approx([2 / 3, 1 / 3])


def test_refusals(weather):
    with pytest.raises(onegin.Error, match=r"transitions\[1\] sums to 0\.9"):
        onegin.MarkovChain([1, 0], [[1, 0], [0.5, 0.4]])
    with pytest.raises(onegin.Error, match="2 closed classes"):
        onegin.MarkovChain([1, 0], np.eye(2)).stationary()
    with pytest.raises(onegin.DataError, match="-1 is not one of the states"):
        weather.log_likelihood(np.array([2, -1]))
    with pytest.raises(onegin.Error, match='no state "snow"'):
        weather.hitting("snow")


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("nodes", "edges"), [(30, 90), (70000, 40000)])
def test_pagerank_is_networkx(nodes, edges, weighted):
    networkx = pytest.importorskip("networkx")
    random = np.random.default_rng(SEED)
    sources, targets = (random.random((2, edges)) ** 2 * nodes).astype(int)
    weights = random.integers(0, 4, edges) if weighted else None
    graph = networkx.MultiDiGraph() if weighted else networkx.DiGraph()
    graph.add_weighted_edges_from(
        zip(sources, targets, weights if weighted else np.ones(edges), strict=True)
    )
    for teleport in (None, {sources[0]: 1, targets[5]: 3}):
        expected = networkx.pagerank(
            graph, personalization=teleport, tol=1e-12 / nodes, max_iter=1000
        )
        result = onegin.pagerank(sources, targets, weights, teleport=teleport)
        assert result.nodes.tolist() == sorted(expected), SEED
        assert np.abs(result.ranks - [expected[node] for node in result.nodes]).sum() < 1e-9, SEED
