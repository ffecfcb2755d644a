"""Timing, and checking that two libraries did the same work."""

from __future__ import annotations

import math
import resource
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from contenders import Operations, with_onegin
from workloads import Workload

SECONDS_PER_PEER_CALL = 0.05


def seconds(call: Callable[[], Any], budget: float = 0.1) -> float:
    """The best of at least three runs, and of as many as fit in the budget."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < budget:
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
    return min(times)


def processor_time() -> float:
    """Of this process and of those that it has waited for."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def processor_seconds(call: Callable[[], Any], budget: float = 0.15) -> float:
    """The best of as many runs as fit in the budget."""
    times: list[float] = []
    while sum(times) < budget:
        began = processor_time()
        call()
        times.append(processor_time() - began)
    return min(times)


def duration(elapsed: float) -> str:
    """To two digits, which is all that the noise allows."""
    rounded = float(f"{elapsed:.2g}")
    scale, unit = (1e6, "µs") if rounded < 1e-3 else (1e3, "ms") if rounded < 1 else (1, "s")
    return f"{rounded * scale:g} {unit}"


def nanoseconds_per_row(workload: Workload, call: Callable[[], Any]) -> float:
    return 1e9 * seconds(call) / workload.rows


def agree(workload: Workload, operation: str, ours: Any, theirs: Any) -> bool:
    theirs = np.asarray(theirs)
    if operation == "viterbi":  # Paths may tie.
        model = workload.model()
        ours, theirs = (
            model.log_probability(workload.data, path, workload.lengths) for path in (ours, theirs)
        )
    if operation == "baum_welch":  # Libraries differ on states that the data never leave.
        used = workload.model().statistics(workload.data, workload.lengths).transitions.sum(1) > 0.1
        ours, theirs = ours[used], theirs[used]
    tolerance = 1e-6 if np.ndim(ours) else 1e-9 * abs(ours)
    return bool(np.all(np.abs(ours - theirs) <= tolerance))


def time_peer(peer: Callable[[Workload], Operations], workload: Workload) -> dict[str, float]:
    """Nanoseconds per row of each operation that the peer gets right.

    A slow peer is timed on the first rows only, which if anything favours it.
    """
    try:
        trial = workload.head(500)
        probe = peer(trial).get("posteriors")
        rows = SECONDS_PER_PEER_CALL * trial.rows / seconds(probe, 0) if probe else 0
        workload = workload.head(max(500, 100 * int(rows / 100)))
        ours = with_onegin(workload)
        return {
            operation: nanoseconds_per_row(workload, call)
            for operation, call in peer(workload).items()
            if agree(workload, operation, ours[operation](), call())
        }
    except ValueError:  # hmmlearn's scaling mode reports underflow so.
        return {}


def time_onegin(workload: Workload) -> dict[str, float]:
    calls = with_onegin(workload)
    return {operation: nanoseconds_per_row(workload, call) for operation, call in calls.items()}


def geometric_mean(values: Iterable[float]) -> float:
    logs = [math.log(value) for value in values]
    return math.exp(sum(logs) / len(logs))
