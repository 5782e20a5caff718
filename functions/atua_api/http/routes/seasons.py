"""Seasons: making and following one, its ledger, and its matches."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Literal

from aws_lambda_powertools.event_handler import Response
from pydantic import Field

from atua_api.http.calls import ClaimCall, OwnerCall, SeasonCall
from atua_api.http.dispatch import json_response, unless_known
from atua_api.http.operations import Routes
from atua_api.http.paging import Page, Paging
from atua_api.http.routes.play import EventList, events_page
from atua_api.http.spreadsheet import csv_download
from atua_api.service import cycle, erasure, listing, queries, season_queries
from atua_api.service.access import Claim
from atua_api.service.commands import arrivals
from atua_api.service.commands.seasons import (
    AddEntry,
    CreateMatch,
    Give,
    SeasonCommand,
    SeasonVisit,
)
from atua_api.service.season_queries import LedgerEntry
from atua_api.store import items
from atua_api.store.items import SeasonListing
from atua_engine.errors import Refusal
from atua_engine.match.briefing import Briefing
from atua_engine.match.views import MatchView
from atua_engine.model import Json, MemberId, Model
from atua_engine.people import ExternalId
from atua_engine.season.ledger import Gift, NewEntry
from atua_engine.season.matches import NewSeasonMatch
from atua_engine.season.roster import NewSeason
from atua_engine.season.views import SeasonView

routes = Routes("Seasons", "/v1/seasons")

# A Lambda answer holds 6 MB.
MAX_LEDGER_BYTES = 5_000_000
_ROW_BYTES = 60
_SHORT_OF = ("not_enough", "garnets_in_play", "not_allowed")


class MemberToken(Model):
    member_id: MemberId
    token: str


class CreatedSeason(Model):
    season: SeasonView
    host_token: str
    spectator_token: str
    join_code: str
    members: list[MemberToken]


class SeasonFilter(Paging):
    external_id: ExternalId | None = Field(
        None, description="Only seasons with this person in them."
    )


class SeasonList(Page):
    data: list[SeasonListing]


class LedgerQuery(Paging):
    format: Literal["json", "csv"] = Field(
        "json",
        description="`csv` is `export_ledger`, which a generated client should call instead.",
    )


class Ledger(Page):
    data: list[LedgerEntry]


class CreatedSeasonMatch(Model):
    match: MatchView


def view_after(call: SeasonCall, command: SeasonCommand) -> SeasonView:
    return season_queries.view(call.runtime, call.execute(command).visit)


@routes.add(
    "POST",
    "creator",
    status=201,
    refusals=("name_taken", "external_id_taken", "rate_limited", "not_found"),
)
def create_season(call: OwnerCall, body: NewSeason) -> CreatedSeason:
    """Create a season

    Its tokens work in each of its matches too. A publishable key can give it no members.
    """
    done = arrivals.create_season(call.runtime, call.api_key, body, call.idempotency_key)
    granted = dict(done.granted)
    return CreatedSeason(
        season=season_queries.view(call.runtime, done.visit),
        host_token=granted.pop(items.HOST),
        spectator_token=granted.pop(items.SPECTATOR),
        join_code=granted.pop(items.GUESTS),
        members=[MemberToken(member_id=MemberId(id), token=token) for id, token in granted.items()],
    )


@routes.add("GET", "owner")
def list_seasons(call: OwnerCall, query: SeasonFilter) -> SeasonList:
    """List your seasons, newest first"""
    found, cursor = listing.find_seasons(call.runtime, call.api_key.owner, **dict(query))
    return SeasonList(data=found, has_more=cursor is not None, next_cursor=cursor)


@routes.add("GET /{season_id}", "anyone", has_etag=True)
def get_season(call: SeasonCall) -> Annotated[Response[str], SeasonView]:
    """See the season"""
    return unless_known(call, season_queries.view(call.runtime, call.visit))


@routes.add("DELETE /{season_id}", "host", status=204, admits_itself=True)
def delete_season(call: ClaimCall) -> None:
    """Erase a season, with all its matches"""
    erasure.delete(call.runtime, call.claim)


@routes.add("GET /{season_id}/briefing", "anyone", has_etag=True)
def get_season_briefing(call: SeasonCall) -> Annotated[Response[str], Briefing]:
    """Be briefed on the season"""
    return unless_known(
        call, season_queries.briefing(call.visit, season_queries.view(call.runtime, call.visit))
    )


@routes.add("GET /{season_id}/events", "anyone")
def list_season_events(call: SeasonCall, query: Paging) -> EventList:
    """Follow the season's events

    As for a match. Each match has a feed of its own, and a season's events all have round 0.
    """
    return events_page(call, query)


@routes.add(
    "GET /{season_id}/ledger", "anyone", refusals=("not_allowed",), media_types=("text/csv",)
)
def get_ledger(call: SeasonCall, query: LedgerQuery) -> Annotated[Response[str], Ledger]:
    """List the entries that you may see, oldest first"""
    if query.format == "csv":
        return export_ledger(call)

    def read(visit: SeasonVisit) -> list[LedgerEntry]:
        after = query.after or items.BEGINNING
        entries = season_queries.ledger(call.runtime, visit, after, query.limit + 1)
        return list(islice(entries, query.limit + 1))

    entries = cycle.read(call.runtime, call.visit, read)
    page = entries[: query.limit]
    cursor = page[-1].id if page else query.after
    return json_response(Ledger(data=page, has_more=len(entries) > len(page), next_cursor=cursor))


@routes.add(
    "GET /{season_id}/ledger.csv", "anyone", refusals=("not_allowed",), media_types=("text/csv",)
)
def export_ledger(call: SeasonCall) -> Response[str]:
    """Export the entries that you may see, for a spreadsheet"""

    def rows(visit: SeasonVisit) -> Iterator[Json]:
        size = 0
        for entry in season_queries.ledger(call.runtime, visit, items.BEGINNING):
            text = entry.name + entry.asset + entry.reason
            size += _ROW_BYTES + len(text.encode()) + 3 * sum(map(text.count, '";\\'))
            if size > MAX_LEDGER_BYTES:
                raise Refusal(
                    "not_allowed",
                    "This ledger is too long for one file.",
                    hint="Read it in pages, as JSON.",
                )
            at = entry.at.replace(microsecond=0, tzinfo=None)
            yield entry.model_dump(exclude={"id"}) | {"at": at}

    name = f"{call.visit.head.id}-ledger"
    columns = [column for column in LedgerEntry.model_fields if column != "id"]
    return cycle.read(call.runtime, call.visit, lambda now: csv_download(rows(now), name, columns))


@routes.add("POST /{season_id}/entries", "host", refusals=_SHORT_OF)
def add_entry(call: SeasonCall, body: NewEntry) -> SeasonView:
    """Give a member something, or take it"""
    return view_after(call, AddEntry(entry=body))


@routes.add("POST /{season_id}/gifts", "player", refusals=_SHORT_OF)
def give(call: SeasonCall, body: Gift) -> SeasonView:
    """Give another member something of yours

    Only the two of you and the host learn of it, unless the season has `open_holdings`.
    """
    return view_after(call, Give(gift=body))


@routes.add(
    "POST /{season_id}/matches",
    "host",
    status=201,
    refusals=("not_allowed", "match_full", "rate_limited"),
)
def create_season_match(call: SeasonCall, body: NewSeasonMatch) -> CreatedSeasonMatch:
    """Create a match of the season

    It waits in its lobby until the host starts it, and has no tokens of its own.
    """
    done = call.execute(CreateMatch(wanted=body))
    assert done.made and done.visit.claim
    visit = cycle.enter(call.runtime, Claim(done.visit.claim.credential, done.made, "host"))
    return CreatedSeasonMatch(match=queries.view(call.runtime, visit))
