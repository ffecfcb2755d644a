"""Each method against enumeration of all paths, or a closed form."""

import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats

import onegin

DAYS = np.array([0, 0, 1, 1, 1, 0])


def enumerate_paths(start, transitions, likelihoods):
    """Every path, and its probability together with the data."""
    steps, states = likelihoods.shape
    paths = np.array(list(itertools.product(range(states), repeat=steps)))
    moves = transitions[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    return paths, start[paths[:, 0]] * moves * likelihoods[np.arange(steps), paths].prod(axis=1)


def test_the_moods_example(moods):
    path = moods.viterbi(DAYS)
    assert_array_equal(path.states, DAYS)
    assert math.exp(path.log_probability) == pytest.approx(0.00169869312)
    assert math.exp(moods.log_likelihood(DAYS)) == pytest.approx(0.01193689088)


def test_every_method_agrees_with_enumeration(plane):
    data = plane.sample(5, seed=3).observations
    normal = stats.norm(plane.emissions.means, np.sqrt(plane.emissions.variances))
    likelihoods = normal.pdf(data[:, None, :]).prod(axis=2)
    paths, joint = enumerate_paths(plane.start, plane.transitions, likelihoods)
    visits = np.eye(3)[paths]
    posteriors = np.einsum("p,ptk->tk", joint / joint.sum(), visits)
    pairs = np.einsum("p,pti,ptj->tij", joint / joint.sum(), visits[:, :-1], visits[:, 1:])

    assert plane.log_likelihood(data) == pytest.approx(np.log(joint.sum()))
    assert_allclose(plane.posteriors(data), posteriors, atol=1e-12)
    assert_allclose(plane.pair_posteriors(data), pairs, atol=1e-12)
    assert_allclose(plane.filter(data)[2], plane.posteriors(data[:3])[2], atol=1e-12)
    assert_array_equal(plane.viterbi(data).states, paths[joint.argmax()])
    assert_array_equal(plane.posterior_path(data).states, posteriors.argmax(axis=1))
    assert plane.log_probability(data, paths[17]) == pytest.approx(np.log(joint[17]))

    statistics = plane.statistics(data)
    assert_allclose(statistics.start, posteriors[0], atol=1e-12)
    assert_allclose(statistics.end, posteriors[-1], atol=1e-12)
    assert_allclose(statistics.transitions, pairs.sum(axis=0), atol=1e-12)
    means = posteriors.T @ data / posteriors.sum(axis=0)[:, None]
    assert_allclose(plane.reestimate(statistics).emissions.means, means)


def test_gradients_agree_with_finite_differences(plane):
    logs = [np.log(plane.start), np.log(plane.transitions)]
    logs.append(np.random.default_rng(0).normal(size=(4, 3)))
    model = onegin.HMM(plane.start, plane.transitions, onegin.Precomputed(3))
    log_likelihood, *gradients = model.gradients(logs[2])

    def objective():
        return np.log(enumerate_paths(*map(np.exp, logs))[1].sum())

    assert log_likelihood == pytest.approx(objective())
    for values, gradient in zip(logs, gradients, strict=True):
        for index in np.ndindex(values.shape):
            before = objective()
            values[index] += 1e-7
            assert gradient[index] == pytest.approx((objective() - before) / 1e-7, abs=1e-5)


def test_statistics_of_parts_add_up_to_those_of_the_whole(plane):
    parts = [plane.sample(40, seed).observations for seed in range(3)]
    whole, added = plane.statistics(parts), sum(map(plane.statistics, parts))
    assert added.log_likelihood == pytest.approx(whole.log_likelihood)
    assert_allclose(added.transitions, whole.transitions)
    assert_allclose(added.emissions, whole.emissions, atol=1e-9)
    assert_allclose((2 * whole).emissions, plane.statistics(parts, weights=[2, 2, 2]).emissions)


def test_priors_and_frozen_parameters_reach_the_m_step(plane):
    statistics = plane.statistics(plane.sample(50).observations)
    model = plane.reestimate(statistics, priors={"transitions": 3}, frozen=["means", "start"])
    expected = statistics.transitions + 2
    assert_allclose(model.transitions, expected / expected.sum(axis=1, keepdims=True))
    assert_array_equal(model.emissions.means, plane.emissions.means)
    assert_array_equal(model.start, plane.start)


def test_sparse_transitions_give_the_dense_answer(plane):
    dense = np.array([[0.5, 0.5, 0], [0, 0.9, 0.1], [0.3, 0, 0.7]])
    model = onegin.HMM(plane.start, sparse.csr_array(dense), plane.emissions)
    data = model.sample(30).observations
    twin = onegin.HMM(plane.start, dense, plane.emissions)
    assert_allclose(model.posteriors(data), twin.posteriors(data), atol=1e-12)
    assert_array_equal(sparse.csr_array(model.sparse_transitions).toarray(), dense)
    assert model.statistics(data).transitions.shape == (6,)


def test_an_impossible_sequence_is_named():
    model = onegin.HMM([1, 0], np.eye(2), onegin.Categorical(np.eye(2)))
    data = [np.array([0, 0]), np.array([0, 0, 1])]
    assert_array_equal(model.log_likelihoods(data), [0, -np.inf])
    for method in (model.viterbi, model.posteriors):
        with pytest.raises(onegin.ImpossibleSequence, match=r"sequence 1.*step 2") as caught:
            method(data)
        assert isinstance(caught.value, ValueError)
        assert (caught.value.sequence, caught.value.step) == (1, 2)
