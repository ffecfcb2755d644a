"""Times onegin through Python beside other libraries, and writes the figures into the docs.

docs/performance.md lists what it needs.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cells
import limits
import shapes
from contenders import installed_peers
from threadpoolctl import threadpool_limits

import onegin

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


@contextmanager
def one_core() -> Iterator[None]:
    """Some peers have no other switch for their threads."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    with threadpool_limits(1):
        yield
    os.sched_setaffinity(0, cores)


def measure(part: str, options: argparse.Namespace) -> str:
    if part == "limits":
        return limits.report()
    if part == "features":  # In a process of its own, which caps its threads once and for all.
        script = Path(__file__).with_name("features.py")
        arguments = [f"--build={options.build}", f"--seed={options.seed}"]
        return subprocess.check_output([sys.executable, script, *arguments], text=True).strip()
    with one_core():
        if part == "shapes":
            return shapes.report(options.seed, options.shapes)
        peers = installed_peers()
        if part == "avx2":
            before = onegin.instruction_set()
            onegin.use_instruction_set("avx2")
            found = list(cells.measure_cells({"hmmlearn scaling": peers["hmmlearn scaling"]}))
            onegin.use_instruction_set(before)
            return cells.summary(found)
        found = list(cells.measure_cells(peers))
    if options.write:
        cells.draw_chart(found, PAGE.with_name("speed.svg"))
    return f"{cells.summary(found)}\n\n{cells.table(found)}"


def main() -> None:
    parts = ["cells", "avx2", "shapes", "limits", "features"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append", help="measure just this part")
    parser.add_argument("--seed", type=int, default=0, help="of the random shapes and features")
    parser.add_argument("--build", default="build", help="holds bin/onegin and its benchmarks")
    parser.add_argument("--shapes", type=int, default=60, help="how many to draw")
    parser.add_argument("--write", action="store_true", help=f"update docs/{PAGE.name}")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # The peers warn of unused states.
    for part in options.only or parts:
        text = measure(part, options)
        print(text, end="\n\n", flush=True)
        if options.write:
            before, _, after = re.split(f"<!-- /?{part} -->", PAGE.read_text())
            PAGE.write_text(f"{before}<!-- {part} -->\n{text}\n<!-- /{part} -->{after}")


if __name__ == "__main__":
    main()
