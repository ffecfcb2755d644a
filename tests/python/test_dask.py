"""Over a real cluster on loopback, results must be the local ones. The data are simulated."""

import os
import signal

import numpy as np
import pandas as pd
import pytest

import onegin

distributed = pytest.importorskip("distributed")
dd = pytest.importorskip("dask.dataframe")
db = pytest.importorskip("dask.bag")
remote = pytest.importorskip("onegin.dask")

ROLES = {"by": "id", "time": "time"}


def gaussian_model(stay, means):
    moves = [[stay, 1 - stay], [1 - stay, stay]]
    emissions = onegin.Gaussian([[mean] for mean in means], variances=[[1], [1.5]])
    return onegin.HMM([0.5, 0.5], moves, emissions, columns=["x"])


START = gaussian_model(0.7, [0.5, 1])


@pytest.fixture(scope="module")
def table():
    """The second sequence spans three of five partitions."""
    x = gaussian_model(0.95, [0, 2]).sample(5000, seed=1).observations.ravel()
    ids = np.repeat(["a", "b", "c", "d"], [700, 2300, 1001, 999])
    return pd.DataFrame({"id": ids, "time": np.arange(5000) + (np.arange(5000) >= 2000), "x": x})


@pytest.fixture
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    cluster = distributed.LocalCluster(n_workers=2, processes=True, **options)
    with cluster, distributed.Client(cluster) as client:
        yield client


def assert_same(found, expected):
    assert found.log_likelihood == pytest.approx(expected.log_likelihood, rel=1e-12)
    assert found.bic == pytest.approx(expected.bic, rel=1e-12)
    for part in (
        lambda model: model.start,
        lambda model: model.transitions,
        lambda model: model.emissions.means,
        lambda model: model.emissions.variances,
    ):
        np.testing.assert_allclose(part(found.model), part(expected.model), rtol=0, atol=1e-9)


def test_a_cluster_gives_the_local_fit_even_if_a_worker_is_killed(client, table, tmp_path):
    options = {"init": START, "max_iterations": 6, **ROLES}
    local = onegin.fit(table, **options)
    dd.from_pandas(table, npartitions=5).to_parquet(tmp_path / "rows")
    assert_same(remote.fit(tmp_path / "rows", **options), local)

    workers = list(client.run(os.getpid).values())

    def kill_one(progress):
        if progress.iteration >= 2 and len(workers) == 2:
            os.kill(workers.pop(), signal.SIGKILL)

    assert_same(remote.fit(tmp_path / "rows", progress=kill_one, **options), local)
    assert len(workers) == 1


@pytest.mark.filterwarnings("ignore:.*gap")
@pytest.mark.parametrize("model", [START, gaussian_model(1, [1, 1.001])], ids=["mixing", "frozen"])
@pytest.mark.parametrize("roles", [{}, ROLES], ids=["one", "several"])
def test_score_and_decode(table, model, roles):
    frame = dd.from_pandas(table, npartitions=10)
    expected = model.log_likelihood(table, **roles)
    assert remote.score(model, frame, **roles) == pytest.approx(expected, rel=1e-12)
    decoded = remote.decode(model, frame, posteriors=True, **roles).compute()
    assert decoded["x"].equals(table["x"])
    np.testing.assert_array_equal(decoded["state"], model.viterbi(table, **roles).states)
    np.testing.assert_allclose(decoded[["p_0", "p_1"]], model.posteriors(table, **roles), atol=1e-9)


def test_interleaved_ids_and_empty_partitions(table):
    mixed = table.assign(id=np.arange(len(table)) % 3)
    frame = dd.from_pandas(mixed, npartitions=5)
    frame, mixed = frame[frame["time"] > 1500], mixed[mixed["time"] > 1500]
    assert remote.score(START, frame, by="id") == pytest.approx(
        START.log_likelihood(mixed, by="id"), rel=1e-12
    )
    states = remote.decode(START, frame, by="id").compute().sort_index()["state"]
    np.testing.assert_array_equal(states, START.viterbi(mixed, by="id").states)


def test_times_out_of_order_are_refused(table):
    frame = dd.from_pandas(table[::-1].reset_index(drop=True), npartitions=3)
    with pytest.raises(onegin.Error, match="out of order"):
        remote.score(START, frame, time="time")


def test_a_search_over_csv_files_with_a_late_symbol(table, tmp_path):
    kinds = np.where(table["x"] > 1, "high", "low").astype(object)
    kinds[4500:4510] = "idle"
    table = table.assign(kind=kinds, x=np.random.default_rng(1).normal(table["x"]))
    dd.from_pandas(table, npartitions=3).to_csv(tmp_path / "part*.csv", index=False)
    found = remote.fit(tmp_path / "part*.csv", states=2, **ROLES)
    local = onegin.fit(table, states=2, **ROLES)
    assert found.model.symbols == local.model.symbols
    assert found.log_likelihood == pytest.approx(local.log_likelihood, abs=1e-4)


def test_a_bag_of_sequences(table):
    sequences = np.split(table["x"].to_numpy(), [100, 130, 2000, 4000])
    bag = db.from_sequence(sequences, npartitions=3)
    options = {"init": START, "max_iterations": 3}
    assert_same(remote.fit(bag, **options), onegin.fit(sequences, **options))
    decoded = remote.decode(START, bag).compute(scheduler="sync")
    np.testing.assert_array_equal(pd.concat(decoded)["state"], START.viterbi(sequences).states)
