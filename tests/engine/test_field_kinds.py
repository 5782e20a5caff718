"""Rankings, what a form warns of, and the host's form for each kind of field."""

import pytest

from atua_engine.errors import Invalid
from atua_engine.testing import Referee
from tests.support import SEALED
from tests.support.questions import EVERY_KIND, VALUES

COLOURS = {"name": "best", "kind": "choice", "options": ["Red", "Blue", "Green"]}


def asking(*fields, players=3, **settings):
    question = {"text": "Well?", "fields": fields, "shows": "totals"}
    return Referee(SEALED, players, {"questions": [question], **settings})


def closed_with(game, *answers):
    for player, answer in zip(game.players, answers, strict=False):
        game.act(player, "submit", answers={"best": answer})
    game.close()
    return (
        next(e for e in game.feed() if e["type"] == t) for t in ("answers_shown", "answers_opened")
    )


def test_a_full_ranking_has_places_and_no_totals():
    rankings = ["Red", "Blue", "Green"], ["Red", "Green", "Blue"], ["Blue", "Green", "Red"]
    shown, opened = closed_with(game := asking(COLOURS | {"count": [3, 3]}), *rankings)
    places = {"best": {"Red": [2, 0, 1], "Blue": [1, 1, 1], "Green": [0, 2, 1]}}
    for data in (shown, opened, opened["questions"][0]):
        assert (data["places"], data["totals"]) == (places, {})
    assert "Red (1st twice and 3rd once), Blue" in "".join(game.story())


def test_ranking_all_the_other_players_is_ranked():
    game = asking({"name": "best", "kind": "player", "count": [2, 2]})
    shown, _ = closed_with(game, ["p3", "p2"], ["p3", "p1"])
    assert shown["places"] == {"best": {"p3": [2, 0], "p1": [0, 1], "p2": [0, 1]}}


@pytest.mark.parametrize(
    ("options", "counted"),
    [
        ({"count": [2, 2]}, "totals"),
        ({"count": [2, 3], "ranked": True}, "places"),
        ({"options": ["Red", "Blue"], "count": [2, 2], "ranked": False}, "totals"),
    ],
)
def test_the_host_says_whether_the_order_matters(options, counted):
    shown, _ = closed_with(asking(COLOURS | options), ["Blue", "Red"])
    assert [kind for kind in ("totals", "places") if shown.get(kind)] == [counted]


def test_a_single_pick_cannot_be_ranked():
    question = {"text": "Well?", "fields": [COLOURS | {"ranked": True}]}
    with pytest.raises(Invalid) as refusal:
        asking(COLOURS).host_act("ask", questions=[question])
    assert list(refusal.value.faults) == ["/questions/0/fields/0/ranked"]


@pytest.mark.parametrize("public", [True, False])
def test_a_form_says_if_what_it_spends_will_show(public):
    bet = {"name": "bet", "kind": "number", "from": "chips", "spends": True}
    game = asking(bet, values={"chips": {"start": 5, "public": public}})
    field = game.forms("p1")["submit"]["properties"]["answers"]["properties"]["bet"]
    assert ("Everybody will see what you spend" in field.get("description", "")) == public


def only_what_the_form_has(schema, value):
    """What a front end sends that knows only the schema, if the host changes nothing."""
    if "items" in schema:
        return [only_what_the_form_has(schema["items"], item) for item in value]
    if "properties" in schema:
        fields = schema["properties"]
        return {
            n: only_what_the_form_has(fields[n], part) for n, part in value.items() if n in fields
        }
    for option in schema.get("oneOf", ()):
        fixed = {n: f["const"] for n, f in option.get("properties", {}).items() if "const" in f}
        if fixed and fixed.items() <= value.items():
            return only_what_the_form_has(option, value)
    return value


def test_the_hosts_form_gives_back_every_kind_of_question_unchanged():
    game = Referee(SEALED, 3, {"questions": EVERY_KIND, "values": VALUES})
    [ask] = [action for action in game.briefing()["actions"] if action["type"] == "ask"]
    form = ask["schema"]["properties"]["questions"]
    sent = only_what_the_form_has(form, form["default"])
    asked = game.state.questions
    assert game.host_act("ask", questions=sent).notices == () and game.state.questions == asked
