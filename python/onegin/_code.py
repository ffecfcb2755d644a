"""Convolutional error-correcting codes."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._arguments import Floats, choice, count, floats, integers
from ._core import codes
from ._errors import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Bits = np.ndarray[Any, np.dtype[np.uint8]]


class CodeErrors(NamedTuple):
    """What a simulation counted. `channel_errors` are those of the `sent` bits, before decoding."""

    bits: int
    bit_errors: int
    frames: int
    frame_errors: int
    sent: int
    channel_errors: int

    @property
    def bit_error_rate(self) -> float:
        """The share of the messages' bits that were decoded wrongly."""
        return self.bit_errors / self.bits

    @property
    def frame_error_rate(self) -> float:
        """The share of the messages with any such bit."""
        return self.frame_errors / self.frames


class ConvolutionalCode:
    """A binary code of rate 1/n. It is immutable, and safe to share among threads.

    `polynomials` are usually written in octal: `[0o171, 0o133]`. `ending` is "terminated", where
    zeros follow the message, or "truncated". A soft value is positive for a 0 and negative for a
    1; zero and NaN are erasures.
    """

    def __init__(self, polynomials: Iterable[int], ending: str = "terminated") -> None:
        self._polynomials = tuple(integers(list(polynomials), "polynomials", 1, np.uint32).tolist())
        self._ending = choice(codes.Ending, ending, "ending")
        self._native = codes.Code(list(self._polynomials), self._ending)

    @property
    def polynomials(self) -> tuple[int, ...]:
        """One for each output. The highest bit of the longest stands for the newest input."""
        return self._polynomials

    @property
    def ending(self) -> str:
        """Either "terminated" or "truncated"."""
        return self._ending.name

    @property
    def constraint_length(self) -> int:
        """The number of inputs on which an output depends."""
        return self._native.constraint_length

    @property
    def catastrophic(self) -> bool:
        """Whether a few errors in the channel can cause any number in the message."""
        return self._native.catastrophic

    def encode(self, message: ArrayLike) -> Bits:
        """The n bits of each step in turn."""
        return self._native.encode(_bits(message))

    def decode(self, bits: ArrayLike) -> Bits:
        """A message whose code word differs from `bits` in the fewest places."""
        return self._native.decode(_bits(bits))

    def decode_soft(self, values: ArrayLike) -> Bits:
        """The likeliest message, given log(P(0) / P(1)) of each bit on any scale."""
        return self._native.decode_soft(floats(values, "values", 1))

    def decoder(self) -> CodeDecoder:
        """For soft values that arrive a piece at a time."""
        return CodeDecoder(self)

    def posteriors(
        self,
        received: ArrayLike,
        *,
        sigma: float | None = None,
        crossover: float | None = None,
        threads: int = 0,
    ) -> Floats:
        """A row for each bit of the message, with the probabilities of 0 and 1.

        `received` holds values sent as 1 and -1 with Gaussian noise of `sigma`, or bits that were
        flipped with probability `crossover`, or with neither, log(P(0) / P(1)) of each bit.
        """
        if sigma is not None and crossover is not None:
            raise Error("give sigma or crossover, not both")
        if crossover is not None:
            received = codes.binary_log_odds(_bits(received), crossover)
        elif sigma is not None:
            received = codes.gaussian_log_odds(floats(received, "received", 1), sigma)
        return self._native.posteriors(floats(received, "received", 1), count(threads, "threads"))

    def simulate(
        self,
        *,
        ebn0: float | None = None,
        crossover: float | None = None,
        hard: bool = False,
        bits: int = 1_000_000,
        frame: int = 1000,
        seed: int = 0,
        threads: int = 0,
    ) -> CodeErrors:
        """Sends random messages of `frame` bits through a simulated channel.

        It adds Gaussian noise at `ebn0` decibels, of which a `hard` decoder sees only the signs, or
        flips bits with probability `crossover`.
        """
        if crossover is not None and ebn0 is None:
            channel, level = codes.Channel.binary, crossover
        elif ebn0 is not None and crossover is None:
            channel, level = codes.Channel.gaussian_hard if hard else codes.Channel.gaussian, ebn0
        else:
            raise Error("give either ebn0 or crossover")
        counts = self._native.simulate(
            channel,
            level,
            count(bits, "bits", 1),
            count(frame, "frame", 1),
            count(seed, "seed"),
            count(threads, "threads"),
        )
        return CodeErrors(*counts)

    def __repr__(self) -> str:
        return f"ConvolutionalCode([{', '.join(map(oct, self.polynomials))}], {self.ending!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return ConvolutionalCode, (self.polynomials, self.ending)


class CodeDecoder:
    """Decodes a stream of any length. Its bits, joined, are those of `decode_soft`."""

    def __init__(self, code: ConvolutionalCode) -> None:
        self._native = codes.Decoder(code._native)
        self._lock = threading.Lock()

    def push(self, values: ArrayLike) -> Bits:
        """Takes any number of soft values, and gives bits on which all surviving paths agree."""
        with self._lock:
            return self._native.push(floats(values, "values", 1))

    def finish(self) -> Bits:
        """The rest of the message. The decoder is then ready for another stream."""
        with self._lock:
            return self._native.finish()


def _bits(values: ArrayLike) -> Bits:
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "biuf" or ((array != 0) & (array != 1)).any():
        raise Error("expected a list of the bits 0 and 1; decode_soft takes other values")
    return np.ascontiguousarray(array, dtype=np.uint8)
