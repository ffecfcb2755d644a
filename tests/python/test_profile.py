import pickle

import numpy as np
import pytest
from numpy import logaddexp

import onegin

MM, MI, MD, IM, II, DM, DD = range(7)


def random_profile(seed, nodes, sharpness=0.4, moves=(20, 1, 1, 2, 1, 2, 1)):
    """Of DNA, whose background is flat, and with no use for the first and last insert states."""
    print("seed", seed)
    random = np.random.default_rng(seed)
    weights = random.uniform(0.5, 1.5, (nodes + 1, 7)) * moves
    weights[[0, -1], MI] = weights[-1, MD] = weights[[0, -1], DD] = 0
    groups = np.split(weights, [IM, DM], axis=1)
    transitions = np.hstack([group / group.sum(1, keepdims=True) for group in groups])
    match = 0.98 * random.dirichlet([sharpness] * 4, nodes) + 0.005
    return onegin.Profile(match, np.full((nodes + 1, 4), 0.25), transitions, molecule="dna")


def noise(random, length):
    return "".join(random.choice(list("ACGT"), length))


def reverse_complement(letters):
    return letters[::-1].translate(str.maketrans("ACGT", "TGCA"))


def bits_of(profile, sequences, **options):
    hits = profile.search(sequences, max=True, one_strand=True, **options)
    return [hit.bits for hit in sorted(hits, key=lambda hit: hit.position)]


def against_null(log_weight, length):
    return (log_weight + length * np.log1p(1 / length) + np.log(length + 1)) / np.log(2)


@np.errstate(divide="ignore")
def reference_bits(profile, letters, mode):
    """The recursion of Eddy (2008) in logarithms, with every delete state spelt out."""
    nodes, t = profile.length, np.log(profile.transitions)
    scores = dict(zip("ACGT", np.log(4 * profile.match.T), strict=True))
    scores |= {"R": (scores["A"] + scores["G"]) / 2, "N": sum(scores.values()) / 4, "*": -np.inf}
    if mode == "local":
        used = [1 - profile.transitions[0, MD]]
        for row in profile.transitions[1:-1]:
            used.append(used[-1] * (1 - row[MD]) + (1 - used[-1]) * row[DM])
        entries = np.log(used / np.dot(used, np.arange(nodes, 0, -1)))
    else:
        skipped = np.cumsum([t[0, MD], *t[1:-2, DD]])[: nodes - 1]
        entries = np.append(t[0, MM], skipped + t[1:-1, DM])
    leave = np.log(3 / (len(letters) + 3))
    stay = np.log1p(-np.exp(leave))
    match, insert, delete = np.full((3, nodes), -np.inf)
    before, after, t = 0, -np.inf, t[1:]
    for letter in letters:
        onwards = logaddexp.reduce([match + t[:, MM], insert + t[:, IM], delete + t[:, DM]])
        insert = logaddexp(match + t[:, MI], insert + t[:, II])
        begun = logaddexp(before, after) + leave + entries
        match = scores[letter] + logaddexp(np.append(-np.inf, onwards[:-1]), begun)
        for k in range(1, nodes):
            delete[k] = logaddexp(match[k - 1] + t[k - 1, MD], delete[k - 1] + t[k - 1, DD])
        ends = slice(None) if mode == "local" else slice(-1, None)
        ended = logaddexp.reduce([*match[ends], *delete[ends]])
        before, after = before + stay, logaddexp(after + stay, ended + np.log(0.5))
    return against_null(after + leave, len(letters))


@pytest.fixture
def each_instruction_set():
    def run(call):
        try:
            for name in onegin.instruction_sets():
                onegin.use_instruction_set(name)
                call()
        finally:
            onegin.use_instruction_set(before)

    before = onegin.instruction_set()
    return run


def scoring_check(nodes, moves, mode):
    profile, random = random_profile(nodes, nodes, moves=moves), np.random.default_rng(nodes)
    whole = profile.consensus.upper()
    sequences = ["A", noise(random, 30), whole * 2, whole[:4] + whole[-4:], f"RN*{whole[1:]}NR"]
    expected = [reference_bits(profile, letters, mode) for letters in sequences]
    return lambda: np.testing.assert_allclose(
        bits_of(profile, sequences, mode=mode), expected, atol=1e-4
    )


