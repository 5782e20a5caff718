"""The life of a round: it opens, takes actions, closes, and may be reopened."""

import math
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, Literal

from atua_engine import allowances
from atua_engine.errors import Refusal
from atua_engine.events import EventData, public, secret
from atua_engine.game import Action, Move, RoundAction
from atua_engine.match.events import (
    ActionsVoided,
    ClockRestarted,
    MatchFinished,
    MatchPaused,
    RoundClosed,
    RoundOpened,
    RoundReopened,
)
from atua_engine.match.parts import unreadable
from atua_engine.match.records import PlayedAction, RoundRecord, outcome_of
from atua_engine.match.refusals import or_else
from atua_engine.match.state import (
    MAX_INTERVENTIONS,
    BeforeClose,
    Closed,
    Countdown,
    Match,
    Step,
    Undoable,
)
from atua_engine.model import CloseCause, PauseCause, PlayerId, Proxy

MAX_ACTIONS = 200
# A round's actions must fit into one stored item, if the game keeps them all. Seats share this.
MAX_PLAYED_CHARACTERS = 200_000
# Striking a round rewrites each of its earlier closes, all in one transaction.
MAX_REOPENINGS = 20
SETTLES_AFTER = timedelta(hours=24)


def act(match: Match, player: PlayerId, action: Action, by: Proxy | None, now: datetime) -> Step:
    try:
        return _act(match, player, action, by, now)
    except Refusal as refusal:
        refusal.so(match.rules.words.not_done(action))
        raise


def _act(match: Match, player: PlayerId, action: Action, by: Proxy | None, now: datetime) -> Step:
    match.require_round(action.round if isinstance(action, RoundAction) else match.round)
    match.require_players_in(action)
    if action.type not in match.rules.unlimited_actions:
        match = match.but(allowance=allowances.charged(match.allowance, player, action))
    if not _has_room_in_round(match, player, action.type):
        wait = math.ceil((match.deadline - now).total_seconds()) if match.deadline else 60
        raise Refusal(
            "rate_limited",
            f"You have used up your actions for this {match.rules.words.round_name}.",
            retry_after=wait,
        )
    taken = {**match.actions_taken, player: match.actions_taken.get(player, 0) + 1}
    move, played = match.rules.act(match.position, player, action, by), match.played
    if match.rules.recorder is None:
        done = PlayedAction(player_id=player, action=action.model_dump(mode="json"), entered_by=by)
        played = (*played, done)
    return make_move(Step(match.but(actions_taken=taken, played=played)), move, now)


def within_allowance(match: Match, player: PlayerId, action_type: str) -> bool:
    if not allowances.has_room(match.allowance, player):
        return action_type in match.rules.unlimited_actions
    return _has_room_in_round(match, player, action_type)


def _has_room_in_round(match: Match, player: PlayerId, action_type: str) -> bool:
    taken = match.actions_taken.get(player, 0)
    kept = sum(len(played.stored()) for played in match.played if played.player_id == player)
    has_room = taken < MAX_ACTIONS and kept < MAX_PLAYED_CHARACTERS / len(match.players)
    return has_room or action_type in match.rules.unlimited_actions


def make_move(step: Step, move: Move[Any], now: datetime) -> Step:
    step = step.changing(state=move.state).telling(*move.notices)
    if move.closes_round:
        return close(step, move.cause, now)
    if move.restarts_clock:
        step = _restart_clock(step, now)
    return close_if_all_acted(step, now)


@or_else("nothing was closed")
def close_by_host(match: Match, round: int, now: datetime) -> Step:
    match.require_round(round)
    return close(Step(match), "host", now)


def close_if_all_acted(step: Step, now: datetime) -> Step:
    match = step.match
    may_close = match.close_early and not match.paused and not match.reopenings
    if may_close and not match.rules.waiting_for(match.state):
        return close(step, "players", now)
    return step


