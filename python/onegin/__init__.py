"""Exact and fast hidden Markov models.

>>> model = onegin.fit(data, states=3).model
>>> model.viterbi(data).states
"""

from ._core import (
    __version__,
    family_names,
    instruction_set,
    instruction_sets,
    use_instruction_set,
)
from ._custom import CustomEmissions
from ._data import DataOptions
from ._emissions import (
    Categorical,
    Emissions,
    Gaussian,
    GaussianMixture,
    Mixture,
    Poisson,
    Precomputed,
    Product,
    Tied,
)
from ._errors import DataError, Error, ImpossibleSequence
from ._fit import Candidate, Fit, fit
from ._hmm import HMM, Expectations, Gradients, Path, Sample, load
from ._progress import Progress
from ._statistics import Statistics
from ._uncertainty import Intervals

__all__ = [
    "HMM",
    "Candidate",
    "Categorical",
    "CustomEmissions",
    "DataError",
    "DataOptions",
    "Emissions",
    "Error",
    "Expectations",
    "Fit",
    "Gaussian",
    "GaussianMixture",
    "Gradients",
    "ImpossibleSequence",
    "Intervals",
    "Mixture",
    "Path",
    "Poisson",
    "Precomputed",
    "Product",
    "Progress",
    "Sample",
    "Statistics",
    "Tied",
    "__version__",
    "family_names",
    "fit",
    "instruction_set",
    "instruction_sets",
    "load",
    "use_instruction_set",
]
