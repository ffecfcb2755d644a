"""How sure a fit is of its parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import Floats

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Intervals(NamedTuple):
    """How well the data determine one parameter. Each array has the parameter's shape."""

    estimate: Floats
    standard_error: Floats
    """Or the posterior's standard deviation; NaN where there is none."""
    lower: Floats
    upper: Floats
    r_hat: Floats
    """Split R-hat, which is near 1 where the chains of Gibbs sampling agree; otherwise NaN."""
    basis: NDArray[np.str_]
    """Of each interval: "information", "bootstrap", "likelihood", "posterior" or "fixed"."""
    draws: Floats
    """From the posterior, chain after chain, or from the bootstrap, along an added first axis."""


def uncertainty_fields(native: _core.Uncertainty) -> dict[str, Any]:
    """The fields of `Fit` that concern uncertainty."""
    return {
        "priors": {name: np.array(values) for name, values in native.priors.items()},
        "posterior": {name: np.array(values) for name, values in native.posterior.items()},
        "intervals": {each.name: _intervals(each) for each in native.intervals},
    }


def _intervals(native: _core.Intervals) -> Intervals:
    arrays = [np.reshape(getattr(native, name), native.shape) for name in Intervals._fields[:-1]]
    return Intervals._make([*arrays, native.draws.reshape(-1, *native.shape)])
