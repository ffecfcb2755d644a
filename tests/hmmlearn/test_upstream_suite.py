"""Runs hmmlearn's own tests, from its installed package, on the stand-in."""

import os
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree import ElementTree

import onegin

LEAST_PASSING = 260

# These call hmmlearn's private modules directly, so they would pass without testing the stand-in.
PRIVATE = ["*.TestBaseAgainstWikipedia.test_do_*", "*.TestKLDivergence.*"]

FAILING = {
    "*.test_underflow_from_scaling?scaling?": (
        "A fault that we correct: it requires an error when an outlier makes scaling underflow."
    ),
    "*.TestGMMHMM_MultiSequence.test_chunked*": (
        "hmmlearn's random draws: it requires the same six components in the same order, on data "
        "with three clusters, whether or not they are cut up. One k-means start gives that."
    ),
    "*.test_fit_mcgrory_titterington1d*": (
        "hmmlearn's random draws: it requires a mean, to six digits, of one seed's sample."
    ),
    "*.TestVariationalCategorical.test_fit_and_compare_with_em*": (
        "hmmlearn's random draws: it requires the emptied state to be number 1, as from one seed."
    ),
}


def run_suite(folder):
    """Each test's name, with the text of its failure or None. Those marked xfail are left out."""
    paths = [Path(__file__).parent, Path(onegin.__file__).parents[1]]
    environment = {
        **os.environ,
        "HMMLEARN_SEED": "0",
        "PYTHONPATH": os.pathsep.join(map(str, paths)),
    }
    plugins = ["-p", "redirect", "-p", "no:cacheprovider"]
    command = [sys.executable, "-m", "pytest", "-q", *plugins, "-m", "not xfail"]
    command += ["--junitxml=report.xml", "--tb=short", "--pyargs", "hmmlearn.tests"]
    run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert run.returncode in (0, 1), run.stdout + run.stderr
    return {
        f"{case.get('classname')}.{case.get('name')}": next((part.text for part in case), None)
        for case in ElementTree.parse(folder / "report.xml").iter("testcase")
    }


def among(name, patterns):
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def test_each_test_passes_or_is_listed(tmp_path):
    outcomes = run_suite(tmp_path)
    public = {name: failure for name, failure in outcomes.items() if not among(name, PRIVATE)}
    failures = {name: failure for name, failure in public.items() if failure is not None}
    passing = len(public) - len(failures)
    print(f"{passing} of {len(outcomes)} pass, and {len(outcomes) - len(public)} are private")
    print("Failing:", *failures, sep="\n  ")
    unlisted = [f"{name}\n{text}" for name, text in failures.items() if not among(name, FAILING)]
    assert not unlisted, "\n".join(unlisted)
    assert passing >= LEAST_PASSING