def close(step: Step, cause: CloseCause, now: datetime) -> Step:
    match = step.match
    closing = match.rules.close(match.position, cause)
    record = RoundRecord(
        round=match.round,
        closed_at=now,
        closed_by=cause,
        stood=match.open_round,
        outcome=outcome_of(closing),
    )
    undoable = Undoable(
        round=match.round,
        reopenings=match.reopenings,
        deadline=match.countdown.deadline if match.countdown else None,
        paused_by=match.paused_by if match.paused else None,
    )
    before = BeforeClose(state=match.position.state, played=match.played)
    step = (
        replace(step, closed=Closed(record, None if closing.struck else before))
        .changing(state=closing.state, undoable=None if closing.struck else undoable)
        .telling(public(RoundClosed(closed_by=cause, summary=closing.summary)), *closing.notices)
    )
    if closing.explanation:
        step = step.telling(secret(closing.explanation))
    if closing.ends_match:
        return _judge(step.changing(settles_at=match.season and now + SETTLES_AFTER), "rules")
    if closing.abandoned or (closing.awaits_host and not match.awaits_host):
        why: PauseCause = "inactivity" if closing.abandoned else "judging"
        step = step.changing(paused=True, paused_by=why).telling(public(MatchPaused(paused_by=why)))
    return open_next(step, now)


def open_next(step: Step, now: datetime) -> Step:
    step = _entering(step, step.match.round + 1, now)
    summary = step.match.rules.introduce(step.match.state)
    return step.telling(public(RoundOpened(deadline=step.match.deadline, summary=summary)))


@or_else("there is nothing to preview")
def preview(match: Match) -> EventData:
    match.require("active")
    explanation = match.rules.close(match.position, "host").explanation
    if explanation is None:
        raise Refusal("not_allowed", "This game has no secret account of its rounds.")
    return explanation


@or_else("nothing was ended")
def finish(match: Match) -> Step:
    match.require("active")
    return _judge(
        Step(match.but(state=match.rules.repairs.cut_short(match.state), undoable=None)), "host"
    )


@or_else("the {round} was not reopened")
def reopen(
    match: Match,
    round: int,
    reason: str,
    before: BeforeClose | None,
    now: datetime,
    *,
    blind: bool = False,
) -> Step:
    """`before` is what `Step.closed` gave for the last close."""
    match.require("active", "finished")
    last_closed = match.round if match.ended_by == "rules" else match.round - 1
    if last_closed == 0 or (round != last_closed and match.ended_by != "host"):
        raise Refusal(
            "wrong_round",
            f"{match.rules.words.round_name.capitalize()} {round} is not the last one that closed.",
        )
    if (bar := _bar_to_reopening(match)) or match.undoable is None or before is None:
        raise Refusal("not_allowed", bar or "")
    if blind and _has_shown_secrets(match):
        raise Refusal(
            "forbidden",
            "The end has shown you the secrets.",
            hint="The API key can reopen it.",
        )
    if not isinstance(before.state, match.rules.shapes.state):
        raise unreadable(match.game)
    then = replace(match.position, round=round, state=before.state)
    move = match.rules.repairs.reopen(then, match.state)
    # A departure stands.
    acted_since = [
        player
        for player in match.actions_taken
        if match.status == "active" and match.rules.is_in(match.state, player)
    ]

    former = tuple(name.but(round=min(name.round, round)) for name in match.former_names)
    paused_by = _pause_after_reopening(match, match.undoable)
    reopened = match.but(
        status="active",
        state=move.state,
        result=None,
        ended_by=None,
        former_names=former,
        paused=paused_by is not None,
        paused_by=paused_by,
    )
    step = _entering(Step(reopened, reopened=round), round, now).changing(
        undoable=None, played=before.played, reopenings=match.undoable.reopenings + 1
    )
    had = match.undoable.deadline
    if had and had > (step.match.fresh_deadline(now) or now):  # The host may have moved it.
        step = with_deadline(step, had, now)
    return step.intervening(RoundReopened(reason=reason, deadline=step.match.deadline)).telling(
        *(secret(ActionsVoided(player_id=p, voided_round=match.round), p) for p in acted_since),
        *move.notices,
    )


