"""What a release stored must open in every later one.

Each format wrote the files in its own folder, with the tests' own secret. Never write them again.
"""

import json
import re
from random import Random

import pytest

from atua_api.store.sqlite import SqliteTable
from atua_api.store.table import FORMAT, Key, Put
from atua_client import stream_of
from atua_engine.match import replay
from tests.support import SEALED
from tests.support.client import Hosted, Season
from tests.support.released import EDGES, EXPECTED, SAMPLE_2, SAMPLE_3, load_sample, write_sample
from tests.support.senders import Recording
from tests.support.service import embedded_service


@pytest.fixture(params=["sqlite", "dynamodb"])
def opening(request, tmp_path):
    def opened(name, expected):
        if request.param == "sqlite":
            write_sample(tmp_path / "old", name)
            table = SqliteTable(tmp_path / "old")
        else:
            load_sample(table := request.getfixturevalue("cloud").table.table, name)
        api = embedded_service(table)
        api.key, api.sample, api.wiring.sender = expected["key"], expected, Recording()
        return api

    return opened


@pytest.fixture
def reopened(opening):
    return opening("store.sql", EXPECTED)


@pytest.fixture
def edges(opening):
    return opening("edges.sql", EDGES)


def stored_match(api, name):
    stored = api.sample["matches"][name]
    created = {"match": stored, "join_code": stored["code"], "seats": []}
    match = Hosted(api, created | {"host_token": None, "spectator_token": None})
    match.tokens = stored["tokens"]
    return match


