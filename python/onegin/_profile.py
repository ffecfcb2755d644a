"""Profile HMMs of protein and nucleic acid families."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from ._arguments import Floats, choice, count, floats
from ._core import profile as core
from ._data import warn_about
from ._errors import Error
from ._hmm import HMM
from ._saved import Immutable

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

    Letters = str | os.PathLike[str] | Mapping[str, str] | Iterable[str | tuple[str, str]]


class ProfileDomain(NamedTuple):
    """Positions are counted from 1 on the given strand, and include both ends."""

    bits: float
    evalue: float
    bias: float
    strand: str
    start: int
    end: int
    profile_start: int
    profile_end: int


class ProfileHit(NamedTuple):
    """The E-value is that of `bits - bias`. `position` is among the sequences, from 0."""

    sequence: str
    bits: float
    evalue: float
    bias: float
    length: int
    strand: str
    position: int
    domains: list[ProfileDomain]


class ProfileOptions(TypedDict, total=False):
    """How a profile is estimated from an alignment."""

    molecule: str | None
    occupancy: float | None
    effective_sequences: float | None
    unweighted: bool


class Profile(Immutable):
    """A profile HMM of M nodes. It is immutable, and safe to share among threads.

    Most come from `build`, `train` or `load`. `match` is M x 20 or M x 4 with the residues in
    alphabetical order, and `insert` has a row more, for node 0. `transitions` is (M + 1) x 7: match
    to match, insert and delete; insert to match and insert; delete to match and delete.

    Sequences are given as the path of a file, a dictionary from names to letters, or a list of
    texts or of (name, letters) pairs. `load` also reads HMMER3, and `save` writes it if the path
    ends in ".hmm".
    """

    _kind = core.Profile
    _native: core.Profile

    def __init__(
        self,
        match: ArrayLike,
        insert: ArrayLike,
        transitions: ArrayLike,
        *,
        molecule: str = "protein",
        name: str = "",
    ) -> None:
        self.__dict__["_native"] = core.Profile(
            floats(match, "match", 2),
            floats(insert, "insert", 2),
            floats(transitions, "transitions", 2),
            choice(core.Molecule, molecule, "molecule"),
            name,
        )

    @classmethod
    def build(
        cls, alignment: Letters, *, name: str = "", **options: Unpack[ProfileOptions]
    ) -> Profile:
        """From aligned sequences, or a file in Stockholm, aligned FASTA, A2M or A3M."""
        return cls._wrap(core.build(_letters(alignment), _options(**options), name))

    @classmethod
    def train(
        cls,
        sequences: Letters,
        *,
        name: str = "",
        starts: int = 3,
        threads: int = 0,
        **options: Unpack[ProfileOptions],
    ) -> Profile:
        """From unaligned sequences. Each start grows a profile from another of them."""
        counts = count(starts, "starts", 1), count(threads, "threads")
        return cls._wrap(core.train(_letters(sequences), _options(**options), name, *counts))

    @classmethod
    def load_all(cls, path: str | os.PathLike[str]) -> list[Profile]:
        """The profiles of a HMMER3 or JSON file."""
        return [cls._wrap(native) for native in core.load_all(os.fspath(path))]

    @property
    def name(self) -> str:
        """Of the family."""
        return self._native.name

    @property
    def length(self) -> int:
        """The number of nodes."""
        return self._native.length

    @property
    def molecule(self) -> str:
        """One of "protein", "dna" and "rna"."""
        return self._native.molecule.name

    @property
    def residues(self) -> str:
        """The letters of the columns of `match` and `insert`."""
        return self._native.residues

    @property
    def consensus(self) -> str:
        """The likeliest residue of each node, in capitals where it is conserved."""
        return self._native.consensus

    @property
    def match(self) -> Floats:
        """The emissions of the match states of nodes 1 to M."""
        return self._native.match()

    @property
    def insert(self) -> Floats:
        """The emissions of the insert states of nodes 0 to M."""
        return self._native.insert()

    @property
    def transitions(self) -> Floats:
        """The moves out of nodes 0 to M."""
        return self._native.transitions()

    def search(
        self,
        sequences: Letters,
        *,
        mode: str = "local",
        evalue: float = 10,
        max: bool = False,
        one_strand: bool = False,
        keep_bias: bool = False,
        threads: int = 0,
    ) -> list[ProfileHit]:
        """The hits, most significant first. `max` turns the filter off and returns every sequence.

        In "global" mode a domain runs through the whole profile. A file is read a batch at a time.
        """
        hits, warnings = self._native.search(
            _letters(sequences),
            choice(core.Mode, mode, "mode"),
            evalue,
            bool(max),
            bool(one_strand),
            bool(keep_bias),
            count(threads, "threads"),
        )
        warn_about(warnings)
        return [ProfileHit(*hit[:-1], [ProfileDomain(*one) for one in hit[-1]]) for hit in hits]

    def align(self, sequences: Letters, *, threads: int = 0) -> list[tuple[str, str]]:
        """Names and rows. Inserts are in lower case and padded with "."; a deletion is "-"."""
        return self._native.align(_letters(sequences), count(threads, "threads"))

    def hmm(self) -> HMM:
        """The plain model of whole sequences, with silent delete states."""
        return HMM._wrap(self._native.hmm())

    def __repr__(self) -> str:
        return f"<Profile {self.name!r}: {self.length} nodes of {self.molecule}>"


def _options(
    molecule: str | None = None,
    occupancy: float | None = None,
    effective_sequences: float | None = None,
    unweighted: bool = False,
) -> core.Options:
    kind = None if molecule is None else choice(core.Molecule, molecule, "molecule")
    return core.Options(kind, occupancy, not unweighted, effective_sequences)


def _letters(given: Letters) -> str | list[tuple[str, str]]:
    """A path, or pairs in which a sequence without a name has its position for one."""
    if isinstance(given, str | os.PathLike):
        return os.fspath(given)
    items = given.items() if isinstance(given, Mapping) else given
    pairs = [
        item if isinstance(item, tuple | list) else (at, item) for at, item in enumerate(items)
    ]
    for name, letters in pairs:
        # Any sequence of letters will do, such as Biopython's; but str(None) spells a protein too.
        if not hasattr(letters, "__len__"):
            raise Error(f"sequence {str(name)!r} is {letters!r}, not a text")
    return [(str(name), str(letters)) for name, letters in pairs]
