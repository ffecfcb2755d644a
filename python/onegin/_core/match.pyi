from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

_Texts: TypeAlias = tuple[str, ...]
_Floats: TypeAlias = NDArray[np.float64]
_Positions: TypeAlias = NDArray[np.int64]

class Alignment:
    distance: float
    log_probability: float
    edits: str

class PairHmm:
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
    def align(self, first: str, second: str, threads: int, /) -> Alignment: ...
    def log_probability(self, first: str, second: str, threads: int, /) -> float: ...
    def posteriors(
        self, first: str, second: str, least: float, threads: int, /
    ) -> tuple[_Positions, _Positions, _Floats]: ...
    def distances(self, firsts: _Texts, seconds: _Texts, threads: int, /) -> _Floats: ...
    def alignments(self, firsts: _Texts, seconds: _Texts, threads: int, /) -> list[Alignment]: ...
    def log_probabilities(self, firsts: _Texts, seconds: _Texts, threads: int, /) -> _Floats: ...
    def summary(self) -> str: ...
    def to_json(self) -> str: ...
    def save(self, path: str, /) -> None: ...

def load(path: str, /) -> PairHmm: ...
def from_json(text: str, /) -> PairHmm: ...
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
