"""An owner's matches and seasons, newest first."""

import re
from collections.abc import Callable
from itertools import islice

from atua_api.service.runtime import Runtime
from atua_api.service.vault import STREAM_ID
from atua_api.store import items
from atua_api.store.format_1 import people
from atua_api.store.items import DeletedSeason, Listing, Owner, SeasonListing
from atua_api.store.matches import MatchHead
from atua_api.store.seasons import SeasonHead
from atua_api.store.store import END, START, M, parse
from atua_api.store.table import Item
from atua_engine.errors import Invalid
from atua_engine.model import Status, StreamId

# A filter that matches little gives a short page and a cursor, not a slow answer.
MOST_EXAMINED = 5000
_CURSOR = re.compile(r"[0-9]{20}_" + STREAM_ID)


def find(
    runtime: Runtime,
    owner: Owner,
    *,
    status: Status | None,
    game: str | None,
    external_id: str | None,
    season_id: StreamId | None,
    room: str | None,
    after: str | None,
    limit: int,
) -> tuple[list[Listing], str | None]:
    partition, oldest = items.match_list(owner, unfinished=status in ("lobby", "active")), START
    if room is not None:
        partition = items.in_room(owner, MatchHead.prefix, room)
    elif external_id is not None and people.are_listed(runtime.store, runtime.streams, owner):
        partition, external_id = items.matches_of(owner, external_id), None
    deleted = runtime.store.scan(items.deleted_seasons(owner))
    gone = {match_id for item in deleted for match_id in parse(item, DeletedSeason).matches}
    of_season = None
    if season_id is not None:
        head = runtime.streams.load(season_id)
        if not isinstance(head, SeasonHead) or head.owner != owner:
            return [], None
        of_season = {match.id for match in head.season.matches}
        oldest = items.list_position(head.season.created_at, StreamId(""))

    def if_wanted(row: Item) -> Listing | None:
        listing = parse(row, Listing)
        is_wanted = (
            listing.id not in gone
            and status in (None, listing.status)
            and game in (None, listing.game)
            and external_id in (None, *listing.external_ids)
            and (of_season is None or listing.id in of_season)
        )
        if is_wanted and row.format == 2 and (match := runtime.streams.load(listing.id)):
            return listing.but(season_id=match.season_id)  # That format's rows do not have it.
        return listing if is_wanted else None

    return _page(runtime, partition, oldest, after, limit, if_wanted)


def find_seasons(
    runtime: Runtime,
    owner: Owner,
    *,
    external_id: str | None,
    room: str | None,
    after: str | None,
    limit: int,
) -> tuple[list[SeasonListing], str | None]:
    def if_wanted(row: Item) -> SeasonListing | None:
        listing = parse(row, SeasonListing)
        return listing if room in (None, listing.room) else None

    partition = items.season_list(owner, external_id)
    if room is not None and external_id is None:
        partition = items.in_room(owner, SeasonHead.prefix, room)
    return _page(runtime, partition, START, after, limit, if_wanted)


def _page(
    runtime: Runtime,
    partition: str,
    oldest: str,
    after: str | None,
    limit: int,
    if_wanted: Callable[[Item], M | None],
) -> tuple[list[M], str | None]:
    """Returns a page of a list, and the cursor of the next page if there is one."""
    if after is not None and not _CURSOR.fullmatch(after):
        raise Invalid({"/after": "must be a next_cursor that this list gave"})
    found = runtime.store.scan(partition, min(oldest, after or END), after or END, reverse=True)
    rows = (row for row in found if row.key.sk != after)
    page: list[M] = []
    cursor = after
    for row in islice(rows, MOST_EXAMINED):
        if listing := if_wanted(row):
            if len(page) == limit:
                return page, cursor
            page.append(listing)
        cursor = row.key.sk
    return page, cursor if next(rows, None) else None
