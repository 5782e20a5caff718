"""What time does to a match, and what the host does to its time."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from atua_engine.errors import Invalid, Refusal
from atua_engine.events import Audience, Notice, public
from atua_engine.match import ending, outages, rounds
from atua_engine.match.events import (
    DeadlineExtended,
    DeadlineMoved,
    DeadlineNear,
    MatchPaused,
    MatchResumed,
)
from atua_engine.match.outages import Absence
from atua_engine.match.refusals import or_else
from atua_engine.match.state import Match, Step

ENOUGH_AFTER_A_PAUSE = timedelta(hours=1)
FURTHEST_DEADLINE = timedelta(days=366)


def is_overdue(match: Match, now: datetime) -> bool:
    moment = match.due if match.status == "finished" else match.deadline
    return moment is not None and moment <= now


def pass_deadline(match: Match, now: datetime, absences: Iterable[Absence] = ()) -> Step | None:
    """Closes or extends an overdue round, or settles a season's match. None if it is not due."""
    if match.status == "finished" and is_overdue(match, now):
        return ending.settle(match)
    countdown = match.countdown
    if countdown is None or not is_overdue(match, now):
        return None
    if match.extended or not outages.spoil(countdown, absences, now):
        return rounds.close(Step(match), "deadline", now)
    step = rounds.with_fresh_deadline(Step(match.but(extended=True)), now)
    return step.telling(
        public(DeadlineExtended(missed=countdown.deadline, deadline=step.match.deadline))
    )


def remind(match: Match, now: datetime) -> Step | None:
    """Tells those who have yet to act that time is short. None if it is not time for that."""
    countdown = match.countdown
    if countdown is None or match.remind_at is None or now < match.remind_at:
        return None
    later = tuple(moment for moment in countdown.reminders if moment > now)
    reminders = (
        Notice(
            DeadlineNear(player_id=player, deadline=countdown.deadline),
            Audience(players=(player,), even_a_blind_host=match.rules.waiting_is_public),
        )
        for player in match.rules.waiting_for(match.state)
    )
    return Step(match.but(countdown=countdown.but(reminders=later))).telling(*reminders)


def tick(match: Match, now: datetime, absences: Iterable[Absence] = ()) -> Step | None:
    return pass_deadline(match, now, absences) or remind(match, now)


@or_else("nothing has changed")
def pause(match: Match, now: datetime) -> Step:
    match.require("active")
    if match.paused:
        raise Refusal("wrong_status", "The match is already paused.")
    stopped = match.but(paused=True, paused_by="host", left_at_pause=(match.deadline or now) - now)
    return Step(stopped).intervening(MatchPaused(paused_by="host"))


@or_else("nothing was resumed")
def resume(match: Match, now: datetime) -> Step:
    match.require("active")
    if not match.paused:
        raise Refusal("wrong_status", "The match is not paused.")
    step = Step(match.but(paused=False))
    left = match.countdown.deadline - now if match.countdown else timedelta(0)
    if left <= timedelta(0) or left < min(ENOUGH_AFTER_A_PAUSE, match.left_at_pause / 2):
        step = rounds.with_fresh_deadline(step, now)
    # There is at most one for each pause, and a match must never be stuck paused.
    step = step.intervening(MatchResumed(deadline=step.match.deadline), limited=False)
    return rounds.close_if_all_acted(step, now)


@or_else("the deadline was not moved")
def move_deadline(match: Match, round: int, deadline: datetime, now: datetime) -> Step:
    if not now < deadline <= now + FURTHEST_DEADLINE:
        raise Invalid({"/deadline": "must be in the future, and within a year"})
    match.require_round(round)
    deadline = deadline.astimezone(UTC)
    step = rounds.with_deadline(Step(match.but(paused=False)), deadline, now)
    return rounds.close_if_all_acted(step.intervening(DeadlineMoved(deadline=deadline)), now)
