"""`onegin profile search` beside `hmmsearch`, on one thread each, on a simulated database.

    python benchmarks/profile_search.py ALIGNMENT... [--command build/bin/onegin]

HMMER builds each profile. The database has random sequences, and one in fifty holds a member of the
family: a sample of the profile with a part of its residues replaced, so that many are barely
significant. A hit is lost if a program's own unfiltered search gives it an E-value of at most 0.01
and its default search does not report it.
"""

from __future__ import annotations

import argparse
import csv
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

import onegin

Found = dict[str, float]


def simulate(profile: onegin.Profile, count: int, path: Path) -> int:
    """Writes the database, and returns its residues."""
    random, model = np.random.default_rng(0), profile.hmm()
    letters = np.frombuffer(profile.residues.encode(), np.uint8)
    # The insert states of a profile built here emit the background.
    background = onegin.Profile.build([profile.consensus], molecule=profile.molecule).insert[0]
    background = background / background.sum()
    total = 0
    with path.open("w") as file:
        for index in range(count):
            codes = random.choice(len(letters), 20 + int(random.lognormal(5.6, 0.7)), p=background)
            if index % 50 == 0:
                member = model.sample(10 * profile.length, seed=index).observations.ravel()
                member = np.searchsorted(list(profile.residues), member.astype(str))
                replaced = random.random(len(member)) < random.uniform(0, 0.6)
                member = np.where(replaced, random.choice(codes, len(member)), member)
                codes = np.insert(codes, random.integers(len(codes)), member)
            file.write(f">s{index}\n{letters[codes].tobytes().decode()}\n")
            total += len(codes)
    return total


def ours(command: str, profile: Path, database: Path, *options: str) -> Found:
    arguments = [command, "profile", "search", "--threads", "1", "--one-strand", *options]
    text = subprocess.check_output([*arguments, profile, database], text=True)
    return {row["sequence"]: float(row["evalue"]) for row in csv.DictReader(text.splitlines())}


def theirs(profile: Path, database: Path, *options: str) -> Found:
    arguments = ["hmmsearch", "--cpu", "0", "--noali", "-o", "/dev/null", "--tblout", "/dev/stdout"]
    text = subprocess.check_output([*arguments, *options, profile, database], text=True)
    rows = (line.split() for line in text.splitlines() if not line.startswith("#"))
    return {row[0]: float(row[4]) for row in rows}


def timed(search: Callable[..., Found], *arguments: object) -> tuple[Found, float]:
    """The result, and the seconds of processor time that the program took."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    found = search(*arguments)
    return found, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def compare(command: str, alignment: Path, count: int, folder: Path) -> None:
    path, database = folder / "profile.hmm", folder / "database.fa"
    subprocess.check_output(["hmmbuild", "--cpu", "0", path, alignment])
    profile = onegin.Profile.load(path)
    residues = simulate(profile, count, database)
    print(f"{profile.name}: {profile.length} nodes, {count} sequences, {residues} residues")
    for name, search, *arguments in ("hmmsearch", theirs), ("onegin", ours, command):
        everything, unfiltered = timed(search, *arguments, path, database, "--max")
        kept, filtered = timed(search, *arguments, path, database)
        hits = {sequence for sequence, evalue in everything.items() if evalue <= 0.01}
        print(
            f"  {name:10} --max {unfiltered:6.3f} s   default {filtered:6.3f} s"
            f"   loses {len(hits - kept.keys())} of {len(hits)} hits"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("alignments", nargs="+", type=Path)
    parser.add_argument("--command", default="onegin")
    parser.add_argument("--sequences", type=int, default=10_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for alignment in arguments.alignments:
            compare(arguments.command, alignment, arguments.sequences, Path(folder))


if __name__ == "__main__":
    main()
