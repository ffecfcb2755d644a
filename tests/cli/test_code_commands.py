import random

import pytest

SMALL = ("--polynomials", "7,5")


def run(onegin, command, text, *options):
    return onegin.run("code", command, "-", *options, input=text).stdout


def test_a_word_worked_by_hand(onegin):
    assert run(onegin, "encode", "1011\n", *SMALL) == "111000010111\n"
    assert run(onegin, "encode", "1, 0, 1, 1", *SMALL, "--truncated") == "11100001\n"
    assert run(onegin, "decode", "\ufeff01 10 00\r\n01 00 11\r\n", *SMALL) == "1011\n"


def test_soft_values_correct_what_their_signs_cannot(onegin):
    values = "0.1 +0.2 1e-1 NaN -1,-1"  # The word of 1 is 11 10 11.
    assert run(onegin, "decode", values, *SMALL, "--soft") == "1\n"
    assert run(onegin, "decode", "000011", *SMALL) == "0\n"


def test_each_frame_is_a_line(onegin):
    words = run(onegin, "encode", "1011", *SMALL, "--frame", 2)
    assert words == "11101100\n11010111\n"
    assert run(onegin, "decode", words, *SMALL, "--frame", 2) == "10\n11\n"


def test_a_long_stream_on_one_line_comes_back(onegin):
    message = f"{random.Random(1).getrandbits(700_000):b}\n"
    word = run(onegin, "encode", message)
    assert run(onegin, "decode", word) == message
    values = word.translate(str.maketrans({"0": "0.75 ", "1": "-1.25 "}))
    assert run(onegin, "decode", values, "--soft") == message


@pytest.mark.parametrize(
    ("text", "options", "one"),
    [
        ("011", ["--crossover", 0.1], 0.9),
        ("1 -1 -1", ["--soft"], 0.7310585786),  # 1 / (1 + exp(-1))
        ("1 -1 -1", ["--soft", "--sigma", 2], 0.6224593312),  # 1 / (1 + exp(-2 / 4))
    ],
)
def test_posteriors_of_a_repeated_bit(onegin, text, options, one):
    (row,) = onegin.table(
        "code", "decode", "-", "-g", "1,1,1", "--posteriors", *options, input=text
    )
    assert row["bit"] == "1"
    assert [float(row["p_0"]), float(row["p_1"])] == pytest.approx([1 - one, one])


def test_soft_decisions_gain_about_two_decibels(onegin):
    (soft,) = onegin.table("code", "simulate", "--ebn0", 2, "--bits", 300_000)
    (hard,) = onegin.table("code", "simulate", "--ebn0", 4, "--bits", 300_000, "--hard")
    assert 0.5 < float(soft["bit_error_rate"]) / float(hard["bit_error_rate"]) < 2
    rows = onegin.table("code", "simulate", "--crossover", "0,0.5", "--bits", 2500)
    assert [(row["frames"], row["frame_errors"]) for row in rows] == [("3", "0"), ("3", "3")]


def test_a_catastrophic_code_gets_a_warning(onegin):
    assert "catastrophic" in onegin.run("code", "encode", "-", "-g", "6,5", input="1").stderr


@pytest.mark.parametrize(
    ("text", "options", "status", "message"),
    [
        ("0101\n0.5 1", [], 1, 'line 2: "0.5" holds more than the bits'),
        ("1\n\nx2 3", ["--soft"], 1, 'line 3: "x2" is not a number'),
        ("0" * 15, [], 1, "2 bits at a time"),
        ("0" * 20, ["--frame", 2], 1, "4 of the 16 values of frame 2"),
        ("\n", [], 1, "holds no bits"),
        ("0", ["-g", "171,138"], 2, "octal"),
        ("0", ["-g", "7,0"], 2, "sends nothing"),
        ("0", ["--posteriors"], 2, "--crossover"),
        ("0", ["--sigma", 1], 2, "--posteriors"),
    ],
)
def test_mistakes_are_explained(onegin, text, options, status, message):
    assert message in onegin.error("code", "decode", "-", *options, input=text, status=status)


@pytest.mark.parametrize("options", [[], ["--posteriors"]])
def test_bits_given_as_soft_values_draw_a_warning(onegin, options):
    decode = ["code", "decode", "-", "--soft", "--polynomials", "7,5", *options]
    assert "no soft value is negative" in onegin.run(*decode, input="1 1 1 0 1 1").stderr
    assert onegin.run(*decode, input="-1 -1 -1 1 -1 -1").stderr == ""


def test_bits_in_another_encoding(onegin):
    wide = onegin.write("wide.txt", "1011\r\n".encode("utf-16"))
    expected = onegin.run("code", "encode", "-", input="1011").stdout
    assert onegin.run("code", "encode", wide, "--encoding", "utf-16").stdout == expected


def test_a_simulated_frame_must_fit_in_memory(onegin):
    assert "from 1 to 10000000 bits" in onegin.error("code", "simulate", "--frame", 10**12)
