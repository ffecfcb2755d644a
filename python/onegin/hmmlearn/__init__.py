"""A stand-in for hmmlearn 0.3.3 that runs on onegin.

>>> from onegin.hmmlearn import hmm
>>> model = hmm.GaussianHMM(3).fit(X)
"""

from . import base, hmm, utils, vhmm
from ._convert import to_onegin

__all__ = ["base", "hmm", "to_onegin", "utils", "vhmm"]
