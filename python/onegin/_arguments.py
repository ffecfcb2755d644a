"""Checks that turn arguments into what the extension takes, with errors that name them."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from enum import Enum
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar

import numpy as np

from ._errors import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Floats = np.ndarray[Any, np.dtype[np.float64]]
States = np.ndarray[Any, np.dtype[np.int32]]
Choice = TypeVar("Choice", bound=Enum)


def floats(values: ArrayLike, name: str, axes: int | None = None) -> Floats:
    """Doubles stored row by row, with that many axes if it is given."""
    try:
        array = np.asarray(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise Error(f"{name} must be an array of numbers: {error}") from None
    if axes is not None and array.ndim != axes:
        expected = "1 axis" if axes == 1 else f"{axes} axes"
        raise Error(f"{name} must have {expected}, but its shape is {array.shape}")
    return array


def integers(values: ArrayLike, name: str, least: int, dtype: type[Any]) -> NDArray[Any]:
    """A list of whole numbers from `least` up, as `dtype`."""
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "biuf":
        raise Error(f"{name} must be a list of whole numbers")
    with np.errstate(invalid="ignore"):
        whole = np.ascontiguousarray(array, dtype=dtype)
    wrong = (whole != array) | (array < least)
    if wrong.any():
        at = wrong.argmax()
        raise Error(f"{name}[{at}] is {array[at]}; it must be a whole number from {least} up")
    return whole


def count(value: SupportsIndex, name: str, least: int = 0) -> int:
    """One whole number from `least` up."""
    if not hasattr(value, "__index__") or not least <= operator.index(value) < 2**64:
        raise Error(f"{name} is {value!r}; it must be a whole number from {least} up")
    return operator.index(value)


def names(values: str | Iterable[object]) -> list[str]:
    """One name or several, as a list."""
    return [values] if isinstance(values, str) else [str(value) for value in values]


def choice(kind: type[Choice], value: str, name: str) -> Choice:
    """The member of `kind` that `value` spells, with hyphens as on the command line or without."""
    member = kind.__members__.get(str(value).replace("-", "_"))
    if member is None:
        known = ", ".join(word.replace("_", "-") for word in kind.__members__)
        raise Error(f"{name} is {value!r}; it may be: {known}")
    return member
