import numpy as np
import pytest

import onegin


@pytest.fixture
def moods():
    """Sunny or rainy weather, seen through a person's mood."""
    return onegin.HMM(
        [2 / 3, 1 / 3],
        [[0.8, 0.2], [0.4, 0.6]],
        onegin.Categorical([[0.8, 0.2], [0.4, 0.6]]),
        state_names=["sunny", "rainy"],
        columns=["mood"],
        symbols=["happy", "grumpy"],
    )


@pytest.fixture
def counts():
    return onegin.HMM([0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]], onegin.Poisson([[2.0], [11.0]]))


@pytest.fixture
def plane():
    """Three states with two Gaussian columns."""
    emissions = onegin.Gaussian([[0, 0], [3, 1], [-1, 4]], variances=[[1, 2], [0.5, 1], [2, 0.3]])
    transitions = np.full((3, 3), 0.05) + 0.85 * np.eye(3)
    return onegin.HMM([0.2, 0.3, 0.5], transitions, emissions)
