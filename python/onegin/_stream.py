"""Inference on rows as they arrive, and forecasts."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import Floats, States, count, floats
from ._data import Data, DataOptions, Source, is_path, warn_about
from ._errors import Error
from ._table import is_frame

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

    from ._hmm import HMM

QUANTILES = (0.05, 0.5, 0.95)
DRAWS = 20000


class Filtered(NamedTuple):
    """Results for each row, given the rows up to it."""

    probabilities: Floats
    log_likelihoods: Floats
    """Of the row given those before it; a low one is a surprise."""


class Forecast(NamedTuple):
    """N steps ahead for the D columns that the model emits."""

    states: Floats
    """N x K probabilities."""
    means: Floats
    """N x D; NaN for a column of symbols."""
    quantiles: Floats
    """N x D x levels; NaN for a column of symbols."""
    symbols: dict[str | int, Floats]
    """N x M probabilities for each column of symbols, by its name or else its number."""


class _Record:
    """A frame of one row, from cells by their names."""

    def __init__(self, cells: Mapping[str, Any]) -> None:
        self._cells = cells
        self.columns = list(cells.keys())

    def __len__(self) -> int:
        return 1

    def __getitem__(self, name: str) -> Any:
        cell = self._cells[name]
        return np.array([cell], "datetime64[us]") if isinstance(cell, date) else [cell]


class Follower:
    """What the objects that take rows a few at a time share. Threads take turns."""

    def __init__(self, model: HMM) -> None:
        self._model = model
        self._lock = threading.Lock()

    def _read(
        self, rows: Data, lengths: ArrayLike | None, options: DataOptions
    ) -> tuple[_core.Data, _core.Choices]:
        """With the choices by which a table was arranged."""
        rows, choices = self._as_rows(rows), _core.streams.timed_choices()
        if options.get("time") is None and not (
            self._model._native.schema.time and _is_table(rows)
        ):
            return self._model._read(rows, lengths, options), choices
        data = Source(rows, lengths, options, self._model._native).arranged(choices)
        warn_about(_core.warnings(data))
        return data, choices

    def _as_rows(self, rows: Data) -> Data:
        """A lone value, one row's values, or its cells by their names, count as that row."""
        if np.isscalar(rows) and (not isinstance(rows, str) or self._is_symbol(rows)):
            return [rows]
        if is_frame(rows):
            return rows
        if isinstance(rows, Mapping) or (
            hasattr(rows, "keys")
            and all(name and name in rows for name in self._model.columns or [""])
        ):
            return _Record(rows)
        if self._model._native.columns > 1 and _is_flat(rows):
            if not isinstance(rows, (list, tuple)):
                return np.asarray(rows)[None]
            return [[np.nan if value is None else value for value in rows]]
        return rows

    def _is_symbol(self, text: str) -> bool:
        return any(text in symbols for symbols in self._model.symbols.values())


