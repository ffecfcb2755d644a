"""Classification of whole sequences, with one model for each class."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import Floats, States, choice, count
from ._audio import FrontEnd
from ._core import classify
from ._data import Data, warn_about
from ._errors import Error
from ._estimator import Estimator, not_fitted
from ._examples import ExampleOptions, classes_named, label, name_of, read_examples
from ._fit import _state_range
from ._hmm import HMM
from ._saved import Saved

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import Self, Unpack

    from ._fit import Family


class Word(NamedTuple):
    """A stretch of a sequence that one class explains: the rows from `start` up to `end`."""

    word: Any
    start: int
    end: int
    start_seconds: float | None
    """These two are None unless the classifier takes audio."""
    end_seconds: float | None


class Classifier(Estimator, Saved):
    """A scikit-learn classifier of sequences, with a hidden Markov model for each class.

    `X` is a list of sequences (arrays, frames, strings or paths of WAV files), an array with a
    sequence along its first axis, a frame with `by=`, or the path of a table or of a folder.
    Whatever part of the shape is None is chosen on held-out sequences.

    Args:
        states: In each class: a number, a range, or (least, most).
        topology: "ergodic" or "left-right".
        covariance: "full", "diagonal", "tied" or "spherical".
        mixtures: Components in each state.
        deltas: 1 adds the slopes of Gaussian columns, and 2 also the slopes of those.
        floor: The least variance of a state, as a share of that within a class.
        lags: Earlier symbols on which a symbol depends.
        priors: "counted" from the sequences, or "uniform".
        family: As `onegin.fit` takes it.
        front_end: For WAV files; by default `FrontEnd()`.
        seed: Of the starting models.
        threads: 0 means every core.

    Attributes:
        classes_: In the order of the columns of all results.
        shape_: The first seven arguments, as they were chosen.
        trials_: Each shape that was tried, with its errors on the held-out sequences.
    """

    _estimator_type = "classifier"
    _kind = classify.Classifier

    def __init__(
        self,
        states: int | range | tuple[int, int] | None = None,
        *,
        topology: str | None = None,
        covariance: str | None = None,
        mixtures: int | None = None,
        deltas: int | None = None,
        floor: float | None = None,
        lags: int | None = None,
        priors: str = "counted",
        family: Family = None,
        front_end: FrontEnd | None = None,
        seed: int = 0,
        threads: int = 0,
    ) -> None:
        self.states = states
        self.topology = topology
        self.covariance = covariance
        self.mixtures = mixtures
        self.deltas = deltas
        self.floor = floor
        self.lags = lags
        self.priors = priors
        self.family = family
        self.front_end = front_end
        self.seed = seed
        self.threads = threads

    def fit(self, X: Data, y: Any = None, **options: Unpack[ExampleOptions]) -> Self:
        """`y` has a class for each sequence, or names their column. Folders name their own."""
        settings = self._settings()
        column = y if isinstance(y, str) else ""
        examples = read_examples(
            X, column, options, settings.threads, family=self.family, front_end=self.front_end
        )
        classes = None if y is None or column else label(examples, y)
        self._native, text = classify.fit(examples, settings)
        report = json.loads(text)
        warn_about(report["warnings"])
        self.classes_ = classes_named(self._native.names) if classes is None else classes
        self.shape_: dict[str, Any] = {k: report[k] for k in self.get_params() if k in report}
        self.trials_: list[dict[str, Any]] = report["trials"]
        return self

    def predict(self, X: Data, **options: Unpack[ExampleOptions]) -> NDArray[Any]:
        """The most probable class of each sequence."""
        positions = self._predict(X, options)[0]
        return self.classes_[positions]

    def predict_proba(self, X: Data, **options: Unpack[ExampleOptions]) -> Floats:
        """The posterior probability of each class, with a row for each sequence."""
        return self._predict(X, options)[1]

    def log_likelihoods(self, X: Data, **options: Unpack[ExampleOptions]) -> Floats:
        """Under each class's model, with a row for each sequence."""
        return self._predict(X, options)[2]

    def confusion(self, X: Data, y: Any = None, **options: Unpack[ExampleOptions]) -> NDArray[Any]:
        """Counts, with a row for each true class and a column for each predicted one.

        True classes that are not among `classes_` have further rows.
        """
        examples = self._read(X, options, y if isinstance(y, str) else "")
        if y is not None and not isinstance(y, str):
            label(examples, y)
        return self._native.confusion(examples, self._threads()).astype(np.int64)

    def score(self, X: Data, y: Any = None, **options: Unpack[ExampleOptions]) -> float:
        """The share of the sequences that get their true class."""
        counts = self.confusion(X, y, **options)
        if not counts.any():
            raise Error("no sequence has a known class; give y")
        return float(counts.trace() / counts.sum())

    def recognise(
        self,
        X: Data,
        penalty: float | None = None,
        **options: Unpack[ExampleOptions],
    ) -> list[list[Word]]:
        """The connected words of each sequence.

        A further word must gain `penalty` in log-likelihood: by default 2 for each column.
        """
        examples = self._read(X, options)
        return self._words(self._native.recognise(examples, penalty, self._threads()))

    def align(
        self, X: Data, transcripts: Iterable[Iterable[Any]], **options: Unpack[ExampleOptions]
    ) -> list[list[Word]]:
        """Where the words of each sequence's transcript lie. A string is split at its spaces."""
        examples = self._read(X, options)
        names = [
            words.split() if isinstance(words, str) else [name_of(word) for word in words]
            for words in transcripts
        ]
        return self._words(self._native.align(examples, names, self._threads()))

    @property
    def models_(self) -> list[HMM]:
        """The model of each class. It takes the data with their deltas."""
        return [HMM._wrap(model) for _, model in self._saved().classes()]

    @property
    def class_prior_(self) -> Floats:
        """The prior probability of each class."""
        return np.array([prior for prior, _ in self._saved().classes()])

    def __str__(self) -> str:
        return super().__str__() if hasattr(self, "_native") else repr(self)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        tags.target_tags.required = tags.input_tags.three_d_array = tags.input_tags.string = True
        return tags

    @classmethod
    def _wrap(cls, native: classify.Classifier) -> Self:
        front_end = FrontEnd(*native.front_end.values())
        classifier = cls(front_end=None if front_end == FrontEnd() else front_end)
        classifier._native, classifier.classes_ = native, classes_named(native.names)
        return classifier

    def _settings(self) -> classify.Options:
        settings = classify.Options()
        settings.states = _state_range(self.states)
        settings.priors = choice(classify.Priors, self.priors, "priors")
        if self.topology is not None:
            settings.topology = choice(_core.Topology, self.topology, "topology")
        if self.covariance is not None:
            settings.covariance = choice(_core.Covariance, self.covariance, "covariance")
        if self.floor is not None:
            settings.floor = float(self.floor)
        for name in "mixtures", "deltas", "lags":
            if getattr(self, name) is not None:
                setattr(settings, name, count(getattr(self, name), name))
        settings.seed, settings.threads = count(self.seed, "seed"), self._threads()
        return settings

    def _threads(self) -> int:
        return count(self.threads, "threads")

    def _saved(self) -> classify.Classifier:
        if not hasattr(self, "_native"):
            raise not_fitted(self, "classes", "call fit")
        return self._native

    def _read(self, data: Data, options: ExampleOptions, column: str = "") -> classify.Examples:
        examples = read_examples(data, column, options, self._threads(), known=self._saved())
        warn_about(examples.warnings)
        return examples

    def _predict(self, data: Data, options: ExampleOptions) -> tuple[States, Floats, Floats]:
        return self._saved().predict(self._read(data, options), self._threads())

    def _words(self, sequences: list[list[tuple[int, int, int]]]) -> list[list[Word]]:
        classes = self.classes_.tolist()
        step = FrontEnd(*self._native.front_end.values()).step if self._native.takes_audio else None

        def seconds(row: int) -> float | None:
            return None if step is None else round(row * step, 9)

        return [
            [Word(classes[k], start, end, seconds(start), seconds(end)) for k, start, end in words]
            for words in sequences
        ]
