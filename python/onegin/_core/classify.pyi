"""python/src/classifier.cpp"""

from enum import Enum

from .._arguments import Floats, States
from . import Choices, Hmm, Saved, StateRange, Table

Priors: type[Enum]

class FrontEnd:
    def __init__(
        self, rate: int, coefficients: int, filters: int, window: float, step: float, /
    ) -> None: ...
    def values(self) -> tuple[int, int, int, float, float]: ...

def read_wav(path: str, /) -> tuple[Floats, float]: ...
def mfcc(samples: Floats, rate: float, front_end: FrontEnd, deltas: int, /) -> Floats: ...

class ExampleChoices:
    def __init__(
        self, choices: Choices, column: str, front_end: FrontEnd, threads: int, /
    ) -> None: ...
    def follow(self, classifier: Classifier, /) -> None: ...

class Examples:
    @property
    def warnings(self) -> list[str]: ...
    def label(self, names: list[str], labels: States, /) -> None: ...

def read(paths: list[str], choices: ExampleChoices, /) -> Examples: ...
def arrange(table: Table, choices: ExampleChoices, /) -> Examples: ...

class Options:
    seed: int
    threads: int
    topology: Enum
    states: StateRange
    covariance: Enum
    mixtures: int
    deltas: int
    floor: float
    lags: int
    priors: Enum

_Words = list[list[tuple[int, int, int]]]

class Classifier(Saved):
    names: list[str]
    by: str
    front_end: FrontEnd
    takes_audio: bool
    def classes(self) -> list[tuple[float, Hmm]]: ...
    def predict(self, examples: Examples, threads: int, /) -> tuple[States, Floats, Floats]: ...
    def confusion(self, examples: Examples, threads: int, /) -> Floats: ...
    def recognise(self, examples: Examples, penalty: float | None, threads: int, /) -> _Words: ...
    def align(
        self, examples: Examples, transcripts: list[list[str]], threads: int, /
    ) -> _Words: ...

def fit(examples: Examples, options: Options, /) -> tuple[Classifier, str]: ...
