import csv
import gzip
import json
import struct

import numpy as np
import pytest

SEED = 8
COEFFICIENTS = [f"c{index}" for index in range(13)]
PITCHES = {"rise": (400, 1600), "fall": (1600, 400), "hum": (800, 800)}


@pytest.fixture
def random():
    print("seed", SEED)
    return np.random.default_rng(SEED)


def wav(samples, rate=8000, kind="i2"):
    """Written from the format's definition, and so independent of libsndfile."""
    samples = np.asarray(samples).reshape(len(samples), -1)
    width, channels = int(kind[1]), samples.shape[1]
    if kind[0] == "f":
        data = samples.astype("<" + kind).tobytes()
    else:
        whole = np.round(samples * 2 ** (8 * width - 1)).astype("<i4") + 128 * (width == 1)
        data = whole.reshape(-1, 1).view(np.uint8)[:, :width].tobytes()
    block = width * channels
    form = struct.pack(
        "<HHIIHH", 3 if kind[0] == "f" else 1, channels, rate, rate * block, block, 8 * width
    )
    body = b"WAVEfmt " + struct.pack("<I", 16) + form + b"data" + struct.pack("<I", len(data))
    return b"RIFF" + struct.pack("<I", len(body) + len(data)) + body + data


def whistle(word, random, seconds=None, rate=8000):
    pitch = np.linspace(*PITCHES[word], int(rate * (seconds or random.uniform(0.3, 0.5))))
    tone = np.sin(2 * np.pi * np.cumsum(pitch * random.uniform(0.95, 1.05)) / rate)
    return 0.3 * tone + 0.01 * random.normal(size=len(tone))


@pytest.fixture
def whistles(onegin, random):
    for word in PITCHES:
        (onegin.folder / "sounds" / word).mkdir(parents=True)
        for take in range(6):
            onegin.write(f"sounds/{word}/{take}.wav", wav(whistle(word, random)))
    return "sounds"


def features(onegin, name, *options):
    rows = onegin.table("classify", "features", name, *options)
    return np.array([[float(row[column]) for column in COEFFICIENTS] for row in rows])


def records(onegin, name, header, sequences):
    """Each of `sequences` is a class and its rows."""
    lines = [
        ",".join(map(str, [f"s{number}", kind, *np.atleast_1d(row)]))
        for number, (kind, rows) in enumerate(sequences)
        for row in rows
    ]
    return onegin.write(name, "\n".join([f"id,kind,{header}", *lines, ""]))


def train(onegin, name, *options):
    arguments = (name, "--by", "id", "--class", "kind", "-o", "model.json", *options)
    return onegin.json("classify", "train", *arguments)


def predicted(onegin, *data):
    return [row["predicted"] for row in onegin.table("classify", "predict", "model.json", *data)]


def test_one_state_is_naive_bayes_with_smoothed_counts(onegin):
    data = [("a", "xxy"), ("a", "xx"), ("b", "zzy")]
    train(onegin, records(onegin, "train.csv", "s", data), "-k", 1, "--topology", "ergodic")
    new = records(onegin, "new.csv", "s", [("b", "xzz")])
    (row,) = onegin.table("classify", "predict", "model.json", new, "--log-likelihoods")
    a, b = 4.1 * 0.1**2 / 5.3**3, 0.1 * 2.1**2 / 3.3**3
    assert (row["id"], row["predicted"]) == ("s0", "b")
    assert float(row["log_likelihood_a"]) == pytest.approx(np.log(a))
    assert float(row["p_a"]) == pytest.approx(2 * a / (2 * a + b))


def test_confusion_counts_a_class_that_the_model_lacks_as_an_error(onegin):
    train(onegin, records(onegin, "train.csv", "s", [("a", "xxxy"), ("b", "yyyx")]), "-k", 1)
    new = records(onegin, "new.csv", "s", [("a", "xx"), ("a", "yy"), ("c", "yy"), ("", "xx")])
    result = onegin.json("classify", "score", "model.json", new)
    assert result["classes"] == ["a", "b", "c"]
    assert result["confusion"] == [[1, 1], [0, 0], [0, 1]]
    assert result["accuracy"] == pytest.approx(1 / 3)
    assert "1 of 3" in onegin.run("classify", "predict", "model.json", new).stderr


