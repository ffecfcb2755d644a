"""Turns each form of `data` into pieces that lie on the workers."""

from __future__ import annotations

import os
from itertools import pairwise
from typing import Any, NamedTuple

import dask
import dask.bag
import dask.dataframe
import numpy as np
import pandas as pd

from .._errors import Error

_ORDER = "onegin row"


class Partition(NamedTuple):
    """Unless it is the `last` of its sequence, its rows end with the first of the next one."""

    rows: Any
    first: bool
    last: bool


class _Edges(NamedTuple):
    head: Any
    ids: Any
    """Hashed: one for each run of rows with one id."""


def as_collection(data: Any) -> Any:
    """A data frame, or a bag of sequences."""
    if isinstance(data, dask.bag.Bag):
        first = data.take(1, npartitions=-1)
        return data.to_dataframe() if first and isinstance(first[0], dict) else data
    if isinstance(data, dask.dataframe.DataFrame):
        return data
    if isinstance(data, dask.dataframe.Series):
        return data.to_frame()
    given = data if isinstance(data, (list, tuple)) else [data]
    if not given or not all(isinstance(path, (str, os.PathLike)) for path in given):
        raise Error(f"the data must be a Dask data frame, a bag or paths, not {type(data)}")
    paths = [os.fspath(path) for path in given]
    if paths[0].endswith((".parquet", ".pq")) or os.path.isdir(paths[0]):
        return dask.dataframe.read_parquet(paths if len(paths) > 1 else paths[0])
    return dask.dataframe.read_csv(
        paths,
        sep="\t" if paths[0].removesuffix(".gz").endswith(".tsv") else ",",
        blocksize=None if paths[0].endswith(".gz") else "default",
        assume_missing=True,
    )


def partitions_of(collection: Any, by: str | None) -> list[Partition]:
    """Those that have rows."""
    parts = dask.persist(*collection.to_delayed())
    if isinstance(collection, dask.bag.Bag):
        sizes = dask.compute(*map(dask.delayed(len), parts))
        return [Partition(p, True, True) for p, size in zip(parts, sizes, strict=True) if size]
    found = dask.compute(*(dask.delayed(_edges)(part, by) for part in parts))
    parts = [part for part, edges in zip(parts, found, strict=True) if len(edges.head)]
    edges = [each for each in found if len(each.head)]
    if not parts:
        return []
    joined = [one.ids[-1] == other.ids[0] for one, other in pairwise(edges)]
    distinct = [np.unique(each.ids) for each in edges]
    in_order = all(len(ids) == len(each.ids) for ids, each in zip(distinct, edges, strict=True))
    repeats = sum(map(len, distinct)) - len(np.unique(np.concatenate(distinct)))
    if repeats > (sum(joined) if in_order else 0):
        return partitions_of(_gather_sequences(collection, by), by)
    return [
        Partition(
            dask.delayed(_extend)(part, edges[index + 1].head) if continues else part,
            not continued,
            not continues,
        )
        for index, (part, continued, continues) in enumerate(
            zip(parts, [False, *joined], [*joined, False], strict=True)
        )
    ]


def _edges(frame: Any, by: str | None) -> _Edges:
    head = frame.iloc[:1].copy()
    if by is None or not len(frame):
        return _Edges(head, np.zeros(1, dtype=np.uint64))
    column = frame[by] if by in frame.columns else frame.index.get_level_values(by)
    codes, names = pd.factorize(column, use_na_sentinel=False)
    runs = codes[np.flatnonzero(np.diff(codes, prepend=-1))]
    ids = pd.util.hash_array(np.asarray(names, dtype=object))[runs]
    # Interleaved rows have as many runs as rows; one repeat says all that they would.
    return _Edges(head, ids if len(runs) == len(names) else np.append(np.unique(ids), ids[-1]))


def _extend(frame: Any, row: Any) -> Any:
    return pd.concat([frame, row])


def _gather_sequences(frame: Any, by: str | None) -> Any:
    """Moves the rows of each id to one partition, where they keep their order."""

    def number(part: Any, partition_info: Any = None) -> Any:
        first = (partition_info["number"] if partition_info else 0) << 40
        return part.assign(**{_ORDER: first + np.arange(len(part))})

    shuffled = frame.map_partitions(number).shuffle(on=by, shuffle_method="tasks")
    return shuffled.map_partitions(lambda part: part.sort_values(_ORDER).drop(columns=_ORDER))
