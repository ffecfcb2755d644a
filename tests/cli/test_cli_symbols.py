"""FASTA, text and columns of symbols. One state makes the likelihood a product of frequencies."""

import gzip
import math

import pytest

BASES = {"A": 0.1, "C": 0.2, "G": 0.3, "T": 0.4}


def model(symbols):
    return {
        "columns": [{"name": "symbol", "symbols": list(symbols)}],
        "transitions": [[1]],
        "emissions": {"family": "categorical", "probabilities": [list(symbols.values())]},
    }


def expected(letters):
    return pytest.approx(sum(math.log(BASES[letter]) for letter in letters))


def frequencies(fit):
    found = fit["model"]
    return dict(
        zip(found["columns"][0]["symbols"], found["emissions"]["probabilities"][0], strict=True)
    )


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_fasta_as_it_comes(onegin, pack):
    onegin.write("model.json", model(BASES))
    onegin.write(
        "genes", pack(b"\n>one first gene\r\nacgT\r\n\r\nNNg t\r\n>none\n; note\n>two\nTTRA")
    )
    result = onegin.json("score", "model.json", "genes", "--per-sequence")
    assert result["ids"] == ["one", "none", "two"]
    assert result["log_likelihoods"] == [expected("ACGTGT"), 0, expected("TTA")]
    assert (result["steps"], result["warnings"]) == (12, [])
    last = onegin.table("decode", "model.json", "genes")[-1]
    assert last == {"sequence": "two", "position": "4", "symbol": "A", "state": "0"}


def test_fasta_longer_than_a_chunk(onegin):
    onegin.write("model.json", model(BASES))
    records = "".join(f">read{number} of many\nACGGT\n" for number in range(30000))
    onegin.write("genes.fa", records + ">long\n" + "GT" * 400_000)
    result = onegin.json("score", "model.json", "genes.fa")
    assert result["sequences"] == 30001
    assert result["log_likelihood"] == expected("ACGGT" * 30000 + "GT" * 400_000)


def test_n_is_a_residue_of_protein_but_not_of_dna(onegin):
    dna = onegin.json("fit", onegin.write("dna.fa", ">a\nACGTNN"), "--states", 1)
    protein = onegin.json("fit", onegin.write("protein.fa", ">a\nMLNXK*"), "--states", 1)
    assert frequencies(dna) == pytest.approx(dict.fromkeys("ACGT", 0.25))
    assert frequencies(protein) == pytest.approx(dict.fromkeys("KLMN", 0.25))


def test_a_stray_mark_in_fasta(onegin):
    assert "bad.fa, line 3, column 3" in onegin.error(
        "fit", onegin.write("bad.fa", ">a\nACGT\nAC7T\n")
    )


def test_characters_are_whole_across_chunks_and_line_ends_are_not_data(onegin):
    onegin.write("verse.txt", ("мой 👍" * 20 + "\n") * 2000)
    fit = onegin.json("fit", "verse.txt", "--states", 1, "--format", "characters")
    assert frequencies(fit) == pytest.approx(dict.fromkeys("мой 👍", 0.2))


def test_words_by_line_are_remembered(onegin):
    words = [f"w{number}" for number in range(300)]
    onegin.write("prose.txt", " ".join(words[:100]) + "\n\n" + "\t".join(words[100:]) + " \n")
    options = ("--states", 1, "--format", "words", "--by", "line", "-o", "model.json")
    assert frequencies(onegin.json("fit", "prose.txt", *options)) == pytest.approx(
        dict.fromkeys(words, 1 / 300)
    )
    rows = onegin.table("score", "model.json", "prose.txt", "--per-sequence")
    assert [(row["sequence"], row["steps"]) for row in rows] == [("1", "100"), ("3", "200")]


@pytest.mark.parametrize(
    "text", ["symbol\nG\nA\nT\n", "G\nA\nT\n", "base\nG\nA\nT", "G A T\n", "GAT\n"]
)
def test_symbols_in_any_arrangement(onegin, text):
    assert onegin.score(onegin.write("model.json", model(BASES)), "-", input=text) == expected(
        "GAT"
    )


def test_an_unseen_name_is_missing_and_reported(onegin):
    onegin.write("model.json", model(BASES))
    result = onegin.json("score", "model.json", onegin.write("data.csv", "symbol\nA\nQ\nT\n"))
    assert result["log_likelihood"] == expected("AT")
    assert 'data.csv, line 3, column "symbol": "Q"' in result["warnings"][0]


def test_a_number_outside_the_alphabet_is_an_error(onegin):
    onegin.write("dice.csv", "roll\n2\n10\n2.0\n1\n")
    fit = onegin.json(
        "fit", "dice.csv", "--states", 1, "--family", "categorical", "-o", "model.json"
    )
    assert list(frequencies(fit).items()) == [("1", 0.25), ("2", 0.5), ("10", 0.25)]
    assert 'line 3, column "roll": "-1"' in onegin.error(
        "score", "model.json", onegin.write("new.csv", "roll\n2\n-1\n")
    )


def test_names_stay_text(onegin):
    symbols = {"=1+1": 0.25, 'a,"b"': 0.25, " ": 0.25, "NA": 0.25}
    onegin.write("model.json", model(symbols) | {"states": ['@x"\\N&']})
    rows = onegin.table("sample", "model.json", "--steps", 100)
    assert {row["symbol"] for row in rows} == {"'=1+1", 'a,"b"', " ", "NA"}
    assert rows[0]["state"] == "'@x\"\\N&"
    sample = onegin.run("sample", "model.json", "--steps", 100).stdout
    assert onegin.score("model.json", "-", input=sample) == pytest.approx(100 * math.log(0.25))
    assert r's0 [label="@x\"\\N&amp;"]' in onegin.run("show", "model.json", "--dot").stdout
