"""The private extension; its source is in python/src."""

from collections.abc import Callable
from enum import Enum
from typing import Any, type_check_only

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self

from .._arguments import Floats, States
from .._custom import Adapter
from . import report as report
from . import streams as streams

__version__: str

def instruction_sets() -> list[str]: ...
def instruction_set() -> str: ...
def use_instruction_set(name: str, /) -> None: ...
def load(path: str, /) -> object: ...

# saved.hpp

@type_check_only
class Saved:
    def save(self, path: str, /) -> None: ...
    @classmethod
    def load(cls, path: str, /) -> Self: ...
    def to_json(self) -> str: ...
    @classmethod
    def from_json(cls, text: str, /) -> Self: ...
    def summary(self) -> str: ...

# data.cpp

class Data:
    def set_labels(self, labels: States, /) -> None: ...
    def set_weights(self, weights: Floats, /) -> None: ...

def borrow(array: NDArray[Any], lengths: object, /) -> Data | None: ...

# table.cpp

class Table:
    lengths: list[int]
    named: bool
    def place(self, first: bool, last: bool, /) -> None: ...
    def add_numbers(self, name: str, numbers: Floats, dates: bool, /) -> None: ...
    def add_text(self, name: str, codes: NDArray[np.int32], texts: list[str], /) -> None: ...

DateOrder: type[Enum]
Gaps: type[Enum]

class Choices:
    regressors: list[str]
    covariates: list[str]
    columns: list[str]
    by: str
    time: str
    labels: str
    weights: str
    family: str
    families: dict[str, str]
    dates: Enum
    gaps: Enum
    def expect(self, schema: Schema, /) -> None: ...
    def match(self, model: Hmm, /) -> None: ...

def arrange(table: Table, choices: Choices, /) -> Data: ...
def read(path: str, choices: Choices, /) -> Data: ...
def warnings(data: Data, /) -> list[str]: ...

# transitions.cpp

class Transitions:
    @staticmethod
    def dense(weights: Floats, /) -> Transitions: ...
    @staticmethod
    def sparse(
        states: int, origins: NDArray[np.uint64], ends: NDArray[np.uint64], weights: Floats, /
    ) -> Transitions: ...
    def offsets(self) -> NDArray[np.uint64]: ...
    def destinations(self) -> NDArray[np.uint32]: ...
    def weights(self) -> Floats: ...
    def matrix(self) -> Floats: ...

# emissions.cpp

class Parameter:
    name: str
    per_state: bool
    values: Floats

class Description:
    family: str
    parameters: list[Parameter]
    parts: list[Description]
    def __init__(
        self, family: str, parameters: list[tuple[str, Floats]], parts: list[Description], /
    ) -> None: ...

class Emissions:
    states: int
    columns: int
    def describe(self) -> Description: ...
    def cdf(self, state: int, column: int, value: float, /) -> float: ...
    def moments(self, state: int, column: int, /) -> tuple[float, float]: ...

def make_emissions(description: Description, /) -> Emissions: ...
def family_names() -> list[str]: ...

# custom_emissions.cpp

def custom_emissions(adapter: Adapter, /) -> Emissions: ...
def adapter_of(emissions: Emissions, /) -> Adapter | None: ...

# statistics.cpp

class Statistics:
    log_likelihood: float
    start: Floats
    end: Floats
    transitions: Floats
    layout: list[tuple[int, int]]
    emissions: Floats
    def __init__(
        self,
        log_likelihood: float,
        start: Floats,
        end: Floats,
        transitions: Floats,
        layout: list[tuple[int, int]],
        emissions: Floats,
        /,
    ) -> None: ...
    def plus(self, other: Statistics, /) -> Statistics: ...
    def times(self, factor: float, /) -> Statistics: ...

class Estimation:
    priors: dict[str, list[float]]
    frozen: dict[str, list[bool]]
    variance_floors: list[float]

# hmm.cpp

class Column:
    name: str
    symbols: list[str]
    def __init__(self, name: str, symbols: list[str], /) -> None: ...

class Schema:
    silent: list[str]
    states: list[str]
    columns: list[Column]
    by: str
    time: str
    def __init__(self, states: list[str], columns: list[Column], by: str, time: str, /) -> None: ...

