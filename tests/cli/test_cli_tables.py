"""Tables as people save them. A plain forward algorithm says what each should score."""

import datetime
import gzip
import math
import random

import pytest

START = [0.7, 0.3]
MOVES = [[0.9, 0.1], [0.3, 0.7]]
MEANS = [500, 2500]
VARIANCE = 1e6
MODEL = {
    "columns": ["sales"],
    "start": START,
    "transitions": MOVES,
    "emissions": {"family": "gaussian", "means": MEANS, "variances": [VARIANCE] * 2},
}
SALES = [1234.5, 980.25, -12.5, 2750.0, 3100.75, 2999.5, 410.0, 15.5, 1800.25, 2400.5, 77.0, 5.25]
DAYS = [datetime.date(2025, 1, 8) + datetime.timedelta(days) for days in range(len(SALES))]


def expected(*sequences):
    total = 0
    for values in sequences:
        predicted = START
        for value in values:
            weights = [
                weight
                if value is None
                else weight
                * math.exp(-((value - mean) ** 2) / 2 / VARIANCE)
                / math.sqrt(2 * math.pi * VARIANCE)
                for weight, mean in zip(predicted, MEANS, strict=True)
            ]
            total += math.log(sum(weights))
            predicted = [
                sum(weights[i] * MOVES[i][j] for i in range(2)) / sum(weights) for j in range(2)
            ]
    return pytest.approx(total, rel=1e-11)


def lines(header, row, days=DAYS, sales=SALES, end="\n"):
    rows = [row(day, value) for day, value in zip(days, sales, strict=True)]
    return end.join([*([header] if header else []), *rows]) + end


def european(value):
    return f"{value:,.2f}".translate(str.maketrans(",.", ".,"))


CLEAN = lines("date,sales", "{},{}".format)
SAME_AS_CLEAN = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "points for thousands": lines("date;sales", lambda d, v: f"{d};{european(v)}"),
    "quoted decimal commas": lines("date,sales", lambda d, v: f'{d},"{european(v)}"'),
    "commas for thousands": lines("date,sales", '{},"{:,}"'.format),
    "spaces for thousands": lines("date;sales", lambda d, v: f"{d};{v:,}".replace(",", "\u202f")),
    "currency": lines("date,sales", lambda d, v: f"{d},${v}" if v > 0 else f"{d},(${-v})"),
    "aligned": lines("  date          sales", "  {}   {:>9}  ".format),
    "aligned with commas": lines("date  sales", "{}  {:>9,}".format),
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "all quoted": lines('"date","sales"', '"{}","{}"'.format),
    "padded": lines(" Date , SALES ", " {} , {} ".format),
    "title": "Sales, by day, of the shop\n\n" + CLEAN,
    "padded title": "Sales report,\n,\n" + CLEAN,
    "comments": "# made on Monday\n# by the till\n" + CLEAN,
    "numpy header": lines("# date sales", "{} {:.18e}".format),
    "no header": lines("", "{},{}".format),
    "one column": lines("sales", "{1}".format),
    "one column without header": lines("", "{1}".format),
    "one column of decimal commas": lines("sales", lambda d, v: str(v).replace(".", ",")),
    "empty rows": CLEAN.replace("\n", "\n\n,\n"),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "pandas index": lines(",date,sales", lambda d, v: f"{d.day - 8},{d},{v}"),
    "R row names": lines('"date" "sales"', lambda d, v: f'"{d.day}" {d} {v}'),
    "other order": lines("sales,date", "{1},{0}".format),
    "newest first": lines("date,sales", "{},{}".format, DAYS[::-1], SALES[::-1]),
    "newest first by day": lines("date,sales", "{:%d/%m/%Y},{}".format, DAYS[::-1], SALES[::-1]),
    "newest year first": lines("year,sales", "{},{}".format, range(2011, 1999, -1), SALES[::-1]),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.fixture
def score(onegin):
    onegin.write("model.json", MODEL)
    return lambda text, *options: onegin.json(
        "score", "model.json", onegin.write("data.csv", text), *options
    )


