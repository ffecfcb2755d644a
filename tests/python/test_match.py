import json
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

import onegin

SEED = 7
ALPHABETS = [
    "ab",
    "abcdefghijklmnopqrstuvwxyz \0",
    "aбвé東京😀",
    list(map(chr, range(19968, 20968))),
]


def edited(text, alphabet, rate, source):
    """Substitutes, deletes and inserts, each at `rate`."""
    weights = [1 - 3 * rate, rate, rate, rate]
    return "".join(
        source.choices([letter, other, "", letter + other], weights)[0]
        for letter, other in zip(text, source.choices(alphabet, k=len(text)), strict=True)
    )


def simulate(lengths, alphabet, rate=0.1):
    print("seed", SEED)
    source = random.Random(SEED)
    firsts = ["".join(source.choices(alphabet, k=length)) for length in lengths]
    return firsts, [edited(text, alphabet, rate, source) for text in firsts]


def check_alignments(model, firsts, seconds, distances):
    together = model.alignments(firsts, seconds)
    assert together.distances == pytest.approx(distances, rel=1e-12)
    for first, second, *answers in zip(firsts, seconds, *together, strict=True):
        best = model.align(first, second)
        assert list(best[:3]) == answers
        pairs = best.pairs()
        assert "".join(symbol or "" for symbol, _ in pairs) == first
        assert "".join(symbol or "" for _, symbol in pairs) == second
        assert [one == other for one, other in pairs] == [edit == "=" for edit in best.edits]


def test_kitten():
    best = onegin.PairHMM().align("kitten", "sitting")
    assert (best.distance, best.edits) == (3, "X===X=I")
    assert str(best) == "kitten-\nX|||X|I\nsitting"


@pytest.mark.parametrize("alphabet", ALPHABETS, ids=["two", "ascii", "mixed", "many"])
def test_unit_costs_agree_with_rapidfuzz(alphabet):
    peer = pytest.importorskip("rapidfuzz.distance").Levenshtein
    firsts, seconds = simulate(
        [*range(140), *range(250, 520, 3), 1023, 1024, 1025, 2049, 40_000], alphabet
    )
    model = onegin.PairHMM()
    for others in (seconds, seconds[::-1]):
        expected = list(map(peer.distance, firsts, others))
        assert model.distances(firsts, others).tolist() == expected
        assert list(map(model.distance, firsts, others)) == expected
        check_alignments(model, firsts, others, expected)


def test_words_agree_with_rapidfuzz():
    peer = pytest.importorskip("rapidfuzz.distance").Levenshtein
    firsts, seconds = simulate([*range(100), 20_000], "abcé  \t\n")
    expected = [peer.distance(a.split(), b.split()) for a, b in zip(firsts, seconds, strict=True)]
    assert onegin.PairHMM(words=True).distances(firsts, seconds).tolist() == expected


@pytest.mark.parametrize(
    ("substitution", "gap", "gap_open"), [(4, 2, 6), (1.3, 0.1, 2.2), (9, 1, 0)]
)
def test_affine_costs_agree_with_biopython(substitution, gap, gap_open):
    peer = pytest.importorskip("Bio.Align").PairwiseAligner(
        match_score=0,
        mismatch_score=-substitution,
        open_gap_score=-gap_open - gap,
        extend_gap_score=-gap,
    )
    firsts, seconds = simulate([*range(5, 150), 700, 4000], "ACGT", 0.04)
    seconds[-2] = seconds[-2][:100] + seconds[-2][500:]
    # These paths stray as far from the diagonal as their cost allows.
    text = firsts[-1]
    firsts += [text, text, text, text[700:]]
    seconds += [text, text[600:] + "T" * 600, "T" * 600 + text[:-600], text]
    model = onegin.PairHMM(substitution=substitution, gap=gap, gap_open=gap_open)
    for others in (seconds, seconds[::-1]):
        expected = -np.array(list(map(peer.score, firsts, others)))
        assert model.distances(firsts, others) == pytest.approx(expected)
        check_alignments(model, firsts, others, expected)


def test_learning_recovers_a_channel():
    source = random.Random(SEED)
    firsts = ["".join(source.choices("abcd", k=40)) for _ in range(300)]
    # Half of the a become b, and a tenth of the c are lost.
    channel = {"a": ["a", "b"], "b": ["b"], "c": ["c"] * 9 + [""], "d": ["d"]}
    seconds = ["".join(source.choice(channel[letter]) for letter in text) for text in firsts]
    fit = onegin.fit_pairs(firsts, seconds)
    assert fit.converged
    assert np.all(np.diff(fit.history) > -1e-6)
    assert fit.log_likelihood == pytest.approx(fit.model.log_probabilities(firsts, seconds).sum())
    learnt = json.loads(fit.model.to_json())
    pairs = {(first, second): chance for first, second, chance in learnt["pairs"]}
    assert pairs["a", "b"] / pairs["a", "a"] == pytest.approx(1, abs=0.12)
    assert learnt["transitions"][0][1] == pytest.approx(0.025, abs=0.005)
    assert learnt["deletions"][learnt["symbols"].index("c")] > 0.95
    distance = fit.model.distance
    assert distance("dad", "dbd") + 5 < distance("dbd", "dad")
    assert distance("dxd", "dxd") + 2 < distance("dxd", "dyd") < np.inf


def test_models_pickle_and_save(tmp_path):
    learnt = onegin.fit_pairs(['a "b" c', "", "\\ d"], ["a b c", "e", ""], words=True).model
    for model in (learnt, onegin.PairHMM(gap_open=0.1, odds=3)):
        model.save(tmp_path / "model.json")
        for copy in (pickle.loads(pickle.dumps(model)), model.load(tmp_path / "model.json")):
            assert copy.words == model.words
            assert copy.log_probability("a b z", "a z") == model.log_probability("a b z", "a z")


def test_long_texts_take_little_memory(tmp_path):
    for name, (text,) in zip("ab", simulate([15_000], "ACGT", 0.03), strict=True):
        (tmp_path / name).write_text(text)
    script = """
import onegin, os, re, sys
os.chdir(sys.argv[1])
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
texts, model, before = (open("a").read(), open("b").read()), onegin.PairHMM(gap_open=1), peak()
assert -1e6 < model.align(*texts).log_probability < model.log_probability(*texts) < -1e4
assert 14_000 < model.posteriors(*texts, least=1e-4).probabilities.sum() < 15_000
assert peak() - before < 50_000
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


def test_progress_can_stop_training():
    def stop(progress):
        raise KeyboardInterrupt(progress.stage)

    with pytest.raises(KeyboardInterrupt):
        onegin.fit_pairs(*simulate([20] * 50, "abc"), progress=stop)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda model: model.distances(["a"], []), "1 first texts but 0"),
        (lambda model: model.distances(["a", None], ["a", "b"]), "pair 1 holds None"),
        (lambda model: model.distances("ab", "cd"), "list of strings"),
        (lambda model: model.posteriors("a", "b", least=0), "least is 0"),
        (lambda model: onegin.PairHMM(gap=float("nan")), "gap is nan"),
        (lambda model: onegin.fit_pairs([], []), "no pairs"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(onegin.Error, match=cause):
        call(onegin.PairHMM())
