"""Format 1 had no list for each person. Upgrading every head writes the rows."""

from atua_api.store import items
from atua_api.store.items import Listing, Owner
from atua_api.store.store import START, Store, parse, put
from atua_api.store.streams import Streams
from atua_api.store.table import Key
from atua_engine.model import Model

_SECONDS_AT_A_TIME = 0.25


class _Progress(Model):
    next_row: str | None = START
    """The sort key to go on from, or None once every row has been seen."""


def are_listed(store: Store, streams: Streams, owner: Owner) -> bool:
    """Upgrades more of an owner's matches from format 1, and returns whether none is left.

    Only an upgraded match is in the lists by `external_id`.
    """
    where = Key(f"people#{owner}", "listed")
    first = store.versioned(where, _Progress()).value.next_row
    if first is None:
        return True
    until, next_row = store.timer.monotonic() + _SECONDS_AT_A_TIME, None
    for row in store.scan(items.match_list(owner, unfinished=False), first):
        if row.format == 1 and (listing := parse(row, Listing)).external_ids:
            streams.load(listing.id)
            if store.timer.monotonic() > until:
                next_row = row.key.sk
                break
    store.write([put(where, _Progress(next_row=next_row))])
    return next_row is None
