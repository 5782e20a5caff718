"""Making a match, and who sits in it."""

from collections.abc import Sequence
from datetime import datetime
from random import Random

from pydantic import Field, StrictBool, ValidationError

from atua_engine.allowances import ByteAllowance
from atua_engine.errors import Invalid, Refusal
from atua_engine.events import Notice, public, secret
from atua_engine.game import AnyGame, Entry
from atua_engine.game.schedule import Schedule, fixed_at_start
from atua_engine.match import rounds
from atua_engine.match.events import (
    MatchCreated,
    MatchStarted,
    OpeningDrawn,
    PlayerDismissed,
    PlayerJoined,
    PlayerRemoved,
    PlayerRenamed,
    PlayerSubstituted,
    TokenReplaced,
    has_secret_opening,
)
from atua_engine.match.options import Metadata, RemindBefore
from atua_engine.match.parts import InstalledGame, RosterEntry, Settings, read_stored, rules_of
from atua_engine.match.refusals import or_else
from atua_engine.match.state import FormerName, Match, Player, Step
from atua_engine.model import Input, MatchId, Model, PlayerId, Proxy
from atua_engine.people import Person, require_distinct
from atua_engine.text import Name

# Ids are never reused, and an export's size depends on their length.
MAX_PLAYERS_EVER = 999
# Those who leave during play stay in the standings, and so in every view.
MAX_STANDINGS = 200
# The join code stops working this far short of either limit, so guests cannot shut the host out.
PLACES_KEPT_FOR_THE_HOST = 50
# An export lists no more than these. Replacing a token has a daily limit, and none in all.
TOKEN_REPLACEMENTS_EXPORTED = 100


class MatchOptions(Input):
    game: InstalledGame
    name: Name | None = None
    settings: Settings = Field(default_factory=dict, validate_default=True)
    schedule: Schedule | None = Field(None, description="Without it, the game's own.")
    close_early: StrictBool = Field(
        False, description="Close a round once all have acted, which tells players that they have."
    )
    blind_host: StrictBool = Field(
        False, description="Keep secrets from the host token until the end, so the host can play."
    )
    metadata: Metadata | None = None
    remind_before: RemindBefore | None = None


class NewMatch(MatchOptions):
    players: tuple[RosterEntry, ...] = Field((), max_length=100)


def create(
    match_id: MatchId, wanted: NewMatch, now: datetime, *, from_publishable_key: bool = False
) -> Step:
    rules = rules_of(wanted.game)
    if wanted.blind_host and rules.is_judged_by_host:
        raise Invalid({"/blind_host": "must be false, since the host judges this game"})
    match = Match(
        id=match_id,
        game=wanted.game,
        name=wanted.name,
        created_at=now,
        settings=wanted.settings,
        schedule=wanted.schedule or rules.default_schedule,
        close_early=wanted.close_early,
        blind_host=wanted.blind_host or rules.host_is_always_blind,
        metadata=wanted.metadata or {},
        remind_before=wanted.remind_before,
        allowance=ByteAllowance() if from_publishable_key else None,
    )
    step = Step(match).telling(public(MatchCreated(game=match.game, name=match.name)))
    if len(wanted.players) > (seats := free_seats(match)):
        can_grow = len(wanted.players) in rules.seats(_with_seats(match, len(wanted.players)))
        hint = "Raise `settings.seats` to seat them all." if can_grow else ""
        raise Refusal(
            "match_full",
            f"{len(wanted.players)} players do not fit into {seats} seats, so no match was made.",
            hint=hint,
        )
    for entry in wanted.players:
        step = _seat(step, entry)
    return step


def can_start(match: Match) -> bool:
    """With those who are there, if need be on fewer seats."""
    return len(match.players) in match.rules.seats(_with_seats(match, len(match.players)))


def free_seats(match: Match) -> int:
    return max(match.rules.seats(match.settings)) - len(match.staying)


