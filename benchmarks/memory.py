"""The memory that calls need beyond their input and output, on 20 million simulated steps."""

from __future__ import annotations

import multiprocessing
import re
from pathlib import Path

import numpy as np

import onegin

STEPS = 20_000_000
STATES = 8
CALLS = ("log_likelihood", "statistics", "viterbi", "posteriors")
CASES = {
    "One sequence": (0.9, 2.0, STEPS),
    "One sequence whose states stay with 0.99999, under weak emissions": (0.99999, 0.01, STEPS),
    "2 million sequences of 10 steps": (0.9, 2.0, 10),
}


def peak_bytes() -> int:
    found = re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
    assert found is not None
    return 1024 * int(found[1])


def growth(call: str, stay: float, spacing: float, length: int) -> float:
    """In megabytes. It runs in a fresh process, whose peak no earlier call has raised."""
    transitions = np.full((STATES, STATES), (1 - stay) / (STATES - 1))
    np.fill_diagonal(transitions, stay)
    means = spacing * np.arange(STATES)[:, None]
    emissions = onegin.Gaussian(means, variances=np.ones_like(means))
    model = onegin.HMM(np.full(STATES, 1 / STATES), transitions, emissions)
    data = np.random.default_rng(0).normal(means.mean(), 1 + spacing, STEPS)
    lengths = np.full(STEPS // length, length)
    before = peak_bytes()
    result = getattr(model, call)(data, lengths, threads=2)
    output = getattr(getattr(result, "states", result), "nbytes", 0)
    return (peak_bytes() - before - output) / 1e6


if __name__ == "__main__":
    print("| Data | Likelihood | Training pass | Viterbi | Posteriors |\n|---|---|---|---|---|")
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        for name, case in CASES.items():
            figures = [f"{pool.apply(growth, (call, *case)):.0f} MB" for call in CALLS]
            print(f"| {name} | {' | '.join(figures)} |")
