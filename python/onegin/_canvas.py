"""Draws the library's charts on matplotlib's axes."""

from __future__ import annotations

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator

from ._core.report import Axis, Chart, Layer, Mark, Scale, dash_patterns, ink, palette

_HATCHES = ["", "//", "\\\\", "..", "xx", "--", "++", "oo"]
_MARKERS = "os^Dv<>P"
_POINTS_PER_PIXEL = 0.75


def draw(chart: Chart, ax: Axes) -> Axes:
    for layer in chart.layers:
        _draw_layer(layer, np.array([_placed(chart.x, layer.x), layer.y]).T, ax)
    ax.set_xlim(*_placed(chart.x, [chart.x.start, chart.x.end]))
    ax.set_ylim(chart.y.start, chart.y.end)
    _label(chart.x, ax.xaxis)
    _label(chart.y, ax.yaxis)
    if chart.x.scale == Scale.hidden:
        ax.set_aspect("equal")
        ax.set_axis_off()
    if chart.title:
        ax.set_title(_literal(chart.title))
    if ax.get_legend_handles_labels()[0]:
        # Shading and maps leave no empty corner.
        full = chart.x.scale == Scale.names or chart.layers[0].mark == Mark.shade
        beside: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if full else {}
        ax.legend(fontsize="small", frameon=False, **beside)
    return ax


def _literal(text: str) -> str:
    """Dollar signs would begin a formula, and a first underscore hides an entry of the legend."""
    return ("\N{ZERO WIDTH SPACE}" if text.startswith("_") else "") + text.replace("$", r"\$")


def _placed(axis: Axis, values: list[float]) -> Any:
    if axis.scale != Scale.dates:
        return values
    epoch = np.datetime64(dates.get_epoch(), "s").astype(float)
    return (np.array(values) - epoch) / 86400


def _label(axis: Axis, target: Any) -> None:
    target.set_label_text(_literal(axis.label))
    if axis.scale == Scale.dates:
        target.axis_date()
        target.set_major_formatter(dates.ConciseDateFormatter(target.get_major_locator()))
    elif axis.scale == Scale.names:
        labels = [_literal(tick.label) for tick in axis.ticks]
        target.set_ticks([tick.at for tick in axis.ticks], labels)
    elif all(tick.at.is_integer() for tick in axis.ticks):
        target.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))


def _draw_layer(layer: Layer, points: Any, ax: Axes) -> None:
    neutral = mpl.rcParams["text.color"] if layer.colour == ink else "#8a8f98"
    colour = palette[layer.colour] if layer.colour >= 0 else neutral
    index = max(layer.colour, 0)
    label = _literal(layer.label)
    size = layer.size * _POINTS_PER_PIXEL
    if layer.mark == Mark.text:
        behind = {"facecolor": ax.get_facecolor(), "linewidth": 0, "alpha": 0.7, "pad": 1}
        x, y = points[0]
        ax.text(x, y, label, ha="center", va="center", fontsize="small", bbox=behind)
    elif layer.mark in (Mark.area, Mark.shade):
        parts = np.split(points, np.flatnonzero(np.isnan(points[:, 0])))
        polygons = [part[~np.isnan(part[:, 0])] for part in parts]
        shade = layer.mark == Mark.shade
        collection = PolyCollection(
            polygons,
            facecolor=(colour, 0.22 if shade else layer.size),
            edgecolor=(colour, 0.4),
            linewidth=0,
            hatch=_HATCHES[index] if shade else "",
            label=label,
        )
        ax.add_collection(collection, autolim=False)
    elif layer.mark == Mark.points:
        ax.plot(*points.T, _MARKERS[index], color=colour, markersize=size, label=label)
    else:
        dashes = {Mark.curve: dash_patterns[index], Mark.guide: [4.0, 3.0]}.get(layer.mark)
        style = (0, dashes) if dashes and dashes[1] else "solid"
        ax.plot(*points.T, color=colour, linewidth=size, linestyle=style, label=label)
