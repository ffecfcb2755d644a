"""Turns each form of a classifier's `X` and `y` into what the extension works on."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ._audio import FrontEnd, native_front_end
from ._core import classify
from ._data import Data, DataOptions, Source, is_path
from ._errors import Error
from ._fit import chosen_families
from ._table import as_array, is_frame

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from ._fit import Family


class ExampleOptions(DataOptions, total=False):
    """The keywords that every call of a classifier on data takes."""

    lengths: ArrayLike | None
    """Of the sequences that the rows of `X` make up."""


def read_examples(
    data: Data,
    column: str,
    keywords: ExampleOptions,
    threads: int,
    *,
    family: Family = None,
    front_end: FrontEnd | None = None,
    known: classify.Classifier | None = None,
) -> classify.Examples:
    """Sequences to train on or, with a `known` classifier, to match it."""
    options: Any = dict(keywords)
    if "labels" in options:
        raise TypeError("a classifier takes no labels of states; give the classes as y")
    lengths = options.pop("lengths", None)
    divided = lengths is not None or options.get("by") is not None
    if known is not None and is_frame(data):
        divided = divided or known.by in map(str, data.columns)
    paths = _paths(data)
    if paths:
        data = Path(paths[0])
    elif not divided:
        data = _sequences(data)
    source = Source(data, lengths, options, None)
    choices = chosen_families(source, family)
    table = None if paths else source.table(choices)
    source.choose(choices)
    wanted = classify.ExampleChoices(choices, column, native_front_end(front_end), threads)
    if known is not None:
        wanted.follow(known)
    return classify.read(paths, wanted) if table is None else classify.arrange(table, wanted)


def label(examples: classify.Examples, labels: Any) -> NDArray[Any]:
    """Gives each sequence its class, and returns the classes in order."""
    values = np.asarray(labels)
    if values.ndim != 1:
        raise Error("y must be a class for each sequence, or the name of their column")
    if any(value is None or value != value for value in values.tolist()):
        raise Error("y has missing values; give each sequence a class")
    classes, positions = np.unique(values, return_inverse=True)
    examples.label([name_of(one) for one in classes.tolist()], positions.astype(np.int32))
    return np.asarray(classes)


def name_of(value: object) -> str:
    """A class as a model file spells it."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def classes_named(names: list[str]) -> NDArray[Any]:
    """Whole numbers if that is what they all spell."""
    whole = all(name.removeprefix("-").isdecimal() and str(int(name)) == name for name in names)
    return np.array([int(name) for name in names] if whole else names)


def _paths(data: Data) -> list[str]:
    """None for data that are not files."""
    if isinstance(data, (str, os.PathLike)):
        return [os.fspath(data)]
    if is_frame(data) or not hasattr(data, "__len__"):
        return []
    if all(is_path(one) or (isinstance(one, str) and one.lower().endswith(".wav")) for one in data):
        return [os.fspath(one) for one in data]
    return []


def _sequences(data: Data) -> list[Any]:
    """As scikit-learn has it, each item is an example, and so is each row of a table."""
    if not hasattr(data, "__len__") or len(data) == 0:
        raise Error("X must hold at least one sequence")
    if is_frame(data):
        data = np.asarray(data)
        if data.dtype.kind not in "biuf":
            raise Error("name the column that divides this frame into sequences with by=")
    return [one if is_frame(one) else _sequence(one) for one in data]


def _sequence(values: Any) -> NDArray[Any]:
    array = as_array(list(values) if isinstance(values, str) else values)
    if array.ndim == 0:
        raise Error("X must be a list of sequences; give one sequence as [sequence]")
    return array
