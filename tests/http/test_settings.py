"""Settings can be carried to another roster, and can decide a game's traits."""

from dataclasses import replace

import pytest

from atua_engine.catalogue import GAMES
from atua_engine.model import Input
from tests.support import SEALED
from tests.support.questions import EVERY_KIND, VALUES
from tests.support.wolves import Wolves

SETTINGS = {"values": VALUES, "questions": EVERY_KIND}


def carried(match):
    return match.call("host", "GET", "/settings").ok["settings"]


def lobby_of(api, *numbers, **options):
    return api.lobby(SEALED, [{"name": f"player  {n}"} for n in numbers], **options)


@pytest.mark.parametrize("is_changed_later", [False, True])
def test_carried_settings_mean_the_same_people_in_other_seats(api, is_changed_later):
    settings = carried(api.sealed(settings=SETTINGS))
    match = lobby_of(api, 3, 1, 2, settings={} if is_changed_later else settings)
    if is_changed_later:
        match.call("host", "PATCH", "", {"settings": settings, "from_defaults": True}).ok
    pick, share = match.started().view()["settings"]["questions"]
    assert pick["of"] == ["p3", "p2"]
    assert (pick["fields"][2]["among"], pick["fields"][2]["default"]) == (["p1", "p2"], "p1")
    assert share["fields"][1]["default"] == {"p2": 3}


def test_a_match_does_not_start_without_somebody_whom_its_settings_name(api):
    match = lobby_of(api, 1, 2, 4, settings=carried(api.sealed(settings=SETTINGS)))
    refusal = match.post("/start")
    assert refusal.code == "invalid_target" and "Player 3" in refusal.json["detail"]
    match.post("/players", {"name": "Player 3"}).ok
    assert match.post("/start").ok


def test_a_seasons_lobby_gives_its_members_by_name_too(api):
    question = {"text": "Well?", "of": ["u2"], "fields": [{"name": "why", "kind": "text"}]}
    match = api.season().lobby(SEALED, settings={"questions": [question]})
    assert carried(match)["questions"][0]["of"] == ["name:Member 2"]
    assert match.call("p1", "GET", "/settings").code == "forbidden"


class Choices(Input):
    judged: bool = False
    open_waiting: bool = False


class Changeable(Wolves):
    shapes = replace(Wolves.shapes, settings=Choices)

    def traits(self, settings):
        usual = super().traits(settings)
        return usual._replace(
            is_judged_by_host=settings.judged, waiting_is_public=settings.open_waiting
        )


def test_traits_follow_from_the_settings(api):
    api.checks_contract = False
    with GAMES.including(Changeable()):
        for is_open, shown in ((True, ["p1", "p2"]), (False, None)):
            match = api.lobby("wolves", 2, settings={"open_waiting": is_open}).started()
            assert match.view("spectator")["waiting_for"] == shown
        blind = api.lobby("wolves", 2, blind_host=True)
        judged = {"settings": {"judged": True}}
        assert blind.call("host", "PATCH", "", judged).pointers == ["/blind_host"]
        new = {"game": "wolves", "blind_host": True, **judged}
        assert api.call("POST", "/v1/matches", api.key, new).pointers == ["/blind_host"]


def test_from_defaults_alone_resets_every_setting(api):
    match = lobby_of(api, 1, 2, 3, settings=SETTINGS)
    changed = match.call("host", "PATCH", "", {"from_defaults": True}).ok
    assert changed["settings"] == lobby_of(api).view()["settings"]
