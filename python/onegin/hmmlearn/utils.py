"""Helpers for arrays of probabilities and covariances."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .._errors import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

__all__ = ["fill_covars", "log_normalize", "normalize"]


def normalize(a: NDArray[Any], axis: int | None = None) -> None:
    """Scales `a`, in place, so that it sums to 1 along `axis`. What sums to 0 is left alone."""
    totals = a.sum(axis=axis, keepdims=True)
    a /= np.where(totals == 0, 1, totals)


def log_normalize(a: NDArray[Any], axis: int | None = None) -> None:
    """Shifts `a`, in place, so that its exponentials sum to 1 along `axis`."""
    if axis is not None and a.shape[axis] == 1:
        a[...] = 0  # Even from minus infinity.
        return
    with np.errstate(under="ignore"):
        a -= np.logaddexp.reduce(a, axis=axis, keepdims=True)


def fill_covars(
    covars: ArrayLike, covariance_type: str = "full", n_components: int = 1, n_features: int = 1
) -> NDArray[Any]:
    """K x D x D matrices, from the compact form of a covariance type."""
    values = np.asarray(covars)
    if covariance_type == "full":
        return values
    if covariance_type == "tied":
        return np.repeat(values[None], n_components, axis=0)
    if covariance_type not in ("diag", "spherical"):
        raise Error(
            f"covariance_type is {covariance_type!r}; it may be: spherical, diag, full, tied"
        )
    size = n_features if covariance_type == "spherical" else values.shape[1]
    matrices: NDArray[Any] = values.reshape(len(values), -1, 1) * np.eye(size)
    return matrices
