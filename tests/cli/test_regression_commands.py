import pytest

SHARED = ("--covariance", "tied")
INPUTS = ("--lags", 1, "--regressors", "ogap,inf")


def fit(onegin, data, column, states, *options):
    arguments = ("--columns", column, "--states", states, "--start", "stationary", *options)
    return onegin.json("fit", data, *arguments, "-o", "model.json")


@pytest.mark.parametrize(
    ("name", "column", "options", "expected"),
    [
        ("fedfunds", "fedfunds", SHARED, -508.63592),
        ("fedfunds", "fedfunds", ("--lags", 1, *SHARED), -264.71069),
        ("fedfunds", "fedfunds", ("--lags", 1), -226.39381),
        ("us_gnp", "growth", SHARED, -191.28811),
        ("us_gnp", "growth", ("--lags", 4, "--slopes", "shared", *SHARED), -180.18436),
        ("us_gnp", "growth", (), -190.68737),
    ],
)
def test_reference_optima(onegin, reference, name, column, options, expected):
    data = reference / name / f"{name}.csv"
    result = fit(onegin, data, column, 2, *options)
    assert result["log_likelihood"] == pytest.approx(expected, abs=1e-4)
    assert onegin.score("model.json", data) == result["log_likelihood"]


def test_regressors_through_every_command(onegin, reference):
    data = reference / "fedfunds/fedfunds.csv"
    result = fit(onegin, data, "fedfunds", 2, *INPUTS, *SHARED)
    assert result["log_likelihood"] == pytest.approx(-229.25614, abs=1e-4)
    assert result["parameters"] == 11
    assert "missing in 3 of the rows" in result["warnings"][-1]
    assert len(onegin.table("decode", "model.json", data)) == 226
    assert "fedfunds on fedfunds[t-1]" in onegin.run("show", "model.json").stdout
    assert "--given" in onegin.error("sample", "model.json", status=2)
    rows = onegin.table("sample", "model.json", "--given", data)
    assert (len(rows), list(rows[0])) == (226, ["fedfunds", "ogap", "inf", "state"])


def test_three_regimes_beat_the_published_fit(onegin, reference):
    result = fit(onegin, reference / "fedfunds/fedfunds.csv", "fedfunds", 3, *INPUTS, *SHARED)
    assert result["log_likelihood"] > -180.8057


def test_mixed_columns_in_any_order(onegin):
    rows = [f"{row * 37 % 11 + row % 2},{row % 2},{'abc'[row * row % 5 % 3]}" for row in range(60)]
    data = onegin.write("mixed.csv", "\n".join(["y,x,kind", *rows]))
    result = onegin.json(
        "fit", data, "--states", 1, "--lags", 1, "--regressors", "x", "-o", "m.json"
    )
    assert result["columns"] == ["kind", "y", "x"]
    assert onegin.score("m.json", data) == result["log_likelihood"]
    assert len(onegin.table("sample", "m.json", "--given", data, "--steps", 5)) == 5
    assert "not a number" in onegin.error("fit", data, "--regressors", "kind")
