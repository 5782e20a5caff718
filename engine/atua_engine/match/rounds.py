"""The life of a round: it opens, takes actions, and closes."""

import math
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Literal

from atua_engine.errors import Code, Refusal
from atua_engine.events import EventData, for_every_host, public, secret
from atua_engine.game import Action, Move, RoundAction, Stuck, TransferGarnets, Verdict
from atua_engine.game.sandbox import BadGameFile, FileFailure
from atua_engine.match import countdowns, game_files, limits, playing, records
from atua_engine.match.events import (
    CloseFailed,
    MatchFinished,
    MatchPaused,
    MatchResumed,
    RoundClosed,
    RoundOpened,
)
from atua_engine.match.records import PlayedAction, RoundRecord, outcome_of
from atua_engine.match.state import Match, RoundSoFar, Undoable
from atua_engine.match.step import BeforeClose, Closed, Step
from atua_engine.match.suffixes import refusal_suffix
from atua_engine.model import CloseCause, Model, PauseCause, PlayerId, Proxy

_SECONDS_THAT_CLOCKS_DIFFER = 3

SETTLES_AFTER = timedelta(hours=24)


def act(
    match: Match,
    player: PlayerId,
    action: Action,
    by: Proxy | None,
    now: datetime,
    made_at: datetime | None = None,
) -> Step:
    """Applies a player's action. `by` is set if a host or the API key sent it in their name.

    `made_at` is when the player chose the action, if it may have waited on its way.
    """
    try:
        return _act(match, player, action, by, now, min(made_at or now, now))
    except Refusal as refusal:
        is_gift = isinstance(action, TransferGarnets)
        refusal.so("no garnets were given" if is_gift else match.rules.words.not_done(action))
        raise


def _act(
    match: Match,
    player: PlayerId,
    action: Action,
    by: Proxy | None,
    now: datetime,
    made_at: datetime,
) -> Step:
    rules, step, so_far = match.rules, Step(match), match.so_far
    last_made = so_far.last_made
    match.require_round(action.round if isinstance(action, RoundAction) else match.round)
    match.require_players_in(action)
    if not isinstance(action, TransferGarnets):  # A gift replaces nothing.
        last_made = last_made | {player: _in_order(match, player, made_at, now)}
    if action.type not in rules.unlimited_actions:
        step = step.charging(player, action)
        if not limits.has_room_in_round(match, player):
            wait = math.ceil((match.deadline - now).total_seconds()) if match.deadline else 60
            used_up = f"You have used up your actions for this {rules.words.round_name}."
            raise Refusal(Code.RATE_LIMITED, used_up, retry_after=wait)
    at = replace(match.position, look_up=match.seat_of) if by else match.position
    move = playing.act(rules, at, player, action, by)
    taken = {**so_far.actions_taken, player: so_far.actions_taken.get(player, 0) + 1}
    step = step.with_so_far(actions_taken=taken, last_made=last_made)
    return make_move(recording(step, player, action, by), move, now)


def _in_order(match: Match, player: PlayerId, made_at: datetime, now: datetime) -> int:
    """Returns an action's second in its round. Refuses it if the player has sent a later one."""
    latest = match.so_far.last_made
    seconds = int((made_at - (match.so_far.opened_at or match.created_at)).total_seconds())
    if made_at < now and seconds < latest.get(player, seconds) - _SECONDS_THAT_CLOCKS_DIFFER:
        raise Refusal(Code.NOT_ALLOWED, "You have sent something newer from another device.")
    return seconds


def recording(step: Step, player: PlayerId | None, action: Action, by: Proxy | None) -> Step:
    """Keeps an action for the replay, unless the game has a recorder of its own."""
    if step.match.rules.recorder:
        return step
    done = PlayedAction(player_id=player, action=action.model_dump(mode="json"), entered_by=by)
    return step.with_so_far(played=(*step.match.so_far.played, done))


