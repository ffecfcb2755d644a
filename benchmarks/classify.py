"""Spoken digits: accuracy and training time beside hmmlearn, new speakers, and connected words.

python benchmarks/classify.py FOLDER [peer] [speakers]; FOLDER has train.csv.gz and test.csv.gz.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

import onegin

COLUMNS = [f"c{index}" for index in range(13)]
WORDS_IN_A_STRING = 5


def utterances(path):
    groups = pd.read_csv(path).groupby("utterance", sort=False)
    table = groups[["digit", "speaker"]].first()
    table["rows"] = pd.Series({name: group[COLUMNS].to_numpy() for name, group in groups})
    return table


class Hmmlearn:
    """Left-to-right models, started from equal segments and trained for 20 iterations."""

    def __init__(self, states, covariance):
        self.states, self.covariance = states, covariance

    def fit(self, sequences, digits):
        self.models = [self.word(list(sequences[digits == digit])) for digit in range(10)]
        return self

    def word(self, sequences):
        from hmmlearn.hmm import GaussianHMM

        states, rows = self.states, np.concatenate(sequences)
        segments = np.concatenate([states * np.arange(len(one)) // len(one) for one in sequences])
        parts = [rows[segments == state] for state in range(states)]
        model = GaussianHMM(states, self.covariance, n_iter=20, tol=-np.inf, init_params="")
        model.startprob_ = np.eye(states)[0]
        model.transmat_ = (np.eye(states) + np.eye(states, k=1)) / 2
        model.transmat_[-1, -1] = 1
        model.means_ = np.array([part.mean(0) for part in parts])
        full = self.covariance == "full"
        model.covars_ = np.array([np.cov(part.T) if full else part.var(0) for part in parts])
        return model.fit(rows, [len(one) for one in sequences])

    def predict(self, sequences):
        return np.array([np.argmax([m.score(one) for m in self.models]) for one in sequences])


def measure(name, classifier, train, test):
    began = time.process_time()
    classifier.fit(train.rows, train.digit)
    trained = time.process_time()
    accuracy = np.mean(classifier.predict(test.rows) == test.digit)
    print(
        f"{name}: {accuracy:.2%}; CPU {trained - began:.1f} s to train, "
        f"{time.process_time() - trained:.2f} s to predict",
        flush=True,
    )
    return classifier


def edit_distance(found, said):
    row = list(range(len(said) + 1))
    for count, word in enumerate(found, 1):
        above, row = row, [count]
        for at, other in enumerate(said):
            row.append(min(above[at] + (word != other), above[at + 1] + 1, row[at] + 1))
    return row[-1]


def connected_words(classifier, test):
    """Each speaker's utterances are joined in a random order."""
    strings = [
        own[first : first + WORDS_IN_A_STRING]
        for _, own in test.sample(frac=1, random_state=0).groupby("speaker")
        for first in range(0, len(own), WORDS_IN_A_STRING)
    ]
    sequences = [np.concatenate(list(string.rows)) for string in strings]
    said = [list(string.digit) for string in strings]
    found = [[word.word for word in words] for words in classifier.recognise(sequences)]
    misses = [
        np.abs([word.end for word in words] - np.cumsum(string.rows.map(len)))[:-1]
        for words, string in zip(classifier.align(sequences, said), strings, strict=True)
    ]
    print(
        f"  word error {sum(map(edit_distance, found, said)) / len(test):.1%}; aligned boundaries "
        f"are {np.median(np.concatenate(misses)):.0f} frames off in the median"
    )


def main(folder, *parts):
    train, test = (utterances(Path(folder) / f"{name}.csv.gz") for name in ("train", "test"))
    classifier = measure("onegin", onegin.Classifier(), train, test)
    print(" ", classifier.shape_)
    connected_words(classifier, test)
    for states, covariance in [(5, "diag"), (8, "full")] if "peer" in parts else []:
        measure(f"hmmlearn, {states} {covariance}", Hmmlearn(states, covariance), train, test)
        shape = {"topology": "left-right", "mixtures": 1, "deltas": 0, "floor": 0}
        shape["covariance"] = covariance.replace("diag", "diagonal")
        measure("onegin, the same shape", onegin.Classifier(states, **shape), train, test)
    for speaker in train.speaker.unique() if "speakers" in parts else []:
        unseen = train.speaker == speaker
        classifier = measure(
            f"without {speaker}", onegin.Classifier(), train[~unseen], train[unseen]
        )
        print(" ", classifier.shape_)


if __name__ == "__main__":
    main(*sys.argv[1:])