def reopenable(match: Match, *, blind: bool) -> int | None:
    if not match.undoable or _bar_to_reopening(match) or (blind and _has_shown_secrets(match)):
        return None
    return match.undoable.round


def with_deadline(step: Step, deadline: datetime | None, now: datetime) -> Step:
    if deadline is None:
        return step.changing(countdown=None)
    countdown = Countdown(start=now, deadline=deadline, reminders=())
    return with_reminders(step.changing(countdown=countdown, left_at_pause=deadline - now), now)


def with_reminders(step: Step, now: datetime) -> Step:
    """Those that still lie ahead. Unless the host chose others, one with a quarter left."""
    countdown, chosen = step.match.countdown, step.match.remind_before
    if countdown is None:
        return step
    quarter = (countdown.deadline - countdown.start) / 4
    leads = [quarter] if chosen is None else [timedelta(seconds=seconds) for seconds in chosen]
    moments = sorted({countdown.deadline - lead for lead in leads})
    return step.changing(countdown=countdown.but(reminders=tuple(m for m in moments if m > now)))


def with_fresh_deadline(step: Step, now: datetime) -> Step:
    match = step.match
    return with_deadline(step, None if match.paused else match.fresh_deadline(now), now)


def _restart_clock(step: Step, now: datetime) -> Step:
    """Never brings the deadline nearer: the host may have moved it."""
    countdown, fresh = step.match.countdown, step.match.fresh_deadline(now)
    if countdown is None:
        return step
    step = with_deadline(step, max(countdown.deadline, fresh or now), now)
    restarted = fresh is not None and step.match.deadline == fresh
    return step.telling(public(ClockRestarted(deadline=fresh))) if restarted else step


def _entering(step: Step, round: int, now: datetime) -> Step:
    fresh = step.changing(
        round=round,
        actions_taken={},
        played=(),
        outgoing_schedule=None,
        extended=False,
        reopenings=0,
    )
    return with_fresh_deadline(fresh, now)


def _pause_after_reopening(match: Match, close: Undoable) -> PauseCause | None:
    """A pause that the close began is undone with it. The host's pausing or resuming stands."""
    if match.status == "finished":
        return close.paused_by
    if not match.paused:
        return None
    return close.paused_by if match.paused_by in ("inactivity", "judging") else "host"


def _has_shown_secrets(match: Match) -> bool:
    """The end shows even a blind host what a reveal would."""
    return match.status == "finished" and match.rules.keeps_secrets


def _judge(step: Step, ended_by: Literal["rules", "host"]) -> Step:
    verdict = step.match.rules.judge(step.match.position)
    return step.changing(
        status="finished",
        state=verdict.state,
        result=verdict.result,
        ended_by=ended_by,
        paused=False,
        countdown=None,
    ).telling(*verdict.notices, public(MatchFinished(ended_by=ended_by, result=verdict.result)))


def _bar_to_reopening(match: Match) -> str | None:
    if match.settled:
        return "The match is settled, and its result final."
    if match.undoable is None:
        return (
            "Only one close can be undone."
            if match.reopenings
            else "What was said in it has been struck out."
        )
    if match.undoable.reopenings >= MAX_REOPENINGS:
        return f"It has been reopened {MAX_REOPENINGS} times."
    if match.interventions >= MAX_INTERVENTIONS:
        return f"The host has intervened {MAX_INTERVENTIONS} times."
    if match.season and match.season.eliminated:  # L5
        return f"{match.names[match.season.eliminated[0]]} is out of the season."
    return match.rules.repairs.bar_to_reopening(match.state)
