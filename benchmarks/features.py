"""Times every feature through C++, Python and the command, on one thread and beside a peer.

The inputs are simulated afresh. Words on the command line choose the features by name.
"""

import argparse
import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import features_inputs as inputs
import features_peers as peers
from codes import CODE
from measure import duration, processor_seconds
from threadpoolctl import threadpool_limits

import onegin


class Peer(NamedTuple):
    name: str
    prepare: Callable
    most: int = 10**9
    """A slow peer is timed at this size, and its time is scaled up."""
    program: bool = False
    """Whether it is compared with the command rather than with Python."""


class Feature(NamedTuple):
    name: str
    """As in features_benchmark.cpp."""
    simulate: Callable
    sizes: tuple[int, int]
    python: Callable
    command: str
    """It runs in the folder of the input."""
    peer: Peer | None = None


def method(name, command, call, *arguments, peer=None, **options):
    def python(case):
        return getattr(case.model, call)(case.data, *arguments, **options)

    return Feature(name, inputs.numbers, ROWS, python, command, peer)


def fitting(name, simulate, large, peer=None, flags=None, **options):
    def python(case):
        return onegin.fit(case.data, **options)

    flags = flags or " ".join(f"--{key}={value}" for key, value in options.items())
    return Feature(name, simulate, (1000, large), python, f"fit data {flags}", peer)


def hmmlearn(prepare, most=100_000):
    return Peer("hmmlearn", prepare, most)


QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
ROWS = 1000, 1_000_000
ONE_START = hmmlearn(peers.fit, 5000)
# fmt: off
FEATURES = [
    method("score", "score model data", "log_likelihood",
           peer=hmmlearn(peers.inference("log_likelihood"))),
    Feature("score by id and date", inputs.visits, ROWS,
            lambda case: case.model.log_likelihood(case.data, by="id", time="day"),
            "score model data --by id --time day"),
    method("Viterbi", "decode model data", "viterbi", peer=hmmlearn(peers.inference("viterbi"))),
    method("posteriors", "decode model data --posteriors", "posteriors",
           peer=hmmlearn(peers.inference("posteriors"))),
    method("5 best paths", "decode model data --best 5", "best_paths", 5),
    method("5 sampled paths", "decode model data --draws 5", "sample_paths", 5),
    method("residuals", "decode model data --residuals ordinary", "residuals"),
    Feature("sample", inputs.numbers, ROWS, lambda case: case.model.sample(len(case.data)),
            "sample model --steps {size}", hmmlearn(peers.sample, 1000)),
    Feature("filter", inputs.numbers, ROWS, lambda case: case.model.stream().push(case.data),
            "filter model data"),
    method("forecast", "forecast model data --steps 10", "forecast", 10),
    Feature("online update", inputs.numbers, ROWS,
            lambda case: onegin.OnlineFit(case.model).partial_fit(case.data).finish(),
            "update model data -o updated"),
    Feature("report", inputs.numbers, ROWS,
            lambda case: case.model.report(case.data, case.folder / "report"),
            "report model data -o report"),
    fitting("fit", inputs.numbers, 100_000, ONE_START, states=5),
    fitting("choice of states", inputs.numbers, 20_000,
            hmmlearn(partial(peers.fit, states=range(2, 8)), 1000), "--quiet"),
    fitting("fit symbols", inputs.symbols, 100_000, ONE_START, states=3, family="categorical"),
    fitting("fit counts", inputs.counts, 100_000, ONE_START, states=3, family="poisson"),
    fitting("fit gamma", inputs.amounts, 100_000, states=3, family="gamma"),
    fitting("fit mixtures", inputs.mixtures, 20_000, hmmlearn(peers.fit, 1000),
            states=3, mixtures=4, covariance="diagonal"),
    fitting("fit missing values", inputs.with_gaps, 100_000, states=5),
    fitting("variational", inputs.numbers, 100_000, hmmlearn(peers.variational, 5000),
            states=5, method="variational"),
    fitting("Gibbs", inputs.amounts, 5000, states=3, method="gibbs"),
    fitting("intervals", inputs.lagged, 100_000, None, "--states 2 --lags 2 --intervals",
            states=2, lags=2, intervals=True),
    fitting("fit lags", inputs.lagged, 100_000, Peer("statsmodels", peers.lags, 1000),
            states=2, lags=2),
    fitting("fit covariates", inputs.driven, 100_000, Peer("statsmodels", peers.covariates, 1000),
            "--states 2 --covariates x1", states=2, covariates=[1]),
    fitting("fit durations", inputs.lasting, 20_000, states=3, durations="poisson"),
    fitting("fit factorial", inputs.summed, 20_000, factorial=3),
    Feature("chain fit", inputs.symbols, ROWS, lambda case: onegin.fit_chain(case.data, order=2),
            "chain fit data --order 2"),
    Feature("PageRank", inputs.links, ROWS, lambda case: onegin.pagerank(*case.ends),
            "chain rank data", Peer("SciPy", peers.pagerank)),
    Feature("classifier training", inputs.utterances, (100, 1000),
            lambda case: onegin.Classifier().fit(case.data, case.classes),
            "classify train data --by id --class word", hmmlearn(peers.classifier_training, 100)),
    Feature("classify", inputs.classified, (100, 10_000),
            lambda case: case.model.predict(case.data),
            "classify predict model data", hmmlearn(peers.classifier, 100)),
    Feature("tagger training", inputs.sentences, (1000, 500_000),
            lambda case: onegin.Tagger.train(case.data),
            "tag train data -o tagger", Peer("NLTK", peers.tagger_training, 100_000)),
    Feature("tag", inputs.sentences, (1000, 500_000),
            lambda case: case.model.tag_sentences(case.words),
            "tag predict model data", Peer("NLTK", peers.tagger, 100_000)),
    Feature("profile build", inputs.family, (20, 5000),
            lambda case: onegin.Profile.build(case.data),
            "profile build data -o profile", Peer("HMMER", peers.hmmbuild, program=True)),
    Feature("profile search", inputs.proteins, (100, 20_000),
            lambda case: case.model.search(case.data),
            "profile search model data", Peer("HMMER", peers.hmmsearch, program=True)),
    Feature("decode a code", inputs.signal, ROWS, lambda case: CODE.decode_soft(case.data),
            "code decode data --soft", Peer("libfec", peers.decoder)),
    Feature("edit distances", inputs.pairs, (100, 100_000),
            lambda case: onegin.PairHMM().distances(*case.data),
            "match data --distance", Peer("RapidFuzz", peers.distances)),
]
# fmt: on


