"""What a host chooses for a match of any game, and may change later."""

from collections.abc import Callable, Collection
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal, TypeVar

from pydantic import Field, StrictBool, StrictInt, StringConstraints, ValidationError, WrapValidator

from atua_engine import allowances, claims
from atua_engine.errors import Code, Invalid, Refusal
from atua_engine.events import public
from atua_engine.game import AnyGame, Traits
from atua_engine.game.sandbox import Files
from atua_engine.game.schedule import Moment, Schedule, fixed_at_start
from atua_engine.match import countdowns, game_files, portable, seats
from atua_engine.match.events import MatchChanged
from atua_engine.match.state import Match
from atua_engine.match.step import Step
from atua_engine.match.suffixes import refusal_suffix
from atua_engine.model import Input, Json
from atua_engine.people import Room
from atua_engine.text import Name, folded
from atua_engine.validation import validated

T = TypeVar("T")

MAX_EDITS = 500
FURTHEST_AHEAD = timedelta(days=366)

Metadata = Annotated[
    dict[
        Annotated[str, StringConstraints(min_length=1, max_length=40)],
        Annotated[str, StringConstraints(max_length=256)],
    ],
    Field(max_length=20, description="Your own notes. Only the host and webhooks get them."),
]
RemindBefore = Annotated[
    tuple[Annotated[StrictInt, Field(ge=1, le=366 * 24 * 3600)], ...],
    Field(
        max_length=5,
        description="Seconds before a deadline at which to remind those who have yet to act."
        " Without it, once, with a quarter of the time left.",
    ),
]


def _one_fault(typed: object, validate: Callable[[object], object]) -> object:
    try:
        return validate(typed)
    except ValidationError:
        raise ValueError("must be a time such as 2027-01-05T20:00:00+01:00, or never") from None


class MatchChanges(Input):
    """Fields that are left out stay unchanged. `metadata` is replaced whole."""

    name: Name | None = None
    metadata: Metadata | None = None
    room: Room | None = None
    remind_before: RemindBefore | None = None
    schedule: Schedule | None = Field(None, description="It holds from the next round on.")
    settings: Json | None = Field(
        None, description="In the lobby: those of the game's settings that are to change."
    )
    from_defaults: StrictBool | None = Field(
        None, description="The settings that `settings` leaves out go back to their defaults."
    )
    recipe: str | None = Field(
        None,
        max_length=80,
        description="In the lobby: one of the game's recipes, which replaces all the settings.",
    )
    starts_at: Annotated[Moment | Literal["never"], WrapValidator(_one_fault)] | None = Field(
        None, description="In the lobby: when it starts by itself, or `never`."
    )
    blind_host: StrictBool | None = Field(
        None,
        description="In the lobby. It cannot be turned on once a host has had a seat's token, nor"
        " off once anybody has a seat.",
    )
    late_joining: StrictBool | None = Field(
        None, description="During play, in a game that seats latecomers: whether guests can join."
    )


def in_the_future(moment: datetime, now: datetime, pointer: str) -> datetime:
    if not now < moment <= now + FURTHEST_AHEAD:
        raise Invalid({pointer: "must be in the future, and within a year"})
    return moment.astimezone(UTC)


def recipe_named(rules: AnyGame, name: str) -> Json:
    """Returns the settings of one of a game's recipes."""
    for recipe in rules.recipes:
        if folded(recipe.name) == folded(name):
            return recipe.settings
    names = ", ".join(recipe.name for recipe in rules.recipes)
    raise Invalid({"/recipe": f"must be one of {names}" if names else "must be left out"})


def check_change(match: Match) -> None:
    match.require_no_practice()
    if match.usage.edits >= MAX_EDITS:
        raise Refusal(Code.NOT_ALLOWED, f"A match can be changed {MAX_EDITS} times.")
    allowances.check_room(match.usage.allowance, allowances.HOST)


def check_blind_host(traits: Traits, *, in_season: bool = False) -> None:
    if in_season:
        raise Invalid({"/blind_host": "must be false, since a season's host does not play"})
    if traits.is_judged_by_host:
        raise Invalid({"/blind_host": "must be false, since the host judges this game"})


def check_sight(match: Match, blind: bool, *, host_had_a_token: bool) -> None:
    """Refuses a change of `blind_host` to the value `blind`, where that is not allowed."""
    match.require("lobby")
    if not blind and match.rules.host_is_always_blind:
        raise Invalid({"/blind_host": "must be true, since this game's host sees no secrets"})
    if blind:
        check_blind_host(match.traits, in_season=match.season is not None)
    elif match.players:  # H4
        stays = "The host stays blind, since somebody has a seat and may be the host."
        raise Refusal(Code.NOT_ALLOWED, stays)
    if blind and host_had_a_token:
        raise Refusal(Code.NOT_ALLOWED, "The host has had a seat's token, and could look with it.")


