import gzip
import json

import pytest

PAIRS = 'id,typed,meant\n1,NA,null\n2,,abc\n3,"a,b",007\n4,Straße,Strasse\n'


def test_two_strings(onegin):
    shown = onegin.run("match", "kitten", "sitting").stdout
    assert shown.startswith("Distance 3:")
    assert "kitten-\nX|||X|I\nsitting\n" in shown
    assert onegin.json("match", "", "héé")["edits"] == "III"
    assert onegin.json("match", "[a,b]", "[]")["edits"] == "=DDD="
    assert onegin.json("match", "", "", "--distance") == {"distance": 0}
    assert onegin.json("match", "a  cat sat", "a dog sat down", "--words")["edits"] == "=X=I"
    assert onegin.json("match", "abcdef", "abf", "--gap-open", 5, "--gap", 0.5)["distance"] == 6.5


def test_total_and_posteriors_of_three_alignments(onegin):
    # A substitution weighs 1/2, and each order of a deletion and an insertion 1/4.
    found = onegin.json("match", "a", "b", "--odds", 2, "--total", "--posteriors")
    assert found["posteriors"] == [[0, 0, pytest.approx(0.5)]]
    assert found["log_probability"] - found["best_log_probability"] == pytest.approx(0.69314718056)


def test_two_files(onegin):
    first = onegin.write("a.txt", "\ufeffone\r\ntwo\r\n")
    second = onegin.write("b.txt.gz", gzip.compress(b"one\ntoo"))
    assert onegin.json("match", first, second)["edits"] == "=====X="
    assert onegin.json("match", first, "-", "--words", input="one two three")["edits"] == "==I"
    assert onegin.json("match", first, second, "--as", "strings")["distance"] == 4
    assert onegin.json("match", first, onegin.write("empty", ""))["distance"] == 7
    assert "only one of the two names a file" in onegin.run("match", first, "b.txt").stderr
    assert "b.txt" in onegin.error("match", first, "b.txt", "--as", "files")


def test_fasta(onegin):
    first = onegin.write("a.fa", ">one\nACGT\nnn\n\n")
    assert onegin.json("match", first, onegin.write("b.fa", ">b c\nACGTNA\n"))["distance"] == 1
    several = onegin.write("c.fa", ">one\nAC\n>two\nGT\n")
    assert "c.fa, line 3: a second record" in onegin.error("match", first, several)


def test_a_table_keeps_its_cells_as_written(onegin):
    table = onegin.write("pairs.csv", PAIRS)
    rows = onegin.table("match", table, "--columns", "typed,meant", "--edits", "--total")
    assert [row["distance"] for row in rows] == ["4", "3", "3", "2"]
    assert (rows[1]["id"], rows[1]["cigar"], rows[2]["typed"]) == ("2", "3I", "a,b")
    assert onegin.json("match", table, "--columns", "meant,typed") == {"distance": [4, 3, 3, 2]}
    assert "--columns" in onegin.error("match", table)


def test_a_table_without_a_header(onegin):
    table = onegin.write("pairs.tsv", "kitten\tsitting\nflaw\tlawn\n")
    assert "--header no" in onegin.run("match", table).stderr
    assert onegin.json("match", table, "--header", "no") == {"distance": [3, 2]}


def test_learning(onegin, examples):
    table = examples / "spellings.csv"
    fit = onegin.json("match", table, "--learn", "-o", "costs.json")
    assert fit["converged"]
    totals = onegin.json("match", table, "--model", "costs.json", "--total")["log_probability"]
    assert sum(totals) == pytest.approx(fit["log_likelihood"])
    usual, odd = (
        onegin.json("match", "splendour", other, "--model", "costs.json")["distance"]
        for other in ("splendor", "splendou")
    )
    assert usual < odd


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"copy": 0.9}, "sum to"),
        ({"deletions": [1]}, "line 1, column"),
        ({"pairs": [["a", "?", 0]]}, "not among the symbols"),
        ({"gap": 1}, "gap"),
    ],
)
def test_a_wrong_model(onegin, examples, change, cause):
    model = onegin.json("match", examples / "spellings.csv", "--learn")["model"]
    path = onegin.write("model.json", json.dumps(model | change))
    assert cause in onegin.error("match", "a", "b", "--model", path)


def test_refusals(onegin):
    assert "not a file" in onegin.error("match", "kitten")
    assert "not UTF-8" in onegin.error("match", "a", "\udcff")
    onegin.error("match", "a", "b", "c", status=2)
    onegin.error("match", "a", "b", "--learn", status=2)
    onegin.error("match", "a", "b", "--gap", 2, "--model", "costs.json", status=2)


def test_learnt_costs_can_go_down_a_pipe(onegin, examples):
    costs = onegin.run("match", examples / "spellings.csv", "--learn", "-o", "-").stdout
    assert "Pair HMM learnt on" in onegin.run("show", "-", input=costs).stdout


def test_a_chromosome_on_one_line(onegin):
    name = onegin.write("a.fa", ">a\n" + "ACGT" * 5_000_000 + "\n")
    assert onegin.json("match", name, name, "--distance") == {"distance": 0}
