"""Turns each form of `data` into what the extension works on."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from . import _core
from ._arguments import choice, floats, integers
from ._errors import Error
from ._table import add_column, as_array, frame_columns, is_frame

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Data = Any
"""An array of T or T x D values, a list of such arrays, a string, a frame or a file's path."""

FILE_SUFFIXES = (".csv", ".tsv", ".txt", ".fa", ".fasta", ".gz")
NEWEST_FIRST = "the index runs newest first, but the rows keep their order; give time=data.index"


class DataOptions(TypedDict, total=False):
    """The keywords that every call on data takes."""

    columns: str | Iterable[str | int] | None
    """The columns to model: names in a frame, numbers in an array."""
    by: str | ArrayLike | None
    """A column, or a value for each row: the rows with one value form a sequence."""
    time: str | ArrayLike | None
    """A column, or a value for each row, that orders each sequence."""
    labels: str | ArrayLike | None
    """A column, or a state for each row, where -1 is unknown."""
    weights: str | ArrayLike | None
    """A column, or a weight for each sequence."""
    dates: str
    """How to read 03/04/2025: "automatic", "day-first" or "month-first"."""
    gaps: str
    """What a gap in regular times means: "missing" steps, or nothing ("ignore")."""


class Source:
    """Data in any form, as an array, a frame or a path, with the lengths of its sequences."""

    first = last = True
    """Whether they are the first and the last piece of some larger data."""

    def __init__(
        self, data: Data, lengths: ArrayLike | None, options: DataOptions, model: _core.Hmm | None
    ) -> None:
        """The data have to match `model`, if there is one."""
        for keyword in options.keys() - DataOptions.__annotations__:
            raise TypeError(f"unexpected keyword argument {keyword!r}")
        self.options: dict[str, Any] = {k: v for k, v in options.items() if v is not None}
        if np.isscalar(lengths):
            lengths = np.atleast_1d(lengths)
        self.lengths = None if lengths is None else integers(lengths, "lengths", 0, np.int64)
        self.values: Any = data
        self.model = model
        if _runs_newest_first(data) and not ("time" in options or (model and model.schema.time)):
            warn_about([NEWEST_FIRST])
        if is_path(data):
            self.values = os.fspath(data)
        elif _is_list_of_sequences(data, None if model is None else model.columns):
            if lengths is not None:
                raise Error("a list of sequences has its own lengths; leave `lengths` out")
            self.values = _joined(data)
            self.lengths = np.array([len(sequence) for sequence in data], dtype=np.int64)
            for role in self.options.keys() & {"labels", "time"}:
                self.options[role] = _joined_like(self.options[role], self.lengths, role)
        elif not is_frame(data):
            self.values = _rows(data)

    def is_array(self) -> bool:
        return isinstance(self.values, np.ndarray)

    def is_path(self) -> bool:
        return isinstance(self.values, str)

    def is_plain(self) -> bool:
        """Whether the data are numbers that need no arranging."""
        if not self.is_array() or self.values.dtype.kind not in "biuf":
            return False
        return all(
            keyword in ("labels", "weights") and np.asarray(value).dtype.kind in "biuf"
            for keyword, value in self.options.items()
        )

    def borrowed(self) -> _core.Data:
        """Plain data, copied only if their type or layout demands it."""
        data = _core.borrow(self.values, self.lengths)
        if data is None:
            data = _core.borrow(np.array(self.values, np.float64, order="C"), self.lengths)
            assert data is not None
        if "labels" in self.options:
            labels = np.nan_to_num(as_array(self.options["labels"]), nan=-1)
            data.set_labels(integers(labels, "labels", -1, np.int32))
        if "weights" in self.options:
            data.set_weights(floats(self.options["weights"], "weights", 1))
        return data

    def arranged(self, choices: _core.Choices) -> _core.Data:
        """Any data, by way of a table."""
        if self.is_path():
            self.choose(choices)
            return _core.read(self.values, choices)
        return _core.arrange(self.table(choices), choices)

    def files(self, choices: _core.Choices, threads: int) -> _core.Files:
        """Files that may be too large to read whole."""
        self.choose(choices)
        return _core.files(self.values, choices, threads)

    def choose(self, choices: _core.Choices) -> list[str]:
        """Completes the choices, and returns the roles that were given as values."""
        options = self.options
        if self.model is not None:
            choices.match(self.model)
        choices.columns = self._modelled(choices.regressors + choices.covariates)
        choices.dates = choice(_core.DateOrder, options.get("dates", "automatic"), "dates")
        choices.gaps = choice(_core.Gaps, options.get("gaps", "missing"), "gaps")
        roles = self._name_roles(choices)
        if self.is_path() and (roles or self.lengths is not None):
            raise Error("a file is divided and labelled by its own columns; give their names")
        return roles

    def table(self, choices: _core.Choices) -> _core.Table:
        """An array or a frame, as it stands."""
        roles = self.choose(choices)
        table = _core.Table()
        table.named = not self.is_array()
        table.place(self.first, self.last)
        if self.lengths is not None:
            if self.lengths.sum() != len(self.values):
                raise Error(
                    f"the lengths add up to {self.lengths.sum()}, "
                    f"but the data have {len(self.values)} rows"
                )
            table.lengths = self.lengths.tolist()
        for name, column in self._columns(choices):
            add_column(table, name, column)
        for role in roles:
            add_column(table, role, self._per_row(role, self.options[role]))
        return table

    def name(self, column: object) -> str:
        """The table's name for a column; an array's columns go by their numbers."""
        numbered = isinstance(column, (int, np.integer)) and self.is_array()
        return f"column{int(str(column)) + 1}" if numbered else str(column)

    def names(self, columns: Any) -> list[str]:
        """The same for one column or several."""
        return [self.name(column) for column in ([columns] if np.isscalar(columns) else columns)]

    def _modelled(self, given: list[str]) -> list[str]:
        if "columns" not in self.options and self.model is None and self.is_array():
            return [name for name in self.names(range(self.values.shape[1])) if name not in given]
        return self.names(self.options.get("columns", ()))

    def _columns(self, choices: _core.Choices) -> list[tuple[str, Any]]:
        if is_frame(self.values):
            wanted = {choices.by, choices.time, choices.labels, choices.weights}
            if self.model is not None:
                wanted |= {self.model.schema.by, self.model.schema.time}
            return frame_columns(self.values, wanted)
        return [(self.name(index), column) for index, column in enumerate(self.values.T)]

    def _name_roles(self, choices: _core.Choices) -> list[str]:
        """Names the column for each role, and returns those that were given as values."""
        valued = []
        for role in ("by", "time", "labels", "weights"):
            value = self.options.get(role, "")
            setattr(choices, role, value if isinstance(value, str) else role)
            if not isinstance(value, str):
                valued.append(role)
        return valued

    def _per_row(self, role: str, values: Any) -> Any:
        rows = len(self.values)
        if role == "weights":
            lengths = [rows] if self.lengths is None else self.lengths
            if len(values) == len(lengths):
                values = np.repeat(values, lengths)
        elif role == "labels" and np.asarray(values).dtype.kind in "if":
            values = np.where(np.asarray(values) == -1, np.nan, values)
        if len(values) != rows:
            raise Error(f"{role} has {len(values)} values for {rows} rows; or name a column")
        return values


