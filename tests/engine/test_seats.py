"""The edges of seating, handing over and outages."""

from datetime import timedelta

import pytest

from atua_engine.game import Entry
from atua_engine.match import limits, outages, seats
from atua_engine.match.state import Countdown
from atua_engine.people import Person
from atua_engine.testing import Referee, refused
from atua_engine.testing.referee import START
from tests.support import NEVER, SEALED, STONE


def test_the_last_seat_can_be_taken_and_no_more():
    lobby = Referee(STONE, 2, {"seats": 3}, start=False)
    lobby.take(seats.add_player(lobby.match, Entry(name="Third")))
    with refused("match_full"):
        seats.add_player(lobby.match, Entry(name="Fourth"))


@pytest.mark.parametrize("limit", ["MAX_PLAYERS_EVER", "MAX_STANDINGS"])
def test_the_last_places_are_kept_for_the_host(monkeypatch, limit):
    monkeypatch.setattr(seats, limit, 4)
    monkeypatch.setattr(seats, "PLACES_KEPT_FOR_THE_HOST", 1)
    game = Referee(NEVER, 2)
    game.take(seats.admit_guest(game.match, "Third"))
    with refused("match_full"):
        seats.admit_guest(game.match, "Fourth")
    game.take(seats.add_player(game.match, Entry(name="Fourth")))
    with refused("match_full"):
        seats.add_player(game.match, Entry(name="Fifth"))


def test_a_substitute_gets_a_fresh_round_of_actions_and_nobody_else_does(monkeypatch):
    monkeypatch.setattr(limits, "ACTIONS_IN_A_ROUND", 1)
    game = Referee(SEALED, 2)
    for player in game.players:
        game.act(player, "submit", text="Mine")
    game.take(seats.substitute(game.match, "p1", Person(name="New")))
    assert (list(game.forms("p1")), list(game.forms("p2"))) == (["submit"], [])


def test_a_substitute_cannot_take_another_players_name():
    with refused("name_taken"):
        seats.substitute(Referee(SEALED, 2).match, "p1", Person(name="Player 2"))


def test_a_closed_round_keeps_the_names_of_its_time():
    game = Referee(SEALED, 2)
    game.close()
    game.take(seats.rename(game.match, "p1", "Ana"))
    game.finish()
    game.take(seats.rename(game.match, "p1", "Anna"))
    assert [game.match.roster.names_at_close(n)["p1"] for n in (1, 2)] == ["Player 1", "Ana"]


def test_the_third_veto_in_a_row_passes_the_turn():
    game, announcers = Referee(NEVER, 3, {"order": "listed"}), []
    for _ in range(7):
        announcers.append(game.state.announcer)
        game.act(game.state.announcer, "announce", statement="I never")
        game.act("p3", "veto")
    assert announcers == ["p1"] * 3 + ["p2"] * 3 + ["p3"]


# The round has 80 minutes, so its last quarter begins after 60, and half of that is 10.
@pytest.mark.parametrize(
    "start, end, is_unfair",
    [(0, 60, False), (0, 70, False), (0, 71, True), (69, 85, True), (70, 85, False)],
)
def test_an_absence_counts_as_far_as_it_lies_in_the_last_quarter(start, end, is_unfair):
    def after(minutes):
        return START + timedelta(minutes=minutes)

    countdown = Countdown(start=START, deadline=after(80), reminders=())
    absence = outages.Absence(start=after(start), end=after(end))
    assert outages.deadline_was_unfair(countdown, [absence], after(85)) == is_unfair
