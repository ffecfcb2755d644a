"""Reading a model file of any kind."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

from . import _core
from ._chain import MarkovChain
from ._classifier import Classifier
from ._core import classify, match, profile, tagging
from ._hmm import HMM
from ._match import PairHMM
from ._profile import Profile
from ._tagger import Tagger

_WRAPPERS: dict[type, Callable[[Any], object]] = {
    _core.report.Recorded: HMM._wrap,
    _core.MarkovChain: MarkovChain._wrap,
    classify.Classifier: Classifier._wrap,
    tagging.Tagger: Tagger._wrap,
    profile.Profile: Profile._wrap,
    match.PairHmm: PairHMM._wrap,
}


def load(path: str | os.PathLike[str]) -> Any:
    """The `HMM`, `MarkovChain`, `Classifier`, `Tagger`, `Profile` or `PairHMM` of a model file."""
    native = _core.load(os.fspath(path))
    return _WRAPPERS[type(native)](native)