def time_cpp(programs, feature, case):
    arguments = [f"--benchmark_filter=^features/{feature.name}/", "--benchmark_format=json"]
    environment = {**os.environ, "ONEGIN_FEATURE_INPUT": str(case.folder)}
    text = subprocess.check_output([programs / "onegin_benchmarks", *arguments], env=environment)
    return json.loads(text)["benchmarks"][0]["cpu_time"] / 1e9


def row(programs, simulated, feature, size):
    case, peer = simulated(feature.simulate, size), feature.peer
    arguments = [programs / "onegin", *feature.command.format(size=size).split()]
    run = partial(subprocess.run, arguments, cwd=case.folder, check=True, **QUIET)
    python, command = processor_seconds(partial(feature.python, case)), processor_seconds(run)
    cells = [*map(duration, [time_cpp(programs, feature, case), python, command]), "", ""]
    if peer:
        part = min(size, peer.most)
        theirs = processor_seconds(peer.prepare(simulated(feature.simulate, part))) * size / part
        lead = theirs / (command if peer.program else python)
        cells[3:] = f"{peer.name}, {duration(theirs)}", f"{lead:,.{int(lead < 10)}f}x"
    name = feature.name if size == feature.sizes[0] else ""
    return f"| {name} | {size:,} | {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--build", type=Path, default="build")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the inputs")
    options = parser.parse_args()
    os.environ["ONEGIN_THREADS"] = "1"
    warnings.simplefilter("ignore")
    print(
        "| Feature | Size | C++ | Python | Command | Peer | Lead |\n|---|--:|--:|--:|--:|---|--:|"
    )
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):

        @cache
        def simulated(simulate, size):
            folder = Path(options.keep or scratch, f"{simulate.__name__}-{size}")
            folder.mkdir(parents=True, exist_ok=True)
            return simulate(folder, size, options.seed)

        for feature in FEATURES:
            for size in (
                feature.sizes if any(word in feature.name for word in options.words) else ()
            ):
                print(row(options.build.resolve() / "bin", simulated, feature, size), flush=True)


if __name__ == "__main__":
    main()
