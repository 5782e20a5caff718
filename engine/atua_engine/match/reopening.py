"""Undoing the last close."""

from dataclasses import replace
from datetime import datetime

from atua_engine.errors import Code, Refusal
from atua_engine.events import secret
from atua_engine.match import countdowns, playing, rounds
from atua_engine.match.events import ActionsVoided, RoundReopened
from atua_engine.match.limits import check_reopening
from atua_engine.match.parts import unreadable
from atua_engine.match.state import Match, Undoable
from atua_engine.match.step import BeforeClose, Step
from atua_engine.match.suffixes import refusal_suffix
from atua_engine.model import PauseCause


@refusal_suffix("the {round} was not reopened")
def reopen(
    match: Match,
    round: int,
    reason: str,
    before: BeforeClose | None,
    now: datetime,
    *,
    blind: bool = False,
) -> Step:
    """Undoes the last close. `before` is the `Step.closed.before` of that close."""
    match.require("active", "finished")
    last_closed = match.round if match.ending.by == "rules" else match.round - 1
    if last_closed == 0 or (round != last_closed and match.ending.by != "host"):
        word = match.rules.words.round_name.capitalize()
        raise Refusal(Code.WRONG_ROUND, f"{word} {round} is not the last one that closed.")
    close = check_reopening(match, blind=blind)
    if before is None or not isinstance(before.state, match.rules.shapes.state):
        raise unreadable(match.game)
    then = replace(match.position, round=round, state=before.state)
    move = playing.reopen(match.rules, then, match.position.state)
    paused_by = _pause_after(match, close)
    former = (name.but(round=min(name.round, round)) for name in match.roster.former_names)
    step = (
        Step(match, reopened=round)
        .changing(status="active", state=move.state, result=None, undoable=close.earlier)
        .with_ending(by=None)
        .with_roster(former_names=tuple(former))
        .with_clock(paused=paused_by is not None, paused_by=paused_by)
    )
    step = rounds.entering(step, round, now)
    step = step.with_so_far(
        played=before.played,
        actions_taken=before.actions_taken,
        reopenings=close.reopenings + (not close.unplayed),
    )
    if close.deadline and close.deadline > (step.match.fresh_deadline(now) or now):
        step = countdowns.with_deadline(step, close.deadline, now)  # The host may have moved it.
    # Whoever has left since is told nothing, because their leaving stands.
    voided = (
        secret(ActionsVoided(player_id=player, voided_round=match.round), player)
        for player in match.so_far.actions_taken
        if match.status == "active" and match.rules.is_in(match.state, player)
    )
    reopened = RoundReopened(reason=reason, deadline=step.match.deadline)
    return step.intervening(reopened).telling(*voided, *move.notices)


def _pause_after(match: Match, close: Undoable) -> PauseCause | None:
    """Returns why the match is paused after a reopening, or None if it runs.

    A pause that the close began is undone with it. The host's own pausing or resuming stands.
    """
    if match.status == "finished":
        return close.paused_by
    if not match.paused:
        return None
    return "host" if match.clock.paused_by in ("host", None) else close.paused_by
