"""L5 and L6: nobody can undo a season's result, or dodge its matches."""

import pytest

from tests.support import NEVER, SEALED, STONE


def eliminate(season, member, **body):
    return season.post(f"/members/{member}/eliminate", body)


def join(api, season, name="Guest"):
    return api.call("POST", f"/v1/invitations/{season.code}/join", None, {"name": name})


def places(season):
    return [member["place"] for member in season.view()["members"]]


@pytest.mark.parametrize(
    "begin", [lambda s: s.stone(["u1", "u2"]), lambda s: eliminate(s, "u1").ok]
)
def test_the_code_adds_members_only_until_the_season_begins(api, begin):
    season = api.season()
    assert join(api, season).ok
    begin(season)
    assert join(api, season, "Latecomer").code == "wrong_status"
    assert "join_code" not in season.view()
    assert season.post("/members", {"name": "Latecomer"}).ok


def test_nothing_but_a_reinstatement_changes_a_season_that_is_won(api):
    season = api.season(garnets=0)
    assert eliminate(season, "u3").ok and eliminate(season, "u2").ok
    attempts = [
        join(api, season),
        season.post("/members", {"name": "Latecomer"}),
        eliminate(season, "u1"),
        *(season.call("host", "DELETE", f"/members/{member}") for member in ("u1", "u2")),
    ]
    assert [answer.status for answer in attempts] == [409] * 5
    assert places(season) == [1, 2, 3]
    assert season.post("/members/u2/reinstate").ok and places(season) == [None, None, 3]


def test_naming_an_heir_first_settles_the_members_matches_and_the_control_says_so(api):
    season = api.season()
    match = season.lobby(SEALED).started()
    assert match.host_act("judge", 1, winners=["p1"], garnets={"p3": 4}).ok
    others = season.lobby(SEALED, members=["u1", "u2"]).started()
    assert others.host_act("judge", 1, winners=["p1"], garnets={"p2": 1}).ok
    [control] = [c for c in season.briefing()["controls"] if c["operation"] == "eliminate_member"]
    assert "first settles" in control["confirm"] and "heir" in control["schema"]["properties"]
    assert eliminate(season, "u3", heir="u3").code == "not_allowed" and not match.view()["settled"]
    assert eliminate(season, "u3", heir="u1").ok
    assert season.garnets() == [14, 5, 0]
    assert match.view()["settled"] and not others.view()["settled"]
    season.check_books()


def test_an_heir_waits_while_a_match_that_removed_the_member_is_running(api):
    season = api.season()
    season.lobby(NEVER).started().call("host", "DELETE", "/players/u3").ok
    assert eliminate(season, "u3", heir="u1").code == "garnets_in_play"


def test_a_member_who_is_playing_cannot_be_eliminated_unless_the_host_has_removed_them(api):
    season = api.season()
    match = season.lobby(NEVER).started()
    assert eliminate(season, "u3").code == "not_allowed"
    assert match.call("host", "DELETE", "/players/u3").ok and eliminate(season, "u3").ok


def test_a_match_is_not_reopened_for_a_member_who_is_out(api):
    season = api.season()
    match = season.stone(rounds=1)
    match.close(1)
    assert eliminate(season, "u3").ok
    assert match.view()["reopenable_round"] is None
    assert "Member 3 is out of the season" in match.reopen(1).json["detail"]
    assert season.post("/members/u3/reinstate").ok and match.reopen(1).ok


def test_a_member_who_goes_out_is_taken_out_of_a_lobby_and_watches_it(api):
    season = api.season()
    match = season.lobby(STONE)
    assert eliminate(season, "u1").ok
    assert season.view()["matches"][0]["seats"] == {"p2": "u2", "p3": "u3"}
    assert match.started().view("u1")["viewer"]["role"] == "spectator"


def test_only_the_host_unseats_and_seats_a_member(api):
    season = api.season(4)
    match = season.lobby(STONE, members=["u1", "u2"])
    assert match.call("u1", "DELETE", "/players/p1").code == "not_allowed"
    assert match.call("host", "DELETE", "/players/u1").ok and eliminate(season, "u4").ok
    once = "seat-member-1-once"
    seated = [match.post("/players", {"member_id": "u1"}, once=once).ok for _ in "12"]
    assert [(answer["player_id"], "token" in answer) for answer in seated] == [("p3", False)] * 2
    refused = [match.post("/players", {"member_id": member}).code for member in ("u1", "u4", "u9")]
    assert refused == ["not_allowed", "not_allowed", "not_found"]
    assert match.post("/players", {"member_id": "external:x3"}).ok
    assert match.started().order("u1", 1).ok["viewer"]["player_id"] == "p3"
    assert match.post("/players", {"member_id": "u1"}).code == "wrong_status"


def test_a_member_with_no_garnets_plays_one_match_that_takes_them_in(api):
    season = api.season(garnets=0)
    season.stone(["u1", "u2"])
    assert season.lobby(STONE, members=["u2", "u3"]).post("/start").code == "garnets_in_play"


def test_a_members_id_works_wherever_a_players_does(api):
    season = api.season(4)
    assert eliminate(season, "u1").ok
    sealed = season.lobby(SEALED).started()
    assert sealed.host_act("tell", 1, to=["u3"], text="Psst").ok
    assert [len(sealed.events(who, "host_told")) for who in ("u2", "u3", "u4")] == [0, 1, 0]
    assert sealed.host_act("tell", 1, to=["u1"], text="Psst").code == "invalid_target"
    assert sealed.host_act("judge", 1, winners=[], garnets={"u3": 1, "p2": 2}).status == 422
    result = sealed.host_act("judge", 1, winners=["u3"], garnets={"u3": 2}).ok["result"]
    assert (result["winners"], result["garnets"]) == (["p2"], {"p2": 2})
    stone = season.stone()
    orders = stone.order("u2", 1, {"type": "swap", "target": "u4"}).ok["state"]["you"]["orders"]
    assert orders == [{"type": "swap", "target": "p3"}]


def test_repairs_stay_possible_after_the_last_change_of_the_roster(api, monkeypatch):
    monkeypatch.setattr("atua_engine.season.roster.MAX_ROSTER_CHANGES", 3)
    season = api.season()
    assert season.call("host", "PATCH", "/members/u1", {"name": "Ana"}).code == "not_allowed"
    assert season.post("/members/u1/token").ok
    assert eliminate(season, "u1").ok and season.post("/members/u1/reinstate").ok


def test_eliminating_has_a_daily_limit(api):
    season = api.season()
    for _ in range(100):
        assert eliminate(season, "u1").ok and season.post("/members/u1/reinstate").ok
    assert eliminate(season, "u1").headers["retry-after"] == "14401"
    api.clock.advance(hours=4)
    assert eliminate(season, "u1").ok


def test_a_deleted_seasons_matches_leave_the_lists_at_once(api):
    season = api.season()
    season.stone()
    assert season.call("host", "DELETE").status == 204
    for query in ("", "?external_id=x1", "?status=active"):
        assert api.call("GET", f"/v1/matches{query}", api.key).ok["data"] == []
    assert api.run_schedule() == api.run_schedule() == []
    assert season.id not in repr(api.dump())


def test_a_refused_export_says_when_that_is_for_good(api):
    match = api.season().stone()
    assert match.post("/finish").ok and match.post("/reveal").ok
    assert "for good" in match.call("p1", "GET", "/export").json["detail"]
