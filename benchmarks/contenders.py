"""Each library's way of doing the four operations on a workload.

An operation returns what the others can be checked against: the log-likelihood, the path, the
posteriors, or the transitions after one iteration. Libraries leave out what they cannot do.
"""

from __future__ import annotations

import copy
import importlib.util
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from workloads import Workload

Operations = dict[str, Callable[[], Any]]


def with_onegin(workload: Workload, threads: int = 1) -> Operations:
    model, data, lengths = workload.model(), workload.data, workload.lengths
    return {
        "log_likelihood": lambda: model.log_likelihood(data, lengths, threads=threads),
        "viterbi": lambda: model.viterbi(data, lengths, threads=threads).states,
        "posteriors": lambda: model.posteriors(data, lengths, threads=threads),
        "baum_welch": lambda: (
            model.reestimate(model.statistics(data, lengths, threads=threads)).transitions
        ),
    }


def hmmlearn_model(implementation: str, workload: Workload) -> Any:
    from hmmlearn import hmm

    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    family = {
        "categorical": hmm.CategoricalHMM,
        "poisson": hmm.PoissonHMM,
        "diagonal": partial(hmm.GaussianHMM, covariance_type="diag"),
        "full": partial(hmm.GaussianHMM, covariance_type="full"),
        "mixture": partial(hmm.GMMHMM, n_mix=4, covariance_type="diag"),
    }[workload.family]
    model = family(workload.states, n_iter=1, init_params="", implementation=implementation)
    model.startprob_, model.transmat_ = workload.start, workload.transitions
    names = {"probabilities": "emissionprob_", "rates": "lambdas_", "weights": "weights_"}
    for name, values in workload.parameters.items():
        setattr(model, {**names, "means": "means_"}.get(name, "covars_"), values)
    model.score(workload.data[:1])
    return model


def with_hmmlearn(implementation: str, workload: Workload) -> Operations:
    model, data, lengths = hmmlearn_model(implementation, workload), workload.data, workload.lengths
    model._init = lambda *_: None  # GMMHMM would otherwise run k-means before each iteration.

    return {
        "log_likelihood": lambda: model.score(data, lengths),
        "viterbi": lambda: model.predict(data, lengths),
        "posteriors": lambda: model.predict_proba(data, lengths),
        "baum_welch": lambda: copy.deepcopy(model).fit(data, lengths).transmat_,
    }


def jax_log_likelihoods(workload: Workload) -> Callable[[Any], Any]:
    """Emissions as matrix products, which are faster than dynamax's own distributions."""
    import jax

    values = workload.parameters
    if workload.family == "categorical":
        table = jax.numpy.log(values["probabilities"].T)
        return lambda rows: table[rows[:, 0]]
    means = values["means"].reshape(-1, workload.data.shape[1])
    constant = -0.5 * means.shape[1] * np.log(2 * np.pi)
    if workload.family == "full":
        whiteners = np.linalg.inv(np.linalg.cholesky(values["covariances"]))
        peaks = constant + np.linalg.slogdet(whiteners)[1]
        shifts = np.einsum("kij,kj->ki", whiteners, means)
        return lambda rows: (
            peaks - 0.5 * ((jax.numpy.einsum("kij,tj->tki", whiteners, rows) - shifts) ** 2).sum(2)
        )
    precisions = 1 / values["variances"].reshape(means.shape)
    peaks = constant + 0.5 * (np.log(precisions) - means**2 * precisions).sum(1)

    def diagonal(rows: Any) -> Any:
        return peaks + rows @ (means * precisions).T - 0.5 * rows**2 @ precisions.T

    if workload.family == "diagonal":
        return diagonal
    weights = np.log(values["weights"])
    return lambda rows: jax.nn.logsumexp(diagonal(rows).reshape(-1, *weights.shape) + weights, 2)


def with_dynamax(workload: Workload) -> Operations:
    """Its inference under jit and vmap. The iteration stops at the transitions' M-step."""
    import jax

    jax.config.update("jax_enable_x64", True)
    from dynamax.hidden_markov_model import hmm_filter, hmm_posterior_mode, hmm_smoother

    chain = jax.numpy.asarray(workload.start), jax.numpy.asarray(workload.transitions)
    emit = jax_log_likelihoods(workload)
    data = jax.numpy.asarray(workload.data.reshape(len(workload.lengths), workload.lengths[0], -1))

    def compiled(each: Callable[[Any], Any], join: Callable[[Any], Any]) -> Callable[[], Any]:
        function = jax.jit(lambda batch: join(jax.vmap(lambda rows: each(emit(rows)))(batch)))
        return lambda: function(data).block_until_ready()

    return {
        "log_likelihood": compiled(lambda logs: hmm_filter(*chain, logs).marginal_loglik, sum_all),
        "viterbi": compiled(partial(hmm_posterior_mode, *chain), lambda paths: paths.ravel()),
        "posteriors": compiled(
            lambda logs: hmm_smoother(*chain, logs).smoothed_probs,
            lambda rows: rows.reshape(workload.rows, -1),
        ),
        "baum_welch": compiled(
            lambda logs: hmm_smoother(*chain, logs).trans_probs,
            lambda counts: counts.sum(0) / counts.sum((0, 2))[:, None],
        ),
    }


