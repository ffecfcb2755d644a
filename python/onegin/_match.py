"""String matching with a pair HMM."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from ._arguments import Floats, count
from ._core import match as _match
from ._errors import Error
from ._progress import Progress
from ._saved import Immutable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class PairAlignment(NamedTuple):
    """The best alignment of two texts. `print` draws it.

    `edits` has a letter for each step: "=" keeps a symbol, "X" substitutes one, "D" deletes one of
    the first text and "I" inserts one of the second.
    """

    distance: float
    log_probability: float
    edits: str
    first: str
    second: str
    words: bool

    def pairs(self) -> list[tuple[str | None, str | None]]:
        """The two symbols of each step, with None in a gap."""
        first = iter(_match.split(self.first, self.words))
        second = iter(_match.split(self.second, self.words))
        return [
            (None if edit == "I" else next(first), None if edit == "D" else next(second))
            for edit in self.edits
        ]

    def __str__(self) -> str:
        return _match.draw(self.first, self.second, self.words, self.edits).rstrip("\n")


class PairAlignments(NamedTuple):
    """The best alignments of many pairs, with an entry for each in every field."""

    distances: Floats
    log_probabilities: Floats
    edits: list[str]


class PairPosteriors(NamedTuple):
    """Positions in the two texts, from 0, and the probability that the symbols there pair."""

    first: NDArray[np.int64]
    second: NDArray[np.int64]
    probabilities: Floats


class PairHMM(Immutable):
    """An immutable model of the edits that turn one text into another.

    The default costs give the Levenshtein distance; `fit_pairs` learns others. Every call takes
    memory in proportion to the lengths of its texts. `threads=0` means every core.

    Args:
        substitution: The cost of pairing unequal symbols. Equal ones cost nothing.
        gap: The cost of each deleted or inserted symbol.
        gap_open: The further cost of each run of deletions, and each of insertions.
        odds: Each unit of cost makes an alignment this many times less likely.
        alphabet: The probabilities of all pairs of texts over this many symbols sum to 1.
        words: Whether the symbols are words, parted by spaces, instead of characters.
    """

    _kind = _match.PairHmm
    _native: _match.PairHmm

    def __init__(
        self,
        *,
        substitution: float = 1,
        gap: float = 1,
        gap_open: float = 0,
        odds: float = 20,
        alphabet: int = 26,
        words: bool = False,
    ) -> None:
        self.__dict__["_native"] = _match.PairHmm(
            substitution, gap, gap_open, odds, count(alphabet, "alphabet", 1), bool(words)
        )

    @property
    def words(self) -> bool:
        """Whether the symbols are words."""
        return self._native.words

    def distance(self, first: str, second: str, *, threads: int = 0) -> float:
        """The cost of the best alignment; with learnt costs, minus its log-probability."""
        return self._native.distance(first, second, count(threads, "threads"))

    def align(self, first: str, second: str, *, threads: int = 0) -> PairAlignment:
        """The best alignment."""
        best = self._native.align(first, second, count(threads, "threads"))
        return PairAlignment(*best, first, second, self.words)

    def log_probability(self, first: str, second: str, *, threads: int = 0) -> float:
        """Of the two texts, summed over all their alignments."""
        return self._native.log_probability(first, second, count(threads, "threads"))

    def posteriors(
        self, first: str, second: str, *, least: float = 0.01, threads: int = 0
    ) -> PairPosteriors:
        """The symbols that pair with a probability of at least `least`, in order."""
        return PairPosteriors(
            *self._native.posteriors(first, second, least, count(threads, "threads"))
        )

    def distances(
        self, firsts: Iterable[str], seconds: Iterable[str], *, threads: int = 0
    ) -> Floats:
        """`distance` of each first text and the second in the same place, but much faster."""
        return self._native.distances(_texts(firsts), _texts(seconds), count(threads, "threads"))

    def alignments(
        self, firsts: Iterable[str], seconds: Iterable[str], *, threads: int = 0
    ) -> PairAlignments:
        """The same for `align`."""
        return PairAlignments(
            *self._native.alignments(_texts(firsts), _texts(seconds), count(threads, "threads"))
        )

    def log_probabilities(
        self, firsts: Iterable[str], seconds: Iterable[str], *, threads: int = 0
    ) -> Floats:
        """The same for `log_probability`."""
        return self._native.log_probabilities(
            _texts(firsts), _texts(seconds), count(threads, "threads")
        )

    def __repr__(self) -> str:
        return f"<{str(self).splitlines()[0]}>"


class PairFit(NamedTuple):
    """A learnt model. `history` is the log-likelihood plus the log prior, as it rose."""

    model: PairHMM
    log_likelihood: float
    converged: bool
    iterations: int
    history: Floats


def fit_pairs(
    firsts: Iterable[str],
    seconds: Iterable[str],
    *,
    words: bool = False,
    max_iterations: int = 1000,
    tolerance: float = 1e-3,
    threads: int = 0,
    progress: Callable[[Progress], object] | None = None,
) -> PairFit:
    """Learns the probabilities of edits, by EM, from texts that belong together.

    No edit of any symbol, seen or not, becomes impossible.

    Args:
        firsts: The first text of each example.
        seconds: The second.
        words: Whether the symbols are words instead of characters.
        max_iterations: The most steps of EM.
        tolerance: Converged when the log-likelihood per example is about this near its limit.
        threads: 0 means every core. The result does not depend on it.
        progress: Called several times a second.
    """
    native, *rest = _match.fit(
        _texts(firsts),
        _texts(seconds),
        bool(words),
        count(max_iterations, "max_iterations"),
        tolerance,
        count(threads, "threads"),
        None if progress is None else lambda *stand: progress(Progress(*stand)),
    )
    return PairFit._make([PairHMM._wrap(native), *rest])


def _texts(texts: Iterable[str]) -> tuple[str, ...]:
    """A tuple, which no other thread can change while its strings are borrowed."""
    if isinstance(texts, str):
        raise Error("give a list of strings here, not one string")
    return tuple(texts)
