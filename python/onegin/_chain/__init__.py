"""Markov chains whose states are observed."""

from ._fit import ChainFit, MoveEstimate, OrderCandidate, fit_chain
from ._model import CommunicatingClass, MarkovChain, Passage

__all__ = [
    "ChainFit",
    "CommunicatingClass",
    "MarkovChain",
    "MoveEstimate",
    "OrderCandidate",
    "Passage",
    "fit_chain",
]
