from enum import Enum

from . import Saved

_WordsAndTags = list[tuple[list[str], list[str]]]

class CorpusFormat(Enum):
    automatic = 0
    tsv = 1
    conllu = 2

class TagColumn(Enum):
    upos = 0
    xpos = 1

class Tagger(Saved):
    def tags(self) -> list[str]: ...
    def knows(self, word: str, /) -> bool: ...
    def tag(self, sentences: list[list[str]], threads: int, /) -> list[list[str]]: ...
    def accuracy(self, sentences: _WordsAndTags, threads: int, /) -> tuple[int, int, int, int]: ...
    def score(self, words: list[str], tags: list[str], /) -> float: ...

def train(sentences: _WordsAndTags, /) -> tuple[Tagger, list[str]]: ...
def read(path: str, format: CorpusFormat, column: TagColumn, encoding: str, /) -> _WordsAndTags: ...
