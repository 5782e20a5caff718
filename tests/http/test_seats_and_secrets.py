"""A token goes only to whoever holds that place now (H5), and a blind host stays blind (H4)."""

import pytest

from tests.support import NEVER, SEALED, STONE
from tests.support.client import PUSH


def settled_match(season):
    match = season.lobby(SEALED).started()
    match.post("/finish").ok
    return match


@pytest.mark.parametrize("old_holder", ["external:x1", " external%3Ax1 ", "p1"])
@pytest.mark.parametrize("substitute", [{"name": "Zed", "external_id": "z"}, {"name": "Zed"}])
def test_a_replaced_member_gets_nothing_through_an_old_match(api, old_holder, substitute):
    season = api.season()
    match = settled_match(season)
    assert season.tokens["u1"] in match.call("key", "GET", "/link", player=old_holder).text
    token = season.post("/members/u1/substitute", substitute).ok["token"]
    assert match.call("key", "GET", "/link", player=old_holder).code == "forbidden"
    assert match.post("/push-subscriptions", PUSH, "key", player=old_holder).code == "forbidden"
    can = match.call("key", "GET", "/briefing", player=old_holder).ok["can"]
    assert "get_link" not in can and "list_events" in can
    assert token in match.call("key", "GET", "/link", player="u1").text


def test_a_seat_without_an_external_id_gives_its_link_after_a_renaming_only(api):
    season = api.season([{"name": "Ana"}, {"name": "Bo"}])
    match = settled_match(season)
    season.call("host", "PATCH", "/members/u1", {"name": "Anna"}).ok
    season.post("/members/u2/substitute", {"name": "Zed"}).ok
    assert match.call("key", "GET", "/link", player="p1").ok
    assert match.call("key", "GET", "/link", player="p2").code == "forbidden"


def test_a_substitute_gets_their_link_through_the_matches_that_they_took_over_or_played(api):
    season = api.season()
    taken_over, lobby = season.lobby(SEALED).started(), season.lobby(SEALED, members=["u2"])
    token = season.post("/members/u1/substitute", {"name": "Z", "external_id": "z"}).ok["token"]
    lobby.post("/players", {"member_id": "u1"}).ok
    for match in (taken_over, lobby, settled_match(season)):
        assert token in match.call("key", "GET", "/link", player="external:z").text


@pytest.mark.parametrize("who", ["host", "key"])
def test_a_blind_host_stays_blind_once_anybody_has_a_seat(api, who):
    lobby = api.lobby(STONE, blind_host=True)

    def is_offered():
        return "Show the host the secrets" in [c["label"] for c in lobby.briefing()["controls"]]

    assert is_offered()
    api.call("POST", f"/v1/invitations/{lobby.code}/join", None, {"name": "Not the host"}).ok
    assert lobby.call(who, "PATCH", "", {"blind_host": False}).code == "not_allowed"
    assert not is_offered() and lobby.view()["blind_host"]


def test_those_in_a_lobby_are_told_its_new_notices(api):
    lobby = api.lobby(NEVER, 2)
    lobby.call("host", "PATCH", "", {"settings": {"rating": "adult", "drinks": "both"}}).ok
    [changed] = lobby.events("p1", "match_changed")
    assert (
        changed["notable"] and "rated adult" in changed["text"] and "You drink" in changed["text"]
    )


def share_out(default):
    field = {"name": "gift", "kind": "allocation", "total": 5, "default": default}
    return [{"text": "To whom?", "fields": [field], "public": True}]


@pytest.mark.parametrize("asked_during_play", [False, True])
def test_an_allocations_default_can_name_members_and_external_ids(api, asked_during_play):
    season, questions = api.season(), share_out({"u1": 2, "external:x2": 3})
    match = season.lobby(SEALED, settings={} if asked_during_play else {"questions": questions})
    match.started()
    if asked_during_play:
        match.host_act("ask", 1, questions=questions).ok
    match.close(1)
    [given] = match.events("p3", "defaults_given")
    assert given["data"]["answers"] == {"gift": {"p1": 2, "p2": 3}}
    assert not any("x2" in answer.text for answer in match.everything("p3"))


def test_an_allocations_default_that_names_nobody_is_refused(api):
    assert api.sealed().host_act("ask", 1, questions=share_out({"Ana": 2})).code == "invalid_target"
