"""Who sits in a match: seating, removing, renaming and substituting players."""

from datetime import datetime

from pydantic import ValidationError

from atua_engine.errors import Code, Refusal
from atua_engine.events import EventData, public
from atua_engine.game import AnyGame, Entry
from atua_engine.match import events, limits, rounds
from atua_engine.match.roster import Player
from atua_engine.match.state import Match
from atua_engine.match.step import Step
from atua_engine.match.suffixes import refusal_suffix
from atua_engine.model import Input, PlayerId, Proxy
from atua_engine.people import Person, require_distinct

# Ids are never reused, and an export's size depends on their length.
MAX_PLAYERS_EVER = 999
# Those who leave during play stay in the standings, and so in every view.
MAX_STANDINGS = 200
# The join code stops working this far short of either limit, so guests cannot shut the host out.
PLACES_KEPT_FOR_THE_HOST = 50
# An export lists no more than these. Replacing a token has a daily limit, and none in all.
TOKEN_REPLACEMENTS_EXPORTED = 100


def settings_for(rules: AnyGame, settings: Input, players: int) -> Input:
    """Returns the settings adapted to that many players, or unchanged if that is invalid."""
    try:
        return type(settings).model_validate(dict(rules.with_seats(settings, players)))
    except ValidationError:
        return settings


def can_seat(rules: AnyGame, settings: Input, players: int) -> bool:
    return players in rules.seats(settings_for(rules, settings, players))


def most_seats(match: Match) -> int:
    planned = match.options.planned_seats if match.status == "lobby" else None
    return max(*match.rules.seats(match.settings), planned or 0)


def free_seats(match: Match) -> int:
    return most_seats(match) - len(match.staying)


def check_adding(match: Match) -> None:
    match.require_no_practice()
    match.require(*(("lobby", "active") if match.rules.repairs.can_seat_late else ("lobby",)))
    if free_seats(match) <= 0:
        raise Refusal(Code.MATCH_FULL, f"All {len(match.staying)} seats are taken.")
    if _places_left(match) <= 0:
        raise Refusal(
            Code.MATCH_FULL,
            f"A match seats {MAX_PLAYERS_EVER} people in all its life,"
            f" and has {MAX_STANDINGS} in its standings.",
        )


@refusal_suffix("nobody was seated")
def add_player(match: Match, entry: Entry) -> Step:
    check_adding(match)
    step = seat(Step(match), entry)
    if match.status == "lobby":
        seated = len(step.match.players)
        if seated > max(match.rules.seats(match.settings)):  # It grows back to what was planned.
            return step.changing(settings=settings_for(match.rules, match.settings, seated))
        return step
    late, present = step.match.players[-1].but(joined_late=True), match.roster.present
    step = step.changing(state=match.rules.repairs.seat_late(match.state, late.id))
    step = step.with_roster(players=(*match.players, late))
    if len(present) < max(match.rules.seats(match.settings)):
        return step
    # Somebody who has left goes on watching until a latecomer needs their seat.
    leaver = next(player for player in present if match.rules.has_left(match.state, player.id))
    return step.with_roster(dismissed=(*match.roster.dismissed, leaver.id))


def admit_guest(match: Match, name: str) -> Step:
    if _places_left(match) <= PLACES_KEPT_FOR_THE_HOST:
        crowded = "So many have come and gone that only the host can seat anybody now."
        raise Refusal(Code.MATCH_FULL, crowded)
    return add_player(match, match.rules.shapes.entry(name=name))


def seat(step: Step, entry: Entry) -> Step:
    """Puts somebody on the roster, with the next id."""
    roster = step.match.roster
    require_distinct(entry, roster.players)
    step.match.check_player(entry)
    player = Player(id=PlayerId(f"p{roster.ids_given + 1}"), **entry.model_dump())
    step = step.with_roster(players=(*roster.players, player), ids_given=roster.ids_given + 1)
    return step.telling(public(events.PlayerJoined(player_id=player.id, name=player.name)))


def check_removal(match: Match, player_id: PlayerId) -> None:
    check_present(match, player_id)
    if match.status != "active":
        match.require("lobby")
    elif not match.rules.repairs.can_dismiss:
        raise Refusal(Code.WRONG_STATUS, "Nobody can leave this game once it is under way.")
    else:
        limits.check_intervention(match)


