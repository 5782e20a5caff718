"""The host's say over a match's people: who sits where, and who holds each seat's token."""

from collections.abc import Callable, Iterator

from atua_api.operations import fields
from atua_api.operations.declaring import MATCH, Routes
from atua_api.operations.matches import TAKEN
from atua_api.operations.tokens import check_replacing
from atua_api.service.cycle import Done
from atua_api.service.visits import Visit, Who
from atua_api.service.work import Work
from atua_api.store import items
from atua_engine.errors import Code, Refusal, passes
from atua_engine.game import Entry, Form, forms, sentences
from atua_engine.game.fields import Choice, Text
from atua_engine.match import limits, seats, views
from atua_engine.match.step import Step
from atua_engine.match.views import MatchView
from atua_engine.model import Input, Model, PlayerId, omitted_when_none
from atua_engine.people import Person
from atua_engine.season import matches as season_matches
from atua_engine.season.matches import SeatForMember
from atua_engine.season.state import Member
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
    token: str | None = omitted_when_none("Not in a season's match, where the member's works.")


class NewName(Input):
    name: Name


def seated(done: Done) -> Seated:
    [(player_id, token)] = done.granted.items()
    return Seated(match=done.visit.view(), player_id=PlayerId(player_id), token=token)


def _may_take_a_token(visit: Visit) -> None:
    views.check_taking_a_token(visit.match, visit.caller)


def _name(visit: Visit, title: str) -> Text:
    return fields.person_name(title, (player.name for player in visit.match.players))


def _entry_or_member(visit: Visit, document: object) -> Callable[[object], Input]:
    if visit.match.season and isinstance(document, dict) and "member_id" in document:
        return SeatForMember.model_validate
    return visit.match.rules.shapes.entry.model_validate


def _members_to_seat(visit: Visit) -> Iterator[Member]:
    season, match = visit.season, visit.match
    return (m for m in season.members if passes(season_matches.check_seating, season, match, m))


def _check_adding(visit: Visit) -> None:
    if visit.match.season is None:
        seats.check_adding(visit.match)
    elif visit.match.status != "lobby" or not any(_members_to_seat(visit)):
        raise Refusal(Code.NOT_ALLOWED, "No member can be seated now.")


def _add_form(visit: Visit) -> Form:
    if visit.match.season:
        members = ((member.id, member.called) for member in _members_to_seat(visit))
        return Form("Seat a member", {"member_id": Choice("Who", members)})
    entry = visit.match.rules.shapes.entry
    more = {k: field for k, field in forms.fields_of(entry).items() if k not in Person.model_fields}
    optional = [name for name, field in entry.model_fields.items() if not field.is_required()]
    return Form("Add a player", {"name": _name(visit, "New player's name"), **more}, optional)


def _added(done: Done) -> AddedPlayer:
    if done.granted:
        return AddedPlayer(**dict(seated(done)))
    return AddedPlayer(match=done.visit.view(), player_id=PlayerId(done.made or ""))


@routes.add(
    f"POST {MATCH}/players",
    Who.HOST,
    permit=_may_take_a_token,
    bar=_check_adding,
    form=_add_form,
    body_for=_entry_or_member,
    answer=_added,
    status=201,
    refusals=(Code.WRONG_STATUS, Code.MATCH_FULL, *TAKEN, Code.NOT_ALLOWED),
)
def add_player(visit: Visit, work: Work, body: Entry) -> Step:
    """Add a player

    In the lobby, and during play in a game that takes latecomers. The lobby of a season's match
    takes a `member_id` instead of a name.
    """
    given: Input = body
    if isinstance(given, SeatForMember):
        step = season_matches.seat(visit.season, visit.match, visit.season.member(given.member_id))
        work.made = step.match.players[-1].id
        return step
    visit.match.require_own_people()
    visit.require_trust(external_id=body.external_id)
    return seats.add_player(visit.match, body)


def _check_removal(visit: Visit, named: str) -> None:
    if visit.caller.is_host:
        seats.check_removal(visit.match, visit.seat_named(named))
    else:
        seats.check_leaving(visit.match)


