"""The peers of features.py. Each prepares itself for an input, and returns the call to time."""

import subprocess
from functools import partial

import classify
import libfec
import numpy as np
import pandas as pd
import profile_search
from chains_and_regressions import power_iteration
from contenders import hmmlearn_model, with_hmmlearn
from hmmlearn import vhmm
from nltk.tag import TnT
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from sklearn.base import clone
from statsmodels.tsa.regime_switching.markov_regression import MarkovRegression

ONE_START = {"n_iter": 1000, "tol": 1e-4, "random_state": 0, "implementation": "scaling"}


def inference(operation):
    return lambda case: with_hmmlearn("scaling", case.workload)[operation]


def sample(case):
    return partial(hmmlearn_model("scaling", case.workload).sample, len(case.data))


def fit(case, states=None):
    model = clone(hmmlearn_model("scaling", case.workload))
    model.set_params(init_params=model.params, **ONE_START)
    counts = states or [case.workload.states]
    return lambda: [clone(model).set_params(n_components=n).fit(case.data) for n in counts]


def variational(case):
    return lambda: vhmm.VariationalGaussianHMM(case.workload.states, **ONE_START).fit(case.data)


def lags(case):
    rows = case.data[:, 0]
    earlier = np.column_stack([rows[1:-1], rows[:-2]])
    return MarkovRegression(rows[2:], 2, exog=earlier, switching_variance=True).fit


def covariates(case):
    given = np.column_stack([np.ones(len(case.data)), case.data[:, 1]])
    return MarkovRegression(case.data[:, 0], 2, exog_tvtp=given, switching_variance=True).fit


def pagerank(case):
    return partial(power_iteration, *case.ends, case.nodes)


def classifier_training(case):
    return partial(classify.Hmmlearn(5, "diag").fit, pd.Series(case.data), case.classes)


def classifier(case):
    return partial(classifier_training(case)().predict, case.data)


def tagger_training(case):
    return lambda: TnT().train(case.data)


def tagger(case):
    peer = TnT()
    peer.train(case.training)
    return partial(peer.tag_sents, case.words)


def hmmbuild(case):
    arguments = ["hmmbuild", "--cpu=0", "--informat=afa", "/dev/null", case.folder / "data"]
    return partial(subprocess.check_output, arguments)


def hmmsearch(case):
    return partial(profile_search.theirs, case.folder / "model.hmm", case.folder / "data")


def decoder(case):
    return partial(libfec.Decoder(case.bits).decode, libfec.quantise(case.data))


def distances(case):
    return partial(process.cpdist, *case.data, scorer=Levenshtein.distance)
