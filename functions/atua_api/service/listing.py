"""An owner's matches and seasons, newest first."""

import re
from collections.abc import Callable
from itertools import islice

from atua_api.service.runtime import Runtime
from atua_api.service.vault import STREAM_ID
from atua_api.store import items
from atua_api.store.format_1 import people
from atua_api.store.items import DeletedSeason, Listing, Owner, SeasonListing
from atua_api.store.store import END, M, parse
from atua_engine.errors import Invalid
from atua_engine.model import Status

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
    after: str | None,
    limit: int,
) -> tuple[list[Listing], str | None]:
    partition = items.match_list(owner, unfinished=status in ("lobby", "active"))
    if external_id is not None and people.are_listed(runtime.store, runtime.streams, owner):
        partition, external_id = items.matches_of(owner, external_id), None

    deleted = runtime.store.scan(items.deleted_seasons(owner))
    gone = {match_id for item in deleted for match_id in parse(item, DeletedSeason).matches}

    def is_wanted(listing: Listing) -> bool:
        return (
            listing.id not in gone
            and status in (None, listing.status)
            and game in (None, listing.game)
            and external_id in (None, *listing.external_ids)
        )

    return _page(runtime, partition, Listing, after, limit, is_wanted)


def find_seasons(
    runtime: Runtime, owner: Owner, *, external_id: str | None, after: str | None, limit: int
) -> tuple[list[SeasonListing], str | None]:
    return _page(runtime, items.season_list(owner, external_id), SeasonListing, after, limit, bool)


def _page(
    runtime: Runtime,
    partition: str,
    model: type[M],
    after: str | None,
    limit: int,
    is_wanted: Callable[[M], bool],
) -> tuple[list[M], str | None]:
    """Gives a page of a list, and the cursor of the next page if there is one."""
    if after is not None and not _CURSOR.fullmatch(after):
        raise Invalid({"/after": "must be a next_cursor that this list gave"})
    rows = (
        r
        for r in runtime.store.scan(partition, last=after or END, reverse=True)
        if r.key.sk != after
    )
    page: list[M] = []
    cursor = after
    for row in islice(rows, MOST_EXAMINED):
        if is_wanted(listing := parse(row, model)):
            if len(page) == limit:
                return page, cursor
            page.append(listing)
        cursor = row.key.sk
    return page, cursor if next(rows, None) else None
