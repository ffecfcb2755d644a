"""The C++ package, as other projects use it."""

import math
import shutil
from pathlib import Path

import pytest

MOODS_LOG_LIKELIHOOD = pytest.approx(math.log(0.01193689088))


def test_find_package_after_install(run, prefix, build_consumer):
    assert float(run(build_consumer(CMAKE_PREFIX_PATH=prefix))) == MOODS_LOG_LIKELIHOOD
    assert "fit" in run(prefix / "bin/onegin", "--help")


def test_fetch_content_from_a_git_url(run, repository, build_consumer):
    program = build_consumer(ONEGIN_URL=repository.as_uri(), CMAKE_BUILD_TYPE="Release")
    assert float(run(program)) == MOODS_LOG_LIKELIHOOD


def test_a_dependency_out_of_reach_names_the_command_that_installs_it(run, repository, tmp_path):
    configure = ["cmake", "-S", repository, "-B", tmp_path, "-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON"]
    message = run(*configure, succeeds=False, GIT_ALLOW_PROTOCOL="file")
    assert any(
        "sudo apt-get install" in line and "libhwy-dev" in line for line in message.split("\n")
    )


def test_a_missing_dependency_is_fetched_at_its_tag(run, commit, repository, tmp_path):
    upstream = tmp_path / "CLI11.git"
    (upstream / "include").mkdir(parents=True)
    (upstream / "include/marker.hpp").touch()
    run("git", "tag", "--no-sign", "v2.4.2", cwd=commit(upstream))
    run(
        *[
            "cmake",
            "-S",
            repository,
            "-B",
            tmp_path / "build",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        ],
        "-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON",
        GIT_ALLOW_PROTOCOL="file",
        GIT_CONFIG_COUNT="1",
        GIT_CONFIG_KEY_0=f"url.{tmp_path.as_uri()}/.insteadOf",
        GIT_CONFIG_VALUE_0="https://github.com/CLIUtils/",
    )
    headers = tmp_path / "build/_deps/cli11-src/include"
    assert (headers / "marker.hpp").exists()
    assert str(headers) in (tmp_path / "build/compile_commands.json").read_text()


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's dpkg-dev")
def test_the_debian_package_holds_a_working_command(run, tmp_path):
    run("cpack", "-B", tmp_path, cwd=Path(__file__).parents[2] / "build")
    (package,) = tmp_path.glob("onegin_*.deb")
    assert "libhwy" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root/usr"
    assert "sunny" in run(usr / "bin/onegin", "show", usr / "share/doc/onegin/examples/moods.json")
    assert (usr / "share/bash-completion/completions/onegin.bash").exists()
