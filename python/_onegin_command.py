"""Starts the `onegin` program in the wheel. It stands outside the package to skip its imports."""

import os
import signal
import sys


def main() -> None:
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "onegin", "onegin")
    os.execv(program, ["onegin", *sys.argv[1:]])
