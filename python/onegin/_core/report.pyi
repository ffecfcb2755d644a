# report.cpp

from enum import Enum

from . import Choices, Data, Fit, Hmm, Saved

palette: list[str]
dash_patterns: list[list[float]]
ink: int

class Mark(Enum):
    line = 0
    curve = 1
    guide = 2
    points = 3
    area = 4
    shade = 5
    text = 6

class Scale(Enum):
    numbers = 0
    dates = 1
    names = 2
    hidden = 3

class Layer:
    mark: Mark
    colour: int
    label: str
    size: float
    x: list[float]
    y: list[float]

class Tick:
    at: float
    label: str

class Axis:
    label: str
    start: float
    end: float
    scale: Scale
    ticks: list[Tick]

class Chart:
    title: str
    x: Axis
    y: Axis
    layers: list[Layer]

class Figure:
    charts: list[Chart]
    omissions: list[str]

class Record:
    def __init__(self, fit: Fit, /) -> None: ...

class Recorded(Saved):
    model: Hmm
    record: Record | None
    def __init__(self, model: Hmm, record: Record | None, /) -> None: ...

class Subject: ...

def subject(
    model: Hmm, data: Data, columns: list[str], sequences: list[str], threads: int, /
) -> Subject: ...
def keep_times(choices: Choices, /) -> None: ...
def series(subject: Subject, /) -> list[Figure]: ...
def distributions(subject: Subject, /) -> Figure: ...
def scatter(subject: Subject, /) -> Figure: ...
def durations(subject: Subject, /) -> Figure: ...
def residuals(subject: Subject, /) -> Figure: ...
def transitions(model: Hmm, /) -> Figure: ...
def training(record: Record, /) -> Figure: ...
def selection(record: Record, chosen: int, /) -> Figure: ...
def save(model: Hmm, record: Record, path: str, /) -> None: ...
def write_page(
    path: str, subject: Subject, title: str, record: Record | None, warnings: list[str], /
) -> None: ...
def to_html(model: Hmm, record: Record | None, /) -> str: ...
