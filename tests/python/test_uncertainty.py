import json
from pathlib import Path

import numpy as np
import pytest

import onegin

MODEL = onegin.HMM([0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]], onegin.Poisson([[2.0], [7.0]]))
COUNTS = MODEL.sample(400, seed=1).observations


def test_standard_errors_are_those_of_a_numerical_hessian():
    fit = onegin.fit(COUNTS, states=2, family="poisson", start="stationary", intervals=True)

    def height(point):
        leave, back, *rates = point
        start = np.array([back, leave]) / (leave + back)
        moves = [[1 - leave, leave], [back, 1 - back]]
        return onegin.HMM(start, moves, onegin.Poisson(np.c_[rates])).log_likelihood(COUNTS)

    def free(field):
        moves, rates = (getattr(fit.intervals[name], field) for name in ("transitions", "rates"))
        return np.r_[moves[0, 1], moves[1, 0], rates[:, 0]]

    def curvature(a, b):
        top = free("estimate")
        twist = (
            height(top + a + b) - height(top + a - b) - height(top - a + b) + height(top - a - b)
        )
        return -twist / (4 * a.sum() * b.sum())

    steps = np.diag(free("estimate") / 1000)
    information = [[curvature(a, b) for a in steps] for b in steps]
    expected = np.sqrt(np.diag(np.linalg.inv(information)))
    np.testing.assert_allclose(free("standard_error"), expected, rtol=1e-4)
    assert (fit.intervals["start"].basis == "information").all()


def test_gibbs_keeps_its_draws():
    fit = onegin.fit(COUNTS, states=2, family="poisson", method="gibbs", chains=3, draws=300)
    rates = fit.intervals["rates"]
    assert rates.draws.shape == (900, 2, 1)
    np.testing.assert_allclose(fit.model.emissions.rates, rates.draws.mean(axis=0))
    np.testing.assert_allclose(rates.upper, np.quantile(rates.draws, 0.975, axis=0))
    assert (rates.r_hat < 1.05).all()


def test_the_variational_posterior_holds_every_row_once():
    fit = onegin.fit(COUNTS, states=4, family="poisson", method="variational")
    gained = {name: fit.posterior[name].sum() - prior.sum() for name, prior in fit.priors.items()}
    expected = {"start": 1, "transitions": 399, "exposure": 400, "events": COUNTS.sum()}
    assert gained == pytest.approx(expected)
    again = onegin.fit(
        COUNTS, method="variational", init=fit.model, priors=fit.priors, posterior=fit.posterior
    )
    assert again.history[0] == pytest.approx(fit.history[-1])


def test_results_for_rows_come_in_the_order_of_a_frame():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"id": [0, 1] * 20, "count": COUNTS[:40, 0]})
    order = np.r_[0:40:2, 1:40:2]
    grouped, options = COUNTS[order], {"by": "id", "columns": ["count"]}
    for method in MODEL.best_paths, MODEL.sample_paths:
        expected = method(grouped, 3, [20, 20])[2]
        assert (method(frame, 3, **options)[2].states[order] == expected.states).all()
    assert (MODEL.residuals(frame, **options)[order] == MODEL.residuals(grouped, [20, 20])).all()


def test_residuals_of_angles_are_normal_whichever_turn_holds_them():
    angles = onegin.Emissions("von-mises", means=[-2, 1], concentrations=[1, 3])
    model = onegin.HMM(MODEL.start, MODEL.transitions, onegin.Product(MODEL.emissions, angles))
    data = model.sample(2000, seed=1).observations
    residuals = model.residuals(np.c_[data[:, 0], data[:, 1] % (2 * np.pi)])
    np.testing.assert_allclose(residuals, model.residuals(data), atol=1e-6)
    assert residuals[:, 1].std() == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("name", ["revival_best", "revival_only", "backward_revival"])
def test_paths_revive_a_state_whose_probability_underflowed(name):
    case = json.loads(
        (Path(__file__).parents[1] / f"hard_cases/left_right_{name}.json").read_text()
    )
    model = onegin.HMM(
        case["start"], case["transitions"], onegin.Categorical(case["probabilities"])
    )
    data, expected = np.repeat(*np.transpose(case["observations"])), case["expected"]
    best = model.best_paths(data, 3)[0]
    assert best.log_probability == pytest.approx(expected["viterbi_log_probability"])
    drawn = np.array([path.states for path in model.sample_paths(data, 200)])
    for row, posteriors in expected["posteriors"].items():
        assert drawn[:, int(row)].mean() == pytest.approx(posteriors[1], abs=0.1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"intervals": True, "level": 95}, "between 0 and 1"),
        ({"intervals": True, "method": "viterbi"}, "no intervals"),
        ({"method": "gibbs", "start": "stationary"}, "stationary"),
        ({"method": "gibbs", "chains": 10**9}, "too many"),
        ({"method": "variational", "family": "negative-binomial"}, "conjugate"),
        ({"method": "variational", "priors": {"transitions": 0}}, "above 0"),
        ({"posterior": {"start": 1}}, "needs the method variational"),
    ],
)
def test_what_a_method_cannot_do_is_an_error(options, message):
    with pytest.raises(onegin.Error, match=message):
        onegin.fit(COUNTS, **{"states": 2, "family": "poisson", **options})
