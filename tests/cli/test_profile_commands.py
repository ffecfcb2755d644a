import csv
import gzip
import json
import shutil
import subprocess

import pytest

needs_hmmer = pytest.mark.skipif(not shutil.which("hmmsearch"), reason="HMMER is not installed")


@pytest.fixture
def family(onegin, examples):
    onegin.run("profile", "build", examples / "family.sto", "-o", "family.hmm")
    return "family.hmm"


@pytest.fixture
def globins(onegin, reference):
    folder = reference / "globins"
    onegin.write(
        "all.fa", (folder / "globins45.fa").read_text() + (folder / "decoys.fa").read_text()
    )
    return folder


def bits(onegin, *arguments):
    rows = onegin.table("profile", "search", *arguments, "--max")
    return {row["sequence"]: float(row["bits"]) for row in rows}


def hmmsearch(onegin, *arguments):
    command = ["hmmsearch", "--nonull2", "-o", "/dev/null", "--tblout", "/dev/stdout", *arguments]
    text = subprocess.check_output(command, cwd=onegin.folder, text=True)
    rows = [line.split() for line in text.splitlines() if not line.startswith("#")]
    return {row[0]: (float(row[5]), float(row[4])) for row in rows}


def built(onegin, name, text, *options):
    made = onegin.run("profile", "build", onegin.write(name, text), "-o", "-", *options)
    return json.loads(made.stdout)


def test_scores_are_those_of_hmmer(onegin, globins):
    ours = bits(onegin, globins / "globins4.hmm", "all.fa")
    assert len(ours) == 139
    for row in csv.DictReader((globins / "hmmsearch_scores.csv").read_text().splitlines()):
        if row["bits"] != "NA":
            assert ours[row["sequence"]] == pytest.approx(float(row["bits"]), abs=0.06)


@pytest.mark.parametrize("mode", ["local", "global"])
def test_four_globins_find_the_others(onegin, globins, mode):
    onegin.run("profile", "build", globins / "globins4.sto", "-o", "globins.json")
    scores = bits(onegin, "globins.json", "all.fa", "--mode", mode)
    members = {
        line[1:].split()[0]
        for line in (globins / "globins45.fa").read_text().splitlines()
        if line[0] == ">"
    }
    assert set(sorted(scores, key=scores.get)[-45:]) == members


@needs_hmmer
def test_hmmer_reads_what_is_written(onegin, examples, family):
    theirs = hmmsearch(onegin, family, examples / "proteins.fa")
    assert {"close", "twice", "fragment"} <= set(theirs)
    rows = onegin.table("profile", "search", family, examples / "proteins.fa", "--keep-bias")
    for row in rows[:3]:
        score, evalue = theirs[row["sequence"]]
        assert float(row["bits"]) == pytest.approx(score, abs=0.06)
        assert float(row["evalue"]) == pytest.approx(evalue, rel=0.06, abs=0)


@needs_hmmer
def test_a_build_is_as_good_as_hmmers(onegin, examples, family):
    subprocess.check_output(
        ["hmmbuild", "--hand", "theirs.hmm", examples / "family.sto"], cwd=onegin.folder
    )
    theirs = bits(onegin, "theirs.hmm", examples / "proteins.fa")
    assert bits(onegin, family, examples / "proteins.fa") == pytest.approx(theirs, abs=1.5)


def test_every_format_gives_the_same_profile(onegin):
    stockholm = (
        "# STOCKHOLM 1.0\r\n#=GS a DE one\n\na AC.\nb ACt\n#=GR b PP 999\nc A-t\n#=GC RF xx.\n\n"
        "a .GU\nb .GU\nc gGA\n#=GC RF .xx\n//\n"
    )
    expected = built(onegin, "f.sto", stockholm)
    assert (expected["name"], len(expected["match"])) == ("f", 4)
    assert built(onegin, "f.a2m", ">a\nAC..GU\n>b\nACt.\nGU\n>c\nA-tgGA\n") == expected
    assert built(onegin, "f.a3m", ">a\nACGU\n>b\nACtGU\n>c\nA-tgGA\n") == expected
    by_occupancy = built(onegin, "f.sto", stockholm, "--occupancy", 0.5)
    assert len(by_occupancy["match"]) == 5
    assert built(onegin, "f.afa", ">a\nac--gu\n>b\nACT-GU\n>c\nA-TGGA\n") == by_occupancy


