from enum import Enum
from typing import Any

from .._arguments import Floats
from . import Hmm, Saved

_Sequences = str | list[tuple[str, str]]

class Molecule(Enum):
    protein = ...
    dna = ...
    rna = ...

class Mode(Enum):
    local = ...  # The other is "global", which is a keyword.

class Options:
    def __init__(
        self,
        molecule: Molecule | None,
        occupancy: float | None,
        weighted: bool,
        effective_sequences: float | None,
        /,
    ) -> None: ...

class Profile(Saved):
    name: str
    length: int
    residues: str
    consensus: str
    molecule: Molecule
    def __init__(
        self, match: Floats, insert: Floats, transitions: Floats, molecule: Molecule, name: str, /
    ) -> None: ...
    def match(self) -> Floats: ...
    def insert(self) -> Floats: ...
    def transitions(self) -> Floats: ...
    def hmm(self) -> Hmm: ...
    def align(self, sequences: _Sequences, threads: int, /) -> list[tuple[str, str]]: ...
    def search(
        self,
        sequences: _Sequences,
        mode: Mode,
        evalue: float,
        max: bool,
        one_strand: bool,
        keep_bias: bool,
        threads: int,
        /,
    ) -> tuple[list[tuple[str, float, float, float, int, str, int, list[Any]]], list[str]]: ...

def build(alignment: _Sequences, options: Options, name: str, /) -> Profile: ...
def train(
    sequences: _Sequences, options: Options, name: str, starts: int, threads: int, /
) -> Profile: ...
def load_all(path: str, /) -> list[Profile]: ...
