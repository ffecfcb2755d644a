import itertools
import math
import os
import pty
import resource
import subprocess

import pytest

COMMANDS = ["fit", "score", "decode", "sample", "show"]


@pytest.fixture
def moods(examples):
    return examples / "moods.json", examples / "moods.csv"


def mood_paths():
    """Each path of the moods example with its probability."""
    table = [[0.8, 0.2], [0.4, 0.6]]
    for path in itertools.product(range(2), repeat=6):
        moves = math.prod(table[left][right] for left, right in itertools.pairwise(path))
        moods = math.prod(
            table[state][mood] for state, mood in zip(path, [0, 0, 1, 1, 1, 0], strict=True)
        )
        yield path, [2 / 3, 1 / 3][path[0]] * moves * moods


def test_moods(onegin, moods):
    assert math.exp(onegin.score(*moods)) == pytest.approx(0.01193689088)
    rows = onegin.table("decode", *moods, "--posteriors")
    assert [row["state"] for row in rows] == ["sunny", "sunny", "rainy", "rainy", "rainy", "sunny"]
    rainy = [
        sum(weight for path, weight in mood_paths() if path[day]) / 0.01193689088
        for day in range(6)
    ]
    assert [float(row["p_rainy"]) for row in rows] == pytest.approx(rainy)
    assert onegin.run("decode", *moods, "--segments").stdout.splitlines() == [
        "sequence,state,start,end,length,from,to",
        "0,sunny,1,2,2,1,2",
        "0,rainy,3,5,3,3,5",
        "0,sunny,6,6,1,6,6",
    ]


def test_posterior_decoding_differs_from_viterbi(onegin):
    emissions = {"family": "poisson", "rates": [1, 1, 1]}
    onegin.write(
        "model.json",
        {
            "start": [0.4, 0.3, 0.3],
            "transitions": [[1, 0, 0], [0, 1, 0], [0, 1, 0]],
            "emissions": emissions,
        },
    )
    for algorithm, path in ("viterbi", "00"), ("posterior", "01"):
        rows = onegin.table(
            "decode", "model.json", "-", "--algorithm", algorithm, input="n\n1\n1\n"
        )
        assert "".join(row["state"] for row in rows) == path


def test_decode_echoes_the_rows(onegin, moods):
    text = 'note,mood,state\n"a, b", happy ,1.50\n'
    assert (
        onegin.run("decode", moods[0], "-", input=text).stdout
        == 'note,mood,input_state,state\n"a, b", happy ,1.50,sunny\n'
    )


def test_the_example_recovers_its_model(onegin, examples):
    fit = onegin.json("fit", examples / "machine.csv")
    assert (fit["states"], fit["columns"], fit["converged"]) == (3, ["power", "vibration"], True)
    assert [power for power, _ in fit["model"]["emissions"]["means"]] == pytest.approx(
        [2, 6, 8], abs=0.3
    )
    assert fit["bic"] == pytest.approx(23 * math.log(500) - 2 * fit["log_likelihood"])


def test_a_sample_follows_its_model_and_its_seed(onegin, moods):
    rows = onegin.table("sample", moods[0], "--steps", 10000, "--sequences", 2)
    assert [row["sequence"] for row in rows] == ["0"] * 10000 + ["1"] * 10000
    assert sum(row["mood"] == "happy" for row in rows) / len(rows) == pytest.approx(2 / 3, abs=0.02)
    first, again, other = (onegin.table("sample", moods[0], "--seed", seed) for seed in (1, 1, 2))
    assert first == again != other


def test_labels_name_the_states(onegin):
    onegin.write("data.csv", "x,kind\n1,low\n2,low\n3,low\n11,high\n13,high\n2,\n")
    model = onegin.json("fit", "data.csv", "--labels", "kind", "-o", "model.json")["model"]
    assert model["states"] == ["high", "low"]
    assert model["emissions"]["means"] == [[pytest.approx(12)], [pytest.approx(2)]]
    assert onegin.table("decode", "model.json", "data.csv")[-1]["state"] == "low"
    assert "more than the 1 asked for" in onegin.error(
        "fit", "data.csv", "--labels", "kind", "--states", 1
    )


def test_default_families_and_columns(onegin):
    rows = "".join(
        f"{2000 + row},{row % 2},{'abc'[row % 3]},{row * 7 % 11},\n" for row in range(30)
    )
    model = onegin.json(
        "fit", onegin.write("data.csv", "n,flag,word,x,blank\n" + rows), "--states", 1
    )["model"]
    assert [part["family"] for part in model["emissions"]["parts"]] == [
        "categorical",
        "categorical",
        "gaussian",
    ]


def test_a_model_remembers_by_time_and_interval(onegin):
    rows = "".join(
        f"{step * 5},{name},{step * 7 % 11}\n" for step in range(20, 0, -1) for name in "ab"
    )
    onegin.run(
        "fit",
        onegin.write("data.csv", "t,id,x\n" + rows),
        "--states",
        1,
        "--by",
        "id",
        "--time",
        "t",
        "-o",
        "model.json",
    )
    result = onegin.json("score", "model.json", "-", input="t,id,x\n0,c,1\n20,c,2\n0,d,3\n")
    assert (result["sequences"], result["steps"]) == (2, 6)


