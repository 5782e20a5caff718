"""The host's say over people: who sits where, and who holds which credential."""

from typing import Annotated

from aws_lambda_powertools.event_handler import Response

from atua_api.http.calls import Call, MatchCall
from atua_api.http.dispatch import json_response
from atua_api.http.operations import Routes
from atua_api.service import credentials, in_season, queries
from atua_api.service.commands import people
from atua_api.service.cycle import Done
from atua_api.store import items
from atua_api.store.matches import MatchHead
from atua_engine.game import Entry
from atua_engine.match.views import MatchView
from atua_engine.model import Input, Model, PlayerId, omitted_when_none
from atua_engine.people import Person
from atua_engine.season.matches import SeatForMember
from atua_engine.text import Name

routes = Routes("Seats", "/v1/matches/{match_id}")


_REPLACING = ("not_allowed", "rate_limited")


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


class NewToken(Model):
    token: str


class NewJoinCode(Model):
    join_code: str


def seated(call: Call, done: Done[MatchHead]) -> Seated:
    [(player_id, token)] = done.granted.items()
    return Seated(
        match=queries.view(call.runtime, done.visit), player_id=PlayerId(player_id), token=token
    )


@routes.add(
    "POST /players",
    "token_giving_host",
    status=201,
    refusals=("wrong_status", "match_full", "name_taken", "external_id_taken", "not_allowed"),
)
def add_player(call: MatchCall, body: Entry) -> AddedPlayer:
    """Add a player

    In the lobby, and during play in a game that takes latecomers. The lobby of a season's match
    takes a `member_id` instead of a name.
    """
    given: Input = body
    if not isinstance(given, SeatForMember):
        return AddedPlayer(**dict(seated(call, call.execute(people.AddPlayer(entry=body)))))
    visit = call.execute(people.SeatMember(member=given.member_id)).visit
    member = in_season.season_of(call.runtime, visit.head).season.member(given.member_id)
    seat = visit.head.match.player(visit.head.match.seat_of(member.id))
    return AddedPlayer(match=queries.view(call.runtime, visit), player_id=seat.id)


@routes.add(
    "DELETE /players/{player_id}",
    "host_or_player",
    refusals=("wrong_status", "not_allowed"),
    may_be_empty=True,
)
def remove_player(call: MatchCall) -> Annotated[Response[str], MatchView]:
    """Remove a player

    In the lobby. In a game that players can leave, also during play, as if they had left, and
    also if they are out already. Their token dies. In the lobby a player can remove themselves,
    and is answered 204, unless the match is a season's.
    """
    done = call.execute(people.RemovePlayer(player=call.path["player_id"]))
    if call.visit.viewer.role != "host":
        return Response(204, body="")
    return json_response(queries.view(call.runtime, done.visit))


@routes.add("PATCH /players/{player_id}", "host", refusals=("name_taken", "not_allowed"))
def rename_player(call: MatchCall, body: NewName) -> MatchView:
    """Rename a player

    The seat keeps its token and `external_id`, and everybody is told.
    """
    return call.view_after(people.Rename(player=call.path["player_id"], name=body.name))


@routes.add(
    "POST /players/{player_id}/substitute",
    "token_giving_host",
    refusals=("wrong_status", "name_taken", "external_id_taken", "not_allowed"),
)
def substitute_player(call: MatchCall, body: Person) -> Seated:
    """Give a seat to somebody else

    The seat keeps all that it has, and its history. The old token dies. A seat that is out of
    the game cannot be given.
    """
    return seated(call, call.execute(people.Substitute(player=call.path["player_id"], person=body)))


@routes.add("POST /players/{player_id}/token", "token_giving_host", refusals=_REPLACING)
def replace_player_token(call: MatchCall) -> Seated:
    """Replace a player's token

    The old one dies, and everybody is told.
    """
    return seated(call, call.execute(people.ReplacePlayerToken(player=call.path["player_id"])))


@routes.add("GET /spectator-token", "host", refusals=("not_allowed",))
def get_spectator_token(call: MatchCall) -> NewToken:
    """Get the spectator token as it is now"""
    call.visit.head.match.require_own_people()
    return NewToken(token=credentials.of(call.runtime, call.visit.head, items.SPECTATOR))


@routes.add("POST /spectator-token", "host", refusals=_REPLACING)
def replace_spectator_token(call: MatchCall) -> NewToken:
    """Replace the spectator token"""
    return NewToken(token=_replaced(call, items.SPECTATOR))


@routes.add("POST /host-token", "key", refusals=_REPLACING)
def replace_host_token(call: MatchCall) -> NewToken:
    """Replace the host token"""
    return NewToken(token=_replaced(call, items.HOST))


@routes.add("POST /join-code", "host", refusals=("wrong_status", *_REPLACING))
def replace_join_code(call: MatchCall) -> NewJoinCode:
    """Replace the join code"""
    return NewJoinCode(join_code=_replaced(call, items.GUESTS))


def _replaced(call: MatchCall, holder: str) -> str:
    return call.execute(people.ReplaceSharedCredential(holder=holder)).granted[holder]
