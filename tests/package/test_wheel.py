"""The Python package, installed in clean environments."""

import json
import sys

import pytest

# The build folder lies as in a checkout, so that a compiler cache recognises the library's objects.
BUILD_IN_PLACE = "--config-settings=build-dir=build"

SESSION = """
import importlib.metadata, json, onegin
model = onegin.HMM([1], [[1]], onegin.Poisson([[2]]))
model.save("model.json")
print(json.dumps([model.log_likelihood([0, 0]), importlib.metadata.requires("onegin")]))
"""


@pytest.fixture
def environment(run, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    return tmp_path / "venv"


def install(run, environment, *arguments):
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python"]
    run(*pip, "install", "--no-compile", *arguments)


def check_installation(run, environment):
    folder = environment.parent
    score, requirements = json.loads(run(environment / "bin/python", "-c", SESSION, cwd=folder))
    assert score == pytest.approx(-4)
    assert [line for line in requirements if "extra" not in line] == ["numpy>=1.23"]
    assert "poisson" in run(environment / "bin/onegin", "show", "model.json", cwd=folder).lower()


def test_pip_install_of_a_folder(run, repository, environment, tmp_path):
    run("git", "clone", "-q", repository, tmp_path / "checkout")
    install(run, environment, BUILD_IN_PLACE, tmp_path / "checkout")
    check_installation(run, environment)


def test_a_wheel_from_a_git_url_is_self_contained(run, repository, environment, tmp_path):
    pip_wheel = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation"]
    run(*pip_wheel, BUILD_IN_PLACE, "-w", tmp_path, f"git+{repository.as_uri()}")
    install(run, environment, *tmp_path.glob("*.whl"))
    check_installation(run, environment)

    if sys.platform == "linux":
        (package,) = environment.glob("lib/*/site-packages/onegin")
        for program in [package / "onegin", *package.glob("_core*.so")]:
            lines = [line.split() for line in run("ldd", program).splitlines() if "=>" in line]
            outside = {
                name.split(".")[0] for name, _, path, *_ in lines if str(package) not in path
            }
            assert outside <= {"libc", "libm", "libgcc_s", "libstdc++", "libz"}
