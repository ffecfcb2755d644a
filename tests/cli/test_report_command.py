import datetime
import json
import re
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pytest

SECTIONS = [
    "Series",
    "States",
    "Transitions",
    "Distributions",
    "Durations",
    "Residuals",
    "Training",
    "Choice of states",
    "Parameters",
]


class Page(HTMLParser):
    """The tags of a page, and its texts by the tag that holds them. Each tag must be closed."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.open = [], [], []
        self.feed(html)
        assert self.open == []
        numbers = " ".join(value for _, attributes in self.tags for value in attributes.values())
        assert not re.search(r"\b(nan|inf)\b", numbers)
        self.text = " ".join(text for tag, text in self.texts if tag != "style")

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag not in ("meta", "br"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, text):
        if self.open:
            self.texts.append((self.open[-1], text))

    def within(self, tag):
        return [text for holder, text in self.texts if holder == tag]


def report(onegin, *arguments):
    return Page(onegin.run("report", *arguments).stdout)


def fitted(onegin, data, *options):
    onegin.run("fit", data, "--effort", 0.1, "-o", "model.json", *options)
    return report(onegin, "model.json", data)


@pytest.fixture
def machine(onegin, examples):
    """The page of a plain fit."""
    data = examples / "machine.csv"
    onegin.run("fit", data, "--effort", 0.2, "-o", "model.json")
    assert onegin.run("report", "model.json", data, "-o", "report.html").stdout == ""
    return (onegin.folder / "report.html").read_text()


def test_a_plain_fit_gets_every_section(onegin, examples, machine):
    page = Page(machine)
    assert page.within("h2") == SECTIONS
    assert not [tag for tag, attributes in page.tags if attributes.get("class") == "omitted"]
    assert {"minute", "iteration", "criterion"} <= set(page.within("text"))
    assert "chosen" in page.within("td")
    assert f"{onegin.score('model.json', examples / 'machine.csv'):.4f}" in page.text


def test_the_fit_writes_the_same_page_even_from_a_pipe(onegin, examples, machine):
    text = (examples / "machine.csv").read_text()
    onegin.run("fit", "-", "--effort", 0.2, "--threads", 1, "--report", "own.html", input=text)
    own = (onegin.folder / "own.html").read_text()
    assert own == machine.replace("machine.csv", "Hidden Markov model")


def test_the_page_refers_to_nothing_outside_itself(machine):
    page = Page(machine)
    loaders = {"script", "link", "img", "image", "iframe", "object", "embed", "use", "a", "base"}
    assert not loaders & {tag for tag, _ in page.tags}
    assert not re.search(r"//|@import|@font-face|href|src=|\son\w+=", machine)
    ids = [attributes["id"] for _, attributes in page.tags if "id" in attributes]
    assert len(set(ids)) == len(ids)
    assert set(re.findall(r"url\((.*?)\)", machine)) <= {"#" + name for name in ids}


MEASURE = """<script>
const box = element => element.getBoundingClientRect();
const shown = selector => [...document.querySelectorAll(selector)].filter(one => box(one).height);
document.title = JSON.stringify({
  paper: getComputedStyle(document.body).backgroundColor,
  ink: getComputedStyle(document.querySelector("path[stroke=currentColor]")).stroke,
  overflow: Math.max(...shown("text, h2, p, .table").map(one => box(one).right))
    - box(document.documentElement).right,
  smallest: Math.min(...shown("text").map(one => Math.max(box(one).height, box(one).width))),
  charts: shown("svg[role=img]").length,
  requests: performance.getEntriesByType("resource").length,
});
</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
@pytest.mark.parametrize(("width", "dark"), [(1100, False), (360, True)])
def test_chromium_lays_the_page_out(onegin, machine, width, dark):
    page = onegin.folder / "measured.html"
    page.write_text(f"{machine}<style>html {{ width: {width}px }}</style>{MEASURE}")
    command = ["chromium", "--headless", "--no-sandbox", "--disable-background-networking"]
    command += [f"--user-data-dir={onegin.folder / 'profile'}", "--window-size=1200,800"]
    command += ["--host-resolver-rules=MAP * ~NOTFOUND"]
    command += [f"--blink-settings=preferredColorScheme={int(not dark)}", "--dump-dom"]
    dump = subprocess.run([*command, page.as_uri()], capture_output=True, text=True, timeout=120)
    seen = json.loads(re.search("<title>(.*)</title>", dump.stdout)[1])
    paper, ink = (np.mean(list(map(int, re.findall(r"\d+", seen[k])))) for k in ("paper", "ink"))
    assert (ink - paper if dark else paper - ink) > 180
    assert seen["overflow"] <= 0
    assert seen["smallest"] >= 11
    assert seen["charts"] == machine.count('role="img"') > 15
    assert seen["requests"] == 0