def make_move(step: Step, move: Move[Model], now: datetime) -> Step:
    step = step.changing(state=move.state).telling(*move.notices)
    if move.refusal:
        return step._replace(refusal=move.refusal)
    if move.closes_round:
        return close(step, move.cause, now)
    if move.restarts_clock:
        step = countdowns.restarted(step, now)
    return close_if_all_acted(step, now)


def check_closing(match: Match, *, blind: bool) -> None:
    match.require("active")
    schedule = match.so_far.outgoing_schedule or match.options.schedule
    if match.clock.countdown or schedule.type != "manual":
        game_files.check_blind_host(match, blind=blind, what="close a round that has a deadline")


@refusal_suffix("nothing was closed")
def close_by_host(match: Match, round: int, now: datetime) -> Step:
    match.require_round(round)
    return close(Step(match), "host", now)


def close_if_all_acted(step: Step, now: datetime) -> Step:
    match = step.match
    rules, state = match.rules, match.state
    is_wanted = match.options.close_early or rules.asks_to_close_early(state)
    may_close = is_wanted and not match.paused and not match.so_far.reopenings
    if may_close and not rules.waiting_for(state) and rules.may_close_early(state):
        return close(step, "players", now)
    return step


def close(step: Step, cause: CloseCause, now: datetime) -> Step:
    """Closes the open round. If the game's code fails, it stays open and the match pauses."""
    is_a_retry = step.match.is_stuck
    try:
        closed = _close(step.with_clock(paused=False) if is_a_retry else step, cause, now)
    except Stuck as stuck:
        return _waiting_for_the_hosts(step, stuck, now)
    except Exception as error:
        step = step if step.match.paused else _paused_by_a_failure(step, now)
        return step.telling(for_every_host(CloseFailed()))._replace(failure=error)
    if closed.match.season and closed.match.result and closed.match.traits.judges_itself:
        return closed._replace(if_refused=partial(_with_a_refused_verdict, step, cause, now))
    return closed


def _paused_by_a_failure(step: Step, now: datetime) -> Step:
    return countdowns.paused(step, "failure", now).telling(public(MatchPaused(paused_by="failure")))


def _waiting_for_the_hosts(step: Step, stuck: Stuck, now: datetime) -> Step:  # F3
    step = step.changing(state=stuck.move.state)
    step = step if step.match.is_stuck else _paused_by_a_failure(step, now)
    # A resuming that has led to this has not happened.
    kept = tuple(each for each in step.notices if not isinstance(each.data, MatchResumed))
    noted = tuple(each for each in step.interventions if each in kept)
    return step._replace(notices=kept, interventions=noted).telling(*stuck.move.notices)


def _with_a_refused_verdict(step: Step, cause: CloseCause, now: datetime, why: Refusal) -> Step:
    judging = step.match.rules.file_judging
    if stuck := judging and judging.refused_verdict(step.match.position, cause, why.detail):
        return _waiting_for_the_hosts(step, stuck, now)
    raise why


def _close(step: Step, cause: CloseCause, now: datetime) -> Step:
    match, clock = step.match, step.match.clock
    closing = playing.close(match.rules, match.position, cause)
    record = RoundRecord(
        round=match.round,
        closed_at=now,
        closed_by=cause,
        stood=match.open_round,
        outcome=outcome_of(closing),
    )
    undoable = Undoable(
        round=match.round,
        reopenings=match.so_far.reopenings,
        deadline=clock.countdown.deadline if clock.countdown else None,
        paused_by=clock.paused_by if clock.paused else None,
    )
    before = BeforeClose(state=match.position.state, played=match.so_far.played)
    if closing.unplayed:
        undoable = undoable.but(unplayed=True, earlier=match.undoable)
        before = before.but(actions_taken=match.so_far.actions_taken)
    step = (
        step._replace(closed=Closed(record, None if closing.struck else before))
        .changing(state=closing.state, undoable=None if closing.struck else undoable)
        .telling(public(RoundClosed(closed_by=cause, summary=closing.summary)), *closing.notices)
    )
    explanation = records.explanation(match.rules, closing.explanation, record.record)
    if explanation and not closing.struck:
        step = step.telling(secret(explanation))
    if closing.ends_match:
        settles_at = now + SETTLES_AFTER if match.season else None
        verdict = playing.judge(match.rules, step.match.position)
        return _end(step.with_ending(settles_at=settles_at), verdict, "rules")
    if closing.abandoned or (closing.awaits_host and not match.awaits_host):
        why: PauseCause = "inactivity" if closing.abandoned else "judging"
        step = step.with_clock(paused=True, paused_by=why)
        step = step.telling(public(MatchPaused(paused_by=why)))
    return open_next(step, now).telling(*closing.next_notices)


