"""Seeded random models, which can be built in hmmlearn and in the stand-in alike."""

import copy
from dataclasses import dataclass

import numpy as np

SHAPES = ["spherical", "diag", "full", "tied"]
KINDS = [
    "CategoricalHMM",
    "MultinomialHMM",
    "PoissonHMM",
    *(f"GaussianHMM-{shape}" for shape in SHAPES),
    *(f"GMMHMM-{shape}" for shape in SHAPES),
]


@dataclass
class Case:
    name: str
    arguments: dict
    attributes: dict

    def build(self, source, **arguments):
        """From a module or a class."""
        kind = source if isinstance(source, type) else getattr(source, self.name)
        model = kind(**{"init_params": "", **self.arguments, **arguments})
        for name, values in self.attributes.items():
            setattr(model, name, copy.copy(values))
        return model

    def parameters(self, model):
        """With the covariances in their stored form."""
        stored = {"covars_": "_covars_"} if self.name == "GaussianHMM" else {}
        return {name: getattr(model, stored.get(name, name)) for name in self.attributes}


def covariances(random, shape, groups, columns):
    if shape in ("spherical", "diag"):
        return random.uniform(0.5, 2, groups + (columns,) * (shape == "diag"))
    factors = random.normal(size=(*groups[: len(groups) - (shape == "tied")], columns, columns))
    return factors @ factors.swapaxes(-1, -2) / columns + 0.5 * np.eye(columns)


def random_case(kind, seed):
    random = np.random.default_rng(seed)
    name, _, shape = kind.partition("-")
    states, columns = int(random.integers(2, 5)), int(random.integers(1, 4))
    transitions = random.dirichlet(np.ones(states), states) + np.eye(states)
    transitions[0, 1] *= seed % 2 or states == 2
    arguments = {"n_components": states}
    attributes = {
        "startprob_": random.dirichlet(np.full(states, 5)),
        "transmat_": transitions / transitions.sum(axis=1, keepdims=True),
    }
    if name == "PoissonHMM":
        attributes["lambdas_"] = random.uniform(1, 15, (states, columns))
    elif not shape:
        attributes["emissionprob_"] = random.dirichlet(np.full(columns + 2, 2), states)
        arguments |= {"n_trials": 7} if name == "MultinomialHMM" else {}
    else:
        groups = (states, 2) if name == "GMMHMM" else (states,)
        arguments["covariance_type"] = shape
        attributes["means_"] = random.normal(0, 3, (*groups, columns))
        attributes["covars_"] = covariances(random, shape, groups, columns)
        if name == "GMMHMM":
            arguments["n_mix"] = 2
            attributes["weights_"] = random.dirichlet([5, 5], states)
        else:
            arguments["covars_prior"] = 0.01
    return Case(name, arguments, attributes)