@pytest.mark.parametrize("mode", ["local", "global"])
@pytest.mark.parametrize("nodes", [1, 2, 17, 70])
def test_scores_follow_the_published_recursion(nodes, mode, each_instruction_set):
    # Deletions are long, so that they cross many lanes.
    each_instruction_set(scoring_check(nodes, (3, 1, 1, 2, 1, 1, 20), mode))


@pytest.mark.parametrize("moves", [(20, 1, 1, 2, 1, 1e60, 1), (20, 1, 0, 2, 1, 1, 0)])
def test_global_scores_are_exact_where_deletions_are_beyond_a_double_or_impossible(moves):
    scoring_check(12, moves, "global")()


def test_a_global_score_sums_the_plain_model_over_all_placements():
    profile, letters = random_profile(1, 5), "GATTACAGC"
    model, length = profile.hmm(), len(letters)
    leave = 3 / (length + 3)
    flank = np.zeros(length + 1)
    flank[0] = 1
    for end in range(1, length + 1):
        flank[end] = flank[end - 1] * (1 - leave)
        for start in range(end):
            likelihood = np.exp(model.log_likelihood(["ACGT".index(c) for c in letters[start:end]]))
            flank[end] += flank[start] * leave * likelihood * 4 ** (end - start) / 2
    expected = against_null(np.log((flank[-1] - (1 - leave) ** length) * leave), length)
    assert bits_of(profile, [letters], mode="global") == pytest.approx([expected], abs=1e-4)


@pytest.mark.parametrize("mode", ["local", "global"])
def test_a_thousand_repeats_neither_overflow_nor_merge(mode):
    profile = random_profile(2, 30, sharpness=0.05)
    scores = {}
    for copies in (4, 5, 1000):
        (hit,) = profile.search([profile.consensus * copies], mode=mode, one_strand=True)
        assert [(d.start, d.end) for d in hit.domains] == [
            (30 * n + 1, 30 * n + 30) for n in range(copies)
        ]
        # Without the terms that depend on the length, each copy adds the same.
        length = 30 * copies
        scores[copies] = hit.bits - against_null((copies + 1) * np.log(3 / (length + 3)), length)
    assert scores[1000] == pytest.approx(scores[5] + 995 * (scores[5] - scores[4]), rel=1e-3)


@pytest.mark.parametrize("mode", ["local", "global"])
def test_domains_are_placed_on_both_strands_of_a_megabase(mode):
    profile, random = random_profile(3, 60, sharpness=0.05), np.random.default_rng(3)
    site = profile.consensus
    genome = (
        noise(random, 700_000) + site + noise(random, 300_000) + reverse_complement(site.upper())
    )
    (hit,) = profile.search({"genome": genome + "N" * 50}, mode=mode)
    assert [domain.strand for domain in hit.domains] == ["+", "-"]
    places = [domain[4:] for domain in hit.domains]
    np.testing.assert_allclose(
        places, [(700_001, 700_060, 1, 60), (1_000_061, 1_000_120, 1, 60)], atol=2
    )


@pytest.mark.parametrize("mode", ["local", "global"])
@pytest.mark.parametrize("length", [70, 200, 900])
def test_random_sequences_meet_their_evalues(mode, length):
    profile, random = random_profile(4, 80, sharpness=1), np.random.default_rng(length)
    sequences = [noise(random, length) for _ in range(3000)]
    assert 20 < len(profile.search(sequences, mode=mode, evalue=60, keep_bias=True)) < 130


