"""Arguments that were left out, and sources of random numbers."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._errors import Error


class Default:
    """Marks an argument that was left out. Its value stays an ordinary one for subclasses."""


class DefaultCount(Default, int):
    """A default number."""


class DefaultLetters(Default, str):
    """A default choice of parameters."""


def generator(random_state: Any) -> Any:
    """A source of random numbers, for a seed, a source, or None, which is NumPy's global one."""
    if isinstance(random_state, (np.random.RandomState, np.random.Generator)):
        return random_state
    if random_state is None or random_state is np.random:
        return np.random.mtrand._rand
    if isinstance(random_state, (int, np.integer)):
        return np.random.RandomState(random_state)
    raise Error(f"random_state is {random_state!r}; give a whole number, a RandomState or None")


def seed(random_state: Any) -> int:
    """A seed for the library. Drawing it advances a source of random numbers."""
    if isinstance(random_state, (int, np.integer)):
        return int(random_state)
    return int.from_bytes(generator(random_state).bytes(8), "little")
