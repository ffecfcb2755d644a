"""PageRank."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import Floats, count, floats
from ._errors import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


class Ranks(NamedTuple):
    """The nodes in rising order, and the rank of each. The ranks sum to 1."""

    nodes: NDArray[Any]
    ranks: Floats


def pagerank(
    sources: ArrayLike,
    targets: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    damping: float = 0.85,
    teleport: ArrayLike | Mapping[Any, float] | None = None,
    tolerance: float = 1e-10,
    threads: int = 0,
) -> Ranks:
    """The share of its time that a walk along directed edges spends at each node.

    Args:
        sources: A node for each edge: a number or a name.
        targets: The same for its other end.
        weights: One for each edge. A repeated edge counts once without weights; its weights add.
        damping: The probability of following an edge rather than jumping.
        teleport: Where jumps land: a weight for each of the nodes 0, 1, ..., which then need no
            edge, or a mapping from some nodes to weights. By default evenly.
        tolerance: Bounds the sum of the errors of all the ranks.
        threads: 0 means every core.
    """
    ends = [np.asarray(sources), np.asarray(targets)]
    if ends[0].ndim != 1 or ends[0].shape != ends[1].shape:
        raise Error("sources and targets must be lists of one length")
    nodes = None
    if isinstance(teleport, Mapping) or (teleport is None and not all(map(_are_indices, ends))):
        nodes, numbers = np.unique(np.concatenate(ends), return_inverse=True)
        ends = np.split(numbers, 2)
        teleport = None if teleport is None else _by_node(teleport, nodes)
    elif teleport is not None and not all(_are_indices(end, np.size(teleport)) for end in ends):
        raise Error("with a list for teleport, the nodes must be positions in it")
    ranks = _core.pagerank(
        np.ascontiguousarray(ends[0], dtype=np.int32),
        np.ascontiguousarray(ends[1], dtype=np.int32),
        floats(() if weights is None else weights, "weights", 1),
        floats(() if teleport is None else teleport, "teleport", 1),
        damping,
        tolerance,
        count(threads, "threads"),
    )
    if nodes is None:
        nodes = np.flatnonzero(ranks) if teleport is None else np.arange(len(ranks))
        ranks = ranks[nodes]
    return Ranks(nodes, ranks)


def _are_indices(ends: NDArray[Any], limit: int | None = None) -> bool:
    """By default, whether they are small enough to number the nodes without wasting memory."""
    limit = 4 * len(ends) + 1000 if limit is None else limit
    return len(ends) == 0 or (ends.dtype.kind in "iu" and ends.min() >= 0 and ends.max() < limit)


def _by_node(weights: Any, nodes: NDArray[Any]) -> list[float]:
    listed = nodes.tolist()
    for node in weights.keys() - set(listed):
        raise Error(f"teleport names {node!r}, which has no edge")
    return [weights.get(node, 0) for node in listed]
