"""What an iteration costs on a local Dask cluster, on simulated data."""

import pickle
import time

import dask.dataframe as dd
import distributed
import numpy as np
import pandas as pd

import onegin
from onegin.dask._cluster import Cluster

STATES, PARTITIONS, PASSES = 4, 8, 3


def main():
    moves = np.full((STATES, STATES), 0.02) + 0.92 * np.eye(STATES)
    emissions = onegin.Gaussian(np.arange(STATES)[:, None], variances=np.ones((STATES, 1)))
    model = onegin.HMM(np.ones(STATES) / STATES, moves, emissions, columns=["x"])
    values = model.sample(4_000_000).observations.ravel()
    statistics = model.statistics(values[:100])
    print(f"model {len(pickle.dumps(model))} B, statistics {len(pickle.dumps(statistics))} B")
    start = time.process_time()
    model.statistics(values, threads=1)
    print(f"a local pass over {len(values)} rows: {time.process_time() - start:.3f} s of CPU")

    local = distributed.LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None)
    with local, distributed.Client(local) as client:

        def clocks():
            workers = sum(client.run(time.process_time).values())
            return np.array([time.perf_counter(), time.process_time(), workers])

        for rows in (8_000, len(values)):
            frame = dd.from_pandas(pd.DataFrame({"x": values[:rows]}), npartitions=PARTITIONS)
            cluster = Cluster(frame, {}, model)
            before = clocks()
            for _ in range(PASSES):
                cluster.statistics(model._native)
            wall, head, workers = (clocks() - before) / PASSES
            print(
                f"{rows} rows: {wall:.3f} s; CPU {head:.3f} s scheduling, {workers:.3f} s working"
            )


if __name__ == "__main__":
    main()