def test_init_frozen_and_prior(onegin, moods):
    options = ("--init", moods[0], "--frozen", "transitions,start", "--prior", "probabilities=1e9")
    model = onegin.json("fit", moods[1], *options)["model"]
    assert (model["states"], model["transitions"]) == (["sunny", "rainy"], [[0.8, 0.2], [0.4, 0.6]])
    assert model["emissions"]["probabilities"] == [pytest.approx([0.5, 0.5])] * 2


@pytest.mark.parametrize(
    ("file", "options", "log_likelihood"),
    [
        ("earthquakes/earthquakes.csv", "--family poisson --states 2", -341.8787),
        ("earthquakes/earthquakes.csv", "--family poisson --states 3", -328.5275),
        ("nile/nile.csv", "--states 2", -629.8045),
        ("geyser/geyser.csv", "--columns waiting --states 3", -1050.3262),
        ("sp500/sp500_returns.csv", "--states 2", -3492.9875),
        ("lambda_phage/lambda.fa", "--states 2", -66678.0713),
        ("speed/speed.csv", "--by series --columns rt,corr --states 2", -296.10778),
        (
            "elk/elk.csv",
            "--by id --columns step,angle --family step=gamma,angle=von-mises -k 2",
            -1892.9745,
        ),
        ("english_text/federalist_50000.txt", "--states 1", -141528.12),
        ("onegin/onegin_20000_letters.txt", "--states 1", -61553.19),
    ],
)
def test_reference_fits(onegin, reference, file, options, log_likelihood):
    fit = onegin.json(
        "fit", reference / file, "--start", "free", "-o", "model.json", *options.split()
    )
    assert fit["log_likelihood"] == pytest.approx(log_likelihood, abs=0.01)
    assert onegin.score("model.json", reference / file) == fit["log_likelihood"]


def test_an_impossible_sequence_is_named(onegin):
    emissions = {"family": "poisson", "rates": [0]}
    onegin.write("model.json", {"by": "id", "transitions": [[1]], "emissions": emissions})
    onegin.write("data.csv", "id,n\na,0\nb,0\na,0\nb,4\n")
    assert onegin.score("model.json", "data.csv") == "-inf"
    assert 'data.csv, line 5: sequence "b" is impossible' in onegin.error(
        "decode", "model.json", "data.csv"
    )


def test_a_failure_leaves_the_old_file(onegin, examples):
    onegin.write("model.json", "old")
    onegin.write("data.csv", "t,units\n3,4\n1,-3\n2,5\n")
    error = onegin.error(
        "fit", "data.csv", "--time", "t", "--family", "poisson", "-o", "model.json"
    )
    assert 'data.csv, line 3, column "units": -3 is not a count' in error

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    error = onegin.error(
        "fit", examples / "machine.csv", "--states", 1, "-o", "model.json", preexec_fn=fill_disk
    )
    assert "cannot write model.json" in error
    assert (onegin.folder / "model.json").read_text() == "old"
    assert sorted(os.listdir(onegin.folder)) == ["data.csv", "model.json"]


def test_a_closed_pipe_ends_quietly(onegin, moods):
    arguments = [onegin.path, "sample", moods[0], "--steps", "1000000"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"mood,state\n"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_progress_shows_only_on_a_terminal(onegin, examples):
    arguments = ["fit", examples / "machine.csv", "--states", "6", "--effort", "30"]
    reader, terminal = pty.openpty()
    with subprocess.Popen(
        [onegin.path, *arguments], stdout=subprocess.DEVNULL, stderr=terminal
    ) as process:
        os.close(terminal)
        assert b"6 states" in os.read(reader, 100)
        process.kill()
    os.close(reader)
    assert onegin.run(*arguments[:2], "--states", 3).stderr == ""


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(onegin, command):
    assert f"Examples:\n  onegin {command} " in onegin.run(command, "--help").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "fot",
        "fit",
        "fit x --states 0",
        "fit x --states 5..2",
        "fit x --family normal",
        "fit x --seed -1",
        "fit x --effort nan",
        "sample m --steps many",
        "score - -",
        "decode m x --segments --posteriors",
    ],
)
def test_bad_usage(onegin, arguments):
    assert "--help" in onegin.error(*arguments.split(), status=2)


def test_a_binomial_takes_its_trials(onegin):
    tosses = onegin.write("tosses.csv", "heads\n6\n1\n2\n")
    fit = onegin.json("fit", tosses, "--family", "heads=binomial:10", "-k", 1)
    assert fit["log_likelihood"] == pytest.approx(math.log(210 * 10 * 45 * 0.3**9 * 0.7**21))


def test_wide_characters_keep_a_summary_aligned(onegin):
    data = onegin.write("cities.csv", "x,city\n1,東京\n2,Rome\n1.5,東京\n4,Rome\n")
    lines = onegin.run("fit", data, "--labels", "city").stdout.replace("東京", "1234").splitlines()
    names, shares = (line for line in lines if line.startswith(("State ", "share ")))
    assert len(names) == len(shares)