def places_left(match: Match) -> int:
    """Gives how many more people can come, however many seats are freed for them."""
    return min(MAX_PLAYERS_EVER - match.players_ever, MAX_STANDINGS - len(match.players))


def admit_guest(match: Match, name: str) -> Step:
    if places_left(match) <= PLACES_KEPT_FOR_THE_HOST:
        raise Refusal(
            "match_full", "So many have come and gone that only the host can seat anybody now."
        )
    return add_player(match, match.rules.shapes.entry(name=name))


@or_else("nobody was seated")
def add_player(match: Match, entry: Entry) -> Step:
    match.require(*(("lobby", "active") if match.rules.repairs.can_seat_late else ("lobby",)))
    step = _seat(Step(match), entry)
    if match.status == "lobby":
        return step
    late = step.match.players[-1].but(joined_late=True)
    state = match.rules.repairs.seat_late(match.state, late.id)
    step = step.changing(players=(*match.players, late), state=state)
    if len(match.present) < max(match.rules.seats(match.settings)):
        return step
    # Somebody who has left goes on watching until a latecomer needs their seat.
    staying = {player.id for player in match.staying}
    leaver = next(player.id for player in match.present if player.id not in staying)
    return step.changing(dismissed=(*match.dismissed, leaver))


@or_else("nobody was removed")
def remove_player(match: Match, player_id: PlayerId, by: Proxy, now: datetime) -> Step:
    leaver = match.player(player_id)
    if match.status == "active":
        _require_present(match, player_id)
        move = match.rules.repairs.dismiss(match.state, player_id, by)
        step = Step(match.but(dismissed=(*match.dismissed, player_id)))
        return rounds.make_move(step.intervening(PlayerDismissed(player_id=player_id)), move, now)
    match.require("lobby")
    return Step(_replacing(match, leaver, None)).telling(public(PlayerRemoved(player_id=player_id)))


@or_else("you still have your seat")
def leave(match: Match, player_id: PlayerId) -> Step:
    match.require("lobby")
    if match.season:  # L6
        raise Refusal("not_allowed", "In a season, only the host says who plays.")
    left = public(PlayerRemoved(player_id=player_id, by_choice=True))
    return Step(_replacing(match, match.player(player_id), None)).telling(left)


@or_else("nobody was renamed")
def rename(match: Match, player_id: PlayerId, name: str) -> Step:
    player = match.player(player_id)
    require_distinct(Person(name=name), [other for other in match.players if other is not player])
    renamed = PlayerRenamed(player_id=player_id, name=name, previous_name=player.name)
    return Step(_replacing(match, player, player.but(name=name))).intervening(renamed)


@or_else("nobody was substituted")
def substitute(match: Match, player_id: PlayerId, person: Person) -> Step:
    match.player(player_id)
    match.require("lobby", "active")
    if match.status == "active" and not match.rules.is_in(match.state, player_id):
        raise Refusal("not_allowed", f"{match.names[player_id]} is out of the game.")
    return give_seat(match, player_id, person)


def give_seat(match: Match, player_id: PlayerId, person: Person) -> Step:
    """A season's substitute gets every seat that is not yet settled, whatever its state."""
    leaver = match.player(player_id)
    require_distinct(person, [player for player in match.players if player is not leaver])
    successor = leaver.but(name=person.name, external_id=person.external_id)
    return _hand_over(_replacing(match, leaver, successor), player_id, leaver.name).intervening(
        PlayerSubstituted(player_id=player_id, name=person.name, previous_name=leaver.name)
    )


@or_else("no token was replaced")
def replace_token(match: Match, player_id: PlayerId) -> Step:
    _require_present(match, player_id)
    told, replaced = TokenReplaced(player_id=player_id), match.tokens_replaced + 1
    step = _hand_over(match, player_id, None).changing(tokens_replaced=replaced)
    if replaced > TOKEN_REPLACEMENTS_EXPORTED:
        return step.telling(public(told))
    return step.noting(told)


