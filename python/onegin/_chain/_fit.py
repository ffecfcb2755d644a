"""Estimating a Markov chain by counting."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import _core
from .._arguments import choice, count
from .._data import Data, DataOptions
from .._errors import Error
from ._model import MarkovChain, chain_source

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack


class OrderCandidate(NamedTuple):
    """One order that was tried."""

    order: int
    parameters: float
    log_likelihood: float
    aic: float
    bic: float


class MoveEstimate(NamedTuple):
    """A move that occurs in the data, with Wilson's interval for its probability."""

    history: list[int]
    state: int
    occurrences: float
    probability: float
    lower: float
    upper: float


@dataclass(frozen=True, eq=False)
class ChainFit:
    """A fitted chain. Printing it gives a summary."""

    chain: MarkovChain
    order: int
    parameters: float
    log_likelihood: float
    """What `chain.log_likelihood` gives for the same data."""
    aic: float
    bic: float
    candidates: list[OrderCandidate] = field(repr=False)
    estimates: list[MoveEstimate] = field(repr=False)
    warnings: list[str]
    summary: str = field(repr=False)

    def __str__(self) -> str:
        return self.summary


def fit_chain(
    data: Data,
    lengths: ArrayLike | None = None,
    *,
    order: int | range | tuple[int, int] | str = 1,
    smoothing: float = 0,
    start: str = "smoothed",
    confidence: float = 0.95,
    states: int = 0,
    threads: int = 0,
    **data_options: Unpack[DataOptions],
) -> ChainFit:
    """Estimates a chain by counting.

    Args:
        data: One column of states, as `HMM` takes data. Plain whole numbers from 0 are the numbers
            of the states; any other values are their names.
        order: A number; or a `range`, the least and the most, or "auto" for BIC to choose.
        smoothing: Added to the count of every state after every context.
        start: The first state's distribution: "smoothed", "free", "stationary" or "uniform".
        confidence: Of the intervals.
        states: For numbered states, how many there are; by default the largest number and 1.
        threads: 0 means every core.
    """
    source = chain_source(data, lengths, data_options)
    choices = _core.Choices()
    choices.family = "categorical"
    numbered = source.is_plain() and not np.any((source.values < 0) | (source.values % 1 > 0))
    native = _core.fit_chain(
        source.borrowed() if numbered else source.arranged(choices),
        *_order_range(order),
        smoothing,
        choice(_core.Start, start, "start"),
        confidence,
        count(states, "states"),
        count(threads, "threads"),
    )
    candidates = list(map(OrderCandidate._make, native.candidates()))
    chosen = next(tried for tried in candidates if tried.order == native.chain.order)
    estimates = list(map(MoveEstimate._make, native.estimates()))
    chain = MarkovChain._wrap(native.chain)
    return ChainFit(chain, *chosen, candidates, estimates, native.warnings, native.summary())


def _order_range(order: int | range | tuple[int, int] | str) -> tuple[int, int]:
    if order == "auto":
        return 0, 2**63
    if isinstance(order, range) and order.step == 1:
        order = (order.start, order.stop - 1)
    ends: Any = order if isinstance(order, tuple) else (order, order)
    if len(ends) != 2:
        raise Error(f"order is {order!r}; give a number, a range, (least, most) or 'auto'")
    return count(ends[0], "order"), count(ends[1], "order")
