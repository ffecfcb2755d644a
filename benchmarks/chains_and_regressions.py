"""Times PageRank beside SciPy, and a switching regression's likelihood beside statsmodels."""

import timeit

import numpy as np
import scipy.sparse
from statsmodels.tsa.regime_switching.markov_regression import MarkovRegression

import onegin


def compare(name, ours, theirs, repeats):
    error = np.abs(ours() - theirs()).sum()
    own, other = (min(timeit.repeat(work, number=1, repeat=repeats)) for work in (ours, theirs))
    print(f"{name}: {own:.3g} s against {other:.3g} s, {other / own:.1f}x; error {error:.1e}")


def power_iteration(sources, targets, nodes, damping=0.85):
    """With onegin's rule for stopping."""
    links = scipy.sparse.csr_array((np.ones(len(sources)), (targets, sources)), (nodes, nodes))
    links.data[:] = 1
    shares = damping / np.maximum(links.sum(axis=0), 1)
    ranks, change = np.full(nodes, 1 / nodes), 1
    while change * damping / (1 - damping) > 1e-10:
        followed = links @ (ranks * shares)
        followed += (1 - followed.sum()) / nodes
        ranks, change = followed, np.abs(followed - ranks).sum()
    return ranks


def time_pagerank(random, nodes=1_000_000, edges=10_000_000):
    sources = random.integers(0, nodes, edges, dtype=np.int32)
    targets = random.permutation(nodes).astype(np.int32)[
        (random.random(edges) ** 3 * nodes).astype(int)
    ]
    compare(
        f"PageRank of {edges} edges",
        lambda: onegin.pagerank(sources, targets, teleport=np.ones(nodes)).ranks,
        lambda: power_iteration(sources, targets, nodes),
        repeats=2,
    )


def time_regression(steps):
    emissions = onegin.Regression([0.7, -0.1], [[0.7], [0.9]], [0.5, 0.5], lags=1)
    model = onegin.HMM([0.25, 0.75], [[0.7, 0.3], [0.1, 0.9]], emissions)
    rows = model.sample(steps).observations
    peer = MarkovRegression(rows[1:], 2, exog=rows[:-1])
    parameters = np.array([0.7, 0.1, 0.7, -0.1, 0.7, 0.9, 0.5])
    compare(
        f"Likelihood of {steps} rows",
        lambda: model.log_likelihood(rows),
        lambda: peer.loglike(parameters),
        repeats=max(5, 100_000 // steps),
    )


if __name__ == "__main__":
    for steps in (226, 10_000, 100_000):
        time_regression(steps)
    time_pagerank(np.random.default_rng(0))
