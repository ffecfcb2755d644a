"""Completion, through bash as the user's Tab key would call it."""

import subprocess

import pytest

SCRIPT = """
source <("$0" completion bash)
COMP_LINE=$1 COMP_POINT=${#1}
_onegin "$0"
echo "${COMPREPLY[*]}"
"""


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("onegin f", "fit filter forecast"),
        ("onegin chain s", "score sample show"),
        ("onegin fit data.csv --cov", "--covariance --covariates"),
        ("onegin fit data.csv --covariance ", "full diagonal tied spherical"),
        ("onegin decode --posteriors ", ""),
        ("onegin fit -o ", ""),
    ],
)
def test_the_words_that_may_come_next(onegin, line, words):
    offered = subprocess.check_output(["bash", "-c", SCRIPT, onegin.path, line], text=True)
    assert sorted(offered.split()) == sorted(words.split())
