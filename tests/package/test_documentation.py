"""Runs the fenced examples of each page, in order, in a scratch copy of examples/.

`python` blocks share a namespace. In `console` blocks the lines after "$ " are commands, which must
succeed unless the output shown is an error message. A `cpp` block is a program if it has a `main`;
the page's others are joined into one. Other blocks, such as `sh`, are not run.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n(?=(onegin: (?!warning))?)", re.MULTILINE)


def run_commands(block):
    for command, error_message in COMMAND.findall(block):
        result = subprocess.run(["bash", "-c", command], input="", capture_output=True, text=True)
        assert bool(result.returncode) == bool(error_message), f"{command}\n{result.stderr}"


def program_of(fragments):
    lines = "".join(fragments).splitlines(keepends=True)
    includes = "".join(line for line in lines if line.startswith("#include"))
    body = "".join(line for line in lines if not line.startswith("#include"))
    return f"#include <iostream>\n#include <onegin/onegin.hpp>\n{includes}int main() {{\n{body}}}\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples(page, tmp_path, monkeypatch, prefix, build_consumer):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    (tmp_path / "examples").symlink_to(".")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(prefix / "bin"), prepend=os.pathsep)

    namespace, programs, fragments = {"__name__": "__main__"}, [], []
    for language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            exec(compile(block, f"<an example in {page.name}>", "exec"), namespace)
        elif language == "console":
            run_commands(block)
        elif language == "cpp":
            (programs if "int main(" in block else fragments).append(block)

    for program in programs + ([program_of(fragments)] if fragments else []):
        source = tmp_path / "example.cpp"
        source.write_text(program, encoding="utf-8")
        subprocess.run([build_consumer(CMAKE_PREFIX_PATH=prefix, PROGRAM=source)], check=True)
