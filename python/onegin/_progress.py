"""Progress of a fit."""

from __future__ import annotations

import sys
import time
from typing import NamedTuple


class Progress(NamedTuple):
    """Where a fit stands."""

    states: int
    stage: str
    iteration: int
    log_likelihood: float


class ProgressBar:
    """One line on standard error. The end of a fit is not known ahead, so the bar sweeps."""

    WIDTH = 12

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._frame = -1
        self._length = 0

    def __call__(self, progress: Progress) -> None:
        seconds = time.monotonic() - self._began
        frame = int(seconds * 10)
        if frame == self._frame:
            return
        self._frame = frame
        bar = (" " * (frame % self.WIDTH) + "===").ljust(self.WIDTH)[: self.WIDTH]
        self._write(
            f"[{bar}] {seconds:.1f} s, {progress.states} states, {progress.stage}, "
            f"iteration {progress.iteration}, log-likelihood {progress.log_likelihood:.10g}"
        )

    def finish(self, outcome: str) -> None:
        """Leaves a full bar, and ends the line."""
        self._write(f"[{'=' * self.WIDTH}] {time.monotonic() - self._began:.1f} s, {outcome}", "\n")

    def _write(self, line: str, end: str = "") -> None:
        print("\r" + line.ljust(self._length), end=end, file=sys.stderr, flush=True)
        self._length = len(line)