def test_names_and_symbols_stay_text(onegin):
    column, symbol, state, sequence = '<i>"a"&b', "<script>", "</svg>&lt;", "'><hr>"
    rows = [f"{sequence if row < 20 else 'b'},{(symbol, 'x')[row % 2]}" for row in range(40)]
    onegin.write("<u>.csv", 'id,"<i>""a""&b"\n' + "\n".join(rows))
    model = {
        "states": [state, "other"],
        "by": "id",
        "columns": [{"name": column, "symbols": [symbol, "x"]}],
        "transitions": [[0.5, 0.5], [0.5, 0.5]],
        "emissions": {"family": "categorical", "probabilities": [[0.9, 0.1], [0.2, 0.8]]},
    }
    page = report(onegin, onegin.write("model.json", model), "<u>.csv")
    assert not {"i", "script", "hr", "u"} & {tag for tag, _ in page.tags}
    assert {column, symbol, state} <= set(page.within("text"))
    assert f"Sequence {sequence}" in page.within("h3")
    assert page.within("title") == ["<u>.csv"]


def test_a_million_rows_stay_small_and_get_a_close_up(onegin, examples):
    onegin.run("sample", examples / "machine.json", "--steps", 10**6, "-o", "long.csv")
    html = onegin.run("report", examples / "machine.json", "long.csv").stdout
    assert len(html.encode()) < 500_000
    assert re.fullmatch(r"The first \d+ steps", Page(html).within("h3")[0])
    assert "only the first 100000 steps are checked" in html


def test_a_large_model_says_what_is_left_out(onegin):
    random = np.random.default_rng(1)
    model = {
        "columns": [f"c{column}" for column in range(9)],
        "by": "sequence",
        "transitions": random.dirichlet(np.ones(50), 50).tolist(),
        "emissions": {
            "family": "gaussian",
            "means": random.normal(size=(50, 9)).tolist(),
            "variances": np.ones((50, 9)).tolist(),
        },
    }
    onegin.write("model.json", model)
    onegin.run("sample", "model.json", "--steps", 1000, "--sequences", 7, "-o", "data.csv")
    html = onegin.run("report", "model.json", "data.csv").stdout
    assert len(html.encode()) < 2_000_000
    for part in ("6 of the 9 columns", "4 of the 7 sequences", "8 of the 50 states", "a record"):
        assert part in html
    page = report(onegin, "model.json", "data.csv", "--draw", "c8", "--sequences", "6")
    assert page.within("h3")[0] == "Sequence 6"
    assert "c8" in page.within("text") and "c0" not in page.within("text")
    assert 'no column "c9"' in onegin.error("report", "model.json", "data.csv", "--draw", "c9")


@pytest.mark.parametrize(
    ("step", "options", "ticks"),
    [
        ({"days": 7}, [], ["2020", "2021", "2022", "2023"]),
        ({"days": 1}, ["--time", "date"], ["2019-12", "2020-01", "2020-02"]),
        ({"minutes": 5}, ["--time", "date"], ["03:00", "06:00", "09:00"]),
    ],
)
def test_dates_stand_on_the_axis(onegin, step, options, ticks):
    values = np.random.default_rng(2).normal(size=200)
    first, step = datetime.datetime(2019, 11, 20, 1), datetime.timedelta(**step)
    rows = [f"{first + step * row},{values[row]}" for row in range(200) if not 50 < row < 60]
    data = onegin.write("data.csv", "\n".join(["date,x", *rows]))
    assert " ".join(ticks) in " ".join(fitted(onegin, data, "--states", 1, *options).within("text"))


