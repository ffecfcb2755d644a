"""Trains and times the tagger beside NLTK's: python benchmarks/tagging.py TRAIN TEST"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import seconds
from nltk.tag import TnT

import onegin


def timed(call):
    began = time.perf_counter()
    return call(), time.perf_counter() - began


def report(name, tagger, test, tags, training, tagging):
    right = {True: [], False: []}
    for sentence, given in zip(test, tags, strict=True):
        for (word, expected), tag in zip(sentence, given, strict=True):
            right[tagger.knows(word)].append(tag == expected)
    groups = right[True] + right[False], right[True], right[False]
    shares = "{:.2%} right ({:.2%} of known words, {:.2%} of unknown)".format(
        *(sum(group) / len(group) for group in groups)
    )
    print(f"{name}: {shares}; trained in {training:.2f} s; {len(groups[0]) / tagging:,.0f} words/s")


def time_command(tagger, test, words=1_000_000):
    """From the start of the process to its end, so with loading, reading and writing."""
    command = os.environ.get("ONEGIN_COMMAND", "onegin")
    length = sum(map(len, test))
    copies = -(-words // length)
    text = "".join("".join(f"{word}\n" for word, _ in sentence) + "\n" for sentence in test)
    with tempfile.TemporaryDirectory() as folder:
        model, path = Path(folder, "tagger.json"), Path(folder, "words.txt")
        tagger.save(model)
        path.write_text(text * copies, encoding="utf-8")
        for threads in 1, 2:
            call = [
                command,
                "tag",
                "predict",
                model,
                path,
                f"--threads={threads}",
                "-o",
                os.devnull,
            ]
            took = seconds(lambda call=call: subprocess.run(call, check=True))
            print(f"onegin tag predict --threads {threads}: {copies * length / took:,.0f} words/s")


def main(train, test):
    sentences = [[word for word, _ in sentence] for sentence in test]
    tagger, training = timed(lambda: onegin.Tagger.train(train))
    tagging = seconds(lambda: tagger.tag_sentences(sentences, threads=1))
    report("onegin.Tagger", tagger, test, tagger.tag_sentences(sentences), training, tagging)
    time_command(tagger, test)

    peer = TnT(C=True)
    _, training = timed(lambda: peer.train(train))
    tagged, tagging = timed(lambda: peer.tag_sents(sentences))
    tags = [[tag for _, tag in sentence] for sentence in tagged]
    report("NLTK's TnT", tagger, test, tags, training, tagging)


if __name__ == "__main__":
    main(*map(onegin.read_tagged, sys.argv[1:]))
