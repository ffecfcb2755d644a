"""The views of the report on matplotlib's axes, from the same numbers.

Each function draws on `ax`, or on a new figure, and returns the axes. Those that take data take the
keywords of `ViewOptions`: `draw=` names the column and `sequences=` the sequence, by default the
first. Where a view cannot be made, `onegin.Error` says why.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _core
from ._data import Data, warn_about
from ._errors import Error
from ._fit import Fit
from ._hmm import HMM
from ._views import ViewOptions, subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from typing_extensions import Unpack

__all__ = [
    "ViewOptions",
    "distributions",
    "durations",
    "posteriors",
    "residuals",
    "scatter",
    "selection",
    "series",
    "training",
    "transitions",
]

_views = _core.report


def series(
    model: HMM, data: Data, *, ax: Axes | None = None, **options: Unpack[ViewOptions]
) -> Axes:
    """One column of one sequence, shaded by the most probable path."""
    return _draw(_views.series(subject(model, data, options)[0])[0], 0, ax)


def posteriors(
    model: HMM, data: Data, *, ax: Axes | None = None, **options: Unpack[ViewOptions]
) -> Axes:
    """A lane for each state, filled to its probability along one sequence."""
    return _draw(_views.series(subject(model, data, options)[0])[0], -1, ax)


def distributions(
    model: HMM,
    data: Data,
    *,
    state: int | str | None = None,
    ax: Axes | None = None,
    **options: Unpack[ViewOptions],
) -> Axes:
    """One column's histogram under the states' densities.

    For a column of symbols it is the distribution of one `state`, by default the first.
    """
    figure = _views.distributions(subject(model, data, options)[0])
    return _draw(figure, _chart_of_state(figure, model, state), ax)


def scatter(
    model: HMM, data: Data, *, ax: Axes | None = None, **options: Unpack[ViewOptions]
) -> Axes:
    """Two columns against each other, by state."""
    return _draw(_views.scatter(subject(model, data, options)[0]), 0, ax)


def durations(
    model: HMM,
    data: Data,
    *,
    state: int | str | None = None,
    ax: Axes | None = None,
    **options: Unpack[ViewOptions],
) -> Axes:
    """How long the stays in one `state` last, in the data and under the model."""
    figure = _views.durations(subject(model, data, options)[0])
    return _draw(figure, _chart_of_state(figure, model, state), ax)


def residuals(
    model: HMM,
    data: Data,
    *,
    kind: str = "quantiles",
    ax: Axes | None = None,
    **options: Unpack[ViewOptions],
) -> Axes:
    """The "histogram", "quantiles" or "autocorrelation" of one column's pseudo-residuals."""
    kinds = ["histogram", "quantiles", "autocorrelation"]
    if kind not in kinds:
        raise Error(f"kind is {kind!r}; give one of {kinds}")
    return _draw(_views.residuals(subject(model, data, options)[0]), kinds.index(kind), ax)


def transitions(model: HMM, *, chain: int = 0, ax: Axes | None = None) -> Axes:
    """The diagram of the hidden chain, or of one `chain` among several."""
    return _draw(_views.transitions(model._native), chain, ax)


def training(fit: Fit, *, ax: Axes | None = None) -> Axes:
    """The objective at each iteration."""
    return _draw(_views.training(fit._record), 0, ax)


def selection(fit: Fit, *, ax: Axes | None = None) -> Axes:
    """The criteria for each number of states that was tried."""
    return _draw(_views.selection(fit._record, fit.model.states), 0, ax)


def _chart_of_state(figure: _core.report.Figure, model: HMM, state: int | str | None) -> int:
    titles = [chart.title for chart in figure.charts]
    if state is None or not titles:
        return 0
    name = dict[object, str](enumerate(model.state_names)).get(state, str(state))
    for index, title in enumerate(titles):
        if title in (name, f"state {name}"):
            return index
    raise Error(f"there is no chart of state {state!r}, only of {[t for t in titles if t]}")


def _draw(figure: _core.report.Figure, index: int, ax: Axes | None) -> Axes:
    charts = figure.charts
    if not charts:
        raise Error(" ".join(["there is nothing to draw.", *figure.omissions]))
    if not -len(charts) <= index < len(charts):
        raise Error(f"there is no chart {index} among the {len(charts)} of this view")
    warn_about(figure.omissions)
    from ._canvas import draw

    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(layout="constrained")[1]
    return draw(charts[index], ax)
