import json
import math

import pytest

MODEL = """{
  "states": ["dry", "wet"],
  "columns": [{"name": "weed", "symbols": ["crisp", "damp", "soggy"]}],
  "start": [0.6667, 0.3333],
  "transitions": [[0.9, 0.1],
                  [0.25, 0.75]],
  "emissions": {"family": "categorical",
    "probabilities": [[0.333, 0.333, 0.333],
                      [0.1, 0.2, 0.7]]}
}"""


def test_rounded_rows_are_normalised_and_others_kept(onegin):
    model = onegin.json("show", onegin.write("model.json", MODEL))
    assert model["emissions"]["probabilities"] == [
        pytest.approx([1 / 3] * 3, rel=1e-15),
        [0.1, 0.2, 0.7],
    ]


def test_rows_that_are_no_distributions_are_never_normalised(onegin):
    emissions = {"family": "bernoulli", "probabilities": [[0.333, 0.333, 0.333]]}
    onegin.write("model.json", {"transitions": [[1]], "emissions": emissions})
    assert onegin.json("show", "model.json")["emissions"] == emissions


def test_sparse_transitions_and_omissions(onegin):
    moves = {"0": {"1": 1}, "1": {"0": 0.5, "1": 0.5}}
    onegin.write(
        "model.json", {"transitions": moves, "emissions": {"family": "poisson", "rates": [1, 2]}}
    )
    model = onegin.json("show", "model.json")
    assert (model["start"], model["transitions"]) == ([0.5, 0.5], moves)
    assert onegin.score("model.json", "-", input="n\n0\n") == pytest.approx(
        math.log((math.exp(-1) + math.exp(-2)) / 2)
    )
    sample = onegin.run("sample", "model.json").stdout
    assert onegin.json("score", "model.json", "-", input=sample)["steps"] == 100


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--mixtures", 2],
        ["--covariance", "tied"],
        ["--tied", "0,0,1"],
        ["--family", "power=student-t"],
    ],
)
def test_a_saved_model_loads_to_the_bit(onegin, examples, options):
    data = examples / "machine.csv"
    fit = onegin.json(
        "fit",
        data,
        "--states",
        3,
        "--effort",
        0.1,
        "--time",
        "minute",
        "-o",
        "model.json",
        *options,
    )
    saved = (onegin.folder / "model.json").read_text()
    assert json.loads(saved) == fit["model"] | {"training": json.loads(saved)["training"]}
    assert onegin.run("show", "model.json", "--json").stdout == saved
    assert onegin.score("model.json", data) == fit["log_likelihood"]
    assert "vibration" in onegin.run("show", "model.json").stdout


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.75]", "0.65]", "line 6, column 19: these probabilities sum to 0.9"),
        ("[0.9, 0.1]", "[1.1, -0.1]", "line 5, column 20: 1.1 is not a probability"),
        ("0.2, 0.7", "0.2, 0.6", "line 9, column 23: probabilities[1] sums to 0.9"),
        ("0.2, 0.7", "-0.2, 0.7", "line 9, column 29: probabilities[1, 1] is -0.2"),
        ("0.2, 0.7", "0.9", "line 9, column 23: this list has 2 items"),
        ("0.3333", '"third"', "line 4, column 21: expected a number"),
        ("0.3333]", "0.3333,]", "line 4, column 28: not JSON"),
        ("0.3333", "1e999", "line 4"),
        ('"start"', '"begin"', 'line 4, column 3: "begin" is unknown'),
        ('"start"', '"states"', 'line 4, column 3: "states" is given twice'),
        ('"wet"', '"dry"', 'line 2, column 21: "dry" is given twice'),
        ("[0.6667, 0.3333]", '{"hot": 1}', 'line 4, column 13: there is no state "hot"'),
        ("categorical", "cat", 'line 7, column 27: there is no family "cat"'),
        (
            '"family"',
            '"means": 1, "family"',
            'line 7, column 26: these categorical emissions have no use for the parameter "means"',
        ),
        (', "soggy"', "", "line 3, column 43: the emissions do not have one probability for each"),
        ('"states"', '"version": 2, "states"', "reads version 1"),
        ('["dry", "wet"]', "1e12", "up to 65535"),
        ("[0.6667, 0.3333]", "[" * 100_000, "nested deeper than the limit of 64"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_model_is_refused_with_place_and_cause(onegin, old, new, message):
    error = onegin.error("show", onegin.write("model.json", MODEL.replace(old, new)))
    assert error.startswith("onegin: model.json, line")
    assert message in error


@pytest.mark.parametrize(
    ("kind", "command"),
    [("classifier", "classify"), ("tagger", "tag"), ("profile", "profile"), ("pair", "match")],
)
def test_any_kind_is_shown_and_the_wrong_kind_names_its_command(onegin, examples, kind, command):
    saved = examples.parent / f"tests/fuzz/model/{kind}.json"
    assert onegin.run("show", saved).stdout
    assert onegin.json("show", saved) == json.loads(saved.read_text())
    assert f"`onegin {command}`" in onegin.error("score", saved, examples / "moods.csv")
