"""N14: a player of I Never who stops answering is away."""

import pytest

from atua_engine.controls import of_match
from atua_engine.game import Entry
from atua_engine.games.i_never.track import moves_made
from atua_engine.match import clock, ending, seats
from atua_engine.people import Person
from atua_engine.testing import Referee, refused, seat
from tests.support import NEVER


def party(players=3, **options):
    return Referee(NEVER, players, {"order": "listed", "coins": 1}, **options)


def play_round(game, silent, have=()):
    """Everybody acts but those who are `silent`, and the host closes what still waits."""
    round = game.match.round
    if game.state.announcer not in silent:
        game.act(game.state.announcer, "announce", statement="I never flew")
        for player in [p for p in game.state.unanswered if p not in silent]:
            game.act(player, "answer", have=player in have)
    if game.match.round == round and game.match.status == "active":
        game.close()


def with_p3_away(players=3, have=()):
    game = party(players)
    for _ in range(3):
        assert game.view()["state"]["away"] == []
        play_round(game, {"p3"}, have)
    assert game.view()["state"]["away"] == ["p3"]
    return game


def places(game):
    return {row["player_id"]: row["place"] for row in game.view()["result"]["standings"]}


def test_no_round_waits_for_somebody_who_is_away_and_their_turn_is_passed_over():
    game, announcers = with_p3_away(), []
    for _ in range(4):
        announcers.append(game.state.announcer)
        play_round(game, {"p3"})
        assert game.feed(type="round_closed")[-1]["closed_by"] == "players"
    assert announcers == ["p1", "p2", "p1", "p2"]
    assert "Player 3 has missed 3 rounds in a row, and is away." in " ".join(game.story())


def test_acting_starts_the_count_afresh():
    game = party(4)
    for silent in ({"p4"}, {"p4"}, set(), {"p4"}, {"p4"}):
        play_round(game, silent)
    assert game.state.away == []


def test_a_vetoed_round_is_missed_by_nobody():
    game = party()
    for _ in range(4):
        game.act(game.state.announcer, "announce", statement="I never flew")
        game.act("p2", "veto")
    assert game.state.away == []


def test_the_last_one_who_is_in_and_present_wins():
    game = with_p3_away()
    while game.match.status == "active":
        play_round(game, {"p3"}, have={"p2"})
    assert places(game) == {"p1": 1, "p3": 2, "p2": 3}
    assert len(game.verify()) == len(game.records)


def test_a_leaving_that_leaves_one_present_ends_the_game_for_good():
    game = with_p3_away()
    game.act("p2", "leave")
    assert places(game) == {"p1": 1, "p3": 2, "p2": 3}
    assert game.verify() and game.view()["reopenable_round"] is None


def test_whoever_is_away_when_the_host_gives_up_is_placed_behind_those_who_played():
    game = with_p3_away(have={"p1", "p2"})
    game.finish()
    assert places(game) == {"p1": 1, "p2": 1, "p3": 3}


def test_whoever_returns_catches_up_and_is_awaited_again():
    game = with_p3_away(have={"p1"})
    game.act("p1", "announce", statement="I never swam")
    assert list(game.forms("p3")) == ["return", "veto", "leave"]
    with refused("not_your_turn"):
        game.act("p3", "answer", have=False)
    game.act("p3", "return")
    assert game.state.tracks["p3"] == game.state.tracks["p1"] != game.state.tracks["p2"]
    assert game.view(seat("p3"))["waiting_for"] == ["p2", "p3"]
    assert game.feed(seat("p2"), "player_returned")[0]["caught_up"] == moves_made(
        game.state.tracks["p1"]
    )
    with refused("not_allowed"):
        game.act("p3", "return")
    game.finish()
    assert game.verify()


def test_with_fewer_than_two_present_the_match_pauses():
    game = party(2, schedule={"type": "interval", "seconds": 60})
    for _ in range(3):
        play_round(game, {"p2"})
    assert (game.match.status, game.match.paused, game.state.away) == ("active", True, ["p2"])
    game.act("p2", "return")
    assert game.take(clock.resume(game.match, game.now)).match.deadline


def test_with_two_present_the_match_goes_on():
    game = party(schedule={"type": "interval", "seconds": 60})
    for _ in range(4):
        play_round(game, {"p3"})
    assert game.state.away == ["p3"] and game.match.deadline is not None
    assert " ".join(game.story()).count("and is away.") == 1


