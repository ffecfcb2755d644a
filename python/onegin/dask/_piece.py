"""What runs on a worker."""

from __future__ import annotations

import pickle
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
import pandas as pd
from dask.sizeof import sizeof

from .. import _core
from .._data import DataOptions, Source
from .._fit import chosen_families
from .._hmm import HMM
from .._statistics import Statistics

if TYPE_CHECKING:
    from .._fit import Family

Ends = tuple[list[float], list[float]]
"""The vectors at a piece's first and last rows; empty where no sequence is cut."""


class Layout(NamedTuple):
    """A schema and its families, in a form that travels."""

    states: list[str]
    symbols: dict[str, list[str]]
    """For every column."""
    by: str
    time: str
    interval: tuple[int, float]
    families: list[str]

    def schema(self) -> _core.Schema:
        columns = [_core.Column(*column) for column in self.symbols.items()]
        schema = _core.Schema(self.states, columns, self.by, self.time)
        return _core.with_interval(schema, *self.interval)


class Survey(NamedTuple):
    steps: int
    weighted_rows: float
    fingerprint: int
    warnings: list[str]


@dataclass(frozen=True)
class Piece:
    """A partition, and what a model takes of it. Workers run one thread for each."""

    rows: Any
    first: bool
    last: bool
    options: dict[str, Any]
    layout: Layout | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Piece, (self.rows, self.first, self.last, self.options, self.layout)

    def __sizeof__(self) -> int:
        return 2 * int(sizeof(self.rows))

    def _source(self, model: HMM | None = None) -> Source:
        native = None if model is None else model._native
        source = Source(self.rows, None, cast(DataOptions, self.options), native)
        source.first, source.last = self.first, self.last
        return source

    def find_layout(self, model: HMM | None, family: Family) -> tuple[Layout, list[str]]:
        """With the warnings that settling it gave."""
        source = self._source(model)
        data = source.arranged(chosen_families(source, family))
        schema = _core.schema_of(data)
        families, unit, size, *_ = _core.survey(data)
        symbols = {column.name: column.symbols for column in schema.columns}
        layout = Layout(schema.states, symbols, schema.by, schema.time, (unit, size), families)
        return layout, _core.warnings(data)

    def distinct(self, names: list[str]) -> dict[str, Any]:
        columns = dict(self._source()._columns(_core.Choices()))
        return {name: pd.Series(pd.unique(columns[name])).dropna() for name in names}

    def with_layout(self, layout: Layout) -> Piece:
        roles = {"by": layout.by or None, "time": layout.time or None}
        return replace(self, options=self.options | roles, layout=layout)

    @cached_property
    def _data(self) -> _core.Data:
        assert self.layout is not None
        choices = _core.Choices()
        choices.expect(self.layout.schema())
        return self._source().arranged(choices)

    def survey(self) -> Survey:
        *_, steps, weighted_rows, fingerprint = _core.survey(self._data)
        return Survey(steps, weighted_rows, fingerprint, _core.warnings(self._data))

    def excerpt(self, all_steps: int) -> tuple[Any, list[int], list[int]]:
        return _core.excerpt_of(self._data, all_steps)

    def run(self, task: str, model: bytes, ends: Ends) -> tuple[Any, Ends]:
        """The result of a task, and the vectors for the pieces before and after."""
        native = pickle.loads(model)._native
        cuts = _core.Cuts(*ends)
        data = _core.as_piece(self._data, cuts, task != "unlabelled")
        result: Any = None
        if task == "viterbi":
            native.viterbi(data, 1)
        elif task == "statistics":
            result = Statistics._wrap(native.statistics(data, 1))
        else:
            result = native.log_likelihood(data, 1)
        return result, (cuts.returned, cuts.reached)

    def decode(self, model: HMM, best: Ends, smoothed: Ends | None) -> Any:
        def cut(ends: Ends) -> _core.Data:
            return _core.as_piece(self._data, _core.Cuts(*ends), True)

        states = model._native.viterbi(cut(best), 1)[0]
        posteriors = None if smoothed is None else model._native.posteriors(cut(smoothed), 1)
        if isinstance(self.rows, pd.DataFrame):
            return add_results(self.rows, model, states, posteriors).iloc[
                : None if self.last else -1
            ]
        results = add_results(pd.DataFrame(index=range(len(states))), model, states, posteriors)
        ends = np.cumsum([len(sequence) for sequence in self.rows])
        spans = zip([0, *ends], ends, strict=False)
        return [results.iloc[first:end].reset_index(drop=True) for first, end in spans]


def add_results(frame: Any, model: HMM, states: Any, posteriors: Any) -> Any:
    """An input column with the name of a result gets `input_` before it."""
    results: dict[str, Any] = {"state": np.asarray(states, dtype=np.int32)}
    if posteriors is not None:
        columns = np.reshape(posteriors, (-1, model.states)).T
        names = model.state_names or range(model.states)
        results |= {f"p_{name}": column for name, column in zip(names, columns, strict=True)}
    return frame.rename(columns={name: f"input_{name}" for name in results}).assign(**results)
