import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
LAYERS = ["base", "kernels", "inference", "emissions", "models", "training", "applications", "io"]


def includes(path):
    return re.findall(r'^#include ["<](.+)[">]', path.read_text(), re.MULTILINE)


def test_each_layer_includes_only_earlier_ones():
    assert sorted(folder.name for folder in (ROOT / "src").iterdir()) == sorted(LAYERS)
    upward = [
        f"{path.relative_to(ROOT)} includes {header}"
        for rank, layer in enumerate(LAYERS)
        for path in (ROOT / "src" / layer).rglob("*.?pp")
        for header in includes(path)
        if header.split("/")[0] in LAYERS[rank + 1 :]
    ]
    assert upward == []


def test_public_headers_include_only_each_other_and_the_standard_library():
    foreign = [
        f"{path.name} includes {header}"
        for path in (ROOT / "include" / "onegin").glob("*.hpp")
        for header in includes(path)
        if "/" in header and not header.startswith("onegin/")
    ]
    assert foreign == []
