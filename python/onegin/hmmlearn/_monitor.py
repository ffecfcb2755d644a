"""When training stops."""

from __future__ import annotations

import math
import sys
from collections import deque


class ConvergenceMonitor:
    """Records the objective of each iteration, and says when to stop.

    For another rule, override `converged` and assign an instance to a model's `monitor_`.

    Attributes:
        history: The log-likelihood, or the variational bound, at each iteration.
        iter: The number of iterations.
    """

    _template = "{iter:>10d} {log_prob:>16.8f} {delta:>+16.8f}"
    _verdict: bool | None = None
    """Whether the last fit really converged; None until it has ended."""

    def __init__(self, tol: float, n_iter: int, verbose: bool) -> None:
        self.tol = tol
        self.n_iter = n_iter
        self.verbose = verbose
        self.history: deque[float] = deque()
        self.iter = 0

    def report(self, log_prob: float) -> None:
        """Records an iteration and, if `verbose`, prints it and its gain to standard error."""
        self.history.append(log_prob)
        self.iter += 1
        if self.verbose:
            line = self._template.format(iter=self.iter, log_prob=log_prob, delta=self._gain)
            print(line, file=sys.stderr)

    @property
    def converged(self) -> bool:
        """During a fit, whether to stop. After it, false if it only ran out of iterations."""
        if self._verdict is not None:
            return self._verdict
        return self.iter == self.n_iter or self._gain < self.tol

    @property
    def _gain(self) -> float:
        return float(self.history[-1] - self.history[-2]) if len(self.history) > 1 else math.nan

    def _reset(self) -> None:
        self.history.clear()
        self.iter = 0
        self._verdict = None

    def __repr__(self) -> str:
        public = sorted(name for name in vars(self) if not name.startswith("_"))
        values = {**vars(self), "history": list(self.history)}
        lines = "".join(f"    {name}={values[name]},\n" for name in public)
        return f"{type(self).__name__}(\n{lines})"
