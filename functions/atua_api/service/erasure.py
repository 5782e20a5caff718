"""Deleting a stream. Its head goes at once, and a worker erases the rest."""

from itertools import islice

from atua_api.service import access
from atua_api.service.access import Claim
from atua_api.service.jobs import Erase
from atua_api.service.runtime import Runtime
from atua_api.store.table import Delete

# A transaction holds 4 MB, and an item 400 KB. Only a few items of a stream come near that.
_BATCH = 40
_SECONDS_AT_A_TIME = 10


def delete(runtime: Runtime, claim: Claim) -> None:
    runtime.store.retry_races(lambda: runtime.streams.remove(access.admit(runtime, claim).head))


def erase(runtime: Runtime, job: Erase) -> None:
    """The marker goes last, so that it stays due if this is interrupted or runs out of time."""
    store, marker = runtime.store, job.key
    if store.item(marker) is None:
        return
    until = store.timer.monotonic() + _SECONDS_AT_A_TIME
    rest = (Delete(item.key) for item in store.scan(marker.pk) if item.key != marker)
    while batch := list(islice(rest, _BATCH)):
        store.write(batch)
        if store.timer.monotonic() > until:
            return
        store.timer.sleep(0.002)  # Lets the requests that share this process have the table.
    store.write([Delete(marker)])