def _remove_form(visit: Visit) -> Form:
    if not visit.caller.is_host:
        return Form("Leave", confirm="Give up your seat?")
    if visit.match.season and visit.match.status == "lobby":
        return Form("Unseat", confirm="Take them out of this match?")
    confirm = sentences(
        "Remove them for good?",
        visit.match.status == "active" and "That may close the round, or end the match.",
        _needs_a_new_join_code(visit) and "The join code is replaced too.",
    )
    return Form("Remove", confirm=confirm)


def _needs_a_new_join_code(visit: Visit) -> bool:
    """A player who is removed during play could otherwise come straight back in."""
    return visit.match.status == "active" and visit.match.takes_guests


def _view_for_a_host(done: Done) -> MatchView | None:
    return done.visit.view() if done.visit.caller.is_host else None


@routes.add(
    f"DELETE {_PLAYER}",
    Who.HOST_OR_PLAYER,
    bar=_check_removal,
    form=_remove_form,
    answer=_view_for_a_host,
    refusals=(Code.WRONG_STATUS, Code.NOT_ALLOWED),
)
def remove_player(visit: Visit, work: Work, player_id: str) -> Step:
    """Remove a player

    In the lobby. In a game that players can leave, also during play, as if they had left, and
    also if they are out already. Their token dies. In the lobby a player can remove themselves,
    and is answered 204, unless the match is a season's.
    """
    seat, caller = visit.seat_named(player_id), visit.caller
    if not caller.is_host:
        if seat != caller.person:
            raise Refusal(Code.FORBIDDEN, "Only the host can remove another player.")
        return seats.leave(visit.match, seat)
    if _needs_a_new_join_code(visit):
        work.replace_credential(items.GUESTS, counted=False)
    return seats.remove_player(visit.match, seat, caller.authority or "host", visit.now)


def _check_renaming(visit: Visit, _: str) -> None:
    visit.match.require_own_people()
    limits.check_intervention(visit.match)


@routes.add(
    f"PATCH {_PLAYER}",
    Who.HOST,
    bar=_check_renaming,
    form=lambda visit: Form("Rename", {"name": _name(visit, "New name")}),
    refusals=(Code.NAME_TAKEN, Code.NOT_ALLOWED),
)
def rename_player(visit: Visit, player_id: str, body: NewName) -> Step:
    """Rename a player

    The seat keeps its token and `external_id`, and everybody is told.
    """
    visit.match.require_own_people()
    return seats.rename(visit.match, visit.seat_named(player_id), body.name)


def _check_substitution(visit: Visit, named: str) -> None:
    visit.match.require_own_people()
    seats.check_substitution(visit.match, visit.seat_named(named))


@routes.add(
    f"POST {_PLAYER}/substitute",
    Who.HOST,
    permit=_may_take_a_token,
    bar=_check_substitution,
    form=lambda visit: Form(
        "Substitute",
        {"name": _name(visit, "Substitute's name")},
        confirm="Give this seat away? Its old link stops working, and everybody is told.",
    ),
    answer=seated,
    refusals=(Code.WRONG_STATUS, *TAKEN, Code.NOT_ALLOWED),
)
def substitute_player(visit: Visit, work: Work, player_id: str, body: Person) -> Step:
    """Give a seat to somebody else

    The seat keeps all that it has, and its history. The old token dies. A seat that is out of
    the game cannot be given.
    """
    visit.match.require_own_people()
    visit.require_trust(external_id=body.external_id)
    seat = visit.seat_named(player_id)
    work.replace_credential(seat, counted=False)
    return seats.substitute(visit.match, seat, body)


def _check_new_token(visit: Visit, named: str) -> None:
    check_replacing(visit, visit.seat_named(named))
    seats.check_present(visit.match, visit.seat_named(named))


@routes.add(
    f"POST {_PLAYER}/token",
    Who.HOST,
    permit=_may_take_a_token,
    bar=_check_new_token,
    form=lambda visit: Form("New link", confirm="Stop their old link working? Everybody is told."),
    answer=seated,
    refusals=(Code.NOT_ALLOWED, Code.RATE_LIMITED),
)
def replace_player_token(visit: Visit, work: Work, player_id: str) -> Step:
    """Replace a player's token

    The old one dies, and everybody is told.
    """
    visit.match.require_own_people()
    seat = visit.seat_named(player_id)
    work.replace_credential(seat)
    return seats.replace_token(visit.match, seat)
