"""Copies frames and arrays of text into the library's table, which does all the arranging."""

from __future__ import annotations

import numbers
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._errors import Error

if TYPE_CHECKING:
    from numpy.typing import NDArray


def is_frame(data: object) -> bool:
    return hasattr(data, "columns")


def frame_columns(frame: Any, wanted: set[str]) -> list[tuple[str, Any]]:
    """The columns, and the levels of a pandas index whose names are `wanted`."""
    if hasattr(frame, "iloc"):
        columns = [(str(name), column) for name, column in frame.items()]
        levels = [name for name in frame.index.names if name in wanted - set(frame.columns)]
        return columns + [(name, frame.index.get_level_values(name)) for name in levels]
    return [(str(name), frame[name]) for name in frame.columns]


def add_column(table: _core.Table, name: str, column: Any) -> None:
    """Adds numbers, dates or text; None, NaN, NaT and pandas' NA are missing."""
    if getattr(getattr(column, "dtype", None), "tz", None) is not None:
        column = np.asarray(column, dtype="datetime64[us]")
    if not hasattr(column, "factorize"):
        column = as_array(column)
        if column.ndim != 1:
            raise Error(f'column "{name}" must be a list of values, not of shape {column.shape}')
    kind = column.dtype.kind if isinstance(column.dtype, np.dtype) else "O"
    if kind in "mM":
        spans = np.asarray(column) - np.datetime64(0, "s") if kind == "M" else np.asarray(column)
        table.add_numbers(name, spans / np.timedelta64(1, "s"), kind == "M")
    elif kind in "bf" or (kind in "iu" and (abs(column) <= 2**53).all()):
        table.add_numbers(name, np.ascontiguousarray(column, dtype=np.float64), False)
    else:
        _add_objects(table, name, *_factorize(column))


def as_array(values: Any) -> NDArray[Any]:
    """Like `np.asarray`, but masked values are missing, and NaN among strings is not "nan"."""
    if hasattr(values, "filled") and hasattr(values, "mask"):
        kind = np.float64 if values.dtype.kind in "biuf" else object
        return np.asarray(values.astype(kind).filled(np.nan))
    array = np.asarray(values)
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        return np.asarray(values, dtype=object)
    return array


def _factorize(column: Any) -> tuple[NDArray[np.int32], list[Any]]:
    """The distinct values, and the position of each cell among them, or -1 if it is missing."""
    try:
        if hasattr(column, "factorize"):
            codes, distinct = column.factorize()
            return codes.astype(np.int32), list(distinct)
        cells = column.tolist()
        values = [value for value in dict.fromkeys(cells) if not _is_missing(value)]
    except TypeError:  # Cells such as lists, which have no hash.
        return _factorize(np.array([str(cell) for cell in column]))
    positions = {value: index for index, value in enumerate(values)}
    return np.array([positions.get(cell, -1) for cell in cells], dtype=np.int32), values


def _add_objects(
    table: _core.Table, name: str, codes: NDArray[np.int32], values: list[Any]
) -> None:
    if all(map(_is_double, values)):
        table.add_numbers(name, np.array([*values, np.nan], dtype=np.float64)[codes], False)
        return
    texts: dict[str, int] = {}
    positions = [texts.setdefault(_text(value), len(texts)) for value in values]
    table.add_text(name, np.array([*positions, -1], dtype=np.int32)[codes], list(texts))


def _is_double(value: Any) -> bool:
    """Large integers, such as ids, are not: distinct ones might be rounded to one number."""
    if isinstance(value, numbers.Integral):
        return abs(int(value)) <= 2**53
    return isinstance(value, (numbers.Real, np.bool_))


def _is_missing(value: Any) -> bool:
    # NaN and NaT differ from themselves, and pandas' NA compares to NA.
    same = value == value
    return value is None or not (same is True or same is np.True_)


def _text(value: object) -> str:
    if isinstance(value, complex):
        raise Error(f"{value} is complex; give the real and imaginary parts as two columns")
    return value.decode() if isinstance(value, bytes) else str(value)
