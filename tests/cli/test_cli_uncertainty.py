import itertools
import math
from statistics import NormalDist

import pytest

START = [0.6, 0.4]
MOVES = [[0.7, 0.3], [0.4, 0.6]]
MEANS = [0.0, 2.0]
VALUES = [0.3, 1.1, 2.4]


@pytest.fixture
def small(onegin, examples):
    model = onegin.json("fit", examples / "machine.csv", "--columns", "power", "-k", 2)["model"]
    model["start"], model["transitions"] = START, MOVES
    model["emissions"] = {"family": "gaussian", "means": MEANS, "variances": [[1.0], [1.0]]}
    rows = "power\n" + "".join(f"{value}\n" for value in VALUES)
    return onegin.write("model.json", model), onegin.write("data.csv", rows)


def probability(path):
    moves = math.prod(MOVES[before][after] for before, after in itertools.pairwise(path))
    fits = math.prod(NormalDist(MEANS[s]).pdf(x) for s, x in zip(path, VALUES, strict=True))
    return START[path[0]] * moves * fits


def paths_in(rows, count):
    return [tuple(int(row[f"state_{n + 1}"]) for row in rows) for n in range(count)]


def test_best_paths_are_those_of_enumeration(onegin, small):
    expected = sorted(itertools.product([0, 1], repeat=3), key=probability, reverse=True)
    rows = onegin.table("decode", *small, "--best", 20)
    assert "state_9" not in rows[0]
    assert paths_in(rows, 8) == expected
    assert float(rows[0]["log_probability_3"]) == pytest.approx(math.log(probability(expected[2])))


def test_drawn_paths_follow_the_posterior_and_the_seed(onegin, small):
    drawn = paths_in(onegin.table("decode", *small, "--draws", 2000), 2000)
    total = sum(map(probability, itertools.product([0, 1], repeat=3)))
    assert drawn.count((0, 1, 1)) / 2000 == pytest.approx(probability((0, 1, 1)) / total, abs=0.04)
    assert paths_in(onegin.table("decode", *small, "--draws", 2000, "--seed", 1), 2000) != drawn


def test_the_first_forecast_residual_rests_on_the_start(onegin, small):
    rows = onegin.table("decode", *small, "--residuals", "forecast", "--posteriors")
    assert list(rows[0]) == ["power", "state", "p_0", "p_1", "residual_power"]
    below = sum(p * NormalDist(mean).cdf(VALUES[0]) for p, mean in zip(START, MEANS, strict=True))
    assert float(rows[0]["residual_power"]) == pytest.approx(NormalDist().inv_cdf(below))


@pytest.mark.parametrize(
    "options", ["--best 2 --draws 2", "--best 2 --segments", "--best 0", "--randomised"]
)
def test_options_that_do_not_go_together(onegin, small, options):
    onegin.error("decode", *small, *options.split(), status=2)


def test_intervals_appear_in_the_summary_and_the_json(onegin, examples):
    fit = ["fit", examples / "machine.csv", "-k", 3, "--intervals", "--level", 0.9]
    assert "standard error" in onegin.run(*fit).stdout
    result = onegin.json(*fit)
    assert result["level"] == 0.9
    mean = next(each for each in result["intervals"] if each["name"] == "means[2,1]")
    assert mean["estimate"] == result["model"]["emissions"]["means"][2][1]
    assert mean["upper"] - mean["lower"] == pytest.approx(2 * 1.644854 * mean["standard_error"])


def test_bayesian_methods_save_the_model_that_they_score(onegin, examples):
    data = examples / "machine.csv"
    sparing = onegin.json("fit", data, "-k", 6, "--method", "variational", "-o", "model.json")
    assert sum(share > 0.001 for share in sparing["shares"]) == 3
    assert onegin.score("model.json", data) == pytest.approx(sparing["log_likelihood"])
    sampled = onegin.json("fit", data, "-k", 3, "--method", "gibbs", "-o", "model.json")
    assert sampled["converged"]
    assert max(each["r_hat"] for each in sampled["intervals"]) < 1.05
    assert onegin.score("model.json", data) == pytest.approx(sampled["log_likelihood"])