class Hmm:
    columns: int
    given_columns: int
    states: int
    exact: bool
    chain_sizes: list[int]
    start: Floats
    transitions: Transitions
    emissions: Emissions
    schema: Schema
    def __init__(
        self, start: Floats, transitions: Transitions, emissions: Emissions, schema: Schema, /
    ) -> None: ...
    def log_likelihood(self, data: Data, threads: int, /) -> float: ...
    def log_likelihoods(self, data: Data, threads: int, /) -> Floats: ...
    def filter(self, data: Data, threads: int, /) -> Floats: ...
    def posteriors(self, data: Data, threads: int, /) -> Floats: ...
    def chain_posteriors(self, data: Data, threads: int, /) -> Floats: ...
    def pair_posteriors(self, data: Data, threads: int, /) -> Floats: ...
    def viterbi(self, data: Data, threads: int, /) -> tuple[States, float]: ...
    def posterior_path(self, data: Data, threads: int, /) -> tuple[States, float]: ...
    def statistics(self, data: Data, threads: int, /) -> Statistics: ...
    def expectations(self, data: Data, threads: int, /) -> tuple[Floats, Statistics]: ...
    def log_probability(self, data: Data, states: States, /) -> float: ...
    def sample(self, steps: int, seed: int, given: Floats, /) -> tuple[Floats, States]: ...
    def reestimate(self, statistics: Statistics, estimation: Estimation, /) -> Hmm: ...

def to_dot(model: Hmm, /) -> str: ...

# structure.cpp

class Structure:
    def describe(self) -> Description: ...
    def transitions_at(self, covariates: Floats, /) -> Floats: ...

Durations: type[Enum]
MeanAdjusted: type[Enum]

class StructureShape:
    order: int
    durations: Enum
    max_duration: int
    mean_adjusted: Enum
    factorial: int
    coupled: bool
    parents: list[list[int]]

def make_structure(description: Description, /) -> Structure: ...
def structure_of(model: Hmm, /) -> Structure | None: ...
def structured(structure: Structure, emissions: Emissions, schema: Schema, /) -> Hmm: ...
def additive_gaussian(tables: list[Floats], covariance: Floats, /) -> Emissions: ...
def separate_emissions(parts: list[Emissions], /) -> Emissions: ...
def build(
    states: list[str],
    silent: list[str],
    start: list[tuple[str, float]],
    moves: list[tuple[str, str, float]],
    emissions: Emissions,
    schema: Schema,
    /,
) -> Hmm: ...
def in_series(pieces: list[tuple[str, Hmm, float]], /) -> Hmm: ...
def in_parallel(pieces: list[tuple[str, Hmm, float]], /) -> Hmm: ...
def in_loop(model: Hmm, again: float, /) -> Hmm: ...
def with_end(model: Hmm, probabilities: Floats, /) -> Hmm: ...

# uncertainty.cpp

class UncertaintyOptions:
    def __init__(
        self,
        intervals: bool,
        level: float,
        bootstrap: bool,
        resamples: int,
        chains: int,
        draws: int,
        burn_in: int,
        posterior: dict[str, list[float]],
        /,
    ) -> None: ...

class Intervals:
    """Also has each field of onegin.Intervals, flat."""

    name: str
    shape: list[int]
    draws: Floats

class Uncertainty:
    priors: dict[str, list[float]]
    posterior: dict[str, list[float]]
    intervals: list[Intervals]

def best_paths(
    model: Hmm, data: Data, count: int, threads: int, /
) -> list[tuple[States, float]]: ...
def sample_paths(
    model: Hmm, data: Data, count: int, seed: int, threads: int, /
) -> list[tuple[States, float]]: ...
def residuals(
    model: Hmm, data: Data, forecast: bool, randomised: bool, seed: int, threads: int, /
) -> Floats: ...

# lattices.cpp

def emission_lattice(emissions: Emissions, data: Data, /) -> Floats: ...
def lattices(model: Hmm, log_likelihoods: Data, /) -> tuple[Floats, Floats]: ...

# pieces.cpp

class Cuts:
    reached: list[float]
    returned: list[float]
    def __init__(self, entry: list[float], exit: list[float], /) -> None: ...

