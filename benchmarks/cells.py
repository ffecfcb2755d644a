"""The 96 standard cells, beside the installed peers and beside the figures of peers.csv."""

from __future__ import annotations

import csv
import itertools
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from contenders import Operations
from measure import geometric_mean, time_onegin, time_peer
from workloads import OPERATIONS, Workload, standard


@dataclass(frozen=True)
class Cell:
    model: str
    layout: str
    operation: str
    ours: float
    """Nanoseconds per row."""
    peers: dict[str, float]
    """The same for each peer that ran here and agreed."""
    recorded_ratio: float
    """In peers.csv, the time of the fastest of eight libraries over that of hmmlearn's scaling."""

    @property
    def measured_lead(self) -> float:
        return min(self.peers.values()) / self.ours

    @property
    def carried_lead(self) -> float:
        return self.peers["hmmlearn scaling"] / self.ours * self.recorded_ratio


def measure_cells(peers: dict[str, Callable[[Workload], Operations]]) -> Iterator[Cell]:
    with Path(__file__).with_name("peers.csv").open() as file:
        records = list(csv.DictReader(file))
    for (family, states, features, layout), group in itertools.groupby(
        records,
        lambda row: (row["family"], int(row["states"]), int(row["features"]), row["layout"]),
    ):
        workload = standard(family, states, features, layout)
        times = {name: time_peer(peer, workload) for name, peer in peers.items()}
        ours = time_onegin(workload)
        for record in group:
            operation = record["operation"]
            cell = Cell(
                workload.name,
                layout,
                operation,
                ours[operation],
                {name: times[name][operation] for name in peers if operation in times[name]},
                float(record["fastest_peer_ns"]) / float(record["hmmlearn_scaling_ns"]),
            )
            others = ", ".join(f"{name} {time:.0f}" for name, time in cell.peers.items())
            print(
                f"{cell.model}, {layout}, {operation}: {cell.ours:.1f}; {others}", file=sys.stderr
            )
            yield cell


def summary(cells: list[Cell]) -> str:
    leads: dict[str, Callable[[Cell], float]] = {
        "Fastest peer in this run": lambda cell: cell.measured_lead,
        "Fastest of eight, carried over": lambda cell: cell.carried_lead,
    }
    if all("hmmlearn log" in cell.peers for cell in cells):
        leads["hmmlearn's default, in this run"] = lambda cell: (
            cell.peers["hmmlearn log"] / cell.ours
        )
    lines = [
        "| Lead over | Least | All cells | Categorical | Continuous |",
        "|---|---|---|---|---|",
    ]
    categorical = [cell for cell in cells if cell.model.startswith("categorical")]
    groups = cells, categorical, [cell for cell in cells if cell not in categorical]
    for name, lead in leads.items():
        figures = min(map(lead, cells)), *(geometric_mean(map(lead, group)) for group in groups)
        lines.append(f"| {name} | " + " | ".join(f"{figure:.1f}x" for figure in figures) + " |")
    return "\n".join(lines)


def table(cells: list[Cell]) -> str:
    lines = [
        "Each entry: nanoseconds per row, then the measured and the carried-over lead.",
        "",
        "| Model | Layout | " + " | ".join(OPERATIONS) + " |",
        "|---" * 6 + "|",
    ]
    for (model, layout), row in itertools.groupby(cells, lambda cell: (cell.model, cell.layout)):
        entries = [f"{c.ours:.1f} ({c.measured_lead:.1f}x, {c.carried_lead:.1f}x)" for c in row]
        lines.append(f"| {model} | {layout} | " + " | ".join(entries) + " |")
    return "\n".join(lines)


def draw_chart(cells: list[Cell], path: Path) -> None:
    import matplotlib.pyplot as plt

    models = list(dict.fromkeys(cell.model for cell in cells))
    figure, axes = plt.subplots(figsize=(8, 4.5), layout="constrained")
    for operation, marker in zip(OPERATIONS, "os^D", strict=True):
        chosen = [cell for cell in cells if cell.operation == operation]
        leads = [min(cell.measured_lead, cell.carried_lead) for cell in chosen]
        rows = [models.index(cell.model) for cell in chosen]
        axes.scatter(leads, rows, marker=marker, label=operation, alpha=0.75)
    ticks = [1, 2, 5, 10, 20, 50]
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick}x" for tick in ticks])
    axes.set_yticks(range(len(models)), models)
    axes.set_xlabel("Lead over the fastest other library (the lower of measured and carried over)")
    axes.invert_yaxis()
    axes.grid(axis="x")
    figure.legend(loc="outside upper right", ncols=4, frameon=False)
    figure.savefig(path)
