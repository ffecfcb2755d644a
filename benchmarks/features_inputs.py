"""The simulated inputs of features.py.

Each function takes a folder, a size and a seed. It writes `data` and, if there is a model, `model`
there for C++ and the command, and returns the same for Python and the peers.
"""

from dataclasses import replace
from types import SimpleNamespace as Input

import codes
import match
import numpy as np
import pandas as pd
import profile_search
from workloads import draw_model, draw_transitions, left_to_right

import onegin
from onegin import HMM, Structure

START = np.full(3, 1 / 3)


def table(folder, data, model=None, **more):
    frame = pd.DataFrame(data).rename(
        columns=lambda name: f"x{name}" if name in range(99) else name
    )
    frame.to_csv(folder / "data", index=False, na_rep="NA")
    if model is not None:
        model.save(folder / "model")
    return Input(folder=folder, data=data, model=model, **more)


def drawn(folder, rows, seed, *shape, spread):
    """An input that hmmlearn can take too."""
    workload = draw_model(seed, *shape, stay=0.93, spread=spread).sampled(np.array([rows]))
    workload = replace(workload, data=workload.data.round(5))
    return table(folder, workload.data, workload.model(), workload=workload)


def numbers(*request):
    return drawn(*request, "full", 5, 3, spread=2)


def mixtures(*request):
    return drawn(*request, "mixture", 3, 2, spread=3)


def counts(*request):
    return drawn(*request, "poisson", 3, 2, spread=1)


def symbols(*request):
    return drawn(*request, "categorical", 3, 12, spread=1.5)


def sampled(folder, model, rows, seed, given=None):
    return table(folder, model.sample(rows, seed, given=given).observations.round(5))


def moves(seed, stay=0.93):
    return draw_transitions(np.random.default_rng(seed), 3, stay)


def levels(*means):
    return onegin.Gaussian(np.array(means)[:, None], variances=np.ones((len(means), 1)))


def with_gaps(folder, rows, seed):
    data = numbers(folder, rows, seed).data
    return table(
        folder, np.where(np.random.default_rng(seed).random(data.shape) < 0.1, np.nan, data)
    )


def amounts(folder, rows, seed):
    emissions = onegin.Emissions("gamma", means=[[2], [7], [20]], shapes=[[3], [6], [9]])
    return sampled(folder, HMM(START, moves(seed), emissions), rows, seed)


def lagged(folder, rows, seed):
    emissions = onegin.Regression([1, -0.5], [[0.5, 0.2], [0.9, -0.3]], [0.4, 1.2], lags=2)
    return sampled(folder, HMM([0.5, 0.5], [[0.94, 0.06], [0.1, 0.9]], emissions), rows, seed)


def driven(folder, rows, seed):
    structure = Structure.covariates([0.5, 0.5], [[0, -2.5], [-2, 0]], [[0, 1], [-0.7, 0]])
    given = np.random.default_rng(seed).normal(size=rows)
    return sampled(folder, HMM.from_structure(structure, levels(0, 2.5)), rows, seed, given)


def lasting(folder, rows, seed):
    structure = Structure.durations(START, moves(seed, stay=0), rates=[4, 9, 15])
    return sampled(folder, HMM.from_structure(structure, levels(0, 2, 4.5)), rows, seed)


def summed(folder, rows, seed):
    structure = Structure.chains([[0.5, 0.5]] * 3, [[[0.96, 0.04], [0.07, 0.93]]] * 3)
    emissions = onegin.additive_gaussian([[0, 1], [0, 2.3], [0, 5]], 0.1)
    return sampled(folder, HMM.from_structure(structure, emissions), rows, seed)


def visits(folder, rows, seed):
    """Words, by id and date, with the ids interleaved as in a log."""
    workload = draw_model(seed, "categorical", 3, 12).sampled(np.array([rows]))
    pages, people = np.array([f"page-{index}" for index in range(12)]), rows // 50
    model = workload.model()
    model = HMM(
        model.start, model.transitions, model.emissions, columns=["page"], symbols=list(pages)
    )
    ids = np.array([f"user-{index}" for index in range(people)])
    days = pd.date_range("2024-01-01", periods=50).repeat(people)
    seen = pages[workload.data.reshape(people, 50).T.ravel()]
    return table(folder, pd.DataFrame({"id": np.tile(ids, 50), "day": days, "page": seen}), model)