def test_a_column_that_describes_its_sequence_is_no_observation(onegin, random):
    def sequences(speakers):
        return [
            (kind, [(speakers[kind], f"{x:.3f}") for x in random.normal(3 * kind, size=10)])
            for kind in [0, 1] * 6
        ]

    fit = train(onegin, records(onegin, "train.csv", "speaker,x", sequences(["p", "q"])))
    assert fit["columns"] == ["x"] and "speaker" in fit["warnings"][0]
    new = records(onegin, "new.csv", "speaker,x", sequences(["q", "new"]))
    assert predicted(onegin, new) == ["0", "1"] * 6


def test_mixed_columns_with_gaps_tiny_classes_and_single_rows(onegin, random):
    def rows(level, count):
        cells = [
            [f"{random.normal(4 * level):.2f}", random.poisson(5 * level), "uvw"[level]]
            for _ in range(count)
        ]
        return [["" if count > 1 and random.random() < 0.2 else c for c in row] for row in cells]

    sizes = [(0, 12)] * 8 + [(1, 9), (2, 1)]
    data = records(onegin, "train.csv", "x,n,s", [(k, rows(k, count)) for k, count in sizes])
    train(onegin, data, "--columns", "x,n,s", "--family", "n=poisson")
    new = [(k, rows(k, count)) for k in range(3) for count in (1, 30)]
    assert predicted(onegin, records(onegin, "new.csv", "x,n,s", new)) == list("001122")


def test_each_file_is_a_class_and_one_sequence_of_it_is_enough(onegin, random):
    def text(stay, length):
        return "".join("AC"[s % 2] for s in np.cumsum(random.random(length) > stay))

    onegin.write("calm.fa", f">one\n{text(0.8, 2000)}\n")
    onegin.write("busy.fa", f">two\n{text(0.3, 2000)}\n")
    onegin.run("classify", "train", "calm.fa", "busy.fa", "-o", "model.json")
    onegin.write("new.fa", f">x\n{text(0.3, 100)}\n>y\n{text(0.8, 100)}\n")
    assert predicted(onegin, "new.fa") == ["busy", "calm"]


def test_the_model_does_not_depend_on_the_threads(onegin, examples):
    command = ("classify", "train", examples / "seaweed.csv", "--by", "record", "--class", "season")
    models = {onegin.run(*command, "-o", "-", "--threads", n).stdout for n in (1, 2, 3)}
    assert len(models) == 1


def test_bad_data_and_models_are_explained(onegin):
    data = records(onegin, "train.csv", "x", [("a", [1, 2, 4]), ("b", [5, -3, 6])])
    command = ("classify", "train", data)
    assert "--class" in onegin.error(*command, "--by", "id", status=2)
    assert 'no column "sort"' in onegin.error(*command, "--class", "sort")
    assert 'line 5: the class is "b", but "a"' in onegin.error(*command, "--class", "kind")
    assert "holds the classes" in onegin.error(*command, "--class", "kind", "--columns", "x,kind")
    message = onegin.error(*command, "--by", "id", "--class", "kind", "--family", "poisson")
    assert 'line 6, column "x": -3' in message
    one = records(onegin, "one.csv", "x", [("a", [1, 2, 4])])
    assert "at least 2 classes" in onegin.error("classify", "train", one, "--class", "kind")
    train(onegin, data)
    model = json.loads((onegin.folder / "model.json").read_text())
    for change, cause in [
        ({"colour": 1}, "colour"),
        ({"classes": model["classes"][:1]}, "priors sum to 0.5"),
        ({"deltas": {"order": 2, "columns": [0]}}, "deltas"),
    ]:
        changed = onegin.write("changed.json", model | change)
        assert cause in onegin.error("classify", "predict", changed, data)


@pytest.mark.parametrize("kind", ["u1", "i3", "i4", "f4", "f8"])
def test_every_sample_format_gives_the_same_features(onegin, random, kind):
    left, right = random.integers(-64, 64, (2, 1000)) / 128
    expected = features(onegin, onegin.write("mono.wav", wav((left + right) / 2)))
    stereo = onegin.write("stereo.WAV", wav(np.column_stack([left, right]), kind=kind))
    assert expected.shape == (11, 13)
    np.testing.assert_allclose(features(onegin, stereo), expected, atol=1e-9)


