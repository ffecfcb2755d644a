"""Passes over pieces that lie on the workers."""

from __future__ import annotations

import itertools
import pickle
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import dask
import numpy as np
import pandas as pd

from .. import _core
from .._data import Source
from .._errors import Error
from .._hmm import HMM
from ._partitions import as_collection, partitions_of
from ._piece import Ends, Layout, Piece

if TYPE_CHECKING:
    from .._fit import Family

_PARALLEL_ROUNDS = 3
_MOST_WARNINGS = 10


def _call(method: Callable[..., Any], piece: Any, *arguments: Any) -> Any:
    """A task. Dask is kept from searching the arguments for others."""
    packed = dask.delayed(pickle.dumps(arguments))
    return dask.delayed(_unpack_and_call)(method, piece, packed)


def _unpack_and_call(method: Callable[..., Any], piece: Piece, arguments: bytes) -> Any:
    return method(piece, *pickle.loads(arguments))


def _agree(given: list[float], found: list[float]) -> bool:
    return bool(np.allclose(given, found, rtol=1e-13, atol=1e-11))


class Cluster:
    """The data as pieces. Dask remakes those of a worker that is lost."""

    def __init__(
        self, data: Any, options: dict[str, Any], model: HMM | None, family: Family = None
    ) -> None:
        for role in ("by", "time", "labels", "weights"):
            if not isinstance(options.get(role) or "", str):
                raise Error(f"over Dask, {role} must be the name of a column")
        collection = as_collection(data)
        self.empty = getattr(collection, "_meta", None)
        """The data frame without its rows, or None for a bag."""
        self.partitions = partitions_of(collection, self._find_by(options, model))
        if not self.partitions:
            raise Error("the data have no rows")
        self.pieces = [dask.delayed(Piece)(*partition, options) for partition in self.partitions]
        self.layout, messages = _call(Piece.find_layout, self.pieces[0], model, family).compute()
        if model is None:
            self.layout = self._with_all_symbols(self.layout, options.get("labels"), family)
        self.pieces = dask.persist(*self._tasks(Piece.with_layout, self.layout))
        self.surveys = dask.compute(*self._tasks(Piece.survey))
        messages += [message for survey in self.surveys for message in survey.warnings]
        self.warnings: list[str] = list(dict.fromkeys(messages))[:_MOST_WARNINGS]

    def _find_by(self, options: dict[str, Any], model: HMM | None) -> str | None:
        by = options.get("by") or (model._native.schema.by if model else None)
        if self.empty is None or not by:
            return None
        names = [name for name in [*self.empty.columns, *self.empty.index.names] if name]
        return next((name for name in [by, *names] if name in names and _same(name, by)), None)

    def _tasks(self, method: Callable[..., Any], *arguments: Any) -> list[Any]:
        return [_call(method, piece, *arguments) for piece in self.pieces]

    def _with_all_symbols(self, layout: Layout, labels: str | None, family: Family) -> Layout:
        """The first piece may lack some."""
        symbolic = [name for name, symbols in layout.symbols.items() if symbols]
        names = symbolic + ([labels] if labels else [])
        if not names:
            return layout
        found = dask.compute(*self._tasks(Piece.distinct, names))
        distinct = {name: pd.concat([each[name] for each in found]) for name in names}
        symbols = {name: _symbols_among(values) for name, values in distinct.items()}
        families = dict(zip(layout.symbols, layout.families, strict=True))
        for name in symbolic:
            chosen = name in family if isinstance(family, Mapping) else family is not None
            if not chosen and distinct[name].dtype.kind in "iuf" and len(symbols[name]) > 2:
                symbols[name], families[name] = [], ""  # Only two values make numbers symbols.
        return layout._replace(
            states=symbols.pop(labels) if labels else [],
            symbols=layout.symbols | symbols,
            families=list(families.values()),
        )

    def corpus(self) -> _core.Corpus:
        corpus = _core.Corpus()
        corpus.passes = self
        corpus.rows = sum(survey.weighted_rows for survey in self.surveys)
        corpus.fingerprint = hash(tuple(survey.fingerprint for survey in self.surveys)) % 2**64
        corpus.schema = self.layout.schema()
        corpus.families = self.layout.families
        corpus.warnings = self.warnings
        steps = sum(survey.steps for survey in self.surveys)
        values, lengths, labels = zip(
            *dask.compute(*self._tasks(Piece.excerpt, steps)), strict=True
        )
        corpus.set_excerpt(np.concatenate(values), _joined(lengths), _joined(labels))
        return corpus

    def score(self, model: HMM) -> float:
        return float(sum(self._settle("score", model)[0]))

    def log_likelihood(self, model: _core.Hmm) -> float:
        return float(sum(self._settle("unlabelled", HMM._wrap(model))[0]))

    def statistics(self, model: _core.Hmm) -> Any:
        first, *others = self._settle("statistics", HMM._wrap(model))[0]
        return sum(others, first)._native

    def decode(self, model: HMM, posteriors: bool) -> list[Any]:
        """A task for each piece."""
        best = self._settle("viterbi", model)[1]
        smoothed = self._settle("statistics", model)[1] if posteriors else [None] * len(best)
        return [
            _call(Piece.decode, piece, model, *ends)
            for piece, *ends in zip(self.pieces, best, smoothed, strict=True)
        ]

    def _settle(self, task: str, model: HMM) -> tuple[list[Any], list[Ends]]:
        """Each piece's result, and the true vectors at its ends.

        All pieces run at once from flat vectors, and again while what their neighbours found
        differs from what they were given. A chain that forgets its start within a piece needs two
        rounds. After a few more it plainly does not, and the pieces are mended one by one.
        """
        flat, packed = _core.unknown_cut(model._native), pickle.dumps(model)
        entries = [[] if partition.first else flat for partition in self.partitions]
        exits = [[] if partition.last else flat for partition in self.partitions]
        cuts = [index for index, partition in enumerate(self.partitions) if not partition.last]
        results: list[Any] = [None] * len(entries)
        returned, reached = list(entries), list(exits)
        pending, rounds = list(range(len(entries))), 0
        while pending:
            tasks = [
                _call(Piece.run, self.pieces[index], task, packed, (entries[index], exits[index]))
                for index in pending
            ]
            for index, outcome in zip(pending, dask.compute(*tasks), strict=True):
                results[index], (returned[index], reached[index]) = outcome
            late = [cut + 1 for cut in cuts if not _agree(entries[cut + 1], reached[cut])]
            early = [cut for cut in cuts if not _agree(exits[cut], returned[cut + 1])]
            rounds += 1
            if rounds >= _PARALLEL_ROUNDS:
                late, early = late[:1], [] if late else early[-1:]
            for index in late:
                entries[index] = reached[index - 1]
            for index in early:
                exits[index] = returned[index + 1]
            pending = sorted({*late, *early})
        return results, list(zip(entries, exits, strict=True))


def _same(name: object, other: str) -> bool:
    """As the library matches the names of columns."""
    keys = ["".join(str(each).lower().replace("_", " ").split()) for each in (name, other)]
    return keys[0] == keys[1]


def _joined(lists: Iterable[list[int]]) -> list[int]:
    return list(itertools.chain.from_iterable(lists))


def _symbols_among(values: Any) -> list[str]:
    """As the library spells and orders them."""
    choices = _core.Choices()
    choices.family = "categorical"
    source = Source(pd.DataFrame({"symbol": values}), None, {"columns": "symbol"}, None)
    return _core.schema_of(source.arranged(choices)).columns[0].symbols
