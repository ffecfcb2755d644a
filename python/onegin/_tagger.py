"""Part-of-speech tagging."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable
from typing import NamedTuple

from ._arguments import choice, count
from ._core import tagging
from ._data import warn_about
from ._errors import Error
from ._saved import Immutable

TaggedSentences = Iterable[Iterable[tuple[str, str]]]


class TagAccuracy(NamedTuple):
    """The shares of words that were tagged rightly; NaN where there were none."""

    accuracy: float
    known_accuracy: float
    unknown_accuracy: float
    known_words: int
    unknown_words: int


class Tagger(Immutable):
    """A second-order tagger, from `train` or `load`. It is safe to share among threads."""

    _kind = tagging.Tagger
    _native: tagging.Tagger

    def __init__(self) -> None:
        raise TypeError("a Tagger comes from Tagger.train or Tagger.load")

    @classmethod
    def train(cls, sentences: TaggedSentences) -> Tagger:
        """Learns from lists of (word, tag), as `read_tagged` and NLTK's corpora give them."""
        native, warnings = tagging.train(_unzipped(sentences))
        warn_about(warnings)
        return cls._wrap(native)

    @property
    def tags(self) -> list[str]:
        """The tags that it gives, the most frequent first."""
        return self._native.tags()

    def knows(self, word: str) -> bool:
        """Whether the word occurs in the training text."""
        return self._native.knows(word)

    def tag(self, words: Iterable[str]) -> list[str]:
        """The most probable tags of one sentence."""
        return self.tag_sentences([words])[0]

    def tag_sentences(
        self, sentences: Iterable[Iterable[str]], *, threads: int = 0
    ) -> list[list[str]]:
        """The same for many, and faster."""
        return self._native.tag([_texts(words) for words in sentences], count(threads, "threads"))

    def accuracy(self, sentences: TaggedSentences, *, threads: int = 0) -> TagAccuracy:
        """Tags the words afresh, and compares with the tags that they have."""
        known, known_right, unknown, unknown_right = self._native.accuracy(
            _unzipped(sentences), count(threads, "threads")
        )
        return TagAccuracy(
            _share(known_right + unknown_right, known + unknown),
            _share(known_right, known),
            _share(unknown_right, unknown),
            known,
            unknown,
        )

    def score(self, words: Iterable[str], tags: Iterable[str]) -> float:
        """The log-probability that `tag` maximises, up to a term that depends only on the words."""
        return self._native.score(_texts(words), _texts(tags))

    def __repr__(self) -> str:
        return f"Tagger({len(self.tags)} tags)"


def read_tagged(
    path: str | os.PathLike[str],
    *,
    format: str = "automatic",
    column: str = "upos",
    encoding: str = "",
) -> list[list[tuple[str, str]]]:
    """The sentences of a word-TAB-tag ("tsv") or CoNLL-U ("conllu") file, as lists of (word, tag).

    `column` is where CoNLL-U has the tag: "upos" or "xpos".
    """
    sentences = tagging.read(
        os.fspath(path),
        choice(tagging.CorpusFormat, format, "format"),
        choice(tagging.TagColumn, column, "column"),
        encoding,
    )
    return [list(zip(words, tags, strict=True)) for words, tags in sentences]


def _texts(items: Iterable[str]) -> list[str]:
    if isinstance(items, str):
        raise Error(f"a sentence is a list of words, but {items[:40]!r} is one string; split it")
    texts = list(items)
    for text in texts:
        if not isinstance(text, str):
            raise Error(f"words and tags are strings, but one is {text!r}")
    return texts


def _unzipped(sentences: TaggedSentences) -> list[tuple[list[str], list[str]]]:
    if isinstance(sentences, str | os.PathLike):
        raise Error("expected sentences; read_tagged gives those of a file")
    unzipped = []
    for index, sentence in enumerate(sentences):
        pairs = list(sentence)
        if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            raise Error(f"sentence {index} is not a list of (word, tag)")
        unzipped.append((_texts(word for word, _ in pairs), _texts(tag for _, tag in pairs)))
    return unzipped


def _share(right: int, words: int) -> float:
    return right / words if words else math.nan
