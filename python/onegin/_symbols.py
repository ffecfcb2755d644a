"""Named symbols."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._arguments import Floats, names
from ._errors import Error

if TYPE_CHECKING:
    from numpy.typing import NDArray


def columns(
    column_names: Iterable[str], symbols: Iterable[str] | Mapping[str, Iterable[str]]
) -> list[_core.Column]:
    """The columns of a schema, from the arguments of `HMM`."""
    ordered = names(column_names)
    if not isinstance(symbols, Mapping):
        listed = list(symbols)
        if listed and len(ordered) > 1:
            raise Error("with several columns, symbols must map the names of columns to lists")
        symbols = {ordered[0] if ordered else "": listed} if listed else {}
    ordered = ordered or list(symbols)
    for name in symbols.keys() - set(ordered):
        raise Error(f'there are symbols for "{name}", which is not among the columns')
    return [_core.Column(name, names(list(symbols.get(name, ())))) for name in ordered]


def _as_numbers(symbols: list[str]) -> Floats | None:
    try:
        return np.array([float(symbol) for symbol in symbols])
    except ValueError:
        return None


def _alphabet(symbols: list[str]) -> NDArray[Any]:
    numerals = _as_numbers(symbols)
    return np.array(symbols, dtype=object) if numerals is None else numerals


def are_numerals(column: _core.Column) -> bool:
    """Whether the symbols are numbers other than 0, 1, ..., so that data name them by value."""
    values = _as_numbers(column.symbols)
    return values is not None and bool((values != np.arange(len(values))).any())


def named(values: Floats, schema: list[_core.Column]) -> NDArray[Any]:
    """T x D values with each symbol's number replaced by its name; `values` if none has one."""
    alphabets = {index: _alphabet(c.symbols) for index, c in enumerate(schema) if c.symbols}
    if not alphabets:
        return values
    kinds = {alphabet.dtype for alphabet in alphabets.values()}
    result = values.astype(np.result_type(*kinds))
    for index, alphabet in alphabets.items():
        result[:, index] = alphabet[values[:, index].astype(np.intp)]
    return result
