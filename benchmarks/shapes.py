"""Random shapes off the standard grid, beside hmmlearn's faster mode that gets them right."""

from __future__ import annotations

import itertools
import sys
from dataclasses import replace
from functools import partial

import numpy as np
from contenders import with_hmmlearn
from measure import geometric_mean, time_onegin, time_peer
from workloads import OPERATIONS, Workload, off_grid


def with_gaps(workload: Workload) -> Workload:
    """A tenth of the cells go missing. hmmlearn cannot take that, so it gets the whole data."""
    gaps = np.random.default_rng(0).random(workload.data.shape) < 0.1
    return replace(workload, data=np.where(gaps, np.nan, workload.data))


def report(seed: int, count: int) -> str:
    leads: list[tuple[float, str]] = []
    for workload in itertools.islice(off_grid(seed), count):
        modes = [time_peer(partial(with_hmmlearn, mode), workload) for mode in ("log", "scaling")]
        ours = time_onegin(with_gaps(workload) if workload.name.endswith("missing") else workload)
        line = []
        for operation in OPERATIONS:
            times = [mode[operation] for mode in modes if operation in mode]
            if not times:
                print(f"hmmlearn disagrees on {operation}: {workload.name}", file=sys.stderr)
                continue
            leads.append((min(times) / ours[operation], f"{workload.name} | {operation}"))
            line.append(f"{ours[operation]:6.0f} ns {leads[-1][0]:5.1f}x")
        print(*line, workload.name, file=sys.stderr)
    worst = [f"| {name} | {lead:.1f}x |" for lead, name in sorted(leads)[:5]]
    mean = geometric_mean(lead for lead, _ in leads)
    return "\n".join(
        [
            f"{count} shapes from seed {seed}, four operations each: {mean:.0f}x hmmlearn's faster",
            "correct mode (geometric mean). The five least leads:",
            "",
            "| Shape | Operation | Lead |",
            "|---|---|---|",
            *worst,
        ]
    )
