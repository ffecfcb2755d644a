"""Simulated models and data for the benchmarks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import onegin

Array = NDArray[Any]
OPERATIONS = ("log_likelihood", "viterbi", "posteriors", "baum_welch")


@dataclass(frozen=True)
class Workload:
    """A model as plain arrays, which every library can be built from, and its data."""

    name: str
    family: str
    start: Array
    transitions: Array
    parameters: dict[str, Array]
    data: Array
    lengths: Array

    @property
    def states(self) -> int:
        return len(self.start)

    @property
    def rows(self) -> int:
        return len(self.data)

    def head(self, rows: int) -> Workload:
        """The same with at most so many rows."""
        ends = np.unique(np.minimum(np.cumsum(self.lengths), rows))
        return replace(self, data=self.data[:rows], lengths=np.diff(ends, prepend=0))

    def model(self) -> onegin.HMM:
        families: dict[str, Any] = {
            "categorical": onegin.Categorical,
            "poisson": onegin.Poisson,
            "mixture": onegin.GaussianMixture,
        }
        emissions = families.get(self.family, onegin.Gaussian)(**self.parameters)
        return onegin.HMM(self.start, self.transitions, emissions)

    def sampled(self, lengths: Array, *, apart: bool = False) -> Workload:
        """With one simulated run cut to these lengths, or with each sequence a run `apart`."""
        model = self.model()
        runs = lengths if apart else [lengths.sum()]
        samples = [model.sample(int(steps), seed).observations for seed, steps in enumerate(runs)]
        data = np.concatenate(samples).reshape(lengths.sum(), -1)
        whole = self.family in ("categorical", "poisson")
        return replace(self, data=data.astype(np.int64) if whole else data, lengths=lengths)


def draw_transitions(random: np.random.Generator, states: int, stay: float) -> Array:
    moves = random.exponential(size=(states, states)) * (1 - np.eye(states))
    transitions: Array = (1 - stay) * moves / moves.sum(1, keepdims=True) + stay * np.eye(states)
    return transitions


def draw_parameters(
    random: np.random.Generator, family: str, states: int, width: int, spread: float = 1
) -> dict[str, Array]:
    """`width` counts symbols or columns. The lower `spread`, the more alike are the states."""
    if family == "categorical":
        return {"probabilities": random.dirichlet(np.full(width, spread**-2), states)}
    if family == "poisson":
        return {"rates": 10 * np.exp(0.5 * spread * random.normal(size=(states, width)))}
    shape = (states, 4, width) if family == "mixture" else (states, width)
    means = spread * random.normal(size=shape)
    variances = 1 + min(spread, 1) * random.uniform(-0.5, 0.5, shape)
    if family == "full":
        shared = 0.5 * random.normal(size=(states, width, 1))
        covariances = shared @ shared.swapaxes(1, 2) + variances[..., None] * np.eye(width)
        return {"means": means, "covariances": covariances}
    weights = {"weights": random.dirichlet(np.ones(4), states)} if family == "mixture" else {}
    return {**weights, "means": means, "variances": variances}


def draw_model(
    seed: int, family: str, states: int, width: int, stay: float = 0.9, spread: float = 1
) -> Workload:
    """A workload that has no data yet."""
    random = np.random.default_rng(seed)
    unit = "symbols" if family == "categorical" else "columns"
    return Workload(
        f"{family}, {states} states, {width} {unit}",
        family,
        np.full(states, 1 / states),
        draw_transitions(random, states, stay),
        draw_parameters(random, family, states, width, spread),
        np.empty(0),
        np.empty(0),
    )


def standard(family: str, states: int, features: int, layout: str) -> Workload:
    """The workload of four cells of peers.csv."""
    rows = 200_000 if states < 64 else 50_000 if states < 256 else 20_000
    lengths = np.array([rows]) if layout == "long" else np.full(rows // 100, 100)
    width = 16 if family == "categorical" else features
    return draw_model(states, family, states, width).sampled(lengths)


def draw_lengths(random: np.random.Generator, rows: int) -> tuple[str, Array]:
    longest = int(random.choice([0, 0, 10, 200, 5000]))
    if longest == 0:
        return "one sequence", np.array([rows])
    return f"lengths 1-{longest}", random.integers(1, longest + 1, 2 * rows // longest)


def left_to_right(workload: Workload, length: float) -> Workload:
    """A chain that crosses its states in about so many steps."""
    move = min(0.5, workload.states / length)
    transitions = (1 - move) * np.eye(workload.states) + move * np.eye(workload.states, k=1)
    transitions[-1, -1] = 1
    return replace(workload, start=np.eye(workload.states)[0], transitions=transitions)


def off_grid(seed: int) -> Iterator[Workload]:
    """Shapes drawn at random, each of one of the kinds that slow libraries down."""
    random = np.random.default_rng(seed)
    while True:
        kind = str(random.choice(["plain", "sticky", "left-to-right", "subnormal", "missing"]))
        families = ["diagonal", "full", "poisson", "categorical", "categorical"]
        family = "diagonal" if kind == "subnormal" else str(random.choice(families))
        states = int(random.choice([3, 5, 7, 20, 33]))
        widths = [4, 27, 50_000] if family == "categorical" else [1, 1, 2, 5, 13, 39]
        width = int(random.choice(widths))
        # Neighbours 38 standard deviations apart differ by a factor near 1e-314.
        spread = {"sticky": 0.1, "subnormal": 27}.get(kind, 1) / np.sqrt(width) ** (
            kind in ("sticky", "subnormal") and family != "categorical"
        )
        stay = 0.9999 if kind == "sticky" else random.uniform(0.3, 0.99)
        workload = draw_model(int(random.integers(1 << 30)), family, states, width, stay, spread)
        layout, lengths = draw_lengths(random, 100_000)
        if kind == "left-to-right":
            workload = left_to_right(workload, float(lengths.mean()))
        workload = workload.sampled(lengths, apart=kind == "left-to-right")
        yield replace(workload, name=f"{workload.name}, {layout}, {kind}")
