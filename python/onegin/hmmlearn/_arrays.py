"""Data, parameters and priors in hmmlearn's forms, checked and brought to onegin's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._arguments import Floats, floats, integers
from .._data import Source
from .._emissions import Emissions
from .._errors import Error
from .._estimator import not_fitted

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Rows = np.ndarray[Any, np.dtype[Any]]
Lengths = Any
"""Those of the sequences in the rows, or None for a single one."""
Shape = tuple[int | None, ...]
Stats = dict[str, Any]
"""Sufficient statistics, under hmmlearn's keys."""
Priors = dict[str, Floats]


def rows(X: ArrayLike) -> Rows:
    """T x D numbers."""
    array = np.asarray(X)
    if array.dtype.kind not in "biuf":
        array = floats(array, "X")
    if array.ndim not in (1, 2) or len(array) == 0:
        raise Error(f"X must have a row for each step, but its shape is {array.shape}")
    return array if array.ndim == 2 else array[:, None]


def set_columns(model: Any, X: Rows) -> None:
    """Sets `n_features` to the width of the data, unless it contradicts them."""
    known = getattr(model, "n_features", X.shape[1])
    if known != X.shape[1]:
        raise Error(f"X has {X.shape[1]} columns, but n_features is {known}")
    model.n_features = known


def column_means(X: Rows) -> Floats:
    """Of the finite values; 0 where there are none."""
    finite = np.isfinite(X)
    means: Floats = X.sum(axis=0, dtype=float, where=finite) / finite.sum(axis=0).clip(1)
    return means


def sequence_lengths(X: Rows, lengths: Lengths) -> NDArray[np.int64]:
    """The lengths of the sequences that have any rows."""
    sizes = integers(np.atleast_1d(len(X) if lengths is None else lengths), "lengths", 0, np.int64)
    if sizes.sum() != len(X):
        raise Error(f"the lengths add up to {sizes.sum()}, but X has {len(X)} rows")
    return sizes[sizes > 0]


def split(values: Rows, lengths: Lengths) -> list[Rows]:
    """A view of each sequence."""
    return np.split(values, np.cumsum(sequence_lengths(values, lengths))[:-1])


def borrowed(X: Rows, lengths: Lengths = None) -> _core.Data:
    """The rows as the extension takes them."""
    return Source(X, lengths, {}, None).borrowed()


def log_likelihoods(emissions: Emissions, X: Rows) -> Floats:
    """T x K: of each row under each state."""
    return _core.emission_lattice(emissions._native, borrowed(X))


def logarithm(values: ArrayLike) -> Floats:
    """With no complaint about zeros."""
    with np.errstate(divide="ignore"):
        logs: Floats = np.log(floats(values, "a likelihood"))
    return logs


def attribute(model: object, name: str) -> Floats:
    """One that has to be there."""
    if not hasattr(model, name):
        raise not_fitted(model, name.lstrip("_"))
    return floats(getattr(model, name), name.lstrip("_"))


def check_shape(values: Floats, name: str, shape: Shape) -> None:
    """None, as the last size, stands for any."""
    if values.ndim == len(shape) and (
        values.shape == shape or (shape[-1] is None and values.shape[:-1] == shape[:-1])
    ):
        return
    wanted = ", ".join("n_features" if size is None else str(size) for size in shape)
    raise Error(f"{name} must have shape ({wanted}), not {values.shape}")


def parameter(model: object, name: str, *shape: int | None) -> Floats:
    """An attribute of this shape."""
    values = attribute(model, name)
    check_shape(values, name, shape)
    return values


def distributions(model: object, name: str, *shape: int | None) -> Floats:
    """An attribute whose rows sum to 1, to hmmlearn's tolerance, which is wider than onegin's."""
    values = parameter(model, name, *shape)
    totals = values.sum(axis=-1, keepdims=True)
    error = max(abs(total - 1) for total in totals.ravel().tolist())
    if not error <= 1.001e-5:
        raise Error(f"{name} must sum to 1, but sums to {totals.ravel()}")
    return values if error < 1e-6 else values / totals


def spread(model: object, name: str, shape: tuple[int, ...], default: ArrayLike = 0) -> Floats:
    """A prior at its full shape: broadcast as NumPy does or, failing that, over the states."""
    given = getattr(model, name)
    values = floats(default if given is None else given, name)
    for candidate in (values, values.reshape(values.shape + (1,) * (len(shape) - values.ndim))):
        try:
            return np.broadcast_to(candidate, shape)
        except ValueError:
            continue
    raise Error(f"{name} has shape {values.shape}, which does not broadcast to {shape}")


def informative(flat: float, **priors: Floats) -> Priors:
    """Those that are not `flat` throughout."""
    return {name: values for name, values in priors.items() if (values != flat).any()}


def free_probabilities(model: object, name: str, count: int, size: int) -> int:
    """In `count` distributions of `size` outcomes, whose zeros are not parameters."""
    zeros = np.count_nonzero(np.asarray(getattr(model, name, 1)) == 0)
    return int(count * (size - 1) - zeros)
