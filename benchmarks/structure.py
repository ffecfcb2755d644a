"""Times a log-likelihood of each hidden structure beside a peer, on simulated data and one thread.

hmmlearn has none of these structures, so it runs each one's expansion into a plain model.
"""

import time
import timeit
from functools import reduce

import numpy as np
from hmmlearn.hmm import GaussianHMM
from statsmodels.tsa.regime_switching.markov_autoregression import MarkovAutoregression
from statsmodels.tsa.regime_switching.markov_regression import MarkovRegression
from threadpoolctl import threadpool_limits

import onegin
from onegin import HMM, Structure

RANDOM = np.random.default_rng(0)


def rows(count, states):
    return RANDOM.dirichlet(np.ones(states), count)


def levels(means):
    return onegin.Gaussian(np.reshape(means, (-1, 1)), variances=np.ones((np.size(means), 1)))


def against_hmmlearn(model, start, transitions, means, steps):
    data = model.sample(steps).observations
    peer = GaussianHMM(len(start), implementation="scaling")
    peer.startprob_, peer.transmat_ = start, transitions
    peer.means_, peer.covars_ = (
        np.reshape(means, (len(start), -1)),
        np.ones((len(start), data.shape[1])),
    )
    return model, data, "hmmlearn", lambda: peer.score(data)


def factorial(chains=6, states=3):
    starts, tables = rows(chains, states), [rows(states, states) for _ in range(chains)]
    effects = RANDOM.normal(size=(chains, states))
    emissions = onegin.additive_gaussian(effects, 1)
    model = HMM.from_structure(Structure.chains(starts, tables), emissions)
    product = reduce(np.kron, starts), reduce(np.kron, tables), reduce(np.add.outer, effects)
    return against_hmmlearn(model, *product, steps=1000)


def coupled(chains=5, states=3):
    """Each chain depends on itself and on the one before it, round a ring."""
    parents = [[(chain - 1) % chains, chain] for chain in range(chains)]
    starts = rows(chains, states)
    tables = [rows((states, states), states) for _ in range(chains)]
    emissions = onegin.separate_emissions(*[levels(np.arange(states))] * chains)
    model = HMM.from_structure(Structure.chains(starts, tables, parents), emissions)
    own = np.indices([states] * chains).reshape(chains, -1)
    moves = [tables[m][tuple(own[parents[m]])][:, own[m]] for m in range(chains)]
    return against_hmmlearn(model, reduce(np.kron, starts), np.prod(moves, 0), own.T, steps=5000)


def silent(words=20, states=5):
    """A loop of left-to-right words, whose ends and beginnings meet in silent states."""
    means = RANDOM.normal(size=(words, states))
    steps = 0.8 * np.eye(states) + 0.2 * np.eye(states, k=1)
    steps[-1, -1] = 1
    ending = 0.2 * np.eye(states)[-1]
    pieces = [onegin.with_end(HMM(np.eye(states)[0], steps, levels(own)), ending) for own in means]
    model = onegin.in_loop(onegin.in_parallel(pieces), again=1)
    chain = onegin.MarkovChain.hidden_in(model)
    return against_hmmlearn(model, chain.start, chain.transitions, means, steps=20_000)


def third_order(states=4):
    histories = np.arange(states**3)
    table = rows(states**3, states)
    start = np.kron(rows(1, states)[0], np.full(states**2, states**-2.0))
    model = HMM.from_structure(Structure.higher_order(start, table), levels(np.arange(states)))
    expanded = np.zeros((states**3, states**3))
    following = (histories[:, None] * states + np.arange(states)) % states**3
    expanded[histories[:, None], following] = table
    # The peer's first state is a whole history, so the two differ a little on the first rows.
    return against_hmmlearn(model, start, expanded, histories % states, steps=50_000)


def durations(states=3, longest=40):
    lasting, switches = rows(states, longest), (1 - np.eye(states)) / (states - 1)
    start = rows(1, states)[0]
    structure = Structure.durations(start, switches, probabilities=lasting)
    model = HMM.from_structure(structure, levels(np.arange(states)))
    countdown = np.kron(np.eye(states), np.eye(longest, k=-1))
    countdown[::longest] = (switches[:, :, None] * lasting).reshape(states, -1)
    first, means = (start[:, None] * lasting).ravel(), np.repeat(np.arange(states), longest)
    return against_hmmlearn(model, first, countdown, means, steps=20_000)


def covariates(steps=100_000):
    structure = Structure.covariates([0.5, 0.5], [[0, -2], [-2, 0]], [[0, 1], [1, 0]])
    model = HMM.from_structure(structure, levels([0, 2]))
    data = model.sample(steps, given=RANDOM.normal(size=steps)).observations
    peer = MarkovRegression(data[:, 0], 2, exog_tvtp=np.column_stack([np.ones(steps), data[:, 1]]))
    return model, data, "statsmodels", lambda: peer.loglike(np.array([2.0, -2, -1, 1, 0, 2, 1]))


def hamilton(steps=20_000):
    lags = [0.3, -0.1, -0.2, 0.1]
    structure = Structure.mean_adjusted([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], lags)
    model = HMM.from_structure(structure, levels([0, 2]))
    data = model.sample(steps).observations
    peer = MarkovAutoregression(data[:, 0], 2, order=4, switching_ar=False)
    return model, data, "statsmodels", lambda: peer.loglike(np.array([0.9, 0.1, 0, 2, 1, *lags]))


def short_hamilton():
    return hamilton(steps=135)


def report(name, model, data, peer_name, peer):
    def ours():
        return model.log_likelihood(data, threads=1)

    own, theirs = (
        min(timeit.repeat(run, timer=time.process_time, number=1, repeat=5)) for run in (ours, peer)
    )
    print(
        f"{name:14} {len(data):7} rows {1e3 * own:8.3f} ms  {peer_name:11} {1e3 * theirs:8.2f} ms "
        f"{theirs / own:5.1f}x  log-likelihoods differ by {abs(ours() - peer()):.1e}"
    )


if __name__ == "__main__":
    against_expansions = (factorial, coupled, silent, third_order, durations)
    with threadpool_limits(1):
        for case in (*against_expansions, covariates, hamilton, short_hamilton):
            report(case.__name__, *case())