@pytest.fixture
def refusal(onegin):
    onegin.write("model.json", MODEL)
    return lambda text, *options: onegin.error(
        "score", "model.json", onegin.write("data.csv", text), *options
    )


@pytest.mark.parametrize("kind", SAME_AS_CLEAN)
def test_a_table_reads_as_its_clean_form(onegin, score, kind):
    assert score(SAME_AS_CLEAN[kind])["log_likelihood"] == expected(SALES)
    emissions = onegin.json("fit", "data.csv", "--states", 1)["model"]["emissions"]
    assert emissions["means"] == [[pytest.approx(sum(SALES) / len(SALES))]]
    assert len(onegin.table("decode", "model.json", "data.csv")) == len(SALES)


@pytest.mark.parametrize("mark", ["", '""', "NA", "NaN", "#N/A", "null", "n/a", "None"])
def test_marks_for_a_missing_value(score, mark):
    assert score(CLEAN.replace("980.25", mark))["log_likelihood"] == expected(
        [SALES[0], None, *SALES[2:]]
    )


def test_an_empty_row_is_a_step_only_where_nothing_indexes_the_rows(score):
    result = score("sales,other\n900,7\n,\n2000,3\n100,5\n,\n")
    assert result["log_likelihood"] == expected([900, None, 2000, 100])
    assert "line 3" in result["warnings"][0]


@pytest.mark.parametrize(("delimiter", "mark"), [(",", "."), (";", ","), ("  ", ".")])
def test_numbers_are_read_to_the_bit(onegin, delimiter, mark):
    seed = 7
    print("seed", seed)
    generator = random.Random(seed)
    cells = [
        "9007199254740993",
        "9007199254740992.5",
        "4503599627370496.5",
        "0.000000000000000001",
        "9999999999999999999",
    ]
    for _ in range(4000):
        digits = "".join(generator.choices("0123456789", k=generator.randint(1, 22)))
        point = generator.randint(1, len(digits))
        cells.append(generator.choice(["", "-"]) + digits[:point] + "." + digits[point:])
        cells.append(f"{cells[-1]}e{generator.randint(-24, 24):+03}")
    # Under these emissions, the log-likelihood of a sequence of one row is its value.
    onegin.write(
        "model.json", {"transitions": [[1]], "emissions": {"family": "precomputed", "states": 1}}
    )
    rows = [f"{cell.replace('.', mark)}{delimiter}{row}\n" for row, cell in enumerate(cells)]
    onegin.write("data.csv", f"x{delimiter}id\n" + "".join(rows))
    result = onegin.json("score", "model.json", "data.csv", "--by", "id", "--per-sequence")
    assert [float(value) for value in result["log_likelihoods"]] == [float(cell) for cell in cells]


@pytest.mark.parametrize("threads", [1, 3])
def test_quotes_and_line_numbers_hold_across_chunks(onegin, score, refusal, threads):
    values = [SALES[row % 7] + row % 100 for row in range(60000)]
    text = "note,sales,id\r\n" + "".join(
        f'"say ""a,b""\n{row}",{value},s{row % 2}\r\n\r\n' for row, value in enumerate(values)
    )
    options = ("--by", "id", "--threads", threads)
    assert score(text, *options)["log_likelihood"] == expected(values[::2], values[1::2])
    rows = onegin.table("decode", "model.json", "data.csv", *options)
    assert [row["note"] for row in rows] == [f'say "a,b"\n{row}' for row in range(len(values))]
    assert 'line 180002, column "sales": "oops"' in refusal(text + "x,oops,s0\n", *options)


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y%m%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%y",
        "%d %b %Y",
        '"%B %d, %Y"',
        "%Y-%m-%dT23:30:00Z",
        "%Y-%m-%d 09:15:00.250+05:30",
        "%m/%d/%Y 1:05 PM",
    ],
)
def test_time_orders_the_rows_and_a_gap_is_missing_steps(score, form):
    kept = [9, 0, 11, 3, 1, 2, 8, 7, 10, 6]
    text = "date,sales\n" + "".join(f"{DAYS[row].strftime(form)},{SALES[row]}\n" for row in kept)
    result = score(text, "--time", "date")
    assert result["log_likelihood"] == expected([*SALES[:4], None, None, *SALES[6:]])
    assert "line 11" in result["warnings"][0] and "2 steps of 1 day" in result["warnings"][0]
    assert score(text, "--time", "date", "--gaps", "ignore")["log_likelihood"] == expected(
        SALES[:4] + SALES[6:]
    )


