"""A game whose code raises costs its match a pause, and nothing more."""

import json
from dataclasses import replace

import pytest

from atua_engine import game
from atua_engine.catalogue import GAMES
from tests.support.wolves import Wolves

SECRET = "p2 is the wolf"
HOURLY = {"type": "interval", "seconds": 3600}


class Stake(game.Entry):
    garnets: int = 0


class Brittle(Wolves):
    """It lasts three rounds. The method that `broken` names raises."""

    shapes, max_stake = replace(Wolves.shapes, entry=Stake), 100
    broken, error = None, ValueError(SECRET)

    def check(self, method):
        if method == self.broken:
            raise self.error

    def draw(self, settings, players, rng):
        self.check("draw")
        return super().draw(settings, players, rng)

    def close(self, at, cause):
        self.check("close")
        return game.Closing(at.state.but(accusations={}), ends_match=at.round == 3)

    def introduce(self, state):
        self.check("introduce")

    def judge(self, at):
        self.check("judge")
        return game.Verdict(at.state, game.Result(winners=("p1",)))

    def payout(self, state):
        self.check("payout")
        return dict.fromkeys(state.roles, 5)


@pytest.fixture
def brittle(api):
    api.checks_contract = False
    with GAMES.including(rules := Brittle()):
        yield rules


def in_round(lobby, round):
    match = lobby.started()
    for earlier in range(1, round):
        match.close(earlier)
    return match


def failed(api, brittle, method="close", round=2):
    match = in_round(api.lobby("wolves", 3, schedule=HOURLY), round)
    match.act("p1", "accuse", round, suspect="p2").ok
    brittle.broken = method
    api.clock.advance(hours=1)
    return match


@pytest.mark.parametrize("error", [ValueError(SECRET), game.Refusal("not_allowed", SECRET)])
@pytest.mark.parametrize(("method", "round"), [("close", 2), ("introduce", 2), ("judge", 3)])
def test_a_failing_close_pauses_the_match_and_tells_its_hosts(api, brittle, method, round, error):
    brittle.error = error
    match = failed(api, brittle, method, round)
    assert api.run_schedule() == []
    view = match.view()
    assert (view["round"], view["paused"], view["waiting_for"]) == (round, True, ["p2", "p3"])
    assert len(match.events("host", "close_failed")) == 1
    assert match.events("p1", "close_failed") == []
    assert match.events("p1", "match_paused")[0]["data"] == {"paused_by": "failure"}
    assert SECRET not in repr(api.dump())
    api.clock.advance(days=2)
    assert api.run_schedule() == [] and len(match.events("host", "close_failed")) == 1


def test_the_log_says_where_it_failed_but_not_the_errors_text(api, brittle, monkeypatch):
    logged = []
    monkeypatch.setattr("atua_api.telemetry.logger.error", lambda *_, extra: logged.append(extra))
    match = failed(api, brittle)
    assert match.view()["paused"]
    [entry] = logged
    assert entry["match"] == match.id and entry["stack"][-1].endswith(" check")
    assert SECRET not in json.dumps(entry)


def test_once_the_game_is_mended_a_close_goes_on_from_there(api, brittle):
    match = failed(api, brittle)
    assert match.view()["paused"]
    brittle.broken = None
    match.close(2)
    view = match.view()
    assert (view["round"], view["paused"]) == (3, False) and view["deadline"]


def test_the_action_that_set_off_a_failing_close_is_kept(api, brittle):
    match = api.lobby("wolves", 2, close_early=True, blind_host=True).started()
    brittle.broken = "close"
    for player in ("p1", "p2"):
        assert match.act(player, "accuse", 1, suspect="p1").ok
    assert len(match.events("host", "close_failed")) == 1
    brittle.broken = None
    assert match.post("/resume").ok["round"] == 2


def test_it_can_be_previewed_reopened_ended_and_deleted(api, brittle):
    match = failed(api, brittle)
    assert match.call("host", "GET", "/preview").code == "not_allowed"
    assert not match.reopen(1).ok["paused"]
    assert match.post("/finish").ok["result"]["winners"] == ["p1"]
    assert match.call("host", "DELETE").status == 204


def test_a_match_that_its_game_cannot_judge_ends_without_winners(api, brittle):
    match = failed(api, brittle, "judge", 3)
    assert match.post("/finish").ok["result"]["winners"] == []


def test_a_failing_payout_leaves_the_seasons_garnets_as_they_were(api, brittle):
    season = api.season()
    match = in_round(season.lobby("wolves"), 3)
    brittle.broken = "payout"
    assert match.post("/close-round", {"round": 3}).ok["paused"]
    assert match.post("/finish").code == "not_allowed"
    assert match.call("host", "DELETE").status == 204
    assert season.garnets() == [5, 5, 5] and season.give("u1", "u2", 5).ok


def test_a_timed_start_that_fails_leaves_a_lobby(api, brittle):
    match = api.lobby("wolves", 3, starts_at="2027-01-04T21:00:00Z")
    brittle.broken = "draw"
    api.clock.advance(hours=1)
    assert match.view()["status"] == "lobby"
    assert match.events("host", "start_failed")[0]["data"] == {"reason": "The game's code failed."}
