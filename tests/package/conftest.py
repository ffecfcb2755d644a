import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """Runs a command outside the checkout, as a user would, and returns what it printed."""
    scratch = tmp_path_factory.getbasetemp()
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment.update(TMPDIR=str(scratch), CCACHE_BASEDIR=str(scratch))
    if shutil.which("ccache"):
        # The cache tells c++ from g++, which is what pip would choose.
        environment.update(CMAKE_CXX_COMPILER_LAUNCHER="ccache", CXX=os.environ.get("CXX", "c++"))

    def run(*command, cwd=scratch, succeeds=True, **variables):
        result = subprocess.run(
            command, cwd=cwd, env=environment | variables, capture_output=True, text=True
        )
        assert (result.returncode == 0) == succeeds, result.stdout + result.stderr
        return result.stdout if succeeds else result.stderr

    return run


@pytest.fixture(scope="session")
def commit(run):
    """Makes a folder a git repository with one commit."""

    def commit(folder):
        run("git", "init", "-q", "-b", "main", cwd=folder)
        run("git", "add", ".", cwd=folder)
        author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        run("git", *author, "commit", "-q", "--no-gpg-sign", "-m", "Snapshot", cwd=folder)
        return folder

    return commit


@pytest.fixture(scope="session")
def repository(run, commit, tmp_path_factory):
    """A git repository of the working tree as it stands, uncommitted changes included."""
    folder = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return commit(folder)


@pytest.fixture(scope="session")
def prefix(run, tmp_path_factory):
    """Where `cmake --install` put the main build."""
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", ROOT / "build", "--prefix", folder)
    return folder


@pytest.fixture(scope="session")
def build_consumer(run, tmp_path_factory):
    """Builds the separate project in ./consumer with these CMake variables; returns its program."""

    def build(**variables):
        folder = tmp_path_factory.mktemp("consumer")
        definitions = [f"-D{name}={value}" for name, value in variables.items()]
        run("cmake", "-S", Path(__file__).parent / "consumer", "-B", folder, *definitions)
        run("cmake", "--build", folder)
        return folder / "program"

    return build
