"""Prepares a model and its data for the report and for plots."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

import numpy as np

from . import _core
from ._arguments import count
from ._data import Data, DataOptions, Source, is_path, warn_about

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._hmm import HMM


class ViewOptions(DataOptions, total=False):
    """The keywords of reports and plots, with those of any call on data."""

    lengths: ArrayLike | None
    draw: str | int | Iterable[str | int]
    """The columns to draw; by default the first six."""
    sequences: object
    """The id of the sequence to draw as a series, or a list of ids; by default the first four."""
    threads: int


_OWN_KEYWORDS = ViewOptions.__annotations__.keys() - DataOptions.__annotations__.keys()


def subject(model: HMM, data: Data, options: ViewOptions) -> tuple[_core.report.Subject, list[str]]:
    """The decoded data, and the warnings from reading them."""
    reading = {key: value for key, value in options.items() if key not in _OWN_KEYWORDS}
    source = Source(data, options.get("lengths"), cast("DataOptions", reading), model._native)
    if source.is_plain() and model._takes_indices:
        rows = source.borrowed()
    else:
        choices = _core.Choices()
        _core.report.keep_times(choices)
        rows = source.arranged(choices)
    messages = _core.warnings(rows)
    warn_about(messages)
    # An array's columns go by their numbers, even if the model has names for them.
    named = dict(zip(source.names(range(len(model.columns))), model.columns, strict=True))
    columns = [named.get(name, name) for name in source.names(options.get("draw", ()))]
    ids = [str(one) for one in np.atleast_1d(np.array(options.get("sequences", ()), dtype=object))]
    threads = count(options.get("threads", 0), "threads")
    return _core.report.subject(model._native, rows, columns, ids, threads), messages


def write_report(
    model: HMM,
    data: Data,
    path: str | os.PathLike[str],
    title: str,
    options: ViewOptions,
    record: _core.report.Record | None = None,
    warnings: Iterable[str] = (),
) -> None:
    decoded, messages = subject(model, data, options)
    title = title or (os.path.basename(data) if is_path(data) else "")
    distinct = list(dict.fromkeys([*messages, *warnings]))
    _core.report.write_page(os.fspath(path), decoded, title, record, distinct)
