"""L3 and L4, and a season's people in its matches."""

import uuid

import pytest

from atua_engine.match import replay
from tests.support import NEVER, SEALED, STONE
from tests.support.client import OWN_BAD


def test_l3_garnets_go_in_stay_as_they_went_in_and_come_back_on_settling(api):
    season = api.season(4, garnets=9)
    match = season.stone(["u1", "u2", "u3"], rounds=2, garnet_transfers=True)
    before = [season.everything(who) for who in season.tokens]
    assert match.order("u1", 1, OWN_BAD, OWN_BAD).ok
    assert match.act("u2", "transfer_garnets", 1, to="p3", amount=9).ok
    match.close(1)
    assert [season.everything(who) for who in season.tokens] == before

    second = season.lobby(STONE)
    in_play = [
        season.give("u1", "u4", 1),
        season.enter("u1", -1),
        second.post("/start"),
        season.post("/members/u1/eliminate", {"heir": "u4"}),
    ]
    assert [answer.code for answer in in_play] == ["garnets_in_play"] * 4
    assert season.give("u4", "u1", 2).ok and season.give("u1", "u4", 1).ok
    assert match.view("u1")["state"]["you"]["garnets"] == 5
    match.close(2)
    assert season.garnets() == [10, 9, 9, 8]
    closing = [
        seat["garnets"] for seat in match.post("/settle").ok["state"]["secrets"]["players"].values()
    ]
    assert season.garnets() == [closing[0] + 1, *closing[1:], 8] != [10, 9, 9, 8]
    assert replay.verify(replay.Export.model_validate(match.export()))
    season.check_books()


@pytest.mark.parametrize("way", ["the host", "a start", "the schedule", "a request"])
def test_l4_a_match_settles_and_pays_once(api, way):
    season = api.season()
    match = season.lobby(SEALED).started()
    assert match.host_act("judge", 1, winners=["p2"], garnets={"p2": 9}).ok
    assert match.reopen(1).ok and season.view()["matches"][0]["winners"] == []
    assert match.host_act("judge", 1, winners=["p1"], losers=["p3"], garnets={"p1": 3}).ok
    api.clock.advance(hours=23)
    assert season.lobby(NEVER).started() and api.run_schedule() == []
    assert season.garnets() == [5, 5, 5]
    if way == "the host":
        assert match.post("/settle").ok
    elif way == "a start":
        assert season.stone().view("u1")["state"]["you"]["garnets"] == 8
    else:
        api.clock.advance(hours=1)
        assert api.run_schedule() == [] if way == "the schedule" else match.view()["settled"]
    assert season.garnets() == [8, 5, 5]
    assert match.reopen(1).status == match.post("/settle").status == 409
    assert match.post("/reveal").ok and season.garnets() == [8, 5, 5]
    summary = season.view("spectator")["matches"][0]
    assert (summary["settled"], summary["winners"], summary["losers"]) == (True, ["u1"], ["u3"])


def test_l4_deleting_a_match_gives_the_garnets_back_as_they_went_in(api):
    season = api.season()
    match = season.stone()
    assert match.order("u1", 1, OWN_BAD, OWN_BAD).ok
    match.close(1)
    assert match.call("host", "DELETE").status == 204
    assert season.give("u1", "u2", 5).ok["matches"] == []


@pytest.mark.parametrize("is_open", [False, True])
def test_l2_no_reveal_or_export_shows_anothers_balance(api, is_open):
    season = api.season(garnets=0, open_holdings=is_open)
    assert season.enter("u1", 7777).ok
    match = season.stone(rounds=1)
    match.close(1)
    assert match.post("/reveal").ok
    for who in ("u2", "spectator"):
        answers = [
            *match.everything(who),
            *(match.call(who, "GET", f"/export{kind}") for kind in ("", ".csv")),
        ]
        assert (
            any(f":{amount}" in answer.text for answer in answers for amount in (7777, 7779))
            == is_open
        )
        assert len(match.events(who, "round_explained")) == 1


def test_a_seasons_tokens_work_in_its_matches_at_the_cost_of_one_more_read(api):
    season, other = api.season(4), api.season()
    match = season.stone(["u3", "u1"])
    viewers = [match.view(who)["viewer"] for who in ("u3", "u2", "host")]
    assert [tuple(viewer.values()) for viewer in viewers] == [
        ("player", "p1"),
        ("spectator", None),
        ("host", None),
    ]
    assert match.call("host", "GET", player="u1").ok == match.view("u1")
    assert api.call("GET", f"/v1/matches/{match.id}", other.tokens["host"]).status == 404
    assert api.call("GET", f"/v1/matches/{season.id}", season.tokens["host"]).status == 404
    assert api.call("GET", f"/v1/matches/{api.stone().id}", season.tokens["host"]).status == 404
    api.table.calls.clear()
    assert match.order("u1", 1).ok
    assert api.table.calls == {"get": 2, "transact": 1}

    party = season.lobby(NEVER, settings={"late_joining": True}).started()
    assert party.call("host", "GET", player="u1").status == 403
    assert "join_code" not in party.call("host", "DELETE", "/players/p4").ok
    assert (party.call("u4", "GET").status, match.call("u4", "GET").status) == (403, 200)
    assert season.post("/members/u1/token").ok
    assert match.call("u1", "GET").status == party.call("u1", "GET").status == 401