@pytest.mark.parametrize("rate", [11025, 16000, 44100])
def test_every_rate_gives_nearly_the_same_features(onegin, random, rate):
    hertz, phases = random.uniform(50, 3950, 400), random.uniform(0, 2 * np.pi, 400)

    def noise(rate):
        waves = np.sin(2 * np.pi * np.outer(np.arange(rate // 2) / rate, hertz) + phases)
        return features(onegin, onegin.write("noise.wav", wav(waves.sum(1) / 100, rate)))

    expected = noise(8000)
    assert np.abs(noise(rate) - expected).mean() < 0.1 * expected.std(0).mean()


def test_a_damaged_wav_is_refused(onegin):
    whole = wav(np.zeros(1000))
    for content, cause in [
        (whole[:1044], "cut.wav, sample 500: the file is truncated; its header promises 1000"),
        (whole[:30], "cut.wav: cannot be read"),
        (b"", "cut.wav: cannot be read"),
        (wav(np.zeros(100)), "cut.wav: its 100 samples are less than one frame"),
        (wav([0, np.nan] * 200, kind="f4"), "cut.wav: sample 1 is nan"),
    ]:
        assert cause in onegin.error("classify", "features", onegin.write("cut.wav", content))


def test_folders_a_list_and_written_features_give_one_classifier(onegin, whistles):
    files = sorted(f"{word}/{take}.wav,{word}" for word in PITCHES for take in range(6))
    onegin.write("sounds/list.csv", "\n".join(["file,class", *files]))
    onegin.run("classify", "features", whistles, "-o", "features.csv")
    classes = [
        json.loads(onegin.run("classify", "train", *data, "-k", 3, "-o", "-").stdout)["classes"]
        for data in (
            [whistles],
            ["sounds/*/*.wav"],
            ["sounds/list.csv", "--class", "class"],
            ["features.csv", "--by", "file", "--class", "class"],
        )
    ]
    assert all(other == classes[0] for other in classes)


def test_padding_with_zeros_is_missing_data(onegin, whistles, random):
    onegin.run("classify", "train", whistles, "-o", "model.json")
    padded = [onegin.write(f"{w}.wav", wav(np.pad(whistle(w, random), 800))) for w in PITCHES]
    assert onegin.table("classify", "features", padded[0])[0]["c0"] == ""
    assert predicted(onegin, *padded) == list(PITCHES)


def test_a_model_remembers_its_front_end(onegin, whistles, random):
    options = ("--coefficients", 6, "--step", 0.02, "--rate", 6000)
    onegin.run("classify", "train", whistles, *options, "-o", "model.json")
    assert onegin.json("classify", "score", "model.json", whistles)["correct"] == 18
    sound = onegin.write("new.wav", wav(whistle("fall", random, 0.4), kind="f4"))
    (word,) = onegin.table("classify", "words", "model.json", sound)
    assert (word["word"], word["end"], word["end_seconds"]) == ("fall", "19", "0.38")


def test_connected_words_are_found_and_aligned(onegin, whistles, random):
    shape = ("--topology", "left-right", "--states", 8, "--deltas", 0)
    onegin.run("classify", "train", whistles, *shape, "-o", "model.json")
    said = ["rise", "rise", "hum", "fall"]
    sound = np.concatenate([whistle(word, random, 0.4) for word in said])
    command = ("classify", "words", "model.json", onegin.write("said.wav", wav(sound)))
    for words in onegin.table(*command), onegin.table(*command, "--transcript", ",".join(said)):
        assert [word["word"] for word in words] == said
        starts = [float(word["start_seconds"]) for word in words]
        assert starts == pytest.approx([0, 0.4, 0.8, 1.2], abs=0.04)
    assert '"roar", which is no class' in onegin.error(*command, "--transcript", "hum,roar")
    assert "cannot be 200 words" in onegin.error(*command, "--transcript", ",".join(["hum"] * 200))


def test_features_match_the_reference(onegin, reference):
    folder = reference / "spoken_digits"
    with gzip.open(folder / "test.csv.gz", "rt") as file:
        rows = list(csv.DictReader(file))
    for path in (folder / "wav").iterdir():
        own = [
            [float(row[c]) for c in COEFFICIENTS] for row in rows if row["utterance"] == path.stem
        ]
        np.testing.assert_allclose(features(onegin, path), own, atol=0.00051)


def test_spoken_digits(onegin, reference):
    folder = reference / "spoken_digits"
    options = ("--by", "utterance", "--class", "digit", "-o", "model.json")
    onegin.run("classify", "train", folder / "train.csv.gz", *options)
    result = onegin.json("classify", "score", "model.json", folder / "test.csv.gz")
    assert result["accuracy"] >= 0.99
    assert predicted(onegin, folder / "wav") == list("0123456789")
