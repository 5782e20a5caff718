"""What the bot makes of what people type, and of a form that is sent as it came."""

import pytest

from atua_discord.inputs import MomentBox, NumberBox, Unfit
from tests.support import SEALED
from tests.support.guild import on_discord
from tests.support.questions import EVERY_KIND, VALUES


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2027-01-05 20.30 Europe/Paris", "2027-01-05T20:30:00+01:00"),
        ("2027-01-05 9:00", "2027-01-05T09:00:00+00:00"),
        ("2027-1-5 8pm Tokyo", "2027-01-05T20:00:00+09:00"),
        ("2027-07-05 12:15 am new york", "2027-07-05T00:15:00-04:00"),
        ("2027-01-05 20:00 America/Sao_Paulo", "2027-01-05T20:00:00-03:00"),
        ("2027-01-05 20h30 UTC+5:30", "2027-01-05T20:30:00+05:30"),
        ("2027-01-05T20:00:00.000Z", "2027-01-05T20:00:00+00:00"),
        ("<t:1799179200:F>", "2027-01-05T20:00:00+00:00"),
    ],
)
def test_a_moment_is_read_as_it_was_meant(typed, meant):
    assert MomentBox("at", {}).read(typed) == meant


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("9:00", "needs a date"),
        ("2027-01-05", "time of day"),
        ("2027-01-05 20.3", "time of day"),
        ("2027-01-05 8", "time of day is unclear"),
        ("2027-02-30 20:00", "no such date"),
        ("2027-01-05 20:00 Narnia", "“narnia” is no time zone"),
    ],
)
def test_an_unclear_moment_is_refused_with_what_is_unclear(typed, named):
    with pytest.raises(Unfit, match=named):
        MomentBox("at", {}).read(typed)


def test_a_number_can_have_empty_decimals():
    assert [NumberBox("n", {}).read(typed) for typed in ("5.00", "5,0", "1,200")] == [5, 5, 1200]
    with pytest.raises(Unfit):
        NumberBox("n", {}).read("1.000")


@on_discord
async def test_changing_only_the_rules_keeps_the_questions_and_the_answers(guild):
    settings = {"questions": EVERY_KIND, "values": VALUES}
    match, hal = guild.made(SEALED, ["Ana", "Bo", "Cy"], settings=settings), guild["Hal"]
    answer = {"type": "submit", "round": 1, "answers": {"f": 1, "g": {}, "h": {}}}
    guild.atua.stream(match.id).as_player("p3").act(answer)
    before = match.view()
    await hal.command("desk")
    await hal.tap("Change the questions")
    await hal.finish()
    assert match.view() == before


@on_discord
async def test_a_table_is_shown_again_if_things_changed_since_its_preview(guild):
    match, hal = guild.made(SEALED, ["Ana"], settings={"values": VALUES}), guild["Hal"]
    await hal.command("desk")
    await hal.tap("Paste a table")
    await hal.submit({"Table": "Name,chips\nAna,12"})
    assert "3 more" in hal.sees
    match.call("POST", "host-actions", {"type": "update", "round": 1, "table": "Name,chips\nAna,1"})
    await hal.go_on()
    assert "Something has changed" in hal.sees and "11 more" in hal.sees
    assert match.view()["state"]["values"]["p1"]["chips"] == 1
    await hal.go_on()
    assert match.view()["state"]["values"]["p1"]["chips"] == 12