@pytest.mark.parametrize(
    "times",
    [
        ["2024Q3", "2024Q4", "2025Q1", "2025Q3", "2025Q4"],
        ["Q3 2024", "Q4 2024", "Q1 2025", "Q3 2025", "Q4 2025"],
        ["2023-12-31", "2024-01-31", "2024-02-29", "2024-04-30", "2024-05-31"],
        ["Nov 2024", "Dec 2024", "Jan 2025", "Mar 2025", "Apr 2025"],
        [202411, 202412, 202501, 202503, 202504],
        ["2025-01-09", "2025-01-10", "2025-01-13", "2025-01-15", "2025-01-16"],
        [45666, 45667, 45670, 45672, 45673],
        ["2025-01-06", "2025-01-13", "2025-01-20", "2025-02-03", "2025-02-10"],
        [
            "2025-03-30T00:00+01:00",
            "2025-03-30T01:00+01:00",
            "2025-03-30T03:00+02:00",
            "2025-03-30T05:00+02:00",
            "2025-03-30T06:00+02:00",
        ],
        [0.1, 0.2, 0.3, 0.5, 0.6],
    ],
)
def test_each_calendar_has_its_own_regular_step(score, times):
    result = score(lines("date,sales", "{},{}".format, times, SALES[:5]), "--time", "date")
    assert result["log_likelihood"] == expected([*SALES[:3], None, *SALES[3:5]])


def test_irregular_and_repeated_times_are_reported(score):
    result = score(
        lines("t,sales", "{},{}".format, [1, 2.7, 2.7, 3.1, 9.9], SALES[:5]), "--time", "t"
    )
    assert result["log_likelihood"] == expected(SALES[:5])
    assert "line 4" in result["warnings"][0] and "repeats" in result["warnings"][0]
    assert "not evenly spaced" in result["warnings"][1]


def test_an_ambiguous_date_needs_its_option(score, refusal):
    text = "date,sales\n01/02/2025,100\n02/01/2025,2000\n03/01/2025,3000\n"
    assert "--dates day-first" in refusal(text, "--time", "date")
    options = ("--time", "date", "--gaps", "ignore", "--dates")
    assert score(text, *options, "day-first")["log_likelihood"] == expected([2000, 3000, 100])
    assert score(text, *options, "month-first")["log_likelihood"] == expected([100, 2000, 3000])


def test_an_ambiguous_number_needs_its_option(score, refusal):
    text = "t;sales\n1;1,250\n2;980\n"
    assert '"1,250" may be 1250 or 1.25' in refusal(text)
    assert score(text, "--decimal", "point")["log_likelihood"] == expected([1250, 980])
    assert score(text, "--decimal", "comma")["log_likelihood"] == expected([1.25, 980])


@pytest.mark.parametrize("encoding", ["utf-16", "windows-1252"])
def test_other_encodings_need_their_option(score, refusal, encoding):
    text = lines("café,sales", "{},{}".format).encode(encoding)
    assert "--encoding" in refusal(text)
    assert score(text, "--encoding", encoding)["log_likelihood"] == expected(SALES)


def test_interleaved_ids_are_grouped_and_decoded_in_place(onegin, score):
    ids = ["007", "7", "NA"] * 4
    result = score(lines("id,sales", "{},{}".format, ids), "--by", "ID", "--per-sequence")
    assert result["ids"] == ids[:3]
    assert result["log_likelihoods"] == [expected(SALES[first::3]) for first in range(3)]
    together = onegin.table("decode", "model.json", "data.csv", "--by", "id", "--posteriors")
    assert [float(row["sales"]) for row in together] == SALES
    score(lines("id,sales", "{},{}".format, ids[1::3], SALES[1::3]))
    alone = onegin.table("decode", "model.json", "data.csv", "--posteriors")
    assert [float(row["p_1"]) for row in together[1::3]] == pytest.approx(
        [float(row["p_1"]) for row in alone]
    )


