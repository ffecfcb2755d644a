"""Exact and fast hidden Markov models.

>>> model = onegin.fit(data, states=3).model
>>> model.viterbi(data).states
"""

from . import plot
from ._audio import FrontEnd, mfcc
from ._builder import build, in_loop, in_parallel, in_series, with_end
from ._chain import ChainFit, MarkovChain, fit_chain
from ._classifier import Classifier, Word
from ._code import CodeDecoder, CodeErrors, ConvolutionalCode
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
from ._hmm import HMM, Expectations, Gradients, Path, Sample
from ._load import load
from ._match import PairAlignment, PairAlignments, PairFit, PairHMM, PairPosteriors, fit_pairs
from ._online import OnlineFit
from ._pagerank import Ranks, pagerank
from ._profile import Profile, ProfileDomain, ProfileHit
from ._progress import Progress
from ._regression import LaggedCategorical, Regression
from ._statistics import Statistics
from ._stream import Decoder, Filtered, Forecast, Smoother, Stream
from ._structure import Structure, additive_gaussian, separate_emissions
from ._tagger import TagAccuracy, Tagger, read_tagged
from ._uncertainty import Intervals

__all__ = [
    "HMM",
    "Candidate",
    "Categorical",
    "ChainFit",
    "Classifier",
    "CodeDecoder",
    "CodeErrors",
    "ConvolutionalCode",
    "CustomEmissions",
    "DataError",
    "DataOptions",
    "Decoder",
    "Emissions",
    "Error",
    "Expectations",
    "Filtered",
    "Fit",
    "Forecast",
    "FrontEnd",
    "Gaussian",
    "GaussianMixture",
    "Gradients",
    "ImpossibleSequence",
    "Intervals",
    "LaggedCategorical",
    "MarkovChain",
    "Mixture",
    "OnlineFit",
    "PairAlignment",
    "PairAlignments",
    "PairFit",
    "PairHMM",
    "PairPosteriors",
    "Path",
    "Poisson",
    "Precomputed",
    "Product",
    "Profile",
    "ProfileDomain",
    "ProfileHit",
    "Progress",
    "Ranks",
    "Regression",
    "Sample",
    "Smoother",
    "Statistics",
    "Stream",
    "Structure",
    "TagAccuracy",
    "Tagger",
    "Tied",
    "Word",
    "__version__",
    "additive_gaussian",
    "build",
    "family_names",
    "fit",
    "fit_chain",
    "fit_pairs",
    "in_loop",
    "in_parallel",
    "in_series",
    "instruction_set",
    "instruction_sets",
    "load",
    "mfcc",
    "pagerank",
    "plot",
    "read_tagged",
    "separate_emissions",
    "use_instruction_set",
    "with_end",
]