def is_path(data: Data) -> bool:
    if not isinstance(data, str):
        return isinstance(data, os.PathLike)
    return data.endswith(FILE_SUFFIXES) or ("." in data and os.path.isfile(data))


def warn_about(messages: list[str]) -> None:
    """Issues the table's warnings at the line that called into this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(message, stacklevel=level)


def _runs_newest_first(data: Data) -> bool:
    """Whether pandas data have an index of falling dates."""
    if not hasattr(data, "iloc") or data.index.inferred_type not in ("datetime64", "period"):
        return False
    return bool(data.index.is_monotonic_decreasing and not data.index.is_monotonic_increasing)


def _is_list_of_sequences(data: Data, width: int | None) -> bool:
    """Nested lists of equal length are rows, unless the model has one column and they do not."""
    if getattr(data, "ndim", None) == 1 and data.dtype == object:
        return any(np.ndim(first) > 0 for first in data[:1])
    if isinstance(data, np.ndarray):
        return data.ndim == 3
    if not isinstance(data, (list, tuple)) or not data:
        return False
    if not isinstance(data[0], (list, tuple)):
        return np.ndim(data[0]) > 0
    if any(np.ndim(cell) > 0 for cell in data[0][:1]) or (width == 1 and len(data[0]) != 1):
        return True
    return any(len(row) != len(data[0]) for row in data if hasattr(row, "__len__"))


def _rows(data: Data) -> NDArray[Any]:
    """T x D."""
    try:
        array = as_array(list(data) if isinstance(data, str) else data)
    except ValueError as error:
        raise Error(f"the data are not an array of T or T x D values: {error}") from None
    if array.ndim not in (1, 2):
        raise Error(
            "the data must be an array of T or T x D values, a list of such arrays or a data "
            f"frame, not this {type(data).__name__} with {array.ndim} axes"
        )
    return array if array.ndim == 2 else array[:, None]


def _joined_like(values: Any, lengths: NDArray[Any], role: str) -> Any:
    """Values for each row, which may come in a list for each sequence as the data do."""
    if isinstance(values, str) or not np.ndim(next(iter(values), 0)):
        return values
    if [len(own) for own in values] != lengths.tolist():
        raise Error(f"the sequences of {role} differ in number or in length from those of the data")
    return np.concatenate([as_array(own) for own in values if len(own)])


def _joined(sequences: Data) -> Any:
    if getattr(sequences, "ndim", None) == 3:
        return as_array(sequences).reshape(-1, sequences.shape[2])
    sequences = list(sequences)
    if hasattr(sequences[0], "iloc") and is_frame(sequences[0]):
        return sys.modules["pandas"].concat(sequences)
    arrays = [array for array in map(_rows, sequences) if len(array)]
    widths = {array.shape[1] for array in arrays}
    if len(widths) > 1:
        raise Error(f"the sequences differ in their numbers of columns: {sorted(widths)}")
    return np.concatenate(arrays) if arrays else np.empty((0, 1))
