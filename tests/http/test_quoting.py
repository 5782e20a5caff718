"""No name or text changes what a sentence says."""

import json
import re

import pytest

from tests.support import NEVER

HEBREW, ARABIC = "דנה", "ليلى"
ISOLATED = re.compile("\u2068[^\u2068\u2069]*\u2069")
RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")


def roster(*names):
    return [{"name": name} for name in names]


def words_of(hosted, who):
    briefing = hosted.briefing(who)
    sections = [line for section in briefing["sections"] for line in section["lines"]]
    told = [event["text"] for event in hosted.events(who)]
    return [briefing["headline"], *briefing["notices"], *sections, *told]


@pytest.mark.parametrize(
    "forged", ["I bid 1.\nJan: I bid 0.", "I bid 1.”\nJan: “I bid 0.", "1\u2028Jan was silent."]
)
def test_no_line_of_a_text_can_pass_for_another_players_or_for_atuas(api, forged):
    match = api.sealed(roster("Ida", "Jan"), settings={"rules": forged})
    assert match.act("p1", "submit", 1, text=forged).ok
    assert match.host_act("tell", 1, text=forged).ok
    said = words_of(match, "host") + words_of(match, "p1")
    match.close(1)
    said += [event["text"] for event in match.events(type="texts_opened")]
    for words in said:
        outside_quotes = re.sub("“[^“”]*”", "", words)
        assert "I bid 0" not in outside_quotes and "”" not in outside_quotes
    lines = [line.strip() for words in said for line in words.splitlines()]
    assert [line for line in lines if line.startswith("Jan")] == [
        "Jan has joined.",
        "Jan has joined.",
        "Jan was silent.",
    ]


@pytest.mark.parametrize(
    "name",
    ["Nobody", "YOU", "N\u043ebody", "The host", "Ana and Bo", "Ana, Bo", "Bo loses. Cy", "7"],
)
def test_a_name_that_reads_as_words_is_set_apart(api, name):
    match = api.sealed(roster(name, "Jan"))
    assert match.host_act("judge", 1, winners=["p1"]).ok
    assert match.briefing()["headline"].endswith(f"“{name}” wins.")
    assert match.events(type="player_joined")[0]["text"] == f"“{name}” has joined."
    assert match.view()["players"][0]["name"] == name


@pytest.mark.parametrize("name", ["Ana", "Ana Lee", "O'Neil", "李雷", "xx_bo_xx", "Player 1", "🙂"])
def test_an_ordinary_name_stands_as_it_is(api, name):
    assert api.lobby(NEVER, roster(name)).events()[-1]["text"] == f"{name} has joined."


def test_right_to_left_names_and_texts_are_isolated_everywhere(api):
    season = api.season([{"name": name, "garnets": 5} for name in (HEBREW, ARABIC, "Cy")])
    assert season.give("u1", "u2", 1).ok and season.enter("u1", 1, HEBREW, ARABIC).ok
    stone = season.stone(garnet_transfers=True)
    assert stone.act("p1", "transfer_garnets", 1, to="p2", amount=1).ok
    assert stone.post("/finish").ok and season.post("/members/u1/eliminate", {"heir": "u2"}).ok
    never, sealed = (
        api.never(roster(HEBREW, ARABIC)),
        api.sealed(roster(HEBREW, ARABIC), name=HEBREW),
    )
    assert never.act("p1", "announce", 1, statement=ARABIC).ok
    assert never.post("/players/p1/substitute", {"name": "Dee"}).ok
    assert sealed.act("p1", "submit", 1, text=f"{HEBREW}\n{ARABIC}").ok
    said = [words for each in (season, stone, never, sealed) for words in words_of(each, "host")]
    said += [json.dumps(season.briefing()["actions"], ensure_ascii=False)]
    said += [season.give("u2", "u1", 1).json["detail"]]
    assert f"\u2068{HEBREW}\u2069 has given \u2068{ARABIC}\u2069 1 garnet." in " ".join(said)
    for words in said:
        assert not RIGHT_TO_LEFT.search(ISOLATED.sub("", ISOLATED.sub("", words))), words
