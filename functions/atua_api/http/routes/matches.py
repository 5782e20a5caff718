"""Making, finding and erasing matches."""

from datetime import datetime

from pydantic import Field

from atua_api.http.calls import ClaimCall, OwnerCall
from atua_api.http.operations import Routes
from atua_api.http.paging import Page, Paging
from atua_api.service import erasure, listing, queries
from atua_api.service.commands import arrivals
from atua_api.store import items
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
    done = arrivals.create_match(call.runtime, call.api_key, body, call.idempotency_key)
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
