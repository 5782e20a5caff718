"""The host's say over a match that is not over: its options, the start, the clock and mistakes."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from pydantic import AwareDatetime, Field, StrictInt, field_validator

from atua_api.operations import fields
from atua_api.operations.declaring import MATCH, Routes
from atua_api.operations.play import OF_AN_ACTION
from atua_api.service import history
from atua_api.service.visits import Visit, Who
from atua_api.service.work import Work
from atua_engine.errors import Code, passes
from atua_engine.events import EventData
from atua_engine.game import MAX_SENTENCE, Form, RoundAction, counted, sentences
from atua_engine.game.fields import Fixed, Text
from atua_engine.game.shapes import HostAction, RoundNumber
from atua_engine.match import (
    briefing,
    clock,
    host_actions,
    limits,
    lobby,
    options,
    reopening,
    rounds,
    views,
    words,
)
from atua_engine.match.options import MatchChanges
from atua_engine.match.step import Step
from atua_engine.model import Input
from atua_engine.people import with_player_ids
from atua_engine.season import matches as season_matches
from atua_engine.text import Sentence

routes = Routes("Hosting")

_IN_A_ROUND = (Code.WRONG_STATUS, Code.WRONG_ROUND, Code.NOT_ALLOWED)


def sees_secrets(visit: Visit) -> None:
    views.check_sight(visit.match, visit.caller)


def _named_round(visit: Visit, round: int) -> str:
    return f"{visit.match.rules.words.round_name} {round}"


class Start(Input):
    seats: StrictInt | None = Field(None, ge=2, le=100, description="To play with fewer.")


def _check_start(visit: Visit) -> None:
    lobby.check_start(visit.match)
    if visit.match.season:
        season_matches.check_start(visit.season, visit.match)


def _start_form(visit: Visit) -> Form:
    match, present = visit.match, len(visit.match.players)
    settles = match.season and season_matches.to_settle_before(visit.season, match)
    return Form(
        f"Start with {counted(present, 'player')}",
        {"seats": Fixed(present)} if present > 1 else {},
        confirm="Start? That also makes the result of their last match final." if settles else None,
    )


@routes.add(
    f"POST {MATCH}/start",
    Who.HOST,
    bar=_check_start,
    form=_start_form,
    refusals=(Code.WRONG_STATUS, Code.NOT_ENOUGH_PLAYERS, Code.NOT_ALLOWED, Code.GARNETS_IN_PLAY),
)
def start_match(visit: Visit, work: Work, body: Start) -> None:
    """Start the match"""
    if visit.match.season:
        work.season.start(visit.match, body.seats, visit.runtime.rng)
    else:
        work.take(lobby.start(visit.match, body.seats, visit.runtime.rng, visit.now))


class CloseRound(Input):
    round: RoundNumber
    situation: str | None = Field(
        None,
        max_length=64,
        description="From the control's form. If the situation has changed since, as when a"
        " statement has just been announced, this is refused as `wrong_round`.",
    )
    headline: str | None = Field(
        None, description="The headline of the briefing that the host saw guards it likewise."
    )


def _close_form(visit: Visit) -> Form:
    match, label = visit.match, f"Close {_named_round(visit, visit.match.round)}"
    situation = briefing.situation(match, visit.caller)
    return Form(
        label,
        {"round": Fixed(match.round), "situation": Fixed(situation)},
        confirm=sentences(f"{label} now?", words.what_closing_does(match)),
    )


@routes.add(
    f"POST {MATCH}/close-round",
    Who.HOST,
    bar=lambda visit: visit.match.require("active"),
    form=_close_form,
    has_dry_run=True,
    refusals=_IN_A_ROUND,
)
def close_round(visit: Visit, body: CloseRound) -> Step:
    """Close the round now"""
    match = visit.match
    step = rounds.close_by_host(match, body.round, visit.now)
    briefing.require_unchanged(match, visit.caller, token=body.situation, headline=body.headline)
    return step


@routes.add(
    f"GET {MATCH}/preview",
    Who.HOST,
    permit=sees_secrets,
    bar=lambda visit: rounds.check_preview(visit.match),
    refusals=(Code.WRONG_STATUS, Code.NOT_ALLOWED),
)
def preview_round(visit: Visit) -> EventData:
    """See what closing the round now would give

    Nothing changes. It works only in games that explain their rounds. A dry run of `close-round`
    gives the same in words.
    """
    return rounds.preview(visit.match)


def _any_host_action(visit: Visit, _: object) -> Callable[[object], RoundAction]:
    host_actions.require_some(visit.match)
    return visit.match.rules.shapes.any_host_action.validate_python


@routes.add(
    f"POST {MATCH}/host-actions",
    Who.HOST,
    offered=lambda visit: host_actions.offers(visit.match, blind=visit.caller.blind),
    body_for=_any_host_action,
    has_dry_run=True,
    refusals=OF_AN_ACTION,
)
def act_as_host(visit: Visit, body: HostAction) -> Step:
    """Take one of the game's host actions

    The host's briefing has a form for each.
    """
    action = with_player_ids(body, visit.seat_named)
    return host_actions.act(visit.match, action, visit.now, blind=visit.caller.blind)


@routes.add(
    f"POST {MATCH}/pause",
    Who.HOST,
    bar=lambda visit: clock.check_pause(visit.match),
    form=lambda visit: Form("Pause"),
    refusals=(Code.WRONG_STATUS, Code.NOT_ALLOWED),
)
def pause_match(visit: Visit) -> Step:
    """Stop the clock

    There is no deadline while the match is paused. Players can still act.
    """
    return clock.pause(visit.match, visit.now)


def _resume_form(visit: Visit) -> Form:
    warning = words.what_running_does(visit.match)
    return Form("Resume", confirm=warning and f"Resume the match? {warning}")


@routes.add(
    f"POST {MATCH}/resume",
    Who.HOST,
    bar=lambda visit: clock.check_resume(visit.match),
    form=_resume_form,
    refusals=(Code.WRONG_STATUS,),
)
def resume_match(visit: Visit) -> Step:
    """Start the clock again

    The paused deadline stands if an hour remains, or half of what was left at the pause.
    Otherwise the schedule gives a fresh one.
    """
    return clock.resume(visit.match, visit.now)


class MoveDeadline(Input):
    round: RoundNumber
    deadline: AwareDatetime = Field(description="With its offset; in the future, within a year.")

    @field_validator("deadline", mode="before")
    @classmethod
    def _written_out(cls, typed: object) -> datetime:
        try:  # pydantic alone would also take a number, and guess its unit.
            return datetime.fromisoformat(typed.strip().upper() if isinstance(typed, str) else "")
        except ValueError:
            raise ValueError("must be a time such as 2027-01-05T20:00:00+01:00") from None


def _deadline_form(visit: Visit) -> Form:
    match, example = visit.match, f"{visit.now + timedelta(days=2):%Y-%m-%d}T20:00:00Z"
    warning = sentences(
        "Move the deadline? That also ends the pause.", words.what_running_does(match)
    )
    return Form(
        "Move the deadline",
        {"round": Fixed(match.round), "deadline": Text("New deadline", 40, [example], "date-time")},
        confirm=warning if match.paused else None,
    )


@routes.add(
    f"PUT {MATCH}/deadline",
    Who.HOST,
    bar=lambda visit: clock.check_moving(visit.match),
    form=_deadline_form,
    refusals=_IN_A_ROUND,
)
def move_deadline(visit: Visit, body: MoveDeadline) -> Step:
    """Move the round's deadline

    This also ends a pause.
    """
    return clock.move_deadline(visit.match, body.round, body.deadline, visit.now)


class Reopen(Input):
    round: RoundNumber
    reason: Sentence


def _reopen_form(visit: Visit) -> Form:
    round = limits.check_reopening(visit.match, blind=visit.caller.blind).round
    label = f"Reopen {_named_round(visit, round)}"
    reason = Text("Why? Everybody sees this.", MAX_SENTENCE, ["It was closed by mistake."])
    return Form(
        label,
        {"round": Fixed(round), "reason": reason},
        confirm=f"{label}? That undoes its close, and all that players have done since.",
    )


@routes.add(
    f"POST {MATCH}/reopen",
    Who.HOST,
    bar=lambda visit: limits.check_reopening(visit.match, blind=visit.caller.blind),
    form=_reopen_form,
    refusals=_IN_A_ROUND,
)
def reopen_round(visit: Visit, body: Reopen) -> Step:
    """Undo the last close

    It works also if that close ended the match. What players did since is void, while
    substitutions, departures and new tokens stay. Everybody sees the reason. A blind host cannot
    undo the close that showed them the secrets.
    """
    before, blind = history.before_last_close(visit), visit.caller.blind
    return reopening.reopen(visit.match, body.round, body.reason, before, visit.now, blind=blind)


def _change_forms(visit: Visit) -> Iterator[Form]:
    match, name = visit.match, fields.match_name(visit.match.options.name)
    if match.status == "finished":
        yield Form("Change the name", {"name": name})
        return
    both = {"name": name, "schedule": fields.pace(match.options.schedule)}
    yield Form("Change the name or pace", both, optional=both)
    if match.status != "lobby":
        return
    without = fields.settings_that_a_season_fixes(match.rules) if match.season else ()
    values = match.settings.model_dump(mode="json", by_alias=True)
    settings = fields.settings(match.rules, values, without, least_seats=len(match.players))
    if settings.fields:
        yield Form("Change the settings", {"settings": settings})
    blind, had_a_token = not match.options.blind_host, visit.match_head.host_had_a_token
    if passes(options.check_sight, match, blind, host_had_a_token=had_a_token):
        label = "Hide the secrets from the host" if blind else "Show the host the secrets"
        yield Form(label, {"blind_host": Fixed(blind)}, confirm=f"{label}? Everybody is told.")


@routes.add(
    f"PATCH {MATCH}",
    Who.HOST,
    bar=lambda visit: options.check_change(visit.match),
    form=_change_forms,
    refusals=(Code.WRONG_STATUS, Code.NOT_ALLOWED, Code.MATCH_FULL),
)
def change_match(visit: Visit, body: MatchChanges) -> Step:
    """Change the name, the metadata, the reminders or the schedule

    In the lobby, the game's settings and `blind_host` can change too. Everybody is told.
    """
    visit.require_trust(metadata=body.metadata)
    had_a_token = visit.match_head.host_had_a_token
    return options.change(visit.match, body, visit.now, host_had_a_token=had_a_token)