def sum_all(values: Any) -> Any:
    return values.sum()


def libhmm_model(workload: Workload) -> Any:
    import pylibhmm

    discrete = workload.family == "categorical"
    model = (pylibhmm.Hmm if discrete else pylibhmm.HmmMV)(workload.states)
    model.set_pi(workload.start)
    model.set_trans(workload.transitions)
    for state in range(workload.states):
        values = [array[state] for array in workload.parameters.values()]
        if discrete:
            distribution = pylibhmm.Discrete(len(values[0]))
            for symbol, probability in enumerate(values[0]):
                distribution.set_probability(symbol, probability)
        else:
            full = workload.family == "full"
            family = pylibhmm.FullCovGaussian if full else pylibhmm.DiagonalGaussian
            distribution = family(len(values[0]))
            distribution.set_parameters(*values)
        model.set_distribution(state, distribution)
    return model


def with_libhmm(workload: Workload) -> Operations:
    """It has no mixtures, and its likelihood comes with a backward pass."""
    import pylibhmm

    if workload.family == "mixture":
        return {}
    discrete = workload.family == "categorical"
    model = libhmm_model(workload)
    rows = workload.data[:, 0].astype(float) if discrete else workload.data
    sequences = np.split(rows, np.cumsum(workload.lengths)[:-1])
    smoother, decoder, trainer = (
        getattr(pylibhmm, name if discrete else "MV" + name)
        for name in ("ForwardBackwardCalculator", "ViterbiCalculator", "BaumWelchTrainer")
    )

    def posteriors(sequence: Any) -> Any:
        run = smoother(model, sequence)
        logs = run.get_log_forward_variables() + run.get_log_backward_variables()
        return np.exp(logs - run.log_probability)

    def baum_welch() -> Any:
        trained = libhmm_model(workload)
        trainer(trained, sequences).train()
        return trained.get_trans()

    return {
        "log_likelihood": lambda: sum(smoother(model, rows).log_probability for rows in sequences),
        "viterbi": lambda: np.concatenate([decoder(model, rows).decode() for rows in sequences]),
        "posteriors": lambda: np.concatenate([posteriors(rows) for rows in sequences]),
        "baum_welch": baum_welch,
    }


def with_pomegranate(workload: Workload) -> Operations:
    import torch
    from pomegranate.distributions import Categorical, Normal
    from pomegranate.gmm import GeneralMixtureModel
    from pomegranate.hmm import DenseHMM

    torch.set_num_threads(1)
    torch.set_default_dtype(torch.float64)

    def distribution(*values: Any) -> Any:
        if workload.family == "categorical":
            return Categorical(values[0][None])
        if len(values) == 3:
            components = [distribution(*part) for part in zip(*values[1:], strict=True)]
            return GeneralMixtureModel(components, priors=values[0])
        return Normal(*values, covariance_type="full" if workload.family == "full" else "diag")

    states = [distribution(*values) for values in zip(*workload.parameters.values(), strict=True)]
    ends = np.full(workload.states, 1 / workload.states)
    model = DenseHMM(states, workload.transitions, workload.start, ends, check_data=False)
    data = torch.tensor(workload.data.reshape(len(workload.lengths), workload.lengths[0], -1))
    ending = len(workload.lengths) * np.log(ends[0])

    def baum_welch() -> Any:
        trained = copy.deepcopy(model)
        trained.summarize(data)
        trained.from_summaries()
        edges = trained.edges.exp()
        return edges / edges.sum(1, keepdim=True)

    return {
        "log_likelihood": lambda: model.log_probability(data).sum() - ending,
        "viterbi": lambda: model.viterbi(data).ravel(),
        "posteriors": lambda: model.predict_proba(data).reshape(workload.rows, -1),
        "baum_welch": baum_welch,
    }


def installed_peers() -> dict[str, Callable[[Workload], Operations]]:
    peers: dict[str, Callable[[Workload], Operations]] = {
        "hmmlearn log": partial(with_hmmlearn, "log"),
        "hmmlearn scaling": partial(with_hmmlearn, "scaling"),
        "dynamax": with_dynamax,
        "pylibhmm": with_libhmm,
        "pomegranate": with_pomegranate,
    }
    return {name: peer for name, peer in peers.items() if importlib.util.find_spec(name.split()[0])}
