import itertools
import json
import math
import pickle
import random
from collections import Counter

import pytest

import onegin

SEED = 8


def random_text(generator, tags, sentences):
    """Ambiguous words, some of them frequent, with tags that depend on the two before."""
    words = ["".join(generator.choices("abcD", k=generator.randint(1, 4))) for _ in range(60)]
    text = []
    for _ in range(sentences):
        path = [0, 0]
        for _ in range(generator.randint(1, 8)):
            path.append((path[-1] + 2 * path[-2] + int(generator.expovariate(1))) % len(tags))
        text.append(
            [
                (words[(3 * tag + int(generator.expovariate(0.1))) % 60], tags[tag])
                for tag in path[2:]
            ]
        )
    return text


def test_the_tags_are_the_best_of_all():
    generator = random.Random(SEED)
    tagger = onegin.Tagger.train(random_text(generator, "WXYZ", 200))
    words = [*json.loads(tagger.to_json())["words"], "new", "Other", "12"]
    for _ in range(100):
        sentence = generator.choices(words, k=generator.randint(0, 5))
        paths = itertools.product(tagger.tags, repeat=len(sentence))
        best = max(tagger.score(sentence, path) for path in paths)
        found = tagger.score(sentence, tagger.tag(sentence))
        assert found == pytest.approx(best, abs=1e-10), f"seed {SEED}: {sentence}"


def interpolated(events, context, outcome, outcomes):
    """Witten and Bell's rule, as docs/tag.md states it."""
    probability = 1 / outcomes
    for size in range(len(context) + 1):
        counts = Counter(seen for before, seen in events if before[:size] == context[:size])
        if counts:
            reserve = 6 * len(counts)
            probability = (counts[outcome] + reserve * probability) / (counts.total() + reserve)
    return probability


def test_the_score_is_that_of_the_documented_model():
    text = random_text(random.Random(SEED), "XYZ", 150)
    file = json.loads(onegin.Tagger.train(text).to_json())
    tagger = onegin.Tagger.from_json(json.dumps(file | {"features": {}}))  # Guesses are uniform.
    counts = Counter(itertools.chain(*text))
    folded = Counter(word.lower() for word, _ in counts.elements())
    frequent = {word for word in folded if folded[word] >= 30}
    assert frequent

    def moves(sentence):
        states = [(tag, w.lower() if w.lower() in frequent else w[0] == "D") for w, tag in sentence]
        states = [(None, None)] * 2 + states + [(None, None)]
        return zip(states, states[1:], states[2:], strict=False)

    seen = [move for sentence in text for move in moves(sentence)]
    tags = [((*last, earlier[0]), tag) for earlier, last, (tag, _) in seen]
    kinds = [((tag, *last), kind) for _, last, (tag, kind) in seen]
    for sentence in text[:20]:
        expected = 0
        for step, (earlier, last, (tag, kind)) in enumerate(moves(sentence)):
            weight = interpolated(tags, (*last, earlier[0]), tag, 4)
            weight *= interpolated(kinds, (tag, *last), kind, 3 + len(frequent))
            if tag is not None:
                weight *= counts[sentence[step]] / 0.5 + 1 / 3
                weight /= interpolated(tags, (), tag, 4)
                weight /= interpolated(kinds, (tag,), kind, 3 + len(frequent))
            expected += math.log(weight)
        assert tagger.score(*zip(*sentence, strict=True)) == pytest.approx(expected, abs=1e-10)


def test_the_tag_before_last_counts():
    text = [[("a", "A"), ("x", "X"), ("y", "P")], [("b", "B"), ("x", "X"), ("y", "Q")]] * 10
    assert onegin.Tagger.train(text).tag_sentences([["a", "x", "y"], ["b", "x", "y"], []]) == [
        ["A", "X", "P"],
        ["B", "X", "Q"],
        [],
    ]


@pytest.mark.parametrize(
    ("known", "new"),
    [
        (["читать писать гулять", "книгами домами столами"], ["думать", "полями"]),
        (["Αθήνα Κρήτη Πάτρα", "γάτα νίκη πόρτα"], ["Σπάρτη", "λίμνη"]),
        (["学生们 老师们 朋友们", "现代化 自动化 工业化"], ["孩子们", "全球化"]),
        (["テレビ カメラ ホテル", "さくら これ ひと"], ["パソコン", "なまえ"]),
        (["١٢ ٣٤٥ ٦٧", "كتاب قلم بيت"], ["٩٨٠", "شمس"]),
        (["ДОМ НАТО", "бег стол", "Бег Иван"], ["ООН", "кит", "Кит"]),
    ],
)
def test_suffixes_and_shapes_work_in_any_script(known, new):
    text = [[(word, str(tag))] for tag, words in enumerate(known) for word in words.split()]
    tagger = onegin.Tagger.train(text)
    assert [tagger.tag([word]) for word in new] == [[str(tag)] for tag in range(len(new))]


@pytest.mark.filterwarnings("ignore:there are far more", "ignore:all 2100 words")
def test_hundreds_of_tags_and_a_very_long_sentence():
    cycle = [(f"w{step % 100}", f"T{step}") for step in range(700)]
    words, tags = zip(*cycle * 100, strict=True)
    assert onegin.Tagger.train([cycle * 3]).tag(words) == list(tags)


def test_a_tagger_survives_files_pickles_and_threads(tmp_path):
    text = random_text(random.Random(SEED), "VWXYZ", 1000)
    tagger = onegin.Tagger.train(text[:200])
    tagger.save(tmp_path / "tagger.json")
    sentences = [[word + "a" for word, _ in sentence] for sentence in text]
    expected = tagger.tag_sentences(sentences, threads=1)
    for copy in onegin.Tagger.load(tmp_path / "tagger.json"), pickle.loads(pickle.dumps(tagger)):
        assert copy.to_json() == tagger.to_json()
        assert copy.tag_sentences(sentences, threads=2) == expected


def test_reading_and_accuracy(tmp_path):
    (tmp_path / "text.tsv").write_text("a\tX\nb\tY\n\nb\tY\n")
    text = onegin.read_tagged(tmp_path / "text.tsv")
    assert text == [[("a", "X"), ("b", "Y")], [("b", "Y")]]
    tagger = onegin.Tagger.train(text)
    assert tagger.tags == ["Y", "X"]
    assert tagger.knows("a") and not tagger.knows("A")
    assert tagger.accuracy([[("a", "X"), ("b", "Y"), ("c", "Z")]]) == (2 / 3, 1, 0, 2, 1)


def test_mistaken_arguments_are_explained():
    tagger = onegin.Tagger.train([[("a", "X")]])
    for call, message in [
        (lambda: tagger.tag("a sentence"), "split it"),
        (lambda: tagger.tag([("a", "X")]), "are strings"),
        (lambda: tagger.score(["a"], []), "1 words but 0 tags"),
        (lambda: onegin.Tagger.train([("ab", "XY")]), "sentence 0 is not a list of"),
        (lambda: onegin.Tagger.train([[("a", "")]]), "has no tag"),
        (lambda: onegin.Tagger.train("train.tsv"), "read_tagged"),
        (lambda: onegin.Tagger.train([[]]), "no tagged words"),
    ]:
        with pytest.raises(onegin.Error, match=message):
            call()


def test_swapped_pairs_draw_a_warning():
    with pytest.warns(UserWarning, match="more different tags than words"):
        onegin.Tagger.train([[("NOUN", "dogs"), ("NOUN", "cats"), ("NOUN", "mice")]])