def test_a_substitute_takes_over_in_the_season_and_its_open_matches(api):
    season = api.season()
    done, match = season.lobby(SEALED).started(), season.stone()
    assert done.post("/finish").ok
    token = season.post("/members/u2/substitute", {"name": "Dee", "external_id": "d"}).ok["token"]
    assert api.call("GET", f"/v1/matches/{match.id}", token).ok["state"]["you"]["garnets"] == 5
    assert [each.view()["players"][1]["name"] for each in (done, match)] == ["Member 2", "Dee"]

    def found(kind, person):
        return [
            row["id"]
            for row in api.call("GET", f"/v1/{kind}?external_id={person}", api.key).ok["data"]
        ]

    assert (found("seasons", "d"), found("matches", "d"), found("seasons", "x2")) == (
        [season.id],
        [match.id],
        [],
    )


def test_people_are_managed_in_the_season_alone(api):
    season = api.season()
    match, name = season.lobby(STONE), {"name": "Z"}
    answers = [
        match.post("/players", name),
        match.post("/players/p1/substitute", name),
        match.call("host", "PATCH", "/players/p1", name),
        match.call("host", "GET", "/spectator-token"),
        *(
            match.post(f"/{path}", who="key")
            for path in ("players/p1/token", "spectator-token", "host-token", "join-code")
        ),
    ]
    assert match.started().post("/finish").ok
    assert {answer.status for answer in (*answers, match.post("/rematch"))} == {409}
    for wrong, pointer in [
        ({"blind_host": True}, "/blind_host"),
        ({"settings": {"starting_garnets": 0}}, "/settings/starting_garnets"),
        ({"members": ["u1", "u1"]}, "/members"),
    ]:
        assert season.post("/matches", {"game": STONE, **wrong}).pointers == [pointer]


def test_the_largest_season_stays_within_a_transaction_and_is_erased_with_its_matches(api):
    api.checks_contract = False
    season, once = api.season(50), str(uuid.uuid4())
    first, again = (season.post("/matches", {"game": NEVER}, once=once).ok for _ in range(2))
    assert first == again
    matches = [season.hosted(first["match"]), *(season.lobby(NEVER) for _ in range(9))]
    assert season.post("/matches", {"game": NEVER}).code == "not_allowed"
    assert season.post("/members/u1/substitute", {"name": "Dee", "external_id": "d"}).ok
    for number in range(200):
        match = matches[number] if number < 10 else season.lobby(NEVER)
        assert match.started().post("/finish").ok
    assert season.post("/matches", {"game": NEVER}).code == "not_allowed"

    api.table.calls.clear()
    assert season.call("host", "DELETE").status == 204
    assert api.table.calls["transact"] == 1
    assert match.call("key", "GET").status == match.call("u2", "GET").status == 404
    for _ in range(3):
        assert api.run_schedule() == []
    assert [row for row in api.dump() if row[1] != "receipt"] == []


def test_a_match_that_is_deleted_after_its_day_has_paid_though_the_schedule_is_late(api):
    season = api.season()
    match = season.lobby(SEALED).started()
    assert match.host_act("judge", 1, winners=["p1"], garnets={"p1": 3}).ok
    api.clock.advance(hours=25)
    assert match.call("host", "DELETE").status == 204
    assert season.garnets() == [8, 5, 5]


def test_whoever_is_out_starts_no_match(api):
    season = api.season(garnets=0)
    lobby = season.lobby(NEVER)
    season.stone(rounds=1).close(1)
    assert season.post("/members/u1/eliminate", {"heir": "u2"}).ok
    assert [player["id"] for player in lobby.started().view()["players"]] == ["p2", "p3"]


def test_a_statement_stays_its_makers_if_the_substitute_comes_after_the_end(api):
    season = api.season(2)
    match = season.lobby(NEVER, settings={"order": "listed", "coins": 1}).started()
    for round in range(1, 10, 2):
        assert match.act("p1", "announce", round, statement="I never swam").ok
        if match.act("p2", "answer", round, have=True).ok["status"] == "active":
            assert match.act("p2", "skip", round + 1).ok
    assert season.post("/members/u1/substitute", {"name": "Zed"}).ok
    assert match.reopen(9).ok
    assert "Member 1 says" in match.briefing("spectator")["headline"]
