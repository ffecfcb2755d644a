"""Hidden structure on the command line. Reference values are published or from other software."""

import csv
import json
import math
import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("ONEGIN_SHARED", Path(__file__).resolve().parents[3] / "shared"))
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def reference(name):
    path = SHARED / "data" / name
    if not path.exists():
        pytest.skip("the reference data are absent")
    return path


def rows_of(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def test_elk_with_distance_to_water(onegin):
    data = reference("elk/elk.csv")
    options = "--by id --columns step,angle --family step=gamma,angle=von-mises --start free -k 2"
    fit = onegin.json("fit", data, *options.split(), "--covariates", "dist_water_std", "-o", "m")
    assert fit["log_likelihood"] == pytest.approx(-1884.7466, abs=1e-3)
    assert fit["parameters"] == 15
    assert onegin.score("m", data) == pytest.approx(fit["log_likelihood"])
    assert "dist_water_std" in onegin.run("show", "m").stdout
    assert len(onegin.table("sample", "m", "--given", data)) == 735


def test_speed_with_the_pay_off_of_the_row_before(onegin):
    rows = rows_of(reference("speed/speed.csv"))
    before = ["", *(row["Pacc_std"] for row in rows)]
    lines = [f"{row['rt']},{pay}\n" for row, pay in zip(rows, before, strict=False)]
    data = onegin.write("speed.csv", "rt,pay\n" + "".join(lines))
    fit = onegin.json("fit", data, "--covariates", "pay", "--start", "free", "-k", 2)
    assert fit["log_likelihood"] == pytest.approx(-44.19948, abs=1e-3)
    assert (fit["parameters"], fit["warnings"]) == (9, [])


@pytest.mark.parametrize(
    ("lags", "kind", "expected"),
    [(1, "switching", -186.7575), (2, "switching", -179.32354), (4, "shared", -181.26339)],
)
def test_hamilton(onegin, lags, kind, expected):
    data = reference("us_gnp/us_gnp.csv")
    options = "--columns growth -k 2 --covariance tied --start stationary -o m"
    fit = onegin.json("fit", data, *options.split(), "--lags", lags, "--mean-adjusted", kind)
    assert fit["log_likelihood"] == pytest.approx(expected, abs=1e-3)
    if lags == 4:
        known = rows_of(reference("us_gnp/hamilton_ar4_probabilities.csv"))
        found = onegin.table("decode", "m", data, "--posteriors")[4:]
        smoothed = [float(row["smoothed_low"]) for row in known]
        assert [float(row["p_0"]) for row in found] == pytest.approx(smoothed, abs=2e-3)
        assert fit["parameters"] == 9


def test_standard_errors_of_hamiltons_model(onegin):
    """Against statsmodels' `bse`."""
    options = "--columns growth -k 2 --covariance tied --start stationary --lags 4 --intervals"
    data = reference("us_gnp/us_gnp.csv")
    fit = onegin.json("fit", data, *options.split(), "--mean-adjusted", "shared")
    errors = {each["name"]: each["standard_error"] for each in fit["intervals"]}
    known = {"transitions[0,0]": 0.0965, "means[0]": 0.2645, "autoregression[3]": 0.1105}
    assert {name: errors[name] for name in known} == pytest.approx(known, abs=2e-4)


@pytest.mark.parametrize(
    "options",
    [
        "-k 2 --order 2",
        "-k 2 --durations negative-binomial",
        "-k 2 --durations free --max-duration 30",
        "-k 2 --columns power --lags 1 --mean-adjusted shared",
        "--factorial 2",
        "--parents 0;0,1",
    ],
)
def test_every_command_takes_every_structure(onegin, options):
    data = EXAMPLES / "machine.csv"
    fit = onegin.json("fit", data, *options.split(), "--effort", 0.2, "-o", "m")
    assert onegin.score("m", data) == pytest.approx(fit["log_likelihood"])
    assert onegin.json("show", "m").items() >= fit["model"].items()
    assert "Structure: " in onegin.run("show", "m").stdout
    assert " -> " in onegin.run("show", "m", "--dot").stdout
    decoded = onegin.table("decode", "m", data, "--posteriors")
    assert {int(row["state"]) for row in decoded} <= set(range(fit["states"]))
    assert len(onegin.table("sample", "m", "--steps", 20)) == 20
    again = onegin.json("fit", data, "--init", "m")
    assert again["log_likelihood"] == pytest.approx(fit["log_likelihood"], abs=0.01)


def test_graph_of_several_chains(onegin):
    graph = onegin.run("show", EXAMPLES / "appliances.json", "--dot").stdout
    assert graph.count("subgraph") == 3
    assert 's5 -> s4 [label="0.25"]' in graph


def test_silent_states_in_a_model_file(onegin):
    model = json.loads((EXAMPLES / "greeting.json").read_text())
    data = onegin.write("heard.csv", "sound\nh\no\n")
    # h from "breath", then o from "vowel", and the way to the end.
    expected = 0.7 * 0.9 * 0.5 * 0.95 * 0.4 + 0.3 * 0.05 * 0.6 * 0.95 * 0.4
    score = onegin.score(onegin.write("m", model), data)
    assert math.exp(score) == pytest.approx(expected)
    assert onegin.score(onegin.write("again", onegin.json("show", "m")), data) == score
    assert len(onegin.table("sample", "m", "--steps", 10000)) < 100
    model["transitions"]["onset"] = {"begin": 0.5, "vowel": 0.5}
    assert "form a cycle" in onegin.error("show", onegin.write("m", model))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-k 20 --order 9", "too large to hold"),
        ("--factorial 29 -k 3", "too large to hold"),
        ("-k 300 --columns power --covariates vibration", "too large to hold"),
        ("-k 50 --coupled", "too large to hold"),
        ("--order 2 --durations poisson", "one structure"),
        ("--mean-adjusted shared", "needs lags"),
        ("--durations poisson --start stationary", "cannot be stationary"),
        ("--parents 0;5", "one is 5"),
        ("--covariates weather", "no column"),
    ],
)
def test_refusals(onegin, options, words):
    assert words in onegin.error("fit", EXAMPLES / "machine.csv", *options.split())