def open_next(step: Step, now: datetime) -> Step:
    step = entering(step, step.match.round + 1, now)
    match, rules = step.match, step.match.rules
    opened = RoundOpened(
        deadline=match.deadline,
        summary=rules.introduce(match.state),
        title=rules.round_title(match.state),
        turn=rules.turn(match.state),
        awaits_host=match.awaits_host,
    )
    return step.telling(public(opened))


def entering(step: Step, round: int, now: datetime) -> Step:
    if step.match.round and step.match.is_a_long_round(now):  # H3
        step = step.with_usage(had_long_rounds=True)
    step = step.changing(round=round, so_far=RoundSoFar(opened_at=now))
    return countdowns.with_fresh_deadline(step, now)


def check_preview(match: Match) -> None:
    match.require("active")
    if not records.explanation_models(match.rules):
        raise _no_account()


@refusal_suffix("there is nothing to preview")
def preview(match: Match) -> EventData:
    check_preview(match)
    try:
        closing = match.rules.close(match.rehearsed.position, "host")
    except Stuck as stuck:
        failure = stuck.failure or FileFailure("The game file cannot close this round.")
        raise BadGameFile(failure, code=Code.GAME_FILE_FAILED) from None
    except Exception:
        raise Refusal(Code.NOT_ALLOWED, "The game's code fails to close this round.") from None
    explanation = records.explanation(match.rules, closing.explanation, match.open_round)
    if explanation is None:
        raise _no_account()
    return match.rules.words.annotated(match.named(explanation))


@refusal_suffix("nothing was ended")
def finish(match: Match) -> Step:
    match.require("active")
    rules, step = match.rules, Step(match.but(undoable=None))
    try:
        at = replace(match.position, state=rules.repairs.cut_short(match.state))
        return _end(step, playing.judge(rules, at), "host")
    except Exception as error:
        return _end_without_winners(step)._replace(failure=error)


def _end_without_winners(step: Step) -> Step:
    """Ends a match that its game fails to judge, so that it does not hold garnets for ever."""
    model = step.match.rules.shapes.result
    empty = {name: () for name, field in model.model_fields.items() if field.is_required()}
    try:
        return _end(step, Verdict(step.match.position.state, model.model_validate(empty)), "host")
    except Exception:
        reason = "The game's code fails to end this match."
        raise Refusal(Code.NOT_ALLOWED, reason, hint="Reopen a round, or delete it.") from None


def _no_account() -> Refusal:
    return Refusal(Code.NOT_ALLOWED, "This game has no secret account of its rounds.")


def _end(step: Step, verdict: Verdict[Model], ended_by: Literal["rules", "host"]) -> Step:
    if step.match.season:  # If these fail, let it be now: the season's payout must not fail.
        step.match.rules.payout(verdict.state)
        step.match.rules.prizes(verdict.result)
    return (
        step.changing(status="finished", state=verdict.state, result=verdict.result)
        .with_ending(by=ended_by)
        .with_clock(paused=False, countdown=None)
        .telling(*verdict.notices, public(MatchFinished(ended_by=ended_by, result=verdict.result)))
    )