def test_the_filter_keeps_the_hits_whatever_the_threads(each_instruction_set):
    profile, random = random_profile(5, 330), np.random.default_rng(5)
    sequences = [noise(random, 1000) for _ in range(1200)]
    for at in range(0, 1200, 100):
        sequences[at] += profile.consensus[at // 4 : at // 4 + 55]
    found = profile.search(sequences, evalue=0.01, one_strand=True, threads=1)
    assert sorted(hit.position for hit in found) == list(range(0, 1200, 100))
    assert (
        profile.search(sequences, evalue=0.01, one_strand=True, max=True, threads=3)[:12] == found
    )

    def check():
        hits = profile.search(sequences, evalue=0.01, one_strand=True)
        assert [hit.sequence for hit in hits] == [hit.sequence for hit in found]

    each_instruction_set(check)


def test_composition_alone_is_not_significant():
    random = np.random.default_rng(6)
    family = "".join(random.choice(list("QNS"), 120))
    profile = onegin.Profile.build([family], molecule="protein")
    (hit,) = profile.search(["".join(random.permutation(list(family)))], max=True)
    assert hit.bits > 30
    assert hit.evalue > 1e-3


def test_counts_give_the_frequencies_when_they_outweigh_the_prior():
    rows = ["AC-GT", "AC-GT", "A--GA", "ACTGR"]
    profile = onegin.Profile.build(rows, unweighted=True, effective_sequences=1e8)
    assert (profile.molecule, profile.consensus) == ("dna", "ACGt")
    np.testing.assert_allclose(profile.match[3], [1.5 / 4, 0, 0.5 / 4, 2 / 4], atol=1e-6)
    np.testing.assert_allclose(profile.transitions[1, :3], [3 / 4, 0, 1 / 4], atol=1e-6)
    np.testing.assert_allclose(profile.transitions[2], [2 / 3, 1 / 3, 0, 1, 0, 1, 0], atol=1e-6)


def test_copies_of_a_sequence_share_its_weight():
    profile = onegin.Profile.build(["AAAA"] * 9 + ["CCCC"], effective_sequences=1e8)
    np.testing.assert_allclose(profile.match, [[0.5, 0.5, 0, 0]] * 4, atol=1e-6)


def test_alignment_shows_inserts_deletions_flanks_and_fragments():
    whole = "MKWCHYFDEPGRNWQCHMYFPDKW"
    profile = onegin.Profile.build([whole])
    edited = "GG" + whole[:8] + "AAA" + whole[8:15] + whole[17:]
    assert profile.align({"edited": edited, "part": whole[10:].lower(), "none": ""}) == [
        ("edited", "ggMKWCHYFDaaaEPGRNWQ--MYFPDKW"),
        ("part", "..--------...--GRNWQCHMYFPDKW"),
        ("none", "..--------...----------------"),
    ]


@pytest.mark.parametrize("count", [30, 130])
def test_training_recovers_a_profile_from_its_samples(count):
    truth = random_profile(7, 40, sharpness=0.1, moves=(60, 1, 1, 2, 1, 2, 1))
    draws = (truth.hmm().sample(200, seed=seed).observations.ravel() for seed in range(count))
    trained = onegin.Profile.train(["".join(draw) for draw in draws])
    assert trained.length == 40
    assert np.mean(trained.match.argmax(1) == truth.match.argmax(1)) > 0.85


def test_files_and_pickles_give_the_same_profile(tmp_path):
    profile = random_profile(8, 9)
    profile.save(tmp_path / "p.json")
    profile.save(tmp_path / "p.hmm")
    assert onegin.Profile.load(tmp_path / "p.json").to_json() == profile.to_json()
    assert pickle.loads(pickle.dumps(profile)).to_json() == profile.to_json()
    rounded = onegin.Profile.load(tmp_path / "p.hmm")
    np.testing.assert_allclose(rounded.transitions, profile.transitions, rtol=2e-5)
    np.testing.assert_allclose(rounded.match, profile.match, rtol=2e-5)


def test_bad_arguments_are_named():
    profile = random_profile(9, 3)
    with pytest.raises(onegin.Error, match=r"match of node 1: the probabilities sum to 0\.5"):
        onegin.Profile(profile.match / 2, profile.insert, profile.transitions, molecule="dna")
    with pytest.raises(onegin.Error, match='sequence "1" has 2 columns, but "0" has 3'):
        onegin.Profile.build(["ACG", "AC"])
    with pytest.raises(onegin.Error, match='sequence "x", position 3: "E" is not a letter of DNA'):
        profile.search({"x": "ACE"})
    with pytest.raises(onegin.Error, match="no sequence with any residues"):
        onegin.Profile.train(["", "--"])


@pytest.mark.parametrize("missing", [None, float("nan")])
def test_a_missing_sequence_is_not_taken_for_its_spelling(missing):
    with pytest.raises(onegin.Error, match=r"sequence '1' is .*, not a text"):
        onegin.Profile.train(["ACDEF", missing])
