"""The tutorial shows what the program prints, and its figures are those of enumeration."""

import itertools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
CONES = [line[-1] for line in (ROOT / "examples/ice-cream.csv").read_text().split()[1:]]


def parameters(path, observations):
    """The start, the transitions, and each state's probability of each observation."""
    model = json.loads(path.read_text())
    places = [model["columns"][0]["symbols"].index(symbol) for symbol in observations]
    emissions = np.array(model["emissions"]["probabilities"])[:, places].T
    return np.array(model["start"]), np.array(model["transitions"]), emissions


def all_paths(start, transitions, emissions):
    paths = np.array(list(itertools.product(range(len(start)), repeat=len(emissions))))
    moves = transitions[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    return paths, start[paths[:, 0]] * moves * emissions[range(len(emissions)), paths].prod(axis=1)


def total_in_thirds(start, transitions, emissions):
    """33 days have too many paths, so those of each 11 are listed."""
    for days in np.split(emissions, 3):
        paths, chances = all_paths(start, transitions, days)
        start = np.bincount(paths[:, -1], chances) @ transitions
    return start.sum()


@pytest.mark.parametrize(
    ("name", "observations", "gather"),
    [("seaweed", ["dry", "damp", "soggy"], np.sum), ("urns", ["red", "white", "red"], np.max)],
)
def test_tables_of_the_recursions(examples, name, observations, gather):
    start, transitions, emissions = parameters(examples / f"{name}.json", observations)
    for step, symbol in enumerate(observations):
        paths, chances = all_paths(start, transitions, emissions[: step + 1])
        cells = [f"{gather(chances[paths[:, -1] == state]):.6f}" for state in range(3)]
        assert f"| {symbol} | {' | '.join(cells)} |" in PAGE
    assert f"# {chances.sum():.6f}\n" in PAGE
    step = -1 if name == "seaweed" else 1
    assert f"# {(np.bincount(paths[:, step], chances) / chances.sum()).round(3)}\n" in PAGE
    if name == "urns":
        assert f"# {paths[chances.argmax()]} {chances.max():.4f}\n" in PAGE


def test_likelihoods_of_the_ice_cream(onegin, examples):
    guess = examples / "ice-cream.json"
    assert f"# {np.log(total_in_thirds(*parameters(guess, CONES))):.3f}\n" in PAGE
    onegin.run("fit", examples / "ice-cream.csv", "--init", guess, "-o", "summer.json")
    fitted = parameters(onegin.folder / "summer.json", CONES)
    assert f"Log-likelihood {np.log(total_in_thirds(*fitted)):.4f}," in PAGE


def test_commands_print_the_lines_shown(onegin, examples, monkeypatch):
    shutil.copytree(examples, onegin.folder, dirs_exist_ok=True)
    monkeypatch.setenv("PATH", str(onegin.path.parent), prepend=os.pathsep)
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", PAGE, re.MULTILINE):
        printed = subprocess.check_output(command, shell=True, cwd=onegin.folder, text=True)
        assert set(shown.splitlines()) - {"..."} <= set(printed.splitlines()), command


def test_python_prints_its_comments(examples, monkeypatch, capsys):
    pytest.importorskip("onegin")
    monkeypatch.chdir(examples)
    code = "".join(re.findall(r"^```python\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL))
    exec(code, {})
    comments = re.findall(r"^print.*  # (.*)", code, re.MULTILINE)
    assert capsys.readouterr().out.splitlines() == comments