def test_each_file_is_a_sequence_whatever_its_dialect(onegin, score):
    other = onegin.write("other.csv", "Sales;date\n10,5;2025-01-01\n2000;2025-01-02\n")
    assert score(CLEAN, other)["log_likelihood"] == expected(SALES, [10.5, 2000])
    assert onegin.score("model.json", "-", other, input=CLEAN) == expected(SALES, [10.5, 2000])


def test_weights_count_sequences_again(score):
    text = "id,w,sales\na,2,100\na,2,900\nb,1,2500\n"
    assert score(text, "--by", "id", "--weights", "w")["log_likelihood"] == expected(
        [100, 900], [100, 900], [2500]
    )


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (
            CLEAN.replace("1234.5", "oops"),
            [],
            'data.csv, line 2, column "sales": "oops" is not a number',
        ),
        (
            CLEAN.replace("410.0", "inf"),
            [],
            'data.csv, line 8, column "sales": inf is not a finite',
        ),
        (CLEAN.replace(",410.0", ""), [], "line 8: the row has only 1 of the table's 2 columns"),
        (CLEAN.replace("410.0", "410,5"), [], "line 8: the row has more than"),
        (CLEAN.replace("410.0", '"410'), [], 'line 8, column "sales": a quote is never closed'),
        (CLEAN + "Total,15000\n", [], "line 14: a row of totals"),
        (CLEAN.replace("sales", "units"), [], 'no column "sales"; it has "date", "units"'),
        (CLEAN, ["--by", "shop"], 'no column "shop"'),
        (
            CLEAN.replace("2025-01-10", ""),
            ["--time", "date"],
            'line 4, column "date": the time is missing',
        ),
        (CLEAN.replace("01-10", "02-30"), ["--time", "date"], '"2025-02-30" is not a date'),
        ("t,sales\n1,5\n2,6\n3,7\n9e12,8\n", ["--time", "t"], "too many to fill"),
        ("id,w,sales\na,1,5\na,2,6\n", ["--by", "id", "--weights", "w"], 'line 3, column "w"'),
        ("date,sales\n", [], "no rows"),
        ("", [], "is empty"),
        (gzip.compress(CLEAN.encode())[:-20], [], "damaged or cut short"),
    ],
)
def test_a_bad_table_is_refused_with_place_and_cause(refusal, text, options, message):
    error = refusal(text, *options)
    assert message in error
    assert error.count("\n") == 1


def test_names_match_in_any_case_and_script(onegin):
    onegin.write("model.json", MODEL | {"columns": ["выручка дня"]})
    text = CLEAN.replace("sales", "ВЫРУЧКА_Дня")
    assert onegin.score("model.json", "-", input=text) == expected(SALES)


def test_a_lone_quote_between_tabs_is_text(score):
    assert score(lines("mark\tsales", '"\t{1}'.format))["log_likelihood"] == expected(SALES)


def test_limits(refusal):
    assert "limit of 16 MB" in refusal("sales\n1\n" + "9" * 40_000_000)
    assert "limit of 10000 columns" in refusal("a," * 200_000 + "sales\n")
    megabyte = gzip.compress(("1," + "x" * 1000 + "\n").encode() * 1000)
    assert "when decompressed" in refusal(gzip.compress(b"sales,note\n") + megabyte * 300)


def test_a_fit_too_large_to_hold_is_refused(onegin):
    wide = "\n".join(",".join([cell] * 5000) for cell in ["x", "1.5", "7", "2"])
    assert "at most 4096 columns" in onegin.error("fit", onegin.write("wide.csv", wide))
    message = onegin.error("fit", onegin.write("data.csv", CLEAN), "--mixtures", 10**8)
    assert "limit of 65535" in message


@pytest.mark.parametrize("slip", ["Sun", "sun."])
def test_a_symbol_typed_in_two_ways_is_reported(onegin, slip):
    data = onegin.write("data.csv", f"weather\nsun\nrain\n{slip}\nsun\nrain\n")
    assert f'"{slip}"' in onegin.json("fit", data, "--states", 1)["warnings"][0]