@pytest.mark.parametrize("layout", ["stockholm", "fasta"])
def test_a_trained_profiles_alignment_builds_again(onegin, examples, layout):
    onegin.run("profile", "train", examples / "family.fa", "-o", "trained.json")
    assert (
        min(
            bits(onegin, "trained.json", examples / "proteins.fa")[name]
            for name in ("close", "twice")
        )
        > 25
    )
    text = onegin.run(
        "profile", "align", "trained.json", examples / "family.fa", "--format", layout
    ).stdout
    assert len(built(onegin, "again", text)["match"]) == 48


def test_odd_records_do_not_stop_a_search(onegin, examples, family):
    member = (examples / "family.fa").read_text().split()[2]
    text = f">plain\n{member}\n>empty\n\n>=lower\r\n{member.lower()}\r\n"
    text += f">odd\nXBZJUO{member}*\n>stop\n*"
    onegin.write("odd.fa.gz", gzip.compress(text.encode()))
    scores = bits(onegin, family, "odd.fa.gz")
    assert scores["plain"] == scores["'=lower"] == pytest.approx(scores["odd"], abs=1)
    assert scores["empty"] == scores["stop"] == float("-inf")
    result = onegin.run("profile", "search", family, "-", input=text)
    assert len(result.stdout.splitlines()) == 4
    assert "1 of the 5 sequences had no residues" in result.stderr


def test_a_file_of_several_profiles(onegin, examples):
    other = "# STOCKHOLM 1.0\n#=GF ID other\na MKWCHYFDEPGRNWQCHMYFPDKW\n//\n"
    onegin.write("two.sto", (examples / "family.sto").read_text() + other)
    assert "holds one profile" in onegin.error("profile", "build", "two.sto", "-o", "two.json")
    onegin.run("profile", "build", "two.sto", "-o", "two.hmm")
    onegin.write(
        "s.fa", (examples / "proteins.fa").read_text() + ">new\nAAMKWCHYFDEPGRNWQCHMYFPDKW\n"
    )
    rows = onegin.table("profile", "search", "two.hmm", "s.fa", "--domains", "-E", 1e-3)
    assert [row["domain"] for row in rows if row["sequence"] == "twice"] == ["1", "2"]
    assert [rows[-1][key] for key in ("profile", "sequence", "start", "end")] == [
        "other",
        "new",
        "3",
        "26",
    ]
    assert (
        json.loads(onegin.run("profile", "convert", "two.hmm", "--name", "other").stdout)["name"]
        == "other"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "# STOCKHOLM 1.0\na ACD\nb AC\n//\n",
            'line 3: sequence "b" has 2 columns here, but "a" has 3',
        ),
        (
            "# STOCKHOLM 1.0\na AC\nb AC\n\na D\n//\n",
            'line 6: sequence "b" is missing from the last',
        ),
        ("# STOCKHOLM 1.0\na AC\nb AC\nb AC\n//\n", 'line 4: sequence "b" is given twice'),
        ("# STOCKHOLM 1.0\na ACD\nb ACD\n", "line 3: the file ends before the //"),
        (">a\nACD\n>b\nAC\n", 'line 3: sequence "b" has 2 columns, but "a" has 3'),
        (
            ">a\nEFL\n>b\nE7L\n",
            'sequence "b" from line 3, position 2: "7" is not a letter of protein',
        ),
        (">a\n--\n", "no residues"),
        ("CLUSTAL W\n", "line 1: not an alignment"),
    ],
)
def test_a_bad_alignment_is_pointed_at(onegin, text, message):
    assert message in onegin.error("profile", "build", onegin.write("bad", text))


def test_a_bad_profile_is_pointed_at(onegin, family):
    text = (onegin.folder / family).read_text()
    for broken, message in [
        (
            "".join(text.splitlines(keepends=True)[:30]),
            "line 30: the file ends before the end of node 4 of 48",
        ),
        (text[:-25], "too few numbers"),
        (text[:-3], "the file ends before the closing //"),
        (text.replace("LENG  48", "LENG  47"), "expected // after node 47"),
        (text.replace("2.54091", "0.10000", 1), "line 19: these probabilities sum to 1.826"),
        ('{"model": "profile", "nodes": 3}', "line 1, column 22"),
    ]:
        assert message in onegin.error("profile", "show", onegin.write("bad.hmm", broken))


def test_sequences_in_another_encoding(onegin, family, examples):
    saved = onegin.write("wide.fa", (examples / "proteins.fa").read_text().encode("utf-16"))
    assert "--encoding" in onegin.error("profile", "search", family, saved)
    expected = bits(onegin, family, examples / "proteins.fa")
    assert bits(onegin, family, saved, "--encoding", "utf-16") == expected


def test_a_record_without_a_name_goes_by_its_line(onegin, family):
    assert set(bits(onegin, family, onegin.write("a.fa", ">a\nEF\n>\nEF\n"))) == {"a", "line-3"}
