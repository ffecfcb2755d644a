from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import Saved

_Texts: TypeAlias = tuple[str, ...]
_Floats: TypeAlias = NDArray[np.float64]
_Positions: TypeAlias = NDArray[np.int64]

class PairHmm(Saved):
    words: bool
    def __init__(
        self,
        substitution: float,
        gap: float,
        gap_open: float,
        odds: float,
        alphabet: int,
        words: bool,
        /,
    ) -> None: ...
    def distance(self, first: str, second: str, threads: int, /) -> float: ...
    def align(self, first: str, second: str, threads: int, /) -> tuple[float, float, str]: ...
    def log_probability(self, first: str, second: str, threads: int, /) -> float: ...
    def posteriors(
        self, first: str, second: str, least: float, threads: int, /
    ) -> tuple[_Positions, _Positions, _Floats]: ...
    def distances(self, firsts: _Texts, seconds: _Texts, threads: int, /) -> _Floats: ...
    def alignments(
        self, firsts: _Texts, seconds: _Texts, threads: int, /
    ) -> tuple[_Floats, _Floats, list[str]]: ...
    def log_probabilities(self, firsts: _Texts, seconds: _Texts, threads: int, /) -> _Floats: ...

def split(text: str, words: bool, /) -> list[str]: ...
def draw(first: str, second: str, words: bool, edits: str, /) -> str: ...
def fit(
    firsts: _Texts,
    seconds: _Texts,
    words: bool,
    max_iterations: int,
    tolerance: float,
    threads: int,
    report: Callable[..., object] | None,
    /,
) -> tuple[PairHmm, float, bool, int, _Floats]: ...
