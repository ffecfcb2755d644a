import itertools
import math
import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest

import onegin
from onegin import ConvolutionalCode

SEED = 27
STANDARD = ConvolutionalCode([0o171, 0o133])
POLYNOMIALS = [
    [1, 1, 1],
    [0o3],
    [0o7, 0o5],
    [0o4, 0o13],
    [0o26, 0o15, 0o3],  # Not every output reads the newest input, or the oldest.
    [0o171, 0o133],
    [0o557, 0o663, 0o711],
    [0o46321, 0o51271, 0o70535, 0o63667, 0o73277, 0o76513],
]
every_code = pytest.mark.parametrize(
    "code",
    [ConvolutionalCode(p, ending) for p in POLYNOMIALS for ending in ("terminated", "truncated")],
    ids=repr,
)


@pytest.fixture
def random():
    print("seed", SEED)
    return np.random.default_rng(SEED)


@pytest.fixture(params=onegin.instruction_sets())
def each_instruction_set(request):
    usual = onegin.instruction_set()
    onegin.use_instruction_set(request.param)
    yield
    onegin.use_instruction_set(usual)


def convolved(code, message):
    taps = [list(map(int, f"{p:0{code.constraint_length}b}")) for p in code.polynomials]
    steps = np.transpose([np.convolve(message, row) % 2 for row in taps])
    return (steps if code.ending == "terminated" else steps[: len(message)]).ravel()


def all_words(code, length):
    messages = np.array(list(itertools.product([0, 1], repeat=length)))
    return messages, np.array([convolved(code, message) for message in messages])


def noisy(code, random, length, sigma):
    message = random.integers(0, 2, length)
    signal = 1.0 - 2 * code.encode(message)
    return message, signal + random.normal(0, sigma, len(signal))


def plain_hmm(code, sigma):
    """Its state is the content of the register."""
    length = code.constraint_length
    states = np.arange(2**length)
    transitions = np.zeros((len(states), len(states)))
    transitions[states, states >> 1] = transitions[states, states >> 1 | 2 ** (length - 1)] = 0.5
    means = [
        [(-1) ** (state & p).bit_count() for p in code.polynomials] for state in range(2**length)
    ]
    emissions = onegin.Gaussian(means, variances=np.full(np.shape(means), sigma**2))
    return onegin.HMM(transitions[0], transitions, emissions)


@every_code
def test_encoding_is_convolution(code, random):
    message = random.integers(0, 2, 50)
    assert np.array_equal(code.encode(message), convolved(code, message))


@every_code
@pytest.mark.usefixtures("each_instruction_set")
def test_the_decoded_message_is_the_likeliest_of_all(code, random):
    for length in 1, 7:
        _, words = all_words(code, length)
        for _ in range(10):
            values = random.normal(size=words.shape[1])
            found = convolved(code, code.decode_soft(values))
            assert found @ values == pytest.approx((words @ values).min(), abs=1e-12)
            bits = values < 0
            assert (
                np.sum(convolved(code, code.decode(bits)) != bits) == (words != bits).sum(1).min()
            )


@every_code
def test_posteriors_are_sums_over_all_messages(code, random):
    for length, scale in (1, 1), (6, 2), (6, 300):
        messages, words = all_words(code, length)
        log_odds = random.normal(0, scale, words.shape[1])
        weights = np.exp((words @ log_odds).min() - words @ log_odds)
        expected = np.transpose([weights @ (1 - messages), weights @ messages]) / weights.sum()
        np.testing.assert_allclose(code.posteriors(log_odds), expected, rtol=1e-9, atol=1e-30)


@pytest.mark.parametrize("polynomials", [[0o7, 0o5], [0o6, 0o5], [0o171, 0o133]])
@pytest.mark.usefixtures("each_instruction_set")
def test_a_long_stream_agrees_with_a_plain_hmm(polynomials, random):
    code = ConvolutionalCode(polynomials, "truncated")
    _, values = noisy(code, random, 20_000, 1.2)
    model, rows = plain_hmm(code, 1.2), values.reshape(-1, 2)
    half = 2 ** (code.constraint_length - 1)
    assert np.array_equal(code.decode_soft(values), model.viterbi(rows).states >= half)
    ones = model.posteriors(rows)[:, half:].sum(1)
    np.testing.assert_allclose(code.posteriors(values, sigma=1.2)[:, 1], ones, atol=1e-10)


@pytest.mark.parametrize("steps", [4096, 4099, 8192, 8193, 8194, 8197, 16385])
def test_the_tail_may_fall_anywhere_among_the_pieces(steps, random):
    message, values = noisy(STANDARD, random, steps - 6, 0.3)
    assert np.array_equal(STANDARD.decode_soft(values), message)
    assert np.array_equal(STANDARD.posteriors(values, sigma=0.3).argmax(1), message)