def test_the_intervals_are_those_that_the_fit_would_give(onegin, reference):
    data = reference / "earthquakes/earthquakes.csv"
    options = ["--family", "poisson", "--states", 2]
    computed = fitted(onegin, data, *options)
    recorded = fitted(onegin, data, *options, "--intervals", "--level", 0.9)
    for page, level in ((computed, 0.95), (recorded, 0.9)):
        assert f"{level:.0%} interval" in page.text
        margins = onegin.json("fit", data, *options, "--intervals", "--level", level)["intervals"]
        shown = np.array([text.split(" to ") for text in page.within("small")], float)
        for margin in margins:
            if not margin["name"].startswith("start"):
                assert abs(shown - [margin["lower"], margin["upper"]]).max(axis=1).min() < 2e-3


@pytest.mark.parametrize(
    "options",
    [
        "--states 2 --columns power --covariates vibration",
        "--states 2 --columns power --lags 1 --mean-adjusted shared",
        "--states 2 --columns power --durations negative-binomial",
        "--factorial 2",
        "--coupled",
    ],
)
def test_a_structure_shows_each_interval_under_its_estimate(onegin, examples, options):
    options = [*options.split(), "--intervals", "--resamples", 4, "--effort", 0.1]
    fit = onegin.json("fit", examples / "machine.csv", *options, "--report", "page.html")
    html = (onegin.folder / "page.html").read_text()
    shown = np.array(re.findall(r"<td>([^<]+)<br><small>(\S+) to (\S+)</small>", html), float)
    for margin in fit["intervals"]:
        if margin["basis"] == "information" and "start" not in margin["name"]:
            cell = [margin[key] for key in ("estimate", "lower", "upper")]
            assert np.isclose(shown, cell, rtol=1e-4, atol=1e-4).all(axis=1).any(), margin


def test_other_data_get_no_intervals(onegin, examples, machine):
    lines = (examples / "machine.csv").read_text().splitlines()
    page = report(onegin, "model.json", onegin.write("part.csv", "\n".join(lines[:100])))
    assert "fitted to other data" in page.text
    assert "not the maximum-likelihood fit" in page.text and not page.within("small")


@pytest.mark.parametrize(
    "options",
    [
        "--states 1",
        "--states 2 --mixtures 2",
        "--states 2 --order 2",
        "--states 2 --durations poisson",
        "--states 2 --columns power --covariates vibration",
        "--states 2 --columns power --lags 1 --regressors vibration",
        "--states 2 --columns power --lags 1 --mean-adjusted shared",
        "--states 2 --family power=gamma,vibration=von-mises",
        "--states 2 --method gibbs --draws 20 --burn-in 5",
        "--factorial 2",
        "--coupled",
    ],
)
def test_each_kind_of_model_gets_a_page(onegin, examples, options):
    page = fitted(onegin, examples / "machine.csv", *options.split())
    assert page.within("h2") == SECTIONS
    assert {"density", "normal quantile"} <= set(page.within("text"))


@pytest.mark.parametrize(
    "rows", ["1,2", "NA,NA\nNA,NA\nNA,1", "5,5\n5,5\n5,5", "1e100,-1e-100\n0,0"]
)
def test_scant_data_get_a_page(onegin, examples, rows):
    data = onegin.write("data.csv", f"power,vibration\n{rows}\n")
    assert "Parameters" in report(onegin, examples / "machine.json", data).within("h2")


def test_a_genome_gets_its_positions_and_symbols(onegin, reference):
    page = fitted(onegin, reference / "lambda_phage/lambda.fa", "--states", 2)
    assert {"A", "C", "G", "T", "position", "40000"} <= set(page.within("text"))


def test_a_failure_leaves_no_page(onegin, examples, machine):
    model = json.loads((onegin.folder / "model.json").read_text())
    model["training"]["converged"] = "yes"
    arguments = [onegin.write("bad.json", model), examples / "machine.csv", "-o", "new.html"]
    assert re.search(r"bad.json, line \d+.*true or false", onegin.error("report", *arguments))
    assert not (onegin.folder / "new.html").exists()
