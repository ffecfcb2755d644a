"""Data in pieces must give what they give whole. All the data are simulated."""

import io
import json
import resource
import signal
import subprocess
import time

import numpy as np
import pandas as pd
import pytest

PIECES = ("--memory", "1M")
SHORT = ("--max-iterations", 4)


def regimes(rows, seed, mean_run=200):
    return np.cumsum(np.random.default_rng(seed).random(rows) < 1 / mean_run) % 2


def bases(rows, seed):
    rich = np.random.default_rng(seed + 1).random(rows) < 0.3 + 0.4 * regimes(rows, seed)
    side = np.random.default_rng(seed + 2).integers(0, 2, rows)
    return np.frombuffer(b"ATCG", np.uint8)[2 * rich + side].tobytes()


def record(name, letters):
    lines = (letters[at : at + 70] for at in range(0, len(letters), 70))
    return b">" + name + b"\n" + b"\n".join(lines) + b"\n"


@pytest.fixture
def genome(onegin):
    """It begins with more N's than a piece holds, and has an empty record."""
    first = b"N" * 600_000 + bases(500_000, 1) + b"N" * 999 + bases(300_000, 4)
    onegin.write("g.fa", record(b"one", first) + b">none\n" + record(b"two", bases(200_000, 7)))
    onegin.write("small.fa", record(b"small", bases(20_000, 9)))
    onegin.run("fit", "small.fa", "--states", 2, "-o", "m.json")
    return ["g.fa"]


@pytest.fixture
def logs(onegin):
    """Ids that span files, gaps in time, missing cells, and a symbol that comes late."""
    rows, random = 40_000, np.random.default_rng(3)
    table = pd.DataFrame(
        {
            "id": np.arange(rows) // 9000,
            "time": np.cumsum(1 + 2 * (random.random(rows) < 0.01)),
            "x": np.round(random.normal(3 * regimes(rows, 5)), 3),
            "kind": random.choice(["a", "b"], rows),
        }
    )
    table.loc[random.random(rows) < 0.01, "x"] = np.nan
    table.loc[35_000:35_010, "kind"] = "c"
    for part in range(8):
        onegin.write(f"log{part}.csv", table[part * 5000 :][:5000].to_csv(index=False))
    onegin.run("fit", "log*.csv", "--by", "id", "--time", "time", "--states", 2, "-o", "m.json")
    return ["log*.csv"]


@pytest.fixture(params=["genome", "logs"])
def data(request):
    return request.getfixturevalue(request.param)


def both(onegin, *arguments):
    return [onegin.run(*arguments, *memory).stdout for memory in (PIECES, ())]


def test_score(onegin, data):
    pieces, whole = map(
        json.loads, both(onegin, "score", "m.json", *data, "--per-sequence", "--json")
    )
    for name in ("log_likelihood", "log_likelihoods"):
        assert pieces[name] == pytest.approx(whole[name], rel=1e-12)
    for name in ("ids", "steps", "sequences"):
        assert pieces[name] == whole[name]


@pytest.mark.parametrize("options", [(), ("--segments",), ("--algorithm", "posterior")])
def test_decode(onegin, data, options):
    pieces, whole = both(onegin, "decode", "m.json", *data, *options)
    assert hash(pieces) == hash(whole)


def test_posteriors(onegin, logs):
    texts = both(onegin, "decode", "m.json", *logs, "--posteriors")
    pieces, whole = (pd.read_csv(io.StringIO(text)) for text in texts)
    pd.testing.assert_frame_equal(pieces, whole, rtol=0, atol=1e-10)


def test_fit_from_a_model(onegin, data):
    pieces, whole = map(
        json.loads, both(onegin, "fit", *data, "--init", "m.json", *SHORT, "--json")
    )
    for name in ("log_likelihood", "bic"):
        assert pieces[name] == pytest.approx(whole[name], rel=1e-12)


def test_fit_searches(onegin, data):
    roles = ("--by", "id", "--time", "time") if "log" in data[0] else ()
    pieces, whole = map(json.loads, both(onegin, "fit", *data, *roles, "--states", 2, "--json"))
    assert pieces["log_likelihood"] == pytest.approx(whole["log_likelihood"], abs=1e-3)
    assert "pieces" in onegin.run("fit", *data, *roles, "--states", 1, *PIECES).stdout


@pytest.mark.parametrize("form", [(), ("--mean-adjusted", "shared")])
def test_lags(onegin, logs, form):
    roles = ("--by", "id", "--columns", "x", "--states", 2, "--lags", 2, *form)
    assert "pieces" in onegin.run("fit", *logs, *roles, *SHORT, *PIECES, "-o", "lags.json").stdout
    fits = both(onegin, "fit", *logs, "--init", "lags.json", *SHORT, "--json")
    scores = both(onegin, "score", "lags.json", *logs, "--json")
    for texts, name in (fits, "bic"), (scores, "log_likelihood"):
        pieces, whole = (json.loads(text)[name] for text in texts)
        assert pieces == pytest.approx(whole, rel=1e-11)
    pieces, whole = both(onegin, "decode", "lags.json", *logs)
    assert hash(pieces) == hash(whole)