@or_else("nothing was started")
def start(match: Match, seats: int | None, rng: Random, now: datetime) -> Step:
    match.require("lobby")
    rules, settings, present = match.rules, match.settings, len(match.players)
    if seats is not None:
        if seats < present:
            raise Refusal("not_allowed", f"{present} players do not fit into {seats} seats.")
        settings = _with_seats(match, seats)
    needed = max(min(rules.seats(settings)), seats or 0)
    if present < needed:
        would_help = seats is None and can_start(match)
        hint = "Give `seats` to play with fewer." if would_help else ""
        raise Refusal(
            "not_enough_players", f"The match needs {needed} players and has {present}.", hint=hint
        )

    opening = rules.draw(settings, [player.id for player in match.players], rng)
    started = match.but(
        status="active",
        settings=settings,
        schedule=fixed_at_start(match.schedule, now),
        rules_version=rules.version,
        opening=opening,
        state=rules.begin(settings, roster(rules, match.players), opening),
    )
    step = rounds.open_next(Step(started).telling(*_tell_of_start(rules, opening)), now)
    return step.telling(*rules.deal(started.state))


def roster(rules: AnyGame, players: Sequence[Player]) -> dict[PlayerId, Entry]:
    # A name was checked when it was given, and the checks may have become stricter since.
    return {
        player.id: read_stored(
            rules, rules.shapes.entry, {**(player.model_extra or {}), "name": player.id}
        ).but(name=player.name, external_id=player.external_id)
        for player in players
        if not player.joined_late
    }


def with_seats(rules: AnyGame, settings: Input, seats: int) -> Input:
    """The settings for that many players, if the game allows them, and else those given."""
    try:
        return type(settings).model_validate(dict(rules.with_seats(settings, seats)))
    except ValidationError:
        return settings


def _tell_of_start(rules: AnyGame, opening: Model) -> list[Notice]:
    if has_secret_opening(rules):
        return [public(MatchStarted(opening=None)), secret(OpeningDrawn(opening=opening))]
    return [public(MatchStarted(opening=opening))]


def _with_seats(match: Match, seats: int) -> Input:
    return with_seats(match.rules, match.settings, seats)


def _require_present(match: Match, player_id: PlayerId) -> None:
    if match.player(player_id) not in match.present:
        raise Refusal("not_allowed", f"{match.names[player_id]} no longer has a seat.")


def _seat(step: Step, entry: Entry) -> Step:
    match = step.match
    if free_seats(match) <= 0:
        raise Refusal("match_full", f"All {len(match.staying)} seats are taken.")
    if places_left(match) <= 0:
        raise Refusal(
            "match_full",
            f"A match seats {MAX_PLAYERS_EVER} people in all its life,"
            f" and has {MAX_STANDINGS} in its standings.",
        )
    require_distinct(entry, match.players)
    number = match.players_ever + 1
    player = Player(id=PlayerId(f"p{number}"), **entry.model_dump())
    return step.changing(players=(*match.players, player), players_ever=number).telling(
        public(PlayerJoined(player_id=player.id, name=player.name))
    )


def _replacing(match: Match, old: Player, new: Player | None) -> Match:
    players = (new if player is old else player for player in match.players)
    # After the end, every round has closed under the old name.
    former = FormerName(
        player_id=old.id, name=old.name, round=match.round + (match.status == "finished")
    )
    return match.but(
        players=tuple(filter(None, players)), former_names=(*match.former_names, former)
    )


def _hand_over(match: Match, player_id: PlayerId, predecessor: str | None) -> Step:
    if match.status == "lobby" or match.settled:
        return Step(match)
    # The new holder must not find the seat's allowance of actions used up.
    taken = {seat: 0 if seat == player_id else n for seat, n in match.actions_taken.items()}
    return Step(
        match.but(
            state=match.rules.repairs.hand_over(match.state, player_id, predecessor),
            actions_taken=taken,
        )
    )