@refusal_suffix("nobody was removed")
def remove_player(match: Match, player_id: PlayerId, by: Proxy, now: datetime) -> Step:
    check_removal(match, player_id)
    if match.status == "active":
        move = match.rules.repairs.dismiss(match.state, player_id, by)
        step = Step(match).with_roster(dismissed=(*match.roster.dismissed, player_id))
        told = events.PlayerDismissed(player_id=player_id)
        return rounds.make_move(step.intervening(told), move, now)
    step = _replacing(match, player_id, None)
    if match.season:  # Those who stay still fill every seat.
        fewer = settings_for(match.rules, match.settings, len(step.match.players))
        step = step.changing(settings=fewer)
    return step.telling(public(events.PlayerRemoved(player_id=player_id)))


def check_leaving(match: Match) -> None:
    match.require("lobby")
    if match.season:  # L6
        raise Refusal(Code.NOT_ALLOWED, "In a season, only the host says who plays.")


@refusal_suffix("you still have your seat")
def leave(match: Match, player_id: PlayerId) -> Step:
    check_leaving(match)
    left = events.PlayerRemoved(player_id=player_id, by_choice=True)
    return _replacing(match, player_id, None).telling(public(left))


@refusal_suffix("nobody was renamed")
def rename(match: Match, player_id: PlayerId, name: str) -> Step:
    player = match.roster.player(player_id)
    require_distinct(Person(name=name), [other for other in match.players if other is not player])
    renamed = events.PlayerRenamed(player_id=player_id, name=name, previous_name=player.name)
    return _telling_of_a_person(_replacing(match, player_id, player.but(name=name)), renamed)


def check_substitution(match: Match, player_id: PlayerId) -> None:
    match.require_own_people()
    match.roster.player(player_id)
    match.require("lobby", "active")
    if match.status == "active" and not match.rules.is_in(match.state, player_id):
        raise Refusal(Code.NOT_ALLOWED, f"{match.names[player_id]} is out of the game.")
    limits.check_intervention(match)


@refusal_suffix("nobody was substituted")
def substitute(match: Match, player_id: PlayerId, person: Person) -> Step:
    check_substitution(match, player_id)
    match.check_player(person)
    return give_seat(match, player_id, person)


def give_seat(match: Match, player_id: PlayerId, person: Person) -> Step:
    """Gives a seat to `person` without the checks of `substitute`, as a season needs."""
    leaver = match.roster.player(player_id)
    require_distinct(person, [player for player in match.players if player is not leaver])
    successor = leaver.but(name=person.name, external_id=person.external_id)
    step = _handing_over(_replacing(match, player_id, successor), player_id, leaver.name)
    told = events.PlayerSubstituted(
        player_id=player_id, name=person.name, previous_name=leaver.name
    )
    return _telling_of_a_person(step, told)


def check_present(match: Match, player_id: PlayerId) -> None:
    if match.roster.player(player_id).id in match.roster.dismissed:
        raise Refusal(Code.NOT_ALLOWED, f"{match.names[player_id]} no longer has a seat.")


@refusal_suffix("no token was replaced")
def replace_token(match: Match, player_id: PlayerId) -> Step:
    check_present(match, player_id)
    told, replaced = events.TokenReplaced(player_id=player_id), match.usage.tokens_replaced + 1
    step = _handing_over(Step(match), player_id, None).with_usage(tokens_replaced=replaced)
    if replaced > TOKEN_REPLACEMENTS_EXPORTED:
        return step.telling(public(told))
    return step.noting(told)


def _places_left(match: Match) -> int:
    """Returns how many more people can ever join. Those who have left count too."""
    return min(MAX_PLAYERS_EVER - match.roster.ids_given, MAX_STANDINGS - len(match.players))


def _telling_of_a_person(step: Step, told: EventData) -> Step:
    """Announces a new name or holder. In a season, even past the host's limit of interventions."""
    if step.match.season and step.match.usage.interventions >= limits.MAX_INTERVENTIONS:
        return step.telling(public(told))
    return step.intervening(told)


def _replacing(match: Match, player_id: PlayerId, new: Player | None) -> Step:
    # After the end, every round has closed under the old name.
    round = match.round + 1 if match.status == "finished" else match.round
    roster = match.roster.replacing(match.roster.player(player_id), new, round)
    return Step(match.but(roster=roster))


def _handing_over(step: Step, player_id: PlayerId, predecessor: str | None) -> Step:
    match = step.match
    if match.status == "lobby" or match.settled:
        return step
    # The new holder must not find the seat's allowance of actions used up.
    taken = {seat: 0 if seat == player_id else n for seat, n in match.so_far.actions_taken.items()}
    state = match.rules.repairs.hand_over(match.state, player_id, predecessor)
    allowance = match.usage.allowance and match.usage.allowance.handed_over(player_id)
    step = step.with_so_far(actions_taken=taken).with_usage(allowance=allowance)
    return step.changing(state=state)
