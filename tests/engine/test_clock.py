from datetime import timedelta

import pytest

from atua_engine.match import clock, outages, seats
from atua_engine.match.limits import MAX_INTERVENTIONS, MAX_REOPENINGS
from atua_engine.testing import BLIND_HOST, SPECTATOR, Referee, refused, seat
from tests.support import NEVER, STONE
from tests.support.client import OWN_BAD

HOUR, TICK = timedelta(hours=1), timedelta(microseconds=1)
HOURLY = {"type": "interval", "seconds": 3600}


def hourly(**options):
    return Referee(STONE, 2, {"seats": 2}, schedule=HOURLY, **options)


def order(game, *players):
    for player in players:
        game.act(player, "submit_orders", orders=[OWN_BAD])
    return game


def test_a_round_closes_at_its_deadline_and_not_before():
    match = hourly().match
    assert clock.pass_deadline(match, match.deadline - TICK) is None
    assert clock.pass_deadline(match, match.deadline).match.round == 2


def test_the_next_round_runs_from_the_moment_of_the_close():
    match = hourly().match
    late = match.deadline + outages.OUTAGE
    after = clock.tick(match, late).match
    assert (after.round, after.deadline) == (2, late + HOUR)


def test_after_an_outage_a_round_gets_one_fresh_deadline_whoever_has_acted():
    game = order(hourly(), "p1", "p2")
    back = game.match.deadline + outages.OUTAGE + TICK
    game.take(clock.tick(game.match, back))
    assert (game.match.round, game.match.deadline) == (1, back + HOUR)
    assert len(game.feed(SPECTATOR, "deadline_extended")) == 1
    game.take(clock.tick(game.match, back + 100 * HOUR))
    assert game.match.round == 2
    assert clock.tick(game.match, back + 200 * HOUR).closed is None  # The new round has its own.


def test_a_round_waits_for_its_deadline_unless_it_closes_early():
    assert order(hourly(), "p1", "p2").match.round == 1
    assert order(hourly(close_early=True), "p1").match.round == 1
    assert order(hourly(close_early=True), "p1", "p2").match.round == 2


def test_a_paused_round_takes_actions_and_closes_early_only_once_the_clock_runs():
    game = hourly(close_early=True)
    game.take(clock.pause(game.match, game.now))
    assert (order(game, "p1", "p2").match.round, game.match.deadline) == (1, None)
    assert clock.tick(game.match, game.now + 99 * HOUR) is None
    assert game.take(clock.resume(game.match, game.now)).match.round == 2


def test_a_reopened_round_waits_for_its_fresh_deadline_whoever_acts():
    game = order(hourly(close_early=True), "p1", "p2")
    game.now += HOUR / 2
    assert game.reopen(1).match.deadline == game.now + HOUR
    game.take(clock.pause(game.match, game.now))
    assert game.take(clock.resume(game.match, game.now)).match.round == 1
    assert order(game, "p1", "p2").match.round == 1
    game.reach_deadline()
    assert order(game, "p1", "p2").match.round == 3


def test_moving_the_deadline_ends_a_pause():
    game = hourly()
    game.take(clock.pause(game.match, game.now))
    moved = clock.move_deadline(game.match, 1, game.now + 5 * HOUR, game.now).match
    assert (moved.paused, moved.deadline) == (False, game.now + 5 * HOUR)


@pytest.mark.parametrize("ahead", [timedelta(0), -HOUR, timedelta(days=367)])
def test_a_deadline_lies_ahead_and_within_a_year(ahead):
    game = hourly()
    with refused("invalid_request"):
        clock.move_deadline(game.match, 1, game.now + ahead, game.now)


def test_those_who_have_yet_to_act_are_reminded_once_with_a_quarter_left():
    game = order(hourly(), "p1")
    quarter = game.match.deadline - HOUR / 4
    assert clock.tick(game.match, quarter - TICK) is None
    game.take(clock.tick(game.match, quarter))
    assert clock.tick(game.match, quarter + TICK) is None
    assert [event["player_id"] for event in game.feed(type="deadline_near")] == ["p2"]
    viewers = (seat("p2"), seat("p1"), SPECTATOR, BLIND_HOST)
    assert [len(game.feed(viewer, "deadline_near")) for viewer in viewers] == [1, 0, 0, 0]


def test_a_blind_host_sees_reminders_where_waiting_is_public():
    game = Referee(NEVER, 2, {"order": "listed"}, schedule=HOURLY)
    game.take(clock.tick(game.match, game.match.remind_at))
    assert [event["player_id"] for event in game.feed(BLIND_HOST, "deadline_near")] == ["p1"]
    assert game.feed(seat("p2"), "deadline_near") == []


def test_only_the_last_close_can_be_undone():
    game = hourly()
    with refused("wrong_round"):
        game.reopen(0)
    game.close()
    game.close()
    with refused("wrong_round"):
        game.reopen(1)
    game.reopen(2)
    with refused("not_allowed"):
        game.reopen(1)
    game.close()
    game.finish()
    with refused("not_allowed"):
        game.reopen(2)


def test_a_round_is_reopened_a_limited_number_of_times():
    game = hourly()
    for _ in range(MAX_REOPENINGS):
        game.close()
        game.reopen(1)
    game.close()
    with refused("not_allowed"):
        game.reopen(1)


def test_a_host_who_has_used_up_the_interventions_can_still_resume_close_and_finish():
    game = hourly()
    for number in range(MAX_INTERVENTIONS - 1):
        game.take(seats.rename(game.match, "p1", f"Name {number}"))
    game.take(clock.pause(game.match, game.now))
    game.take(clock.resume(game.match, game.now))
    with refused("not_allowed"):
        clock.pause(game.match, game.now)
    game.take(seats.replace_token(game.match, "p1"))
    game.close()
    assert game.finish().match.status == "finished"
