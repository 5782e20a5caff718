"""The host's say over a match's people: who sits where, and who holds each seat's token."""

from collections.abc import Callable

from atua_api.operations.declaring import MATCH, Routes
from atua_api.operations.matches import TAKEN
from atua_api.operations.tokens import check_replacing
from atua_api.service.cycle import Done
from atua_api.service.visits import Visit, Who
from atua_api.service.work import Work
from atua_api.store import items
from atua_engine.callers import Caller
from atua_engine.controls import of_match as forms
from atua_engine.errors import Code, Refusal
from atua_engine.game import Entry
from atua_engine.match import limits, seats, views
from atua_engine.match.state import Match
from atua_engine.match.step import Step
from atua_engine.match.views import MatchView
from atua_engine.model import Input, Model, PlayerId, omitted_when_none
from atua_engine.people import Person
from atua_engine.season import matches as season_matches
from atua_engine.season.matches import SeatForMember
from atua_engine.text import Name

routes = Routes("Seats")

_PLAYER = MATCH + "/players/{player_id}"


class Seated(Model):
    match: MatchView
    player_id: PlayerId
    token: str


class AddedPlayer(Model):
    match: MatchView
    player_id: PlayerId
    token: str | None = omitted_when_none(
        "A season's match gives none, since the member's token works."
    )


class NewName(Input):
    name: Name


def seated(done: Done) -> Seated:
    [(player_id, token)] = done.granted.items()
    return Seated(match=done.visit.view(), player_id=PlayerId(player_id), token=token)


def _entry_or_member(visit: Visit, document: object) -> Callable[[object], Input]:
    if visit.match.season and isinstance(document, dict) and "member_id" in document:
        return SeatForMember.model_validate
    return visit.match.rules.shapes.entry.model_validate


def _added(done: Done) -> AddedPlayer:
    if done.granted:
        return AddedPlayer(**dict(seated(done)))
    return AddedPlayer(match=done.visit.view(), player_id=PlayerId(done.made or ""))


@routes.add(
    f"POST {MATCH}/players",
    Who.HOST,
    permit=views.check_taking_a_token,
    bar=season_matches.check_adding,
    form=forms.add_player,
    group="people",
    body_for=_entry_or_member,
    answer=_added,
    status=201,
    refusals=(Code.WRONG_STATUS, Code.MATCH_FULL, *TAKEN, Code.NOT_ALLOWED),
)
def add_player(visit: Visit, work: Work, body: Entry) -> Step:
    """Add a player

    It works in the lobby, and during play in a game that takes latecomers. The lobby of a season's
    match takes a `member_id` instead of a name.
    """
    given: Input = body
    if isinstance(given, SeatForMember):
        step = season_matches.seat(visit.season, visit.match, visit.season.member(given.member_id))
        work.made = step.match.players[-1].id
        return step
    visit.match.require_own_people()
    visit.require_trust(external_id=body.external_id)
    return seats.add_player(visit.match, body)


def _check_removal(match: Match, caller: Caller, player_id: PlayerId) -> None:
    if caller.is_host:
        seats.check_removal(match, player_id)
    else:
        seats.check_leaving(match)


def _view_for_a_host(done: Done) -> MatchView | None:
    return done.visit.view() if done.visit.caller.is_host else None


@routes.add(
    f"DELETE {_PLAYER}",
    Who.HOST_OR_PLAYER,
    bar=_check_removal,
    form=forms.remove_player,
    answer=_view_for_a_host,
    refusals=(Code.WRONG_STATUS, Code.NOT_ALLOWED),
)
def remove_player(visit: Visit, work: Work, caller: Caller, player_id: PlayerId) -> Step:
    """Remove a player

    It works in the lobby. In a game that players can leave it also works during play, as if they
    had left, even if they are out already. Their token stops working. In the lobby a player can
    remove themselves, and is answered 204, unless the match is a season's.
    """
    if not caller.is_host:
        if player_id != caller.person:
            raise Refusal(Code.FORBIDDEN, "Only the host can remove another player.")
        return seats.leave(visit.match, player_id)
    if visit.match.takes_latecomers_by_code:  # The removed player could otherwise join again.
        work.replace_credential(items.GUESTS, counted=False)
    return seats.remove_player(visit.match, player_id, caller.authority or "host", visit.now)


def _check_renaming(match: Match) -> None:
    match.require_own_people()
    limits.check_intervention(match)


@routes.add(
    f"PATCH {_PLAYER}",
    Who.HOST,
    bar=_check_renaming,
    form=forms.rename,
    refusals=(Code.NAME_TAKEN, Code.NOT_ALLOWED),
)
def rename_player(match: Match, player_id: PlayerId, body: NewName) -> Step:
    """Rename a player

    The seat keeps its token and `external_id`, and everybody is told.
    """
    return seats.rename(match, player_id, body.name)


@routes.add(
    f"POST {_PLAYER}/substitute",
    Who.HOST,
    permit=views.check_taking_a_token,
    bar=seats.check_substitution,
    form=forms.substitute,
    answer=seated,
    refusals=(Code.WRONG_STATUS, *TAKEN, Code.NOT_ALLOWED),
)
def substitute_player(visit: Visit, work: Work, player_id: PlayerId, body: Person) -> Step:
    """Give a seat to somebody else

    The seat keeps all that it has, and its history. The old token stops working. A seat that is
    out of the game cannot be given.
    """
    visit.require_trust(external_id=body.external_id)
    work.replace_credential(player_id, counted=False)
    return seats.substitute(visit.match, player_id, body)


def _check_new_token(visit: Visit, player_id: PlayerId) -> None:
    check_replacing(visit, player_id)
    seats.check_present(visit.match, player_id)


@routes.add(
    f"POST {_PLAYER}/token",
    Who.HOST,
    permit=views.check_taking_a_token,
    bar=_check_new_token,
    form=forms.NEW_LINK,
    answer=seated,
    refusals=(Code.NOT_ALLOWED, Code.RATE_LIMITED),
)
def replace_player_token(match: Match, work: Work, player_id: PlayerId) -> Step:
    """Replace a player's token

    The old one stops working, and everybody is told.
    """
    work.replace_credential(player_id)
    return seats.replace_token(match, player_id)