def test_a_latecomer_moves_those_who_are_out_down_one_place():
    game = party()
    game.act("p3", "leave")
    game.take(seats.add_player(game.match, Entry(name="Late")))
    game.finish()
    assert places(game) == {"p1": 1, "p2": 1, "p4": 1, "p3": 4}


def test_reopening_the_third_miss_brings_the_player_back():
    game = with_p3_away()
    game.reopen(3)
    assert (game.state.away, game.view()["waiting_for"]) == ([], ["p3"])


def test_a_return_outlasts_a_reopening():
    game = with_p3_away()
    play_round(game, {"p3"})
    game.act("p3", "return")
    game.reopen(4)
    assert game.view()["waiting_for"] == ["p2", "p3"]
    game.close()
    game.finish()
    assert game.verify()


@pytest.mark.parametrize("version", [1, 2])
def test_nobody_is_away_in_a_match_that_began_under_the_earlier_rules(version):
    game = party()
    game.match = game.match.but(rules_version=version)
    for _ in range(6):
        play_round(game, {"p3"})
    assert game.state.away == []


def test_a_rematch_leaves_out_those_who_left_and_keeps_those_who_were_away_or_out():
    game = with_p3_away(4)
    game.act("p4", "leave")
    while game.match.status == "active":
        play_round(game, {"p3"}, have={"p2"})
    _, rematch = ending.rematch(game.match, "m_2", game.now)
    assert [player.id for player in rematch.match.players] == ["p1", "p2", "p3"]
    assert seats.admit_guest(rematch.match, "Eve").match.players[-1].id == "p5"


def with_p5_on_two_misses():
    game = party(5)
    play_round(game, {"p5"})
    play_round(game, {"p5"})
    return game


def test_an_answer_starts_the_count_afresh_even_if_the_statement_is_then_vetoed():
    game = with_p5_on_two_misses()
    game.act("p3", "announce", statement="I never swam")
    game.act("p5", "answer", have=False)
    game.act("p1", "veto")
    play_round(game, {"p5"})
    assert game.state.missed == {"p5": 1}
    game.finish()
    assert game.verify()[-1].state.missed == {"p5": 1}


def test_a_substitute_starts_with_no_misses():
    game = with_p5_on_two_misses()
    game.take(seats.substitute(game.match, "p5", Person(name="Newbie")))
    play_round(game, {"p5"})
    assert game.state.missed == {"p5": 1}
    game.finish()
    assert game.verify()[-1].state.missed == {"p5": 1}


def test_a_latecomer_gets_the_turn_if_everybody_is_away():
    game = party(2)
    for _ in range(6):
        game.close()
    game.take(seats.add_player(game.match, Entry(name="Late")))
    assert game.view()["waiting_for"] == ["p3"]


def test_the_last_one_in_is_not_said_to_be_present_if_they_are_away():
    game = party(2)
    for _ in range(3):
        play_round(game, {"p2"})
    game.act("p1", "leave")
    assert game.briefing()["headline"].startswith("Only one player is still in, which")


def test_each_unanswered_statement_counts_as_a_move_when_the_host_ends_the_match():
    game = party()
    play_round(game, {"p3"}, have={"p2"})
    play_round(game, {"p3"}, have={"p1"})
    game.finish()
    assert places(game) == {"p1": 1, "p2": 1, "p3": 3}
    assert "after 0 moves and 2 unanswered statements" in game.story()[-1]
    game.verify()


def test_a_reopened_or_vetoed_statement_and_a_latecomer_gain_nothing_from_silence():
    game = party()
    play_round(game, {"p2", "p3"})
    game.reopen(1)
    game.act("p2", "veto")
    assert game.state.silences == {}
    play_round(game, {"p2", "p3"})
    game.take(seats.add_player(game.match, Entry(name="Late")))
    game.finish()
    assert places(game) == {"p1": 1, "p2": 2, "p3": 2, "p4": 2}


def alone():
    game = party()
    while not game.match.paused:
        play_round(game, {"p2", "p3"})
    return game


def test_resuming_with_one_player_present_lets_them_win_and_the_control_says_so():
    game = alone()
    assert "Only Player 1 is here, so that ends the match" in of_match.resume(game.match).confirm
    game.take(clock.resume(game.match, game.now))
    assert game.view()["result"]["winners"] == ["p1"]
    game.verify()
    game.reopen(game.match.round)
    game.act("p2", "return")
    assert game.match.paused and of_match.resume(game.match).confirm is None
    game.take(clock.resume(game.match, game.now))
    assert game.match.status == "active"
