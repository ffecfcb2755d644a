import csv
import json
import math
import select
import signal
import subprocess

import pytest

MODEL = {
    "states": ["low", "high"],
    "columns": ["x"],
    "start": [0.5, 0.5],
    "transitions": [[0.9, 0.1], [0.2, 0.8]],
    "emissions": {"family": "poisson", "rates": [[2], [9]]},
}
VALUES = [1, 3, 2, 11, 8, 5, 9, 0, 2, 12, 4, 1]


def by_hand(values):
    """Each row's probability of "high" and its predictive log-likelihood."""
    high = 0.5
    for x in values:
        weights = [1 - high, high]
        if x is not None:
            rates = zip(weights, (2, 9), strict=True)
            weights = [p * rate**x * math.exp(-rate) / math.factorial(x) for p, rate in rates]
        filtered = weights[1] / sum(weights)
        yield pytest.approx((filtered, math.log(sum(weights))), abs=1e-12)
        high = 0.1 + 0.7 * filtered


def answers(rows):
    return [(float(row["p_high"]), float(row["log_likelihood"])) for row in rows]


def column(values):
    return "x\n" + "".join(f"{x}\n" for x in values)


@pytest.fixture
def model(onegin):
    return onegin.write("model.json", MODEL)


def converse(onegin, arguments, lines, terminate=False):
    """Sends each line only once the one before has been answered."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    replies = []
    with subprocess.Popen([onegin.path, "filter", *arguments], cwd=onegin.folder, **pipes) as child:
        for line in lines:
            child.stdin.write(line.encode() + b"\n")
            assert select.select([child.stdout], [], [], 30)[0], f"no answer to {line}"
            replies.append(child.stdout.readline().decode())
        if terminate:
            child.terminate()
            child.wait(30)
        child.communicate(
            timeout=30
        )  # Closing the pipe on an unread reply would end it by SIGPIPE.
    assert child.returncode == (-signal.SIGTERM if terminate else 0)
    return list(csv.DictReader(replies))


@pytest.mark.parametrize("layout", ["{id},{t},{x}", "{x};{id}\r", '"{id}"\t{x}\tsome words'])
def test_interleaved_ids_are_answered_on_an_open_pipe(onegin, model, layout):
    lines = [layout.format(id="ab"[t % 2], t=t, x=x) for t, x in enumerate(VALUES)]
    rows = converse(onegin, [model, "--by", "id"], [layout.format(id="id", t="t", x="x"), *lines])
    assert answers(rows[0::2]) == list(by_hand(VALUES[0::2]))
    assert answers(rows[1::2]) == list(by_hand(VALUES[1::2]))


def test_files_and_pipes_with_and_without_a_header(onegin, model):
    expected = list(by_hand(VALUES))
    assert answers(onegin.table("filter", model, onegin.write("a.csv", column(VALUES)))) == expected
    assert answers(onegin.table("filter", model, input=column(VALUES)[2:-1])) == expected


def test_each_of_several_files_is_a_sequence(onegin, model):
    onegin.write("a.csv", column(VALUES[:5]))
    onegin.write("b.csv", column(VALUES[5:]))
    expected = [*by_hand(VALUES[:5]), *by_hand(VALUES[5:])]
    assert answers(onegin.table("filter", model, "?.csv")) == expected
    assert answers(onegin.table("filter", model, "a.csv", "b.csv")) == expected


def test_missing_cells_in_columns_that_are_met_by_position(onegin, examples):
    lines = ["2,NA", ",", "NA,3", "6,1.4"]
    whole = onegin.run("filter", examples / "machine.json", onegin.write("a.csv", "\n".join(lines)))
    rows = converse(onegin, [examples / "machine.json"], ["power,vibration", *lines])
    bare = converse(
        onegin, [examples / "machine.json"], [*lines, lines[0]]
    )  # One reply is the header.
    assert [row["p_idle"] for row in rows] == [
        line.split(",")[3] for line in whole.stdout.split()[1:]
    ]
    assert [row["p_idle"] for row in bare] == [row["p_idle"] for row in rows]


def test_state_resumes_across_a_gap_in_time(onegin):
    days = [1, 2, 3, 4, 5, 8, 9, 11, 12, 13, 14, 15]
    lines = [f"2025-03-{day:02},{x}\n" for day, x in zip(days, VALUES, strict=True)]
    onegin.write("all.csv", "day,x\n" + "".join(lines))
    onegin.write("first.json", MODEL)
    options = ["--time", "day", "--init", "first.json", "--frozen", "start,transitions,rates"]
    onegin.run("fit", "all.csv", *options, "-o", "timed.json")
    rows = []
    for part in lines[:5], lines[5:]:
        text = "day,x\n" + "".join(part)
        rows += onegin.table("filter", "timed.json", "--state", "state.json", input=text)
    known = dict(zip(days, VALUES, strict=True))
    expected = list(by_hand(known.get(day) for day in range(1, 16)))
    assert answers(rows) == [expected[day - 1] for day in days]
    again = onegin.run("filter", "timed.json", "all.csv", "--state", "state.json", status=1)
    assert "line 2: the time is earlier" in again.stderr


@pytest.mark.parametrize("cell", ["oops", "-3"])
def test_rows_before_a_bad_one_are_answered(onegin, model, cell):
    result = onegin.run("filter", model, input=column([*VALUES, cell, 2]), status=1)
    assert answers(csv.DictReader(result.stdout.splitlines())) == list(by_hand(VALUES))
    assert 'line 14, column "x"' in result.stderr


def test_state_is_saved_on_termination(onegin, model):
    first = converse(onegin, [model, "--state", "state.json"], ["x", *map(str, VALUES[:5])], True)
    rest = onegin.table("filter", model, "--state", "state.json", input=column(VALUES[5:]))
    assert answers(first + rest) == list(by_hand(VALUES))


@pytest.fixture
def timed(onegin):
    """A model with a lag, and the lines of two interleaved ids with gaps in their times."""
    values = enumerate(VALUES * 5)
    lines = [f"{'aab'[t % 3]},{t + t // 20 * 3},{x + t % 7 / 8}\n" for t, x in values]
    onegin.write("all.csv", "id,t,x\n" + "".join(lines))
    regular = "".join(f"a,{t},{x + t % 7 / 8}\n" for t, x in enumerate(VALUES * 9))
    options = ["--by", "id", "--time", "t", "--states", 2, "--lags", 1, "-o", "timed.json"]
    onegin.run("fit", "-", *options, input="id,t,x\n" + regular)
    return lines


@pytest.mark.parametrize(
    "options", [(), ("--lag", 4), ("--viterbi",), ("--viterbi", "--max-delay", 1)]
)
def test_every_option_resumes_to_the_same_output(onegin, timed, options):
    command = ["filter", "timed.json", *options, "--state", "state.json"]
    rows = []
    for first in range(0, len(timed), 7):
        text = "id,t,x\n" + "".join(timed[first : first + 7])
        refused = onegin.run(*command, input=text + f"a,{first + 30},inf\n", status=1)
        rows += csv.DictReader(refused.stdout.splitlines())
    rows += onegin.table(*command, "--finish")
    assert rows == onegin.table("filter", "timed.json", "all.csv", *options)


def test_waiting_rows_keep_their_option(onegin, model):
    first = onegin.run("filter", model, "--lag", 3, "--state", "state.json", input=column(VALUES))
    assert "holds back 3 of the rows" in first.stderr
    assert "--lag 3" in onegin.error("filter", model, "--state", "state.json", input="x\n1\n")


def test_state_does_not_run_ahead_of_an_output_file(onegin, model):
    options = ["--state", "state.json", "-o", "answers.csv"]
    onegin.error("filter", model, *options, input=column([*VALUES, "oops"]))
    assert [path.name for path in onegin.folder.iterdir()] == [model]


def test_update_resumes_to_the_same_model(onegin, timed):
    command = ["update", "timed.json", "--batch", 8]
    for first in range(0, len(timed), 7):
        text = "id,t,x\n" + "".join(timed[first : first + 7])
        onegin.run(*command, "--state", "state.json", input=text)
    resumed = onegin.run(*command, "--state", "state.json", "--finish")
    assert resumed.stdout == onegin.run(*command, "all.csv").stdout


def test_a_damaged_state_is_refused_and_kept(onegin, model):
    onegin.run("filter", model, "--state", "state.json", input=column(VALUES))
    state = json.loads((onegin.folder / "state.json").read_text())
    state["streams"]["0"]["predicted"].append(1)
    onegin.write("state.json", state)
    assert "another shape" in onegin.error("filter", model, "--state", "state.json", input="1\n")
    assert json.loads((onegin.folder / "state.json").read_text()) == state


def test_delayed_answers_equal_those_of_decode(onegin, model):
    decoded = onegin.table("decode", model, "-", "--posteriors", input=column(VALUES))
    path = onegin.table("filter", model, "--viterbi", input=column(VALUES))
    assert [row["state"] for row in path] == [row["state"] for row in decoded]
    smoothed = onegin.table("filter", model, "--lag", 3, input=column(VALUES))
    for row, whole in list(zip(smoothed, decoded, strict=True))[-4:]:
        assert float(row["p_high"]) == pytest.approx(float(whole["p_high"]))


def test_forecast_settles_at_the_stationary_mixture(onegin, model):
    last = onegin.table("forecast", model, "-", "--steps", 100, input=column(VALUES))[-1]
    assert (last["step"], last["x_q0.05"], last["x_q0.5"]) == ("100", "0", "3")
    assert float(last["p_high"]) == pytest.approx(1 / 3)
    assert float(last["x_mean"]) == pytest.approx(13 / 3)


def test_update_follows_a_change(onegin, model):
    later = onegin.write(
        "later.json", MODEL | {"emissions": {"family": "poisson", "rates": [[3], [15]]}}
    )
    rows = onegin.run("sample", later, "--steps", 8000).stdout
    rates = json.loads(onegin.run("update", model, input=rows).stdout)["emissions"]["rates"]
    assert [rate for [rate] in rates] == pytest.approx([3, 15], rel=0.05)
