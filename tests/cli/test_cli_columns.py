"""What the columns of a table are taken for when no option says."""

import datetime
import random

import pytest

STEPS = 300


def day(number):
    return datetime.date(2024, 1, 1) + datetime.timedelta(number)


def level(step, generator):
    """Simulated: two states that take turns of 30 steps."""
    return round(generator.gauss(3 * (step // 30 % 2), 1), 3)


def with_text(text_at):
    generator = random.Random(0)
    rows = (f"{level(step, generator)},{text_at(step)}\n" for step in range(STEPS))
    return "level,text\n" + "".join(rows)


@pytest.mark.parametrize(
    "text_at",
    [
        lambda step: f"call about order {step}" if step % 4 else "ok",
        lambda step: {7: "new battery", 99: "door left open"}.get(step, ""),
        lambda step: f"A{step}" if step else "",
    ],
)
def test_free_text_is_left_out(onegin, text_at):
    data = onegin.write("data.csv", with_text(text_at))
    fit = onegin.json("fit", data)
    assert (fit["columns"], fit["states"]) == (["level"], 2)
    assert 'left out, as free text: "text"' in fit["warnings"][0]
    for asked in (["--columns", "level,text"], ["--family", "text=categorical"]):
        assert onegin.json("fit", data, "--states", 1, *asked)["columns"] == ["level", "text"]


@pytest.mark.parametrize(
    "text_at",
    [
        lambda step: ["light rain", "heavy rain", "sun"][step % 3],
        lambda step: "low battery" if step % 50 == 0 else "",
        lambda step: f"word{step}" if step % 3 == 0 else "the",
    ],
)
def test_categories_and_words_are_modelled(onegin, text_at):
    fit = onegin.json("fit", onegin.write("data.csv", with_text(text_at)), "--states", 1)
    assert fit["columns"] == ["level", "text"]


def warnings_for(onegin, pairs, *options):
    generator = random.Random(0)
    rows = (f"{level(step, generator)},{shop},{day(step)}\n" for shop, step in pairs)
    data = onegin.write("data.csv", "level,shop,date\n" + "".join(rows))
    return onegin.run("fit", data, "--states", 1, *options).stderr


@pytest.mark.parametrize("shops", [(101, 102, 205), ("north", "south")])
@pytest.mark.parametrize("interleaved", [False, True])
def test_a_forgotten_by_is_named(onegin, shops, interleaved):
    pairs = sorted(
        ((shop, step) for shop in shops for step in range(60)), key=lambda pair: pair[interleaved]
    )
    assert "give --by shop" in warnings_for(onegin, pairs)
    assert warnings_for(onegin, pairs, "--by", "shop") == ""


def test_a_forgotten_time_is_named(onegin):
    pairs = [("north", step) for step in (*range(30, 60), *range(30))]
    message = warnings_for(onegin, pairs, "--by", "shop")
    assert 'line 32, column "date": the date goes back' in message
    assert "--time date" in message
    assert warnings_for(onegin, pairs, "--by", "shop", "--time", "date") == ""


@pytest.mark.parametrize("command", ["decode", "filter"])
def test_running_text_takes_the_name_of_the_models_column(onegin, command):
    balls = onegin.write("balls.csv", "ball\nred\nwhite\nred\n")
    onegin.run("fit", balls, "--states", 1, "-o", "model.json")
    rows = onegin.table(command, "model.json", "-", "--format", "words", input="red white red\n")
    assert [row["ball"] for row in rows] == ["red", "white", "red"]
