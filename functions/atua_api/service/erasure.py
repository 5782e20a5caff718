"""Erasing a deleted stream. The request removes its head, and a worker removes the other items."""

from functools import partial
from itertools import islice

from atua_api.service.jobs import Erase
from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_api.store.items import Erasure, Pointer
from atua_api.store.store import END, parse
from atua_api.store.table import Delete
from atua_engine.model import StreamId

# A transaction holds 4 MB, and an item 400 KB. Only a few items of a stream come near that.
_BATCH = 40
_SECONDS_AT_A_TIME = 10


def erase(runtime: Runtime, job: Erase) -> None:
    """Deletes a stream's items. The marker goes last, so the job stays due until it is done."""
    store, marker = runtime.store, job.key
    erasure = store.get(marker, Erasure)
    if erasure is None:
        return
    until = store.timer.monotonic() + _SECONDS_AT_A_TIME
    for pointer in store.scan(marker.pk, items.SEASON_MATCH, items.SEASON_MATCH + END):
        store.retry_races(partial(_remove_match, runtime, parse(pointer, Pointer).stream_id))
        store.write([Delete(pointer.key)])
        if store.timer.monotonic() > until:
            return
    rest = (Delete(item.key) for item in store.scan(marker.pk) if item.key != marker)
    while batch := list(islice(rest, _BATCH)):
        store.write(batch)
        if store.timer.monotonic() > until:
            return
        store.timer.sleep(0.002)  # Lets the requests that share this process have the table.
    store.write([Delete(marker), *map(Delete, erasure.elsewhere)])


def _remove_match(runtime: Runtime, match_id: StreamId) -> None:
    if head := runtime.streams.load(match_id):
        runtime.streams.remove(head)
