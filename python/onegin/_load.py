"""Reading a model file of any kind."""

from __future__ import annotations

import os
from typing import Any

from . import _core
from ._chain import MarkovChain
from ._hmm import HMM


def load(path: str | os.PathLike[str]) -> Any:
    """The `HMM` or the `MarkovChain` that a model file holds."""
    native = _core.load(os.fspath(path))
    return HMM._wrap(native) if isinstance(native, _core.Hmm) else MarkovChain._wrap(native)
