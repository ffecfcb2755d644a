"""Sound, and the features by which it is classified."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ._arguments import Floats, count, floats
from ._core import classify
from ._errors import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class FrontEnd(NamedTuple):
    """How sound becomes rows of mel-frequency cepstral coefficients."""

    rate: int = 8000
    """The filters reach up to half of this. Sound of any higher rate gives nearly the same."""
    coefficients: int = 13
    filters: int = 26
    window: float = 0.025
    """The seconds that a frame covers."""
    step: float = 0.01
    """The seconds from one frame to the next."""


def native_front_end(front_end: FrontEnd | None) -> classify.FrontEnd:
    rate, coefficients, filters, window, step = front_end or FrontEnd()
    return classify.FrontEnd(
        count(rate, "rate"),
        count(coefficients, "coefficients"),
        count(filters, "filters"),
        window,
        step,
    )


def mfcc(
    sound: str | os.PathLike[str] | ArrayLike,
    rate: float | None = None,
    *,
    deltas: int = 0,
    front_end: FrontEnd | None = None,
) -> Floats:
    """A row of cepstral coefficients for each frame.

    Args:
        sound: A WAV file, or samples with a column for each channel. Full scale is 1, or for
            integers the range of their type.
        rate: Of the samples, in a second.
        deltas: 1 adds the slopes of the coefficients, and 2 also the slopes of those.
        front_end: By default `FrontEnd()`.
    """
    if isinstance(sound, (str, os.PathLike)):
        samples, rate = classify.read_wav(os.fspath(sound))
    elif rate is None:
        raise Error("samples need their rate")
    else:
        samples = _one_channel(sound)
    return classify.mfcc(samples, rate, native_front_end(front_end), count(deltas, "deltas"))


def _one_channel(sound: ArrayLike) -> Floats:
    kind = np.asarray(sound).dtype
    samples = floats(sound, "sound")
    if kind.kind in "iu":
        if kind.itemsize > 4:
            raise Error("these integers have no known full scale; give int16, or floats up to 1")
        samples = samples / 2 ** (8 * kind.itemsize - 1) - (kind.kind == "u")
    return floats(samples.mean(axis=1) if samples.ndim == 2 else samples, "sound", 1)