class Stream(Follower):
    """Filters rows as they arrive, with the results of `HMM.filter`; `HMM.stream` makes one.

    Each id of `by=` has a sequence of its own, which goes on from call to call. Without ids, the
    sequences of a call are numbered from 0. A call that raises an error changes nothing.
    """

    def __init__(self, model: HMM, resume: str | os.PathLike[str] | None = None) -> None:
        super().__init__(model)
        self._native = _core.streams.Streams(model._native)
        if resume is not None:
            self._native.load(os.fspath(resume))

    @property
    def ids(self) -> list[str]:
        """Those that have had rows."""
        with self._lock:
            return self._native.ids()

    @property
    def log_likelihood(self) -> float:
        """Of all the rows so far."""
        return sum(self._copy_of(name).log_likelihood for name in self.ids)

    def push(
        self, rows: Data, lengths: ArrayLike | None = None, **options: Unpack[DataOptions]
    ) -> Floats:
        """Takes the next rows, and returns their T x K filtered probabilities."""
        return self.update(rows, lengths, **options).probabilities

    def update(
        self, rows: Data, lengths: ArrayLike | None = None, **options: Unpack[DataOptions]
    ) -> Filtered:
        """The same as `push`, with each row's predictive log-likelihood too."""
        data, choices = self._read(rows, lengths, options)
        with self._lock:
            return Filtered(*self._native.push(data, choices))

    def forecast(
        self,
        steps: int,
        *,
        sequence: object = None,
        quantiles: ArrayLike = QUANTILES,
        given: Data = None,
        draws: int = DRAWS,
        seed: int = 0,
    ) -> Forecast:
        """The steps after the last row of a sequence, which needs its id if there are several.

        `given` has the regressors and covariates of those steps. A model with lags or regressors
        is simulated along `draws` paths; any other forecast is exact.
        """
        levels = np.ravel(floats(quantiles, "quantiles"))
        rows = np.empty((0, 0)) if given is None else self._model._given_rows(given)
        states, columns = self._copy_of(sequence).forecast(
            count(steps, "steps", 1), levels, rows, count(draws, "draws", 1), count(seed, "seed")
        )
        shape = len(states), len(columns)
        result = Forecast(
            states, np.full(shape, np.nan), np.full((*shape, len(levels)), np.nan), {}
        )
        names = self._model.columns
        for index, (means, values, probabilities) in enumerate(columns):
            if probabilities.size:
                result.symbols[names[index] if any(names) else index] = probabilities
            else:
                result.means[:, index], result.quantiles[:, index] = means, values
        return result

    def smoother(self, lag: int, *, sequence: object = None) -> Smoother:
        """Goes on from a copy of a sequence, smoothing each row with the next `lag`."""
        return Smoother(
            self._model, _core.streams.Smoother(self._copy_of(sequence), count(lag, "lag"))
        )

    def decoder(self, max_delay: int = 1000, *, sequence: object = None) -> Decoder:
        """Goes on from a copy of a sequence along the most probable path."""
        native = _core.streams.Decoder(self._copy_of(sequence), count(max_delay, "max_delay"))
        return Decoder(self._model, native)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the state for `HMM.stream(resume=)` or `onegin filter --state`."""
        with self._lock:
            self._native.save(os.fspath(path))

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            return Stream, (self._model,), self._native.to_json()

    def __setstate__(self, state: str) -> None:
        self._native.resume(state)

    def _copy_of(self, sequence: object) -> _core.streams.Stream:
        with self._lock:
            if sequence is not None and self._native.has(str(sequence)):
                return self._native.copy_of(str(sequence))
            known = self._native.ids()
            if sequence is not None or len(known) > 1:
                raise Error(f"give sequence= one of the {len(known)} ids, such as {known[:3]}")
            return self._native.copy_of(known[0] if known else "")


class Delayed(Follower):
    """What the followers whose answers wait for later rows share."""

    _native: _core.streams.Smoother | _core.streams.Decoder

    def __init__(self, model: HMM, native: _core.streams.Smoother | _core.streams.Decoder) -> None:
        super().__init__(model)
        self._native = native

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            return _resume, (type(self), self._model, self._native.to_json())


def _resume(kind: type[Delayed], model: HMM, state: str) -> Delayed:
    native: Any = _core.streams.resume_follower(model._native, state)
    return kind(model, native)


class Smoother(Delayed):
    """Fixed-lag smoothing of one sequence; `Stream.smoother` makes one."""

    _native: _core.streams.Smoother

    def push(self, rows: Data, **options: Unpack[DataOptions]) -> Floats:
        """The probabilities of the rows that have now had their lag, oldest first."""
        data, _ = self._read(rows, None, options)
        with self._lock:
            return self._native.push(data).reshape(-1, self._model.states)

    def rest(self) -> Floats:
        """Those of the rows still waiting, if the sequence ends here."""
        with self._lock:
            return self._native.rest()


class Decoder(Delayed):
    """Viterbi decoding of one sequence as it arrives; `Stream.decoder` makes one."""

    _native: _core.streams.Decoder

    def push(self, rows: Data, **options: Unpack[DataOptions]) -> States:
        """The states that these rows settle, oldest first."""
        data, _ = self._read(rows, None, options)
        with self._lock:
            return self._native.push(data)

    def rest(self) -> States:
        """Those of the rows still waiting, if the sequence ends here."""
        with self._lock:
            return self._native.rest()


def _is_table(rows: Data) -> bool:
    return is_frame(rows) or is_path(rows)


def _is_flat(rows: Data) -> bool:
    if isinstance(rows, (list, tuple)):
        return len(rows) > 0 and (rows[0] is None or np.isscalar(rows[0]))
    return getattr(rows, "ndim", None) == 1
