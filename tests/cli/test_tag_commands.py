import gzip
import json
import re

import pytest

CONLLU = """\
# sent_id = 1
# text = She can't
1\tShe\tshe\t{}\tPRP\t_\t0\troot\t_\t_
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_
2\tcan\tcan\t{}\tMD\t_\t1\taux\t_\t_
2.1\tgo\tgo\tVERB\tVB\t_\t_\t_\t_\t_
3\tread\tread\t{}\tVB\t_\t1\tdep\t_\tSpaceAfter=No

# sent_id = 2
1\t.\t.\t{}\t.\t_\t0\troot\t_\t_

"""
CLEAN = '#\tSYM\n"\tPUNCT\nNew York\tPROPN\n\n#tag\tX\n1\tNUM\n_\tSYM\n\n'


@pytest.fixture
def tagger(onegin, examples):
    onegin.run("tag", "train", examples / "tagged.tsv", "-o", "tagger.json")
    return "tagger.json"


def trained(onegin, content, *options):
    return onegin.run("tag", "train", onegin.write("in", content), "-o", "-", *options).stdout


def test_unknown_words_are_tagged_by_their_spelling(onegin, tagger):
    words = "She\npainted\n40\nhorses\nsadly\n.\n"
    assert onegin.run("tag", "predict", tagger, "-", input=words).stdout == (
        "She\tPRON\npainted\tVERB\n40\tNUM\nhorses\tNOUN\nsadly\tADV\n.\tPUNCT\n\n"
    )


def test_the_tags_and_the_format_of_the_input_do_not_matter(onegin, tagger):
    def predict(text, *options):
        return onegin.run("tag", "predict", tagger, "-", *options, input=text).stdout

    expected = "She\tPRON\ncan\tAUX\nread\tVERB\n\n.\tPUNCT\n\n"
    assert predict("She\ncan\nread\n\n.") == expected
    assert predict("She\tX\ncan\nread\tY\n\n.\tZ\n\n") == expected
    assert predict("She  can read\n\n.\n", "--format", "text") == expected
    assert predict(CONLLU.format(*"____")) == expected
    assert predict("") == ""


def test_a_sentence_is_not_taken_for_a_word(onegin, tagger):
    assert "--format text" in onegin.error("tag", "predict", tagger, "-", input="She can read\n")


def test_conllu_comes_back_with_only_its_tags_changed(onegin, tagger):
    result = onegin.run("tag", "predict", tagger, "-", "--conllu", input=CONLLU.format(*"_XX_"))
    assert result.stdout == CONLLU.format("PRON", "AUX", "VERB", "PUNCT")


def test_words_become_conllu(onegin, tagger):
    result = onegin.run("tag", "predict", tagger, "-", "--conllu", "--column", "xpos", input="She")
    assert result.stdout == "1\tShe\t_\t_\tPRON\t_\t_\t_\t_\t_\n\n"


def test_conllu_trains_as_its_words_do(onegin):
    text = CONLLU.format(*"ABCD")
    assert trained(onegin, text) == trained(onegin, "She\tA\ncan\tB\nread\tC\n\n.\tD\n")
    assert json.loads(trained(onegin, text, "--column", "xpos"))["tags"] == ["PRP", "MD", "VB", "."]


def test_two_columns_have_no_comments_and_no_quoting(onegin):
    words = json.loads(trained(onegin, CLEAN))["words"]
    assert list(words) == ["#", '"', "New York", "#tag", "1", "_"]


