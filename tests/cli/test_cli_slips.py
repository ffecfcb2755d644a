"""Mistakes that users make, and that must not pass in silence."""

import shutil

import pytest


@pytest.mark.parametrize("option", ["-o", "--report"])
def test_a_result_does_not_replace_the_data(onegin, examples, option):
    shutil.copy(examples / "ice-cream.csv", onegin.folder)
    message = onegin.error("fit", "ice-cream.csv", option, "./ice-cream.csv", status=2)
    assert "would replace the data" in message
    assert (onegin.folder / "ice-cream.csv").read_text() == (examples / "ice-cream.csv").read_text()


@pytest.mark.parametrize("shape", [["--covariance", "tied"], ["--mixtures", 2], ["--lags", 1]])
def test_a_shape_beside_init_draws_a_warning(onegin, examples, shape):
    fit = onegin.json("fit", examples / "machine.csv", "--init", examples / "machine.json", *shape)
    assert any("keep the shape of init" in warning for warning in fit["warnings"])


def test_a_classifier_of_a_table_takes_running_text(onegin, examples):
    training = ["--by", "record", "--class", "season", "-o", "seasons.json"]
    onegin.run("classify", "train", examples / "seaweed.csv", *training)
    text, table = (
        onegin.table("classify", "predict", "seasons.json", "-", input=data)[0]["p_summer"]
        for data in ("dry dry damp\n", "seaweed\ndry\ndry\ndamp\n")
    )
    assert text == table
