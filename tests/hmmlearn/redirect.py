"""A pytest plugin that points the imports of hmmlearn's installed tests at the stand-in."""

import importlib
import sys

import hmmlearn

for name in ("base", "hmm", "utils", "vhmm"):
    module = importlib.import_module(f"onegin.hmmlearn.{name}")
    sys.modules[f"hmmlearn.{name}"] = module
    setattr(hmmlearn, name, module)