class Corpus:
    passes: object
    rows: float
    fingerprint: int
    schema: Schema
    families: list[str]
    warnings: list[str]
    def set_excerpt(self, values: Floats, lengths: list[int], labels: list[int], /) -> None: ...

class Files: ...

def files(path: str, choices: Choices, threads: int, /) -> Files: ...
def score_files(model: Hmm, files: Files, /) -> tuple[float, list[str]]: ...
def unknown_cut(model: Hmm, /) -> list[float]: ...
def as_piece(data: Data, cuts: Cuts, labelled: bool, /) -> Data: ...
def schema_of(data: Data, /) -> Schema: ...
def with_interval(schema: Schema, unit: int, size: float, /) -> Schema: ...
def survey(data: Data, /) -> tuple[list[str], int, float, int, float, int]: ...
def excerpt_of(data: Data, corpus_rows: int, /) -> tuple[Floats, list[int], list[int]]: ...

# fit.cpp

Covariance: type[Enum]
Slopes: type[Enum]
Start: type[Enum]
Topology: type[Enum]
Method: type[Enum]
Criterion: type[Enum]

class StateRange:
    def __init__(self, least: int, most: int, /) -> None: ...

class EmissionShape:
    families: list[str]
    covariance: Enum
    mixtures: int
    lags: int
    slopes: Enum

class FitOptions:
    structure: StructureShape
    states: StateRange
    criterion: Enum
    emissions: EmissionShape
    start: Enum
    topology: Enum
    skips: int
    allowed: Floats
    tied: list[int]
    method: Enum
    init: Hmm | None
    estimation: Estimation
    relevance: float
    textbook: bool
    effort: float
    max_iterations: int
    checkpoint: str
    tolerance: float
    uncertainty: UncertaintyOptions
    seed: int
    threads: int

class Fit:
    """Also has each field of onegin.Fit."""

    model: Hmm
    log_likelihood: float
    uncertainty: Uncertainty

def fit(
    data: Data | Files | Corpus,
    options: FitOptions,
    report: Callable[[int, str, int, float], object] | None,
    /,
) -> Fit: ...

# chain.cpp

class MarkovChain(Saved):
    states: int
    order: int
    schema: Schema
    def __init__(self, start: Floats, transitions: Transitions, schema: Schema, /) -> None: ...
    def impose_on(self, choices: Choices, /) -> None: ...
    def log_likelihood(self, data: Data, threads: int, /) -> float: ...
    def log_likelihoods(self, data: Data, threads: int, /) -> Floats: ...
    def sample(self, steps: int, seed: int, history: list[int], /) -> States: ...
    def distribution(self, history: list[int], steps: int, /) -> Floats: ...
    def stationary_distributions(self) -> Floats: ...
    def stationary(self) -> Floats: ...
    def entropy_rate(self) -> float: ...
    def period(self) -> int: ...
    def ergodic(self) -> bool: ...
    def first_order(self) -> MarkovChain: ...
    def transitions(self, steps: int, /) -> Floats: ...
    def classes(self) -> list[tuple[list[int], bool, int]]: ...
    def to_dot(self) -> str: ...
    def absorption(self) -> tuple[Floats, Floats]: ...
    def hitting(self, targets: list[int], /) -> tuple[Floats, Floats]: ...
    def expected_durations(self) -> Floats: ...
    def durations(self, longest: int, /) -> Floats: ...
    def states_named(self, names: list[str], /) -> list[int]: ...

class ChainFit:
    chain: MarkovChain
    warnings: list[str]
    def candidates(self) -> list[tuple[int, float, float, float, float]]: ...
    def estimates(self) -> list[tuple[list[int], int, float, float, float, float]]: ...
    def summary(self) -> str: ...

def hidden_chain(model: Hmm, /) -> MarkovChain: ...
def fit_chain(
    data: Data,
    least: int,
    most: int,
    smoothing: float,
    start: Enum,
    confidence: float,
    states: int,
    threads: int,
    /,
) -> ChainFit: ...
def pagerank(
    sources: States,
    targets: States,
    weights: Floats,
    teleport: Floats,
    damping: float,
    tolerance: float,
    threads: int,
    /,
) -> Floats: ...
