"""An owner's matches, newest first."""

import re
from itertools import islice

from atua_api.service.runtime import Runtime
from atua_api.service.vault import STREAM_ID
from atua_api.store import items
from atua_api.store.format_1 import people
from atua_api.store.items import Listing, Owner
from atua_api.store.store import END, parse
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
    """One page, and the cursor of the next if there is one."""
    if after is not None and not _CURSOR.fullmatch(after):
        raise Invalid({"/after": "must be a next_cursor that this list gave"})
    partition = items.match_list(owner, unfinished=status in ("lobby", "active"))
    if external_id is not None and people.are_listed(runtime.store, runtime.streams, owner):
        partition, external_id = items.matches_of(owner, external_id), None
    rows = (
        r
        for r in runtime.store.scan(partition, last=after or END, reverse=True)
        if r.key.sk != after
    )
    page: list[Listing] = []
    cursor = after
    for row in islice(rows, MOST_EXAMINED):
        listing = parse(row, Listing)
        if (
            status in (None, listing.status)
            and game in (None, listing.game)
            and external_id in (None, *listing.external_ids)
        ):
            if len(page) == limit:
                return page, cursor
            page.append(listing)
        cursor = row.key.sk
    return page, cursor if next(rows, None) else None