def test_a_stream_is_given_out_as_it_goes(random):
    _, values = noisy(STANDARD, random, 50_000, 1)
    decoder = STANDARD.decoder()
    for _ in range(2):
        pieces = np.split(values, np.sort(random.integers(0, len(values), 300)))
        settled, rest = [decoder.push(piece) for piece in pieces], decoder.finish()
        assert len(rest) <= 4096
        assert np.array_equal(np.concatenate([*settled, rest]), STANDARD.decode_soft(values))


def test_paths_that_never_merge_are_told_apart_at_the_end():
    code = ConvolutionalCode([0o6, 0o5])
    assert code.catastrophic and not STANDARD.catastrophic
    assert not ConvolutionalCode([0o16, 0o12]).catastrophic
    values = 1.0 - 2 * code.encode(np.ones(30_000))
    values[:4] = 0.01  # All ones look like all zeros, but for the two ends.
    assert code.decode_soft(values).all()


def test_values_of_very_different_sizes_all_count(random):
    message, values = noisy(STANDARD, random, 300, 1)
    values[::9] = 1e4 * (1.0 - 2 * STANDARD.encode(message))[::9]
    expected = STANDARD.decode_soft(values)
    values[::9] *= 1e90
    assert np.array_equal(STANDARD.decode_soft(values), expected)
    assert np.array_equal(STANDARD.decode_soft(values * 1e-200), expected)


def test_nan_is_an_erasure(random):
    message, values = noisy(STANDARD, random, 300, 0.1)
    values[::4] = np.nan
    assert np.array_equal(STANDARD.decode_soft(values), message)
    assert np.array_equal(STANDARD.posteriors(values), STANDARD.posteriors(np.nan_to_num(values)))


def test_a_repetition_code_meets_its_formulas():
    code = ConvolutionalCode([1, 1, 1])
    np.testing.assert_allclose(code.posteriors([0, 1, 1], crossover=0.1), [[0.1, 0.9]])

    def majority(flip):
        return 3 * flip**2 - 2 * flip**3

    def wrong_sign(energy):
        return math.erfc(math.sqrt(energy)) / 2

    for options, channel, decoded in [
        ({"crossover": 0.2}, 0.2, majority(0.2)),
        ({"ebn0": 3}, wrong_sign(10**0.3 / 3), wrong_sign(10**0.3)),
        ({"ebn0": 0, "hard": True}, wrong_sign(1 / 3), majority(wrong_sign(1 / 3))),
    ]:
        errors = code.simulate(**options, bits=300_000, seed=SEED, threads=2)
        assert errors == code.simulate(**options, bits=300_000, seed=SEED, threads=1)
        assert errors.channel_errors / errors.sent == pytest.approx(channel, rel=0.02)
        assert errors.bit_error_rate == pytest.approx(decoded, rel=0.05)


def test_libfec_finds_no_likelier_message(random):
    libfec = runpy.run_path(Path(__file__).parents[2] / "benchmarks/libfec.py")
    if libfec["LIBRARY"] is None:
        pytest.skip("libfec is not installed")
    message, values = noisy(STANDARD, random, 40_000, 0.85)
    symbols = libfec["quantise"](values)
    theirs, ours = libfec["Decoder"](len(message)).decode(symbols), STANDARD.decode_soft(values)
    assert np.mean(theirs != ours) < np.mean(message != ours) < 0.05
    assert STANDARD.encode(ours) @ values <= STANDARD.encode(theirs) @ values


def test_a_code_pickles_and_takes_an_empty_message():
    code = pickle.loads(pickle.dumps(STANDARD))
    assert repr(code) == "ConvolutionalCode([0o171, 0o133], 'terminated')"
    assert code.decode(code.encode([])).shape == (0,)
    assert code.posteriors(np.ones(12)).shape == (0, 2)


def test_mistaken_arguments_are_explained():
    for call, message in [
        (lambda: ConvolutionalCode([]), "from 1 to 32 polynomials"),
        (lambda: ConvolutionalCode([0o100001]), "the limit is 15"),
        (lambda: STANDARD.decode([1, -1] * 8), "decode_soft"),
        (lambda: STANDARD.decode([1] * 15), "2 bits at a time"),
        (lambda: STANDARD.decode([1] * 10), "at least 12"),
        (lambda: STANDARD.decode_soft([1, np.inf] * 8), "soft value 1 is inf"),
        (lambda: STANDARD.posteriors([1] * 16, crossover=0), "above 0"),
        (lambda: STANDARD.simulate(), "either"),
        (lambda: STANDARD.simulate(crossover=0.7), "from 0 to 0.5"),
    ]:
        with pytest.raises(onegin.Error, match=message):
            call()
