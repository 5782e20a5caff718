"""Making, finding and erasing matches."""

from datetime import datetime

from pydantic import Field

from atua_api.http.calls import Call, ClaimCall, MatchCall, OwnerCall
from atua_api.http.operations import Routes
from atua_api.http.paging import Page, Paging
from atua_api.service import erasure, listing, queries
from atua_api.service.commands import arrivals, rematch
from atua_api.service.cycle import Done
from atua_api.store import items
from atua_api.store.matches import MatchHead
from atua_engine.match.lobby import NewMatch
from atua_engine.match.parts import InstalledGame
from atua_engine.match.views import MatchView
from atua_engine.model import MatchId, Model, PlayerId, Status
from atua_engine.people import ExternalId

routes = Routes("Matches", "/v1/matches")


class SeatToken(Model):
    player_id: PlayerId
    token: str


class CreatedMatch(Model):
    match: MatchView
    host_token: str
    spectator_token: str
    join_code: str
    seats: list[SeatToken]


class NextPlace(Model):
    match: MatchView
    token: str


class MatchFilter(Paging):
    status: Status | None = Field(None, description="Only matches with this status.")
    game: InstalledGame | None = Field(None, description="Only matches of this game.")
    external_id: ExternalId | None = Field(
        None, description="Only matches with this person in them."
    )


class MatchSummary(Model):
    id: MatchId
    game: str
    name: str | None
    status: Status
    created_at: datetime
    from_publishable_key: bool


class MatchList(Page):
    data: list[MatchSummary]


@routes.add(
    "POST",
    "creator",
    status=201,
    refusals=("match_full", "name_taken", "external_id_taken", "rate_limited", "not_found"),
)
def create_match(call: OwnerCall, body: NewMatch) -> CreatedMatch:
    """Create a match

    It waits in the lobby until the host starts it. Keep the tokens: they are not shown again.
    A publishable key can create only a match with no players.
    """
    return _created(
        call, arrivals.create_match(call.runtime, call.api_key, body, call.idempotency_key)
    )


@routes.add(
    "POST /{match_id}/rematch",
    "host",
    status=201,
    refusals=("wrong_status", "not_allowed", "rate_limited"),
)
def make_rematch(call: MatchCall) -> CreatedMatch:
    """Play again

    After the end. It settles the match, and opens a lobby with the same game, settings and people,
    less those whom the host removed. A blind host gets no player's token.
    """
    return _created(call, rematch.as_created(call.runtime, call.execute(rematch.Rematch()).visit))


@routes.add("GET /{match_id}/next", "anyone")
def get_next_place(call: MatchCall) -> NextPlace:
    """Find your place in the rematch

    Not for a token that was issued after the rematch was made, nor once the new place's token has
    been replaced.
    """
    visit, token = rematch.next_place(call.runtime, call.visit)
    return NextPlace(match=queries.view(call.runtime, visit), token=token)


def _created(call: Call, done: Done[MatchHead]) -> CreatedMatch:
    granted = dict(done.granted)
    return CreatedMatch(
        match=queries.view(call.runtime, done.visit),
        host_token=granted.pop(items.HOST),
        spectator_token=granted.pop(items.SPECTATOR),
        join_code=granted.pop(items.GUESTS),
        seats=[SeatToken(player_id=PlayerId(seat), token=token) for seat, token in granted.items()],
    )


@routes.add("GET", "owner")
def list_matches(call: OwnerCall, query: MatchFilter) -> MatchList:
    """List your matches

    Newest first. With a filter a page may be short or empty, so go on while `has_more`.
    """
    found, cursor = listing.find(call.runtime, call.api_key.owner, **dict(query))
    return MatchList(
        data=[MatchSummary.model_validate(match, from_attributes=True) for match in found],
        has_more=cursor is not None,
        next_cursor=cursor,
    )


@routes.add("DELETE /{match_id}", "host", status=204, admits_itself=True)
def delete_match(call: ClaimCall) -> None:
    """Erase a match

    It is gone at once for every caller, and the schedule then erases what is stored of it.
    """
    erasure.delete(call.runtime, call.claim)