def check_late_joining(match: Match) -> None:
    match.require("active")
    match.require_own_people()
    if not match.rules.repairs.can_seat_late:
        raise Refusal(Code.NOT_ALLOWED, "This game seats nobody once it has begun.")


def check_settings_in_season(rules: AnyGame, given: Collection[str]) -> None:
    for name in rules.settings_outside_seasons:
        if name in given:
            fault = "must be left out, since the season gives the garnets"
            raise Invalid({f"/settings/{name}": fault})


@refusal_suffix("nothing was changed")
def change(
    match: Match,
    changes: MatchChanges,
    now: datetime,
    *,
    host_had_a_token: bool = False,
    blind: bool = False,
) -> Step:
    check_change(match)
    step = Step(match).with_usage(edits=match.usage.edits + 1).charging(allowances.HOST, changes)
    if changes.metadata is not None:
        step = step.with_options(metadata=changes.metadata)
    if changes.remind_before is not None:
        step = step.with_options(remind_before=changes.remind_before)
        step = countdowns.with_reminders(step, now)
    if changes.room is not None:
        step = step.with_options(room=changes.room)
    if changes.name is not None:
        step = step.with_options(name=changes.name)
    if changes.schedule is not None and changes.schedule != match.options.schedule:
        if match.has_begun:
            game_files.check_blind_host(match, blind=blind, what="change the pace during play")
        step = _with_schedule(step, changes.schedule, now)
    if changes.settings is not None or changes.recipe is not None or changes.from_defaults:
        settings, files = _changed_settings(match, changes)
        step = step.changing(settings=settings, files=files)
        if match.rules.seats(step.match.settings) != match.rules.seats(match.settings):
            step = step.with_options(planned_seats=None)
    if changes.starts_at is not None:
        match.require("lobby")
        at = changes.starts_at
        moment = None if at == "never" else in_the_future(at, now, "/starts_at")
        step = step.with_options(starts_at=moment)
    if changes.blind_host is not None and changes.blind_host != match.options.blind_host:
        check_sight(step.match, changes.blind_host, host_had_a_token=host_had_a_token)
        step = step.with_options(blind_host=changes.blind_host)
    if changes.late_joining is not None:
        check_late_joining(match)
        step = step.with_options(late_joining=changes.late_joining)
    if step.match.options.blind_host:
        check_blind_host(step.match.traits)
    return _telling_what_changed(match, step)


def _with_schedule(step: Step, schedule: Schedule, now: datetime) -> Step:
    match = step.match
    match.require("lobby", "active")
    if match.status == "lobby":
        return step.with_options(schedule=schedule)
    outgoing = match.so_far.outgoing_schedule or match.options.schedule
    step = step.with_options(schedule=fixed_at_start(schedule, now))
    if claims.has_long_rounds(match.options.schedule):  # H3
        step = step.with_usage(had_long_rounds=True)
    return step.with_so_far(outgoing_schedule=outgoing)


def _changed_settings(match: Match, changes: MatchChanges) -> tuple[Input, Files]:
    rules, present, given = match.rules, len(match.players), changes.settings or {}
    match.require("lobby")
    if changes.from_defaults and changes.recipe is None:
        whole = given
    elif changes.recipe is None:
        whole = game_files.laid_over(game_files.as_given(match), given)
    else:
        whole = given = game_files.laid_over(recipe_named(rules, changes.recipe), given)
    settings = validated(rules.shapes.settings.model_validate, whole, under="/settings")
    settings, files = game_files.accepted(rules, settings, match.files, match.id)
    if match.season:
        check_settings_in_season(rules, given)
        if "seats" in given:
            fault = "must be left out, since the members fill every seat"
            raise Invalid({"/settings/seats": fault})
        settings = seats.settings_for(rules, settings, present)
    settings = portable.with_known_names_seated(match, settings)
    if present > (most := max(rules.seats(settings))):
        raise Refusal(Code.MATCH_FULL, f"{present} players do not fit into {most} seats.")
    return settings, files


def _telling_what_changed(before: Match, step: Step) -> Step:
    def if_new(old: T, new: T) -> T | None:
        return None if new == old else new

    old, new = before.options, step.match.options
    told = MatchChanged(
        name=if_new(old.name, new.name),
        schedule=if_new(old.schedule, new.schedule),
        settings=if_new(before.settings, step.match.settings) and step.match.public_settings,
        starts_at=if_new(old.starts_at or "never", new.starts_at or "never"),
        blind_host=if_new(old.blind_host, new.blind_host),
        late_joining=if_new(before.takes_latecomers_by_code, step.match.takes_latecomers_by_code),
    )
    if told == MatchChanged(name=None, schedule=None):
        return step
    # An export has the settings that the match started with, so a lobby's changes stay out of it.
    return step.telling(public(told)) if before.status == "lobby" else step.intervening(told)
