"""A game from outside, over HTTP."""

import importlib.util
import sys

import jsonschema_rs
import pytest
import yaml

import atua_loner
from atua_engine.catalogue import GAMES
from tests.support.contract import contract
from tests.support.senders import Recording


@pytest.fixture
def api(api, monkeypatch):
    """Whatever is installed, Loner is here only where a test includes it."""
    monkeypatch.setitem(
        vars(GAMES), "_entries", {k: v for k, v in GAMES._entries.items() if k != "loner"}
    )
    monkeypatch.setattr(GAMES, "_loaded", {k: v for k, v in GAMES._loaded.items() if k != "loner"})
    api.checks_contract = False
    return api


@pytest.fixture
def twin(monkeypatch):
    """Another package whose models have the same names."""
    spec = importlib.util.spec_from_file_location("twin", atua_loner.__file__)
    monkeypatch.setitem(sys.modules, "twin", module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)
    module.Loner.id = "twin"
    return module.Loner()


def test_the_served_contract_has_every_installed_game_and_keeps_the_built_in_names(api, twin):
    with GAMES.including(atua_loner.Loner()), GAMES.including(twin):
        served = yaml.load(api.call("GET", "/openapi.yaml").text, yaml.CSafeLoader)

        def check(name, value):
            schema = {"$ref": f"#/components/schemas/{name}", "components": served["components"]}
            jsonschema_rs.Draft202012Validator(schema).validate(value)

        for game in ("loner", "twin"):
            match = api.lobby(game, 3).started()
            check("AnyAction", {"type": "pick", "round": 1, "number": 3})
            check("MatchView", match.view("p1"))
            match.play_out()
            check("EventList", match.call("host", "GET", "/events").ok)
            check("Export", match.export())
    names = set(served["components"]["schemas"])
    assert {"Loner_Pick", "Twin_Pick", *contract()["components"]["schemas"]} <= names
    assert served["paths"]["/v1/matches"]["post"] == contract()["paths"]["/v1/matches"]["post"]


def test_a_result_without_standings_has_a_csv(api):
    with GAMES.including(atua_loner.Loner()):
        match = api.lobby("loner", 3).started()
        assert match.act("p2", "pick", 1, number=10).pointers == ["/number"]
        assert match.act("p2", "pick", 1, number=1).ok and match.post("/finish").ok
        rows = match.call("host", "GET", "/export.csv").text.splitlines()
    assert rows[1:] == ["p1,Player 1,,False", "p2,Player 2,,True", "p3,Player 3,,False"]


def test_matches_of_a_removed_game_name_it_wait_for_it_and_can_be_deleted(api):
    api.wiring.sender = Recording()
    assert api.call("POST", "/v1/webhooks", api.key, {"url": "https://a.example"}).ok
    with GAMES.including(atua_loner.Loner()):
        hourly = {"type": "interval", "seconds": 3600}
        kept, deleted = (api.lobby("loner", 3, schedule=hourly).started() for _ in range(2))
        lobby = api.lobby("loner")
    api.clock.advance(days=1)
    answers = [
        *kept.everything("p1"),
        kept.post("/pause"),
        api.call("GET", f"/v1/invitations/{lobby.code}"),
    ]
    assert {(a.code, "loner" in a.json["detail"]) for a in answers} == {("game_missing", True)}
    assert len(api.call("GET", "/v1/matches", api.key).ok["data"]) == 3
    assert api.run_schedule() == [] and api.sweep() == 0
    assert [deleted.call(who, "DELETE").status for who in ("p1", "host")] == [403, 204]
    assert api.run_schedule() == [] and deleted.id not in repr(api.dump())

    with GAMES.including(atua_loner.Loner()):
        api.clock.advance(minutes=5)
        assert api.run_schedule() == api.run_schedule() == []
        assert kept.events()[-1]["type"] == "deadline_extended"
        assert "deadline_extended" in [event["type"] for event in api.wiring.sender.events]