def links(folder, edges, seed):
    random, nodes = np.random.default_rng(seed), edges // 10
    targets = random.permutation(nodes)[(random.random(edges) ** 3 * nodes).astype(int)]
    sources = np.arange(edges) % nodes
    return table(folder, np.column_stack([sources, targets]), ends=(sources, targets), nodes=nodes)


def utterances(folder, count, seed):
    """Of ten words, with 40 frames of 8 features each."""
    words = [left_to_right(draw_model(seed + word, "diagonal", 5, 8), 30) for word in range(10)]
    models, classes = [word.model() for word in words], np.arange(count) % 10
    rows = [models[word].sample(40, at).observations.round(4) for at, word in enumerate(classes)]
    frame = pd.DataFrame(np.concatenate(rows))
    table(folder, frame.assign(id=np.arange(count).repeat(40), word=classes.repeat(40)))
    return Input(folder=folder, data=rows, classes=classes)


def classified(folder, count, seed):
    examples = utterances(folder, count, seed)
    shape = {"topology": "left-right", "covariance": "diagonal", "mixtures": 1, "deltas": 0}
    table = pd.read_csv(folder / "data", nrows=100 * 40)
    examples.model = onegin.Classifier(5, **shape).fit(table, "word", by="id")
    examples.model.save(folder / "model")
    return examples


def sentences(folder, words, seed):
    """Of 20 words under 17 tags. Words follow Zipf's law, and end in one of 25 suffixes."""
    random = np.random.default_rng(seed)
    chain = onegin.MarkovChain(np.full(17, 1 / 17), random.dirichlet(np.full(17, 0.3), 17))
    tags = np.asarray(chain.sample(words, seed), int)
    endings = (tags + random.choice(9, words, p=[0.84, *[0.02] * 8])).tolist()
    pairs = [
        (f"{stem:x}{chr(97 + ending)}", f"T{tag}")
        for stem, ending, tag in zip(random.zipf(1.4, words).tolist(), endings, tags, strict=True)
    ]
    tagged = [pairs[first : first + 20] for first in range(0, words, 20)]
    lines = ("".join(f"{word}\t{tag}\n" for word, tag in sentence) for sentence in tagged)
    (folder / "data").write_text("\n".join(lines))
    training = tagged[: min(2500, len(tagged) // 2)]
    model = onegin.Tagger.train(training)
    model.save(folder / "model")
    plain = [[word for word, _ in sentence] for sentence in tagged]
    return Input(folder=folder, data=tagged, training=training, words=plain, model=model)


def family(folder, count, seed):
    """Aligned proteins of 180 columns."""
    random, letters = np.random.default_rng(seed), np.array(list("ACDEFGHIKLMNPQRSTVWY-"))
    changed = random.random((count, 180)) < random.uniform(0.1, 0.8, 180)
    rows = np.where(changed, random.choice(letters, (count, 180)), random.choice(letters[:20], 180))
    rows = {f"p{index}": "".join(row) for index, row in enumerate(rows)}
    (folder / "data").write_text("".join(f">{name}\n{row}\n" for name, row in rows.items()))
    return Input(folder=folder, data=rows)


def proteins(folder, count, seed):
    model = onegin.Profile.build(family(folder, 40, seed).data, name="family")
    model.save(folder / "model")
    model.save(folder / "model.hmm")
    profile_search.simulate(model, count, folder / "data")
    return Input(folder=folder, data=(folder / "data").read_text().split()[1::2], model=model)


def signal(folder, bits, seed):
    values = codes.transmit(np.random.default_rng(seed), bits, 3)[1].round(3)
    (folder / "data").write_text("\n".join(map(str, values.tolist())))
    return Input(folder=folder, data=values, bits=bits)


def pairs(folder, count, _seed):
    texts = match.simulate(count, 40, "Latin", 0.15)
    table(folder, {"first": texts[0], "second": texts[1]})
    return Input(folder=folder, data=texts)
