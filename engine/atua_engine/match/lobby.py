"""Making a match, and starting it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from random import Random
from typing import Any

from pydantic import Field, StrictBool, model_validator

from atua_engine import hosts
from atua_engine.allowances import ByteAllowance
from atua_engine.catalogue import GAMES
from atua_engine.errors import Code, Refusal
from atua_engine.events import Notice, for_every_host, public, secret
from atua_engine.game import AnyGame, Entry
from atua_engine.game.chance import seed_hash
from atua_engine.game.sandbox import NO_FILES, Files
from atua_engine.game.schedule import Moment, Schedule, fixed_at_start
from atua_engine.hosts import NewHosts
from atua_engine.match import game_files, options, playing, portable, rounds, seats
from atua_engine.match.events import (
    MatchCreated,
    MatchStarted,
    OpeningDrawn,
    StartFailed,
    has_secret_opening,
)
from atua_engine.match.options import Metadata, RemindBefore
from atua_engine.match.parts import InstalledGame, RosterEntry, Settings, read_stored, rules_of
from atua_engine.match.roster import Player
from atua_engine.match.state import Match, Options, Usage
from atua_engine.match.step import Step
from atua_engine.match.suffixes import refusal_suffix
from atua_engine.model import Input, MatchId, Model, PlayerId
from atua_engine.people import Person, Room
from atua_engine.text import Name


class MatchOptions(Input):
    game: InstalledGame
    name: Name | None = None
    settings: Settings = Field(default_factory=dict, validate_default=True)
    schedule: Schedule | None = Field(None, description="It defaults to the game's own schedule.")
    close_early: StrictBool = Field(
        False, description="Close a round once all have acted, which tells players that they have."
    )
    blind_host: StrictBool = Field(
        False, description="Keep secrets from the host token until the end, so the host can play."
    )
    metadata: Metadata | None = None
    remind_before: RemindBefore | None = None
    room: Room | None = None
    starts_at: Moment | None = Field(None, description="The lobby then starts by itself.")
    recipe: str | None = Field(
        None, max_length=80, description="One of the game's recipes. `settings` are laid over it."
    )

    @model_validator(mode="before")
    @classmethod
    def _from_recipe(cls, given: Any) -> Any:
        match given:
            case {"game": str(game), "recipe": str(name)} if game in GAMES:
                own, usual = given.get("settings", {}), options.recipe_named(GAMES[game], name)
                if isinstance(own, dict):
                    return given | {"settings": game_files.laid_over(usual, own)}
        return given


class NewMatch(MatchOptions):
    players: tuple[RosterEntry, ...] = Field((), max_length=100)
    hosts: tuple[Person, ...] = NewHosts


def create(
    match_id: MatchId,
    wanted: MatchOptions,
    players: Sequence[Entry],
    now: datetime,
    *,
    named_hosts: Sequence[Person] = (),
    from_publishable_key: bool = False,
    files: Files = NO_FILES,
) -> Step:
    rules = rules_of(wanted.game)
    settings, files = game_files.accepted(rules, wanted.settings, files, match_id)
    if wanted.blind_host:
        options.check_blind_host(rules.traits(settings))
    match = Match(
        id=match_id,
        game=wanted.game,
        created_at=now,
        settings=settings,
        files=files,
        options=Options(
            name=wanted.name,
            schedule=wanted.schedule or rules.default_schedule,
            close_early=wanted.close_early,
            blind_host=wanted.blind_host or rules.host_is_always_blind,
            metadata=wanted.metadata or {},
            remind_before=wanted.remind_before,
            room=wanted.room,
            starts_at=wanted.starts_at
            and options.in_the_future(wanted.starts_at, now, "/starts_at"),
        ),
        usage=Usage(allowance=ByteAllowance() if from_publishable_key else None),
    )
    if len(players) > (free := seats.free_seats(match)):
        can_grow = seats.can_seat(rules, match.settings, len(players))
        raise Refusal(
            Code.MATCH_FULL,
            f"{len(players)} players do not fit into {free} seats, so no match was made.",
            hint="Raise `settings.seats` to seat them all." if can_grow else "",
        )
    step = Step(match).telling(public(MatchCreated(game=match.game, name=wanted.name)))
    for person in named_hosts:
        step = hosts.add(step, person)
    for entry in players:
        step = seats.seat(step, entry)
    return step


def check_start(match: Match) -> None:
    """Refuses unless the seated players can start, with fewer seats if need be."""
    match.require("lobby")
    if not seats.can_seat(match.rules, match.settings, len(match.players)):
        seats_there = match.rules.seats(match.settings)
        larger = (size for size in seats_there if size > len(match.players))
        raise _too_few(match, min(larger, default=min(seats_there)))
    portable.with_everybody_seated(match, match.settings)


@refusal_suffix("nothing was started")
def start(match: Match, fewer_seats: int | None, rng: Random, now: datetime) -> Step:
    match.require("lobby")
    rules, settings, present = match.rules, match.settings, len(match.players)
    if fewer_seats is not None:
        if fewer_seats < present:
            too_many = f"{present} players do not fit into {fewer_seats} seats."
            raise Refusal(Code.NOT_ALLOWED, too_many)
        settings = seats.settings_for(rules, settings, fewer_seats)
    needed = max(min(rules.seats(settings)), fewer_seats or 0)
    if present < needed:
        would_help = fewer_seats is None and seats.can_seat(rules, settings, present)
        raise _too_few(match, needed, "Give `seats` to play with fewer." if would_help else "")
    if present not in rules.seats(settings):
        raise _too_few(match, min(size for size in rules.seats(settings) if size > present))
    settings = portable.with_everybody_seated(match, settings)
    opening = rules.draw(settings, [player.id for player in match.players], rng)
    state = rules.begin(settings, entries(rules, match.players), opening)
    seed, planned = rng.randbytes(16).hex(), seats.most_seats(match)
    step = (
        Step(match)
        .changing(status="active", settings=settings, rules_version=rules.version)
        .changing(seed=seed, opening=opening, state=state)
        .with_options(schedule=fixed_at_start(match.options.schedule, now), starts_at=None)
        .with_options(planned_seats=planned if planned > max(rules.seats(settings)) else None)
        .telling(*_tell_of_start(rules, opening, seed))
    )
    move = playing.set_up(rules, replace(step.match.position, round=1))
    return rounds.open_next(step.changing(state=move.state), now).telling(*move.notices)


def failed_start(match: Match, error: Exception) -> Step:
    """Tells the hosts why a lobby could not start by itself, and clears its start time."""
    is_refusal = isinstance(error, Refusal)
    reason = error.detail if isinstance(error, Refusal) else "The game's code failed."
    step = Step(match, failure=None if is_refusal else error).with_options(starts_at=None)
    return step.telling(for_every_host(StartFailed(reason=reason)))


def entries(rules: AnyGame, players: Sequence[Player]) -> dict[PlayerId, Entry]:
    """Returns the roster as a game's `begin` takes it, which is without latecomers."""
    # A name was checked when it was given, and the checks may have become stricter since.
    return {
        player.id: read_stored(
            rules, rules.shapes.entry, {**(player.model_extra or {}), "name": player.id}
        ).but(name=player.name, external_id=player.external_id)
        for player in players
        if not player.joined_late
    }


def _too_few(match: Match, needed: int, hint: str = "") -> Refusal:
    reason = f"The match needs {needed} players and has {len(match.players)}."
    return Refusal(Code.NOT_ENOUGH_PLAYERS, reason, hint=hint)


def _tell_of_start(rules: AnyGame, opening: Model, seed: str) -> list[Notice]:
    started = MatchStarted(opening=opening, seed_hash=seed_hash(seed))
    if has_secret_opening(rules):
        return [public(started.but(opening=None)), secret(OpeningDrawn(opening=opening))]
    return [public(started)]
