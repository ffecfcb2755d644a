"""Times string matching on one core beside RapidFuzz, edlib, parasail and Biopython.

The texts are simulated. Words on the command line choose the rows that hold them all.
"""

import math
import sys
from functools import partial

import edlib
import numpy as np
import parasail
from Bio.Align import PairwiseAligner
from measure import duration, seconds
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import onegin

ALPHABETS = {
    "DNA": "ACGT",
    "Latin": "abcdefghijklmnopqrstuvwxyz",
    "Cyrillic": "".join(map(chr, range(0x430, 0x450))),
}
UNIT = onegin.PairHMM()
AFFINE = onegin.PairHMM(substitution=4, gap=2, gap_open=6)
BIOPYTHON = PairwiseAligner(
    match_score=0, mismatch_score=-4, open_gap_score=-8, extend_gap_score=-2
)
MATRIX = parasail.matrix_create("ACGT", 0, -4)


def simulate(count, length, alphabet, edited):
    """Pairs in which that share of the symbols is edited. In bulk, the lengths vary by half."""
    random = np.random.default_rng(length)
    sizes = random.integers(length // 2, length * 3 // 2 + 1, count) if count > 1 else [length]
    letters = np.array(list(ALPHABETS[alphabet]))
    first, other = random.choice(letters, (2, sum(sizes)))
    edits = [first, other, np.full_like(first, ""), np.char.add(first, other)]
    kinds = random.choice(4, len(first), p=[1 - edited, *[edited / 3] * 3])
    ends = np.cumsum(sizes).tolist()
    return [
        ["".join(symbols[end - size : end]) for size, end in zip(sizes, ends, strict=True)]
        for symbols in (first.tolist(), np.choose(kinds, edits).tolist())
    ]


def each(function, **options):
    return lambda firsts, seconds: list(map(partial(function, **options), firsts, seconds))


def with_edlib(first, second, task):
    return edlib.align(first, second, task=task)["editDistance"]


def with_parasail(first, second, kernel):
    result = getattr(parasail, kernel)(first, second, 8, 2, MATRIX)
    if "trace" in kernel:
        result.get_cigar()
    return math.nan if result.saturated else -result.score


def parasail_kernels(prefix):
    names = [f"{prefix}_{layout}_{bits}" for layout in ("scan", "striped") for bits in (16, 32)]
    return [("parasail", each(with_parasail, kernel=name)) for name in names]


def aligned_by(model):
    return lambda *texts: model.alignments(*texts, threads=1).distances


# Each peer runs in all the ways that could be its fastest.
JOBS = {
    "distance": (
        partial(UNIT.distances, threads=1),
        [
            ("RapidFuzz", partial(process.cpdist, scorer=Levenshtein.distance)),
            ("RapidFuzz", partial(process.cpdist, scorer=Levenshtein.distance, score_hint=32)),
            ("edlib", each(with_edlib, task="distance")),
        ],
    ),
    "alignment": (
        aligned_by(UNIT),
        [
            ("RapidFuzz", each(lambda *pair: len(Levenshtein.editops(*pair)))),
            ("RapidFuzz", each(lambda *pair: len(Levenshtein.editops(*pair, score_hint=32)))),
            ("edlib", each(with_edlib, task="path")),
        ],
    ),
    "affine distance": (
        partial(AFFINE.distances, threads=1),
        [("Biopython", each(lambda *pair: -BIOPYTHON.score(*pair))), *parasail_kernels("nw")],
    ),
    "affine alignment": (
        aligned_by(AFFINE),
        [
            ("Biopython", each(lambda *pair: -BIOPYTHON.align(*pair)[0].score)),
            *parasail_kernels("nw_trace"),
        ],
    ),
    "total": (partial(UNIT.log_probabilities, threads=1), []),
    "posteriors": (each(UNIT.posteriors, threads=1), []),
}
CASES = [
    ("distance", 50_000, 10, "Latin", 0.2),
    ("distance", 20_000, 10, "Cyrillic", 0.2),
    ("distance", 10_000, 60, "Latin", 0.1),
    ("distance", 2_000, 250, "Latin", 0.1),
    ("distance", 200, 1_000, "DNA", 0.1),
    ("distance", 1, 10_000, "Latin", 0.1),
    ("distance", 1, 100_000, "DNA", 0.01),
    ("distance", 1, 100_000, "DNA", 0.1),
    ("distance", 1, 100_000, "Latin", 1),
    ("alignment", 10_000, 10, "Latin", 0.2),
    ("alignment", 1_000, 250, "Latin", 0.1),
    ("alignment", 1, 10_000, "Latin", 0.1),
    ("alignment", 1, 100_000, "DNA", 0.01),
    ("alignment", 1, 100_000, "DNA", 0.1),
    ("affine distance", 5_000, 10, "DNA", 0.2),
    ("affine distance", 300, 250, "DNA", 0.1),
    ("affine distance", 1, 10_000, "DNA", 0.1),
    ("affine alignment", 2_000, 10, "DNA", 0.2),
    ("affine alignment", 100, 250, "DNA", 0.1),
    ("affine alignment", 1, 5_000, "DNA", 0.1),
    ("total", 10_000, 10, "Latin", 0.2),
    ("total", 1, 10_000, "DNA", 0.1),
    ("posteriors", 1, 10_000, "DNA", 0.1),
]


def compare(job, texts):
    ours, peers = JOBS[job]
    own = seconds(partial(ours, *texts), 0.02) / len(texts[0])
    if not peers:
        return f"{duration(own)} | |"
    expected = ours(*texts)
    other, name = min(
        (seconds(partial(peer, *texts), 0.02) / len(texts[0]), name)
        for name, peer in peers
        if np.array_equal(peer(*texts), expected)
    )
    return f"{duration(own)} | {name}, {duration(other)} | {other / own:.1f}"


if __name__ == "__main__":
    print("| Job | Pairs | Symbols | Edited | onegin, a pair | Fastest peer | Ratio |")
    print("|---|--:|---|--:|--:|---|--:|")
    for job, count, length, alphabet, edited in CASES:
        row = f"| {job} | {count:,} | {length:,} {alphabet} | {edited:.0%} |"
        if all(word in row for word in sys.argv[1:]):
            print(row, compare(job, simulate(count, length, alphabet, edited)), "|", flush=True)
