"""What the grid does not show: short calls, sparse chains, threads and reading files."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from contenders import with_hmmlearn, with_onegin
from measure import seconds
from workloads import OPERATIONS, draw_model

import onegin


def short_calls() -> Iterator[str]:
    workload = draw_model(0, "diagonal", 4, 1).sampled(np.array([10]))
    model, peer = workload.model(), with_hmmlearn("log", workload)
    for operation in OPERATIONS[:3]:
        ours = seconds(partial(getattr(model, operation), workload.data))
        lead = seconds(peer[operation]) / ours
        yield f"| {operation} of 10 rows | {ours * 1e6:.1f} µs, {lead:.0f}x hmmlearn |"


def sparse_chains() -> Iterator[str]:
    from scipy.sparse import csr_array

    random = np.random.default_rng(0)
    for states in (1000, 10_000):
        origins = np.repeat(np.arange(states), 3)
        destinations = (origins + np.tile([0, 1, states // 3], states)) % states
        model = onegin.HMM(
            np.full(states, 1 / states),
            csr_array((np.full(3 * states, 1 / 3), (origins, destinations))),
            onegin.Categorical(random.dirichlet(np.ones(16), states)),
        )
        data = model.sample(2000).observations
        times = [
            seconds(partial(method, data, threads=1)) / len(data) / (3 * states) * 1e9
            for method in (model.log_likelihood, model.viterbi, model.statistics)
        ]
        figures = ", ".join(f"{time:.1f}" for time in times)
        yield (
            f"| {states:,} states with 3 successors: likelihood, Viterbi, E-step "
            f"| {figures} ns per row and transition |"
        )


def two_threads() -> Iterator[str]:
    for layout, lengths in {"one sequence": [2_000_000], "many": [100] * 20_000}.items():
        workload = draw_model(0, "diagonal", 8, 4).sampled(np.array(lengths))
        one, two = with_onegin(workload, 1), with_onegin(workload, 2)
        gains = [f"{seconds(one[name]) / seconds(two[name]):.2f}x" for name in OPERATIONS]
        yield f"| Two threads, {layout}: the four operations | {', '.join(gains)} |"


def reading(command: str) -> Iterator[str]:
    import pandas as pd

    workload = draw_model(0, "diagonal", 3, 3).sampled(np.array([2_000_000]))
    with tempfile.TemporaryDirectory() as folder:
        data, model = Path(folder, "data.csv"), Path(folder, "model.json")
        pd.DataFrame(workload.data.round(5), columns=list("abc")).to_csv(data, index=False)
        workload.model().save(model)
        pandas = seconds(partial(pd.read_csv, data))
        for name in ("score", "decode"):
            run = partial(subprocess.run, stdout=subprocess.DEVNULL, check=True)
            arguments = [command, name, str(model), str(data), "--threads"]
            shares = [f"{seconds(partial(run, [*arguments, n])) / pandas:.2f}" for n in "12"]
            yield (
                f"| `onegin {name}` on 2 million rows of 3 numbers, one and two threads "
                f"| {' and '.join(shares)} of the time of `pandas.read_csv` |"
            )


def report() -> str:
    lines = ["| Measurement | Result |", "|---|---|"]
    lines += [*short_calls(), *sparse_chains(), *two_threads()]
    if command := shutil.which("onegin"):
        lines += reading(command)
    return "\n".join(lines)