@pytest.mark.parametrize("clean", [CLEAN, CONLLU.format(*"ABCD")], ids=["tsv", "conllu"])
def test_a_file_reads_alike_however_it_was_saved(onegin, clean):
    expected = trained(onegin, clean)
    for text in (
        "\ufeff" + clean,
        clean.replace("\n", "\r\n"),
        clean.rstrip(),
        "\n" + clean.replace("\n\n", "\n\n\n"),
        clean.replace("\n", " \n"),
        clean.replace("\n", "\t\n"),
        gzip.compress(clean.encode()),
    ):
        assert trained(onegin, text) == expected
    assert trained(onegin, clean.encode("utf-16"), "--encoding", "utf-16") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tX\n\nb\tY\nc\n", 'line 4: the word "c" has no tag'),
        ("a\tX\nb\t \n", 'line 2: the word "b" has no tag'),
        ("a\tX\n\tY\n", "line 2: the word is missing"),
        ("a\tX\nb\tY\tZ\n", "line 2: found 3 fields"),
        (CONLLU.format(*"A_CD"), 'line 5: the word "can" has no tag in the UPOS column'),
        (CONLLU.format(*"ABCD")[:-8], "line 10: found 8 fields"),
        (CONLLU.format(*"ABCD").replace("\n\n", "\n"), "line 9: a new sentence begins"),
        ("\n\n", "no tagged words"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(onegin, text, message):
    assert message in onegin.error("tag", "train", onegin.write("in", text), "-o", "tagger.json")
    assert not (onegin.folder / "tagger.json").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"extra": 1}, "extra"),
        ({"tags": ["A", "A"]}, "given twice"),
        ({"words": {"a": {"B": 1}}}, "not among the tags"),
        ({"words": {"a": {"A": -1}}}, "from 1 to"),
        ({"trigrams": [[0, 0, 9, 0, 0, 1]]}, "line"),
        ({"trigrams": []}, "at least one trigram"),
    ],
)
def test_a_damaged_tagger_is_refused(onegin, change, message):
    path = onegin.write("bad.json", json.loads(trained(onegin, "a\tA\n")) | change)
    assert message in onegin.error("tag", "predict", path, "-", input="a\n")


def test_accuracy_tells_known_from_unknown_words(onegin, tagger):
    gold = "She\tPRON\npainted\tVERB\nhorses\tADJ\nsadly\tADV\n.\tX\n"
    assert onegin.json("tag", "score", tagger, "-", input=gold) == {
        "words": 5,
        "accuracy": 3 / 5,
        "known_words": 2,
        "known_accuracy": 1 / 2,
        "unknown_words": 3,
        "unknown_accuracy": 2 / 3,
    }


def test_a_long_file_is_tagged_as_its_parts_are(onegin, tagger):
    copies = 70_000
    path = onegin.write("long.conllu", CONLLU.format(*"____") * copies)
    result = onegin.run("tag", "predict", tagger, path, "--conllu")
    assert result.stdout.count(CONLLU.format("PRON", "AUX", "VERB", "PUNCT")) == copies


def test_english_is_tagged_better_than_by_nltk(onegin, reference):
    folder = reference / "pos_english_ewt"
    onegin.run("tag", "train", folder / "train.tsv", "-o", "english.json")
    result = onegin.json("tag", "score", "english.json", folder / "test.tsv")
    assert (result["words"], result["unknown_words"]) == (25094, 2292)
    assert result["accuracy"] > 0.95
    assert onegin.json("tag", "score", "english.json", folder / "sample.conllu")["words"] == 2368


@pytest.mark.parametrize(
    ("spoil", "warning"),
    [
        (lambda text: re.sub(r"(.*)\t(.*)", r"\2\t\1", text), "more different tags than words"),
        (lambda text: "Word\tPOS\n" + text, '"Word" is taken for a word with the tag "POS"'),
        (lambda text: text.replace("\n\n", "\n") * 20, "words are one sentence"),
    ],
)
def test_a_misread_layout_draws_a_warning(onegin, examples, spoil, warning):
    text = (examples / "tagged.tsv").read_text()
    assert onegin.run("tag", "train", onegin.write("in", text)).stderr == ""
    assert warning in onegin.run("tag", "train", onegin.write("in", spoil(text))).stderr


def test_another_set_of_tags_draws_a_warning(onegin, tagger):
    result = onegin.run("tag", "score", tagger, "-", input="She\tPRP\nread\tVBD\n")
    assert "standard input: hardly a tag is right" in result.stderr
