"""Dry runs, minimal answers, and changing a lobby."""

import pytest

from tests.support import NEVER, SEALED, STONE
from tests.support.client import attack

TELL = {"type": "tell", "round": 1, "to": ["p1", "p2"], "text": "You are Red"}


def said(events):
    return [(event["type"], event["text"], event["audience"]) for event in events]


@pytest.mark.parametrize(
    "game, path, body", [(SEALED, "/host-actions", TELL), (STONE, "/close-round", {"round": 1})]
)
def test_a_dry_run_stores_nothing_and_gives_the_events_of_the_real_thing(api, game, path, body):
    match = api.sealed() if game == SEALED else api.stone()
    stored, (_, cursor) = api.dump(), match.poll("host", "")
    foretold = match.post(f"{path}?dry_run=true", body, once="k" * 20).ok
    assert api.dump() == stored
    assert "events" not in match.post(f"{path}?dry_run=false", body, once="k" * 20).ok
    assert said(foretold["events"]) == said(match.poll("host", cursor)[0]) != []


def test_a_dry_run_is_refused_as_the_command_would_be(api):
    assert api.stone().post("/close-round?dry_run=true", {"round": 2}).code == "wrong_round"


def test_a_dry_run_is_not_for_a_blind_host(api):
    match = api.stone(blind_host=True)
    match.order("p1", 1, attack("p2")).ok
    assert match.post("/close-round?dry_run=true", {"round": 1}).code == "forbidden"
    assert match.post("/close-round?dry_run=true", {"round": 1}, "key").ok["events"]


@pytest.mark.parametrize("path, fields", [("close-round", {}), ("host-actions", {"type": "veto"})])
def test_no_dry_run_shows_the_answers_of_i_never(api, path, fields):
    match = api.never()
    match.act("p1", "announce", 1, statement="I never ran").ok
    match.act("p2", "answer", 1, have=True).ok
    assert match.post(f"/{path}?dry_run=true", {"round": 1, **fields}, "key").code == "not_allowed"


@pytest.mark.parametrize(
    "method, path",
    [("POST", "/pause"), ("POST", "/finish"), ("DELETE", ""), ("GET", ""), ("GET", "/events")],
)
def test_elsewhere_a_dry_run_is_refused_and_nothing_is_done(api, method, path):
    match = api.stone()
    stored = api.dump()
    assert match.call("host", method, f"{path}?dry_run=true").pointers == ["/dry_run"]
    assert api.dump() == stored


@pytest.mark.parametrize("query", ["dryrun=true", "dry_run=", "dry_run=maybe"])
def test_a_mistyped_dry_run_closes_nothing(api, query):
    match = api.stone()
    assert match.post(f"/close-round?{query}", {"round": 1}).code == "invalid_request"
    assert match.view()["round"] == 1


@pytest.mark.parametrize("prefer", ["return=minimal", 'wait=5, Return = "minimal"; x'])
def test_a_minimal_answer_has_no_body_also_when_it_is_repeated(api, prefer):
    match = api.stone()
    body = {"type": "submit_orders", "round": 1, "orders": [attack("p2")]}
    for _ in range(2):
        answer = match.post("/actions", body, "p1", headers={"prefer": prefer}, once="k" * 20)
        assert (answer.status, answer.text) == (204, "")
    assert len(match.events("p1", "orders_submitted")) == 1


def test_a_refusal_is_whole_even_if_a_minimal_answer_is_preferred(api):
    answer = api.never().post("/actions", {"type": "skip", "round": 1}, "p2", headers=MINIMAL)
    assert answer.code == "not_your_turn"


MINIMAL = {"prefer": "return=minimal"}


def test_a_lobbys_settings_change_and_everybody_is_told(api):
    lobby = api.lobby(NEVER, 2, settings={"coins": 2})
    lobby.call("host", "PATCH", "", {"settings": {"rating": "adult"}}).ok
    settings = lobby.view("p1")["settings"]
    assert (settings["coins"], settings["rating"]) == (2, "adult")
    assert "rated adult" in lobby.events("spectator")[-1]["text"]


@pytest.mark.parametrize(
    "settings, code", [({"seats": 2}, "match_full"), ({"days": 3}, "invalid_request")]
)
def test_settings_that_do_not_fit_are_refused(api, settings, code):
    assert api.lobby(STONE, 3).call("host", "PATCH", "", {"settings": settings}).code == code


@pytest.mark.parametrize("change", [{"settings": {"rounds": 3}}, {"blind_host": True}])
def test_after_the_start_the_settings_and_the_hosts_sight_are_fixed(api, change):
    assert api.stone().call("host", "PATCH", "", change).code == "wrong_status"


@pytest.mark.parametrize("setting", ["starting_garnets", "seats"])
def test_what_the_season_fixes_cannot_be_changed_in_its_match(api, setting):
    answer = api.season().lobby(STONE).call("host", "PATCH", "", {"settings": {setting: 9}})
    assert answer.pointers == [f"/settings/{setting}"]


def test_a_host_whose_guests_joined_by_themselves_can_become_blind(api):
    lobby = api.lobby(STONE)
    api.call("POST", f"/v1/invitations/{lobby.code}/join", body={"name": "Ana"}).ok
    assert lobby.call("host", "PATCH", "", {"blind_host": True}).ok["blind_host"]
    assert "sees no secrets" in lobby.events("spectator")[-1]["text"]


@pytest.mark.parametrize("path", ["/players", "/players/p1/substitute", "/players/p1/token"])
def test_a_host_who_was_given_a_seats_token_cannot_become_blind(api, path):
    lobby = api.lobby(STONE, 1)
    lobby.post(path, None if path.endswith("token") else {"name": "Bo"}).ok
    assert lobby.call("key", "PATCH", "", {"blind_host": True}).code == "not_allowed"


def test_a_host_who_was_given_a_rematchs_tokens_cannot_become_blind(api):
    match = api.stone()
    match.post("/finish").ok
    made = match.post("/rematch").ok
    path = f"/v1/matches/{made['match']['id']}"
    assert api.call("PATCH", path, made["host_token"], {"blind_host": True}).code == "not_allowed"


def test_the_old_way_to_ask_for_csv_is_refused_and_not_answered_with_json(api):
    match = api.stone()
    match.post("/finish").ok
    assert match.call("host", "GET", "/export?format=csv").pointers == ["/format"]
    assert api.season().call("host", "GET", "/ledger?format=csv").pointers == ["/format"]


def test_a_generated_client_may_name_json_as_the_format(api):
    assert api.season().call("host", "GET", "/ledger?format=json").ok["data"]
