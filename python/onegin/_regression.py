"""Emissions that depend on earlier rows and on other columns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._arguments import count
from ._emissions import Emissions, _spread

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Regression(Emissions, family="regression"):
    """K x D `intercepts`, plus `slopes` times the inputs, plus noise as `Gaussian` takes it.

    The inputs are the D modelled columns at lag 1, then at lag 2 and so on, and then R regressors,
    which are the data's last columns. `slopes` is K x D x (lags * D + R); for one column, D may be
    left out. With 1 in place of K, the states share them.
    """

    def __init__(
        self,
        intercepts: ArrayLike,
        slopes: ArrayLike,
        variances: ArrayLike | None = None,
        *,
        covariances: ArrayLike | None = None,
        lags: int = 0,
    ) -> None:
        super().__init__(
            "regression",
            intercepts=intercepts,
            slopes=slopes,
            lags=count(lags, "lags"),
            **_spread(variances, covariances),
        )


class LaggedCategorical(Emissions, family="lagged-categorical"):
    """K x M x ... x M `probabilities`: by state, earlier symbols (oldest first) and symbol."""

    def __init__(self, probabilities: ArrayLike) -> None:
        super().__init__("lagged-categorical", probabilities=probabilities)