@pytest.mark.parametrize(("family", "rare"), [("gamma", 0), ("binomial", 30)])
def test_a_rare_value_shapes_the_family(onegin, family, rare):
    values = 1 + np.random.default_rng(2).binomial(9, 0.4, 2_000_000)
    values[1_234_567] = rare
    onegin.write("t.csv", "x\n" + "\n".join(map(str, values.tolist())))
    fits = both(onegin, "fit", "t.csv", "--family", family, "--states", 1, "--json")
    pieces, whole = (json.loads(text)["log_likelihood"] for text in fits)
    assert pieces == pytest.approx(whole, rel=1e-9)


def test_one_long_table_of_any_dialect(onegin, examples):
    values = np.round(np.random.default_rng(1).normal(2, 1, 500_000), 2)
    onegin.write(
        "t.csv", "note;power;vibration\r\n" + "".join(f'"a;b";{x};0.4\r\n' for x in values)
    )
    pieces, whole = both(onegin, "decode", examples / "machine.json", "t.csv")
    assert hash(pieces) == hash(whole)


def test_faults_have_their_places(onegin):
    for part in range(3):
        lines = ["-3" if (part, row) == (2, 77) else str(row % 7) for row in range(20_000)]
        onegin.write(f"n{part}.csv", "\n".join(["units", *lines]))
    onegin.run("fit", "n0.csv", "--family", "poisson", "--states", 2, *SHORT, "-o", "m.json")
    assert "n2.csv, line 79" in onegin.error("score", "m.json", "n?.csv", *PIECES)
    message = onegin.error("fit", "n?.csv", "--family", "poisson", "--states", 2, *PIECES)
    assert "78 steps after n1.csv, line 20001" in message


def test_what_cannot_be_done_in_pieces(onegin, logs):
    assert "out of order" in onegin.error("score", "m.json", "log[04].csv", "log1.csv", *PIECES)
    backwards = ("log[2-3].csv", "log1.csv", "--by", "kind")
    assert "out of order" in onegin.error("fit", *backwards, *PIECES)
    assert "in memory" in onegin.error("fit", *logs, "--init", "m.json", "--intervals", *PIECES)
    text = (onegin.folder / "log0.csv").read_text()
    piped = onegin.error("decode", "m.json", "-", "--memory", "1K", input=text)
    assert "cannot be read twice" in piped
    assert "500M" in onegin.error("score", "m.json", *logs, "--memory", "12", status=2)


@pytest.mark.parametrize("limit", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
def test_under_a_cap(onegin, genome, limit):
    line = bases(1_000_000, 1) + b"N\n"
    onegin.write("long.fa", b">long\n" + line * 30)
    if subprocess.run(["sh", "-c", 'ulimit -v 1000000; "$0" --version', onegin.path]).returncode:
        pytest.skip("a sanitizer needs more address space")
    capped = {"preexec_fn": lambda: resource.setrlimit(limit, (150 << 20, 150 << 20))}
    whole = onegin.score("m.json", "long.fa")
    assert onegin.score("m.json", "long.fa", **capped) == pytest.approx(whole, rel=1e-12)
    onegin.run("decode", "m.json", "long.fa", "--segments", "-o", "runs.csv", **capped)
    fit = onegin.json("fit", "long.fa", "--init", "m.json", "--max-iterations", 1, **capped)
    assert fit["log_likelihood"] > whole


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_fit_resumes_to_the_same_result(onegin, genome, stop):
    checkpoint = onegin.folder / "again.json.checkpoint"
    fit = ["fit", "g.fa", "--states", "3", "--tolerance", "0", "--max-iterations", "30"]
    with subprocess.Popen(
        [onegin.path, *fit[:-1], "9999", "-o", "again.json"], cwd=onegin.folder
    ) as run:
        while run.poll() is None and not (checkpoint.exists() and checkpoint.stat().st_size > 999):
            time.sleep(0.01)
        run.send_signal(stop)
    checkpoint.write_bytes(checkpoint.read_bytes()[:-5])  # As if it had stopped in a record.
    assert "resuming" in onegin.run(*fit, "-o", "again.json").stderr
    assert not checkpoint.exists()
    onegin.run(*fit, "-o", "once.json")
    assert (onegin.folder / "again.json").read_text() == (onegin.folder / "once.json").read_text()


def test_another_file_is_not_taken_for_a_checkpoint(onegin, examples):
    onegin.write("notes.txt", "keep me")
    data = examples / "machine.csv"
    assert "not a checkpoint" in onegin.error("fit", data, "--checkpoint", "notes.txt")
    assert (onegin.folder / "notes.txt").read_text() == "keep me"
