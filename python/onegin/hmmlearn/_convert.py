"""From hmmlearn's models to onegin's."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np

from .._errors import Error
from .._hmm import HMM
from ._arrays import distributions
from ._families import CategoricalFamily, Family, MultinomialFamily, PoissonFamily
from ._gaussians import GaussianFamily, MixtureFamily
from ._inference import LIKELIHOOD_HOOKS

FAMILIES: dict[str, type[Family]] = {
    "CategoricalHMM": CategoricalFamily,
    "GaussianHMM": GaussianFamily,
    "GMMHMM": MixtureFamily,
    "MultinomialHMM": MultinomialFamily,
    "PoissonHMM": PoissonFamily,
    "VariationalCategoricalHMM": CategoricalFamily,
    "VariationalGaussianHMM": GaussianFamily,
}


def to_onegin(model: Any) -> HMM:
    """The `onegin.HMM` with the parameters of a model from hmmlearn or from this package."""
    kind = type(model)
    known = next((base for base in kind.__mro__ if base.__name__ in FAMILIES), None)
    if known is None or any(getattr(kind, n) is not getattr(known, n) for n in LIKELIHOOD_HOOKS):
        raise Error(
            f"onegin does not know the emissions of a {kind.__name__}; "
            "write them as onegin.CustomEmissions"
        )
    family = FAMILIES[known.__name__](copy.copy(model))
    trials = getattr(model, "n_trials", None)
    can_sample = trials is not None and len(np.unique(trials)) == 1
    return HMM(
        distributions(model, "startprob_", family.states),
        distributions(model, "transmat_", family.states, family.states),
        family.emitting() if can_sample else family.emissions(),
    )
