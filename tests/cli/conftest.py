import csv
import io
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Command:
    """Runs onegin in a scratch folder."""

    def __init__(self, path, folder):
        self.path = path
        self.folder = folder

    def write(self, name, content):
        text = json.dumps(content, indent=1) if isinstance(content, dict) else content
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def run(self, *arguments, status=0, **options):
        options.setdefault("stdout", subprocess.PIPE)
        if "input" not in options:
            options["stdin"] = subprocess.DEVNULL
        result = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            timeout=120,
            **options,
        )
        assert result.returncode == status, result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def score(self, *arguments, **options):
        return self.json("score", *arguments, **options)["log_likelihood"]

    def table(self, *arguments, **options):
        return list(csv.DictReader(io.StringIO(self.run(*arguments, **options).stdout)))

    def error(self, *arguments, status=1, **options):
        result = self.run(*arguments, status=status, **options)
        assert not result.stdout
        return result.stderr


@pytest.fixture
def onegin(tmp_path):
    path = Path(os.environ.get("ONEGIN_COMMAND", ROOT / "build/bin/onegin")).resolve()
    if not path.exists():
        pytest.skip("the command is not built; set ONEGIN_COMMAND")
    return Command(path, tmp_path)


@pytest.fixture
def examples():
    return ROOT / "examples"


@pytest.fixture
def reference():
    folder = Path(os.environ.get("ONEGIN_SHARED", ROOT.parent / "shared")).resolve() / "data"
    if not folder.exists():
        pytest.skip("the reference data are absent")
    return folder