def holds(actual, expected):
    """A later version may show more."""
    if isinstance(expected, dict):
        return all(holds(actual[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(holds, actual, expected))
    return actual == expected


def test_format_1_opens_whole_and_plays_on(reopened):
    assert len(reopened.call("GET", "/v1/matches", reopened.key).ok["data"]) == 5
    assert reopened.call("GET", "/v1/webhooks", reopened.key).ok["data"][0]["status"] == "failing"
    for name, stored in EXPECTED["matches"].items():
        match = stored_match(reopened, name)
        assert holds(match.view("p1"), stored["view"]), name
        assert len(match.events("key")) == stored["events"]
        if name == "stone, under way":
            repeat = match.act(
                "p1", "transfer_garnets", 2, to="p2", amount=1, once="stored-request-1"
            )
            assert holds(repeat.ok, stored["view"])
        if stored["view"]["status"] == "lobby":
            assert reopened.call("GET", f"/v1/invitations/{match.code}").ok
            match.started()
        elif undoable := stored["view"]["reopenable_round"]:
            assert match.reopen(undoable).ok
        match.play_out()
        assert replay.verify(replay.Export.model_validate(match.export()))


def test_every_released_event_and_export_is_as_it_was_and_verifies(edges):
    for name, stored in EDGES["matches"].items():
        match = stored_match(edges, name)
        assert holds(match.events("key"), stored["events"]), name
        if export := stored.get("export"):
            assert holds(match.export(), export), name
            assert replay.verify(replay.Export.model_validate(export))


def test_released_events_have_words_with_the_names_of_their_time(edges):
    match = stored_match(edges, "stone, finished by the host")
    told = [event["text"] for event in match.events("p2", "charms_told")]
    assert [text.split(",")[0].split(" handed")[0] for text in told] == [
        "After day 1",
        "Eve",
        "With day 2 reopened",
        "Eve",
    ]
    assert "Bo holds" in told[0]
    assert (
        "Bo cannot hit Cy, who has lost a charm to Ana"
        in match.events("key", "round_explained")[0]["text"]
    )
    for name in EDGES["matches"]:
        assert all(event["text"] for event in stored_match(edges, name).events("key"))
        assert stored_match(edges, name).briefing("key")["headline"]


def test_a_released_match_is_revealed(edges):
    match = stored_match(edges, "stone, finished by the host")
    assert match.post("/reveal").ok
    *days, unfinished = match.events("p3", "round_explained")
    assert [day["round"] for day in days] == [1, 2]
    assert unfinished["data"]["transfers"] == {"p2": {"p1": 2}}


def test_a_match_under_way_keeps_its_rules_and_shuts_out_whom_the_host_had_removed(edges):
    match = stored_match(edges, "never, two vetoes and a removal")
    assert match.call("p4", "GET").status == 401
    assert match.view()["deadline"] == "2027-01-04T20:10:00Z"
    for round in (3, 4, 5):
        assert match.act("p1", "announce", round, statement="x").ok
        assert match.act("p2", "veto", round).ok["state"]["announcer"] == "p1"
    match.play_out()
    assert replay.verify(replay.Export.model_validate(match.export()))


def test_released_webhooks_go_on_from_where_they_were(edges):
    paused = stored_match(edges, "stone, paused")
    assert edges.run_schedule() == edges.run_schedule() == []
    assert paused.post("/resume").ok["deadline"] == "2027-01-05T20:00:00Z"
    assert edges.run_schedule() == []
    sent = [event["type"] for event in edges.wiring.sender.events]
    assert sent == ["orders_submitted", "match_resumed"]
    assert not list(edges.runtime.store.scan(paused.id, "delivery#", "delivery#~"))


def test_a_released_backlog_is_delivered_whole(reopened):
    reopened.clock.advance(seconds=5)
    assert reopened.run_schedule() == []
    for name in EXPECTED["matches"]:
        match = stored_match(reopened, name)
        sent = [e["id"] for e in reopened.wiring.sender.events if e["match_id"] == match.id]
        assert sent == [event["id"] for event in match.events("spectator")]


def test_a_released_lobby_stays_and_a_half_deleted_match_goes(edges):
    lobby = stored_match(edges, "lobby from a publishable key")
    assert "expires_at" not in lobby.view()
    edges.clock.advance(days=365)
    assert edges.run_schedule() == edges.run_schedule() == []
    assert lobby.view()["status"] == "lobby"
    assert not list(edges.runtime.store.scan(EDGES["half deleted"]))


def test_a_head_that_an_old_server_writes_once_more_is_upgraded_again(edges):
    match = stored_match(edges, "stone, paused")
    old = edges.table.get(Key(match.id, "head"))
    view = match.view()
    edges.table.transact([Put(old)])
    assert match.view() == view


def test_a_newer_format_is_refused_clearly_and_left_as_it_is(api):
    match = api.stone()
    assert api.run_schedule() == []
    newer = api.table.get(Key(match.id, "head"))._replace(format=FORMAT + 1)
    api.table.transact([Put(newer)])
    answer = match.order("p1", 1)
    assert (
        answer.status == 503
        and f"format {FORMAT + 1}" in answer.text
        and "upgrade Atua" in answer.text
    )
    api.clock.advance(days=1)
    assert api.run_schedule() == [newer.key]
    assert api.table.get(newer.key)._replace(due=newer.due) == newer


def test_format_2_opens_with_its_season_and_plays_on(opening):
    expected = json.loads((SAMPLE_2 / "expected.json").read_text("utf-8"))
    api = opening(SAMPLE_2 / "store.sql", expected)
    season = Season(api, expected["created"])
    assert holds(season.view("u1"), expected["view"]) and holds(season.ledger(), expected["ledger"])
    matches = [season.hosted(view) for view in expected["matches"]]
    for match, view in zip(matches, expected["matches"], strict=True):
        assert holds(match.view(), view) and match.events()
        if view["status"] == "active":
            assert match.post("/finish").ok
        assert replay.verify(replay.Export.model_validate(match.export()))
    assert season.garnets() != [member["holdings"]["garnets"] for member in expected["members"]]
    season.check_books()


EDGES_2 = json.loads((SAMPLE_2 / "edges.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EDGES_2["matches"])
def test_a_match_of_format_2_shows_what_it_did_and_plays_on(opening, name):
    match, stored = stored_match(opening(SAMPLE_2 / "edges.sql", EDGES_2), name), EDGES_2["matches"]
    for who, view in stored[name]["views"].items():
        assert holds(match.view(who), view)
    if match.view()["status"] == "lobby":
        match.started()
    elif match.view()["reopenable_round"]:
        match.reopen(match.view()["reopenable_round"]).ok
    if match.game == SEALED:
        match.post("/finish").ok
    match.play_out()
    for who, events in stored[name]["events"].items():
        assert [[event["id"], event["type"]] for event in match.events(who)][
            : len(events)
        ] == events
    assert replay.verify(replay.Export.model_validate(match.export()))


def test_a_request_that_format_2_answered_is_not_done_again(opening):
    api = opening(SAMPLE_2 / "edges.sql", EDGES_2)
    match = stored_match(api, "stone, paused with secret orders")
    before = match.view("p1")
    gift = {"to": "p2", "amount": 1, "once": "stored-request-2"}
    assert match.act("p1", "transfer_garnets", 2, **gift).ok == before


EXPECTED_3 = json.loads((SAMPLE_3 / "expected.json").read_text("utf-8"))


@pytest.fixture
def third(opening):
    return opening(SAMPLE_3 / "store.sql", EXPECTED_3)


@pytest.mark.parametrize("name", EXPECTED_3["matches"])
def test_a_match_of_format_3_shows_what_it_did_and_plays_on(third, name):
    match, stored = stored_match(third, name), EXPECTED_3["matches"][name]
    for who, view in stored["views"].items():
        assert holds(match.view(who), view)
    for who, events in stored["events"].items():
        # Texts are made on reading, and this wording has changed since.
        reworded = re.sub(r"has (\w+) in role", r"has the role \1", json.dumps(events))
        reworded = reworded.replace(" 1 points", " 1 point")
        assert holds(match.events(who), json.loads(reworded))
    if export := stored.get("export"):
        assert replay.verify(replay.Export.model_validate(export))
    else:
        match.reopen(1).ok
        match.act_at_random(Random(0))
        match.post("/close-round", {"round": 1})
        match.post("/finish").ok
    if match.game == SEALED:
        assert "it 1,it 2" in match.call("h1", "GET", "/round.csv?round=1").text
        match.post("/reveal").ok
    assert replay.verify(replay.Export.model_validate(match.export()))


def test_a_game_of_i_never_from_format_3_keeps_its_ranking(third):
    result = stored_match(third, "never, with misses").post("/finish").ok["result"]
    assert result["winners"] == ["p1", "p3"]


def test_a_claim_and_an_inbox_of_format_3_go_on(third):
    page = third.call("GET", "/v1/inboxes/bot/events?limit=200", third.key).ok
    assert sorted([stream_of(event), event["id"]] for event in page["data"]) == EXPECTED_3["inbox"]
    match, claim = stored_match(third, "sealed, under way"), EXPECTED_3["claim"]
    match.post(f"/claims/{claim['claim_id']}/approve", who="h1").ok
    path = f"/v1/invitations/{match.code}/claims/{claim['claim_id']}"
    match.tokens["p2"] = third.call("GET", path, claim["secret"]).ok["token"]
    assert match.view("p2")["viewer"]["player_id"] == "p2"


def test_a_season_of_format_3_opens_and_gives_a_replaced_member_no_link(third):
    stored = EXPECTED_3["season"]
    view = third.call("GET", f"/v1/seasons/{stored['id']}", third.key).ok
    ledger = third.call("GET", f"/v1/seasons/{stored['id']}/ledger", third.key).ok["data"]
    assert holds(view, stored["view"]) and holds(ledger, stored["ledger"])
    link = f"/v1/matches/{stored['old_match']}/link"
    assert third.call("GET", link, third.key, player="external:x1").code == "forbidden"
    assert third.call("GET", link, third.key, player="external:x2").ok
