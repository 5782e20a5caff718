"""Metadata, reminders, the schedule, names, external ids, and the export for players."""

import pytest

from atua_engine.match import replay
from tests.support import NEVER, STONE
from tests.support.client import Hosted, swap
from tests.support.senders import Recording

HOURLY = {"type": "interval", "seconds": 3600}
TRIO = [
    {"name": "Ana", "external_id": "a"},
    {"name": "Bo", "external_id": "b/李 1"},
    {"name": "Cy"},
]


def patch(match, who="host", **changes):
    return match.call(who, "PATCH", "", changes)


def test_metadata_is_for_the_host_and_webhooks_alone(api):
    api.wiring.sender = sender = Recording()
    assert api.call("POST", "/v1/webhooks", api.key, {"url": "https://a.example"}).ok
    match = api.never(metadata={"channel": "C42"})
    assert api.run_schedule() == [] and {e["metadata"]["channel"] for e in sender.events} == {"C42"}
    before = [match.everything(who) for who in ("p1", "spectator")]
    assert "C42" not in repr(before)
    assert patch(match, metadata={"room": "7"}).ok["metadata"] == {"room": "7"}
    assert [match.everything(who) for who in ("p1", "spectator")] == before
    assert patch(match, metadata={str(n): "" for n in range(21)}).pointers == ["/metadata"]
    assert patch(match, metadata={"long": "x" * 257}).pointers == ["/metadata/long"]


def test_a_stranger_gives_no_metadata(api):
    key = api.new_key("tests", 5)
    assert (
        api.call("POST", "/v1/matches", key, {"game": NEVER, "metadata": {"a": "b"}}).status == 403
    )
    match = Hosted(api, api.call("POST", "/v1/matches", key, {"game": NEVER}).ok)
    assert [patch(match, who, metadata={"a": "b"}).status for who in ("host", "key")] == [403, 200]


def test_a_match_is_renamed_in_its_list_too(api):
    match = api.never()
    assert patch(match, name=" Friday ").ok["name"] == "Friday"
    assert api.call("GET", "/v1/matches", api.key).ok["data"][0]["name"] == "Friday"
    assert match.events("p1")[-1]["text"] == "The host has renamed the match “Friday”."


def test_a_new_schedule_holds_from_the_next_round(api):
    match = api.never(schedule=HOURLY)
    assert (
        patch(match, schedule={"type": "interval", "seconds": 7200}).ok["deadline"]
        == "2027-01-04T21:00:00Z"
    )
    assert match.act("p1", "announce", 1, statement="x").ok["deadline"] == "2027-01-04T21:00:00Z"
    assert match.close(1)["deadline"] == "2027-01-04T22:00:00Z"
    assert patch(match, schedule={"type": "daily"}).ok["schedule"]["at"] == "20:00"
    assert match.close(2)["deadline"] == "2027-01-05T20:00:00Z"
    assert match.post("/finish").ok and replay.verify(replay.Export.model_validate(match.export()))
    assert patch(match, schedule=HOURLY).code == "wrong_status"


@pytest.mark.parametrize(
    ("chosen", "minutes"), [([600, 1800, 7200, 600], [30, 50]), ([], []), (None, [45])]
)
@pytest.mark.parametrize("later", [False, True])
def test_the_host_chooses_the_reminders(api, chosen, minutes, later):
    match = api.stone(schedule=HOURLY, remind_before=None if later else chosen)
    assert not later or patch(match, remind_before=chosen).ok
    for _ in range(11):
        api.clock.advance(minutes=5)
        assert api.run_schedule() == []
    assert [int(event["at"][14:16]) for event in match.events("p1", "deadline_near")] == minutes
    assert patch(match, remind_before=[1, 2, 3, 4, 5, 6]).pointers == ["/remind_before"]


def test_a_match_is_changed_500_times(api):
    api.checks_contract, match = False, api.never()
    assert [patch(match).code for _ in range(501)] == [None] * 500 + ["not_allowed"]


def test_a_renamed_player_keeps_their_token_their_id_and_their_answer(api):
    match = api.never(TRIO)
    assert (
        match.act("p1", "announce", 1, statement="x").ok
        and match.act("p2", "answer", 1, have=True).ok
    )
    assert match.call("host", "PATCH", "/players/p2", {"name": "ana"}).code == "name_taken"
    renamed = match.call("host", "PATCH", "/players/p2", {"name": "BO"}).ok["players"][1]
    assert renamed == {"id": "p2", "name": "BO", "external_id": "b/李 1"}
    assert match.view("p2")["state"]["you"] == {"answer": {"have": True}}


def test_a_player_leaves_the_lobby_and_removes_nobody_else(api):
    match = api.lobby(NEVER, TRIO)
    assert [match.call("p3", "DELETE", f"/players/{p}").status for p in ("p1", "p3", "p3")] == [
        403,
        204,
        401,
    ]
    assert match.events("p1")[-1]["text"] == "Cy has left the lobby."
    assert match.started().call("p1", "DELETE", "/players/p1").code == "wrong_status"


def test_a_host_names_players_by_external_id_in_paths_and_actions(api):
    match = api.stone(TRIO)
    taken = match.order("key", 1, swap("external:b/李 1"), player="external:a").ok
    assert taken["state"]["you"]["orders"] == [swap("p2")]
    assert match.order("host", 1, swap("external:nobody"), player="p1").status == 404
    assert match.post("/players/external:b%2F%E6%9D%8E%201/token").ok["player_id"] == "p2"
    first, again = (
        match.post("/players/external:a/substitute", {"name": "Z"}, once="k" * 16) for _ in "12"
    )
    assert first.ok == again.ok and first.ok["player_id"] == "p1"


def test_a_player_learns_nothing_by_trying_external_ids(api):
    match, lobby = api.stone(TRIO), api.lobby(STONE, TRIO)
    real, made_up = (match.order("p3", 1, swap(f"external:{id}")) for id in "az")
    assert real == made_up and real.status == 403
    real, made_up = (lobby.call("p1", "DELETE", f"/players/external:{id}") for id in "az")
    assert real == made_up and real.status == 403
    assert api.never(TRIO).act("p1", "announce", 1, statement="external:a").ok


@pytest.mark.parametrize("who", ["p3", "spectator"])
def test_everybody_gets_the_export_once_no_secret_is_left(api, who):
    stone, never = (make(TRIO, metadata={"channel": "C42"}) for make in (api.stone, api.never))
    for match, steps in ((stone, ["/finish", "/reveal"]), (never, ["/finish"])):
        for step in steps:
            assert {match.call(who, "GET", path).status for path in ("/export", "/export.csv")} == {
                403
            }
            assert match.post(step).ok
        shown = [match.call(who, "GET", p) for p in ("/export", "/export.csv")]
        assert replay.verify(replay.Export.model_validate(shown[0].ok)) == []
        assert "Ana" in shown[1].text
        assert (
            "李" not in repr(shown) and "C42" not in repr(shown) and "C42" in repr(match.export())
        )
