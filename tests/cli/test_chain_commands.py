import math

import pytest

WEATHER = {
    "states": ["rain", "cloud", "sun"],
    "start": {"sun": 1},
    "transitions": [[0.4, 0.3, 0.3], [0.2, 0.6, 0.2], [0.1, 0.1, 0.8]],
}


def test_worked_weather(onegin):
    model = onegin.write("weather.json", WEATHER)
    week = onegin.write("week.csv", "day\nsun\nsun\nsun\nrain\nrain\nsun\ncloud\nsun\n")
    score = onegin.json("chain", "score", model, week)["log_likelihood"]
    assert math.exp(score) == pytest.approx(1.536e-4)
    shown = onegin.json("chain", "show", model, "--targets", "rain", "--steps", 2)
    assert shown["expected_durations"][2] == pytest.approx(5)
    assert shown["hitting_times"] == pytest.approx([0, 20 / 3, 25 / 3])
    assert shown["transitions"][0] == pytest.approx([0.25, 0.33, 0.42])
    assert "Ergodic" in onegin.run("chain", "show", model).stdout
    assert 's2 -> s2 [label="0.8"]' in onegin.run("chain", "show", model, "--dot").stdout


def test_markovs_vowels(onegin, reference):
    letters = (reference / "onegin/onegin_20000_letters.txt").read_text(encoding="utf-8")
    kinds = "".join("v" if letter in "аеиоуыэюяй" else "c" for letter in "".join(letters.split()))
    fit = onegin.json("chain", "fit", onegin.write("kinds.txt", kinds))
    vowel = {move["after"][0]: move for move in fit["estimates"] if move["state"] == "v"}
    assert vowel["v"]["count"] == 1107
    assert [round(vowel[kind]["probability"], 3) for kind in "vc"] == [0.128, 0.663]


@pytest.mark.parametrize("order", [0, 1, 3])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("genes.fa", ">a\nACGTTGCAAC\n>b\nGGACGTAC\n"),
        ("letters.txt", "the cat sat on the mat, and the rat sat on the cat\n"),
        ("grades.csv", "grade\n" + "3\n1\n1\n2\n3\n2\n" * 3),
    ],
)
def test_a_saved_chain_scores_its_data_and_its_samples(onegin, name, text, order):
    data = onegin.write(name, text)
    fit = onegin.json("chain", "fit", data, "--order", order, "--smoothing", 0.1, "-o", "m.json")
    assert onegin.json("chain", "score", "m.json", data)["log_likelihood"] == fit["log_likelihood"]
    assert sum(onegin.json("chain", "show", "m.json")["stationary"]) == pytest.approx(1)
    onegin.run("chain", "sample", "m.json", "--steps", 50, "-o", "sample.csv")
    score = onegin.json("chain", "score", "m.json", "sample.csv")
    assert (score["steps"], score["warnings"]) == (50, [])


def test_absorbing_states_and_unseen_moves(onegin):
    data = onegin.write("a.csv", "id,stage\n1,new\n2,new\n1,paid\n2,lost\n3,new\n3,paid\n")
    onegin.run("chain", "fit", data, "--by", "id", "-o", "m.json")
    shown = onegin.json("chain", "show", "m.json")
    assert shown["absorption_probabilities"][1] == pytest.approx([1 / 3, 2 / 3])
    result = onegin.run("chain", "score", "m.json", "-", input="id,stage\n7,lost\n7,new\n")
    assert "-inf" in result.stdout
    assert "line 3" in result.stderr
    assert "one column" in onegin.error("chain", "fit", data)
    assert "onegin chain" in onegin.error("score", "m.json", data)
    onegin.error("chain", "fit", data, "--order", "3..1", status=2)


def test_the_hidden_chain_of_a_model(onegin, examples):
    shown = onegin.json("chain", "show", examples / "moods.json")
    assert shown["stationary"] == pytest.approx([2 / 3, 1 / 3])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("source,target\na,b\na,c\nb,c\na,b\n", "cba"),
        ("a b\na c\nb c\n", "cba"),
        ("# A directed graph\n# From\tTo\n0\t1\n0\t7\n1\t7\n", "710"),
        ("from,to,weight\n0,1,1\n0,7,2\n1,7,5\n0,1,1\n", "710"),
        ("1,2\n1,90000000\n2,90000000\n", ["90000000", "2", "1"]),
    ],
)
def test_rank(onegin, text, names):
    rows = onegin.table("chain", "rank", onegin.write("edges.txt", text))
    assert [row["node"] for row in rows] == list(names)
    # With j for what each node gets by jumps: a = j, b = j + 0.425 a, c = j + 0.425 a + 0.85 b.
    odds = [1.425 * 1.85, 1.425, 1]
    assert [float(row["rank"]) for row in rows] == pytest.approx(
        [share / sum(odds) for share in odds], abs=1e-10
    )


def test_rank_refuses_what_it_would_misread(onegin):
    long_ids = onegin.write("ids.csv", "a,b\n9007199254740993,9007199254740992\n1,2\n")
    assert "--text-ids" in onegin.error("chain", "rank", long_ids)
    assert len(onegin.table("chain", "rank", long_ids, "--text-ids")) == 4
    assert "line 3" in onegin.error("chain", "rank", "-", input="a,b,weight\n1,2,1\n2,1,-1\n")
