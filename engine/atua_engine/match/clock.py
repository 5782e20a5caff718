"""Deadlines and reminders, and the host's commands to pause, resume and move a deadline."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from atua_engine.errors import Code, Refusal
from atua_engine.events import Audience, Notice, public
from atua_engine.match import countdowns, ending, game_files, options, outages, rounds
from atua_engine.match.events import (
    DeadlineExtended,
    DeadlineMoved,
    DeadlineNear,
    MatchPaused,
    MatchResumed,
)
from atua_engine.match.limits import check_intervention
from atua_engine.match.outages import Absence
from atua_engine.match.state import Match
from atua_engine.match.step import Step
from atua_engine.match.suffixes import refusal_suffix

ENOUGH_AFTER_A_PAUSE = timedelta(hours=1)


def pass_deadline(match: Match, now: datetime, absences: Iterable[Absence] = ()) -> Step | None:
    """Closes or extends an overdue round, or settles a season's match. Returns None if not due."""
    if match.status == "lobby" or not match.is_overdue(now):
        return None
    countdown = match.clock.countdown
    if countdown is None:
        return ending.settle(match)
    if match.so_far.extended or not outages.deadline_was_unfair(countdown, absences, now):
        return rounds.close(Step(match), "deadline", now)
    step = countdowns.with_fresh_deadline(Step(match).with_so_far(extended=True), now)
    extended = DeadlineExtended(missed=countdown.deadline, deadline=step.match.deadline)
    return step.telling(public(extended))


def remind(match: Match, now: datetime) -> Step | None:
    """Reminds the players who have yet to act. Returns None if no reminder is due."""
    countdown = match.clock.countdown
    if countdown is None or match.remind_at is None or now < match.remind_at:
        return None
    later = tuple(moment for moment in countdown.reminders if moment > now)
    reminders = (
        Notice(
            DeadlineNear(player_id=player, deadline=countdown.deadline),
            Audience(players=(player,), even_a_blind_host=match.traits.waiting_is_public),
        )
        for player in match.rules.waiting_for(match.state)
    )
    return Step(match).with_clock(countdown=countdown.but(reminders=later)).telling(*reminders)


def tick(match: Match, now: datetime, absences: Iterable[Absence] = ()) -> Step | None:
    return pass_deadline(match, now, absences) or remind(match, now)


def check_pause(match: Match) -> None:
    match.require("active")
    if match.paused:
        raise Refusal(Code.WRONG_STATUS, "The match is already paused.")
    check_intervention(match)


@refusal_suffix("nothing has changed")
def pause(match: Match, now: datetime) -> Step:
    check_pause(match)
    return countdowns.paused(Step(match), "host", now).intervening(MatchPaused(paused_by="host"))


def check_resume(match: Match) -> None:
    match.require("active")
    if not match.paused:
        raise Refusal(Code.WRONG_STATUS, "The match is not paused.")


@refusal_suffix("nothing was resumed")
def resume(match: Match, now: datetime) -> Step:
    check_resume(match)
    if last_move := match.rules.repairs.resume(match.position):
        return rounds.make_move(Step(match).noting(MatchResumed(deadline=None)), last_move, now)
    step, clock = Step(match).with_clock(paused=False), match.clock
    left = clock.countdown.deadline - now if clock.countdown else timedelta(0)
    if left <= timedelta(0) or left < min(ENOUGH_AFTER_A_PAUSE, clock.left_at_pause / 2):
        step = countdowns.with_fresh_deadline(step, now)
    # No limit stops this, since a match must never be stuck paused. It follows one pause only.
    if not match.awaits_host:  # Judging each of 2,000 rounds must not use the limit up.
        step = step.with_usage(interventions=match.usage.interventions + 1)
    return rounds.close_if_all_acted(step.noting(MatchResumed(deadline=step.match.deadline)), now)


def check_moving(match: Match) -> None:
    match.require("active")
    check_intervention(match)


@refusal_suffix("the deadline was not moved")
def move_deadline(
    match: Match, round: int, deadline: datetime, now: datetime, *, blind: bool = False
) -> Step:
    deadline = options.in_the_future(deadline, now, "/deadline")
    match.require_round(round)
    countdown = match.clock.countdown
    if deadline < (countdown.deadline if countdown else match.fresh_deadline(now) or now):
        game_files.check_blind_host(match, blind=blind, what="bring a deadline nearer")
    step = countdowns.with_deadline(Step(match).with_clock(paused=False), deadline, now)
    return rounds.close_if_all_acted(step.intervening(DeadlineMoved(deadline=deadline)), now)
