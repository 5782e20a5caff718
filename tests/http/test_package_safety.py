"""What Atua does for a package's author, who may not have thought of it."""

import json
from dataclasses import replace

import pytest

from atua_api.store.table import Put
from atua_engine import game
from atua_engine.catalogue import GAMES
from atua_engine.testing import GameSuite
from tests.support.senders import Recording
from tests.support.wolves import Village, Wolves, YourRole


@pytest.fixture
def api(api):
    api.checks_contract = False
    with GAMES.including(Wolves()):
        yield api


class TestWolves(GameSuite):
    game = Wolves()


def test_an_opening_is_the_hosts_until_the_reveal(api):
    api.wiring.sender = Recording()
    assert api.call("POST", "/v1/webhooks", api.key, {"url": "https://a.example"}).ok
    match = api.lobby("wolves", 3).started()
    match.close(1)
    assert api.run_schedule() == []
    assert "Werewolf" in match.events("host", "opening_drawn")[0]["text"]
    assert "Werewolf" not in repr([match.everything("spectator"), api.wiring.sender.events])
    assert "Werewolf" not in repr([match.events(player) for player in match.seats])
    assert match.post("/reveal").ok
    assert "Werewolf" in match.events("spectator", "opening_drawn")[0]["text"]


def test_an_opening_that_was_logged_as_public_is_hidden_at_once(api, monkeypatch):
    monkeypatch.setattr(Wolves, "opening_is_public", True, raising=False)
    match = api.lobby("wolves", 3).started()
    assert "Werewolf" in json.dumps(match.events("spectator"))
    monkeypatch.setattr(Wolves, "opening_is_public", False)
    assert "Werewolf" not in json.dumps(match.events("spectator"))


def test_the_suite_fails_a_game_that_shows_its_secret_opening():
    class Careless(Wolves):
        def view(self, state, player, *, secrets, over):
            return YourRole(role=state.roles["p1"])

    suite = TestWolves()
    suite.game = Careless()
    with GAMES.including(suite.game), pytest.raises(AssertionError, match="opening_is_public"):
        suite.test_an_opening_that_is_not_declared_public_changes_nothing_for_a_spectator()


def test_a_player_who_is_not_there_is_refused_before_the_game_sees_it(api):
    match = api.lobby("wolves", 3).started()
    assert match.act("p1", "accuse", 1, suspect="p99").code == "invalid_target"
    assert match.view()["waiting_for"] == ["p1", "p2", "p3"]


def test_a_host_action_in_a_game_that_has_none_says_so(api):
    answer = api.lobby("wolves", 3).started().host_act("correct", 1, player_id="p1")
    assert (answer.code, answer.json["detail"]) == (
        "not_allowed",
        "This game has no actions for the host.",
    )


def test_a_match_whose_state_no_longer_fits_is_missing_its_game_and_can_be_deleted(api):
    class Stake(game.Entry):
        garnets: int = 0

    class Staking(Wolves):
        shapes, max_stake = replace(Wolves.shapes, entry=Stake), 100

    class BiggerVillage(Village):
        nights: int

    class Changed(Staking):
        shapes = replace(Staking.shapes, state=BiggerVillage)

    season = api.season()
    with GAMES.including(Staking()):
        match = season.lobby("wolves").started()
    assert season.give("u1", "u2", 5).code == "garnets_in_play"
    api.runtime.streams.parsed = type(api.runtime.streams.parsed)()  # As after a deploy.
    with GAMES.including(Changed()):
        assert {answer.code for answer in match.everything("p1")} == {"game_missing"}
        assert api.run_schedule() == []
        assert match.call("host", "DELETE").status == 204
    assert season.give("u1", "u2", 5).ok


def test_an_event_that_no_longer_fits_is_missing_its_game_too(api):
    match = api.lobby("wolves", 3).started()
    for item in list(api.runtime.store.scan(match.id, "log#", "log#~")):
        api.table.transact([Put(item._replace(body=item.body.replace('"roles"', '"parts"')))])
    assert match.call("host", "GET", "/events").code == "game_missing"
