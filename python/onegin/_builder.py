"""Models with named, silent and end states, and models made of other models."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from . import _core, _symbols
from ._arguments import floats, names
from ._errors import Error
from ._hmm import HMM, _emissions

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._emissions import Emissions


def build(
    start: Mapping[str, float],
    transitions: Mapping[str, Mapping[str, float]],
    emissions: Emissions,
    *,
    silent: Iterable[str] = (),
    columns: Iterable[str] = (),
    symbols: Iterable[str] | Mapping[str, Iterable[str]] = (),
) -> HMM:
    """A model from its moves by name, such as `{"a": {"a": 0.9, "end": 0.1}}`.

    The states that are not `silent` take those of `emissions`, in the order of `transitions`. A
    silent state with no move out is an end, and each sequence must then finish in one.
    """
    quiet = names(silent)
    states = [name for name in transitions if name not in quiet]
    moves = [(origin, *move) for origin, row in transitions.items() for move in row.items()]
    schema = _core.Schema([], _symbols.columns(columns, symbols), "", "")
    native = _emissions(emissions)
    return HMM._wrap(_core.build(states, quiet, list(start.items()), moves, native, schema))


def in_series(models: Mapping[str, HMM] | Iterable[HMM]) -> HMM:
    """Each model begins where the one before it ends. State "a" of model "m" becomes "m.a"."""
    return HMM._wrap(_core.in_series(_pieces(models, None)))


def in_parallel(models: Mapping[str, HMM] | Iterable[HMM], weights: ArrayLike | None = None) -> HMM:
    """One of the models, chosen in proportion to `weights`."""
    return HMM._wrap(_core.in_parallel(_pieces(models, weights)))


def in_loop(model: HMM, again: float) -> HMM:
    """At its end, the model begins again with this probability."""
    return HMM._wrap(_core.in_loop(model._native, again))


def with_end(model: HMM, probabilities: ArrayLike) -> HMM:
    """The model with an end, to which each state moves with its probability."""
    return HMM._wrap(_core.with_end(model._native, floats(probabilities, "probabilities", 1)))


def _pieces(
    models: Mapping[str, HMM] | Iterable[HMM], weights: ArrayLike | None
) -> list[tuple[str, _core.Hmm, float]]:
    named = list(models.items() if isinstance(models, Mapping) else enumerate(models))
    odds = [1.0] * len(named) if weights is None else floats(weights, "weights", 1).tolist()
    if len(odds) != len(named):
        raise Error(f"there are {len(odds)} weights for {len(named)} models")
    return [(str(name), model._native, odds[at]) for at, (name, model) in enumerate(named)]
