"""The schedule's two halves: finding what is due, and attending to one match."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from itertools import islice

from atua_api.service import heartbeat
from atua_api.service.deadlines import catch_up
from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_api.store.store import UnknownFormat, milliseconds
from atua_api.store.table import SHARDS, Key, Put, TableError
from atua_api.telemetry import log_failure
from atua_engine import clock

BACK_OFF = timedelta(minutes=5)
_CHUNK = 100


class SweepIncomplete(Exception):
    """Some due items were not queued. They stay due, so the next sweep finds them."""


def sweep(runtime: Runtime, has_time: Callable[[], bool]) -> int:
    """Queues every due item and gives their number. It reads the index, and no match."""
    until = int(runtime.now().timestamp() * 1000)
    # The shards take turns, so that a sweep that runs out of time has starved none of them.
    shards = [runtime.store.table.due(shard, until) for shard in range(SHARDS)]
    queued, failed = 0, False
    try:
        heartbeat.beat(runtime.store, runtime.now())
    except TableError as error:
        log_failure("heartbeat failed", error)
        failed = True
    while shards and has_time():
        shard = shards.pop(0)
        try:
            if jobs := list(islice(shard, _CHUNK)):
                runtime.queue.send(jobs)
                queued += len(jobs)
                shards.append(shard)
        except Exception as error:
            log_failure("sweep failed on a shard", error)
            failed = True
    if failed:
        raise SweepIncomplete
    return queued


def attend(runtime: Runtime, match_id: str) -> None:
    """Closes, reminds or expires, if the head says so: the index lags, and messages repeat."""

    def attempt() -> None:
        head = runtime.matches.load(match_id)
        if head and head.expires_at and head.expires_at <= runtime.now():
            runtime.matches.remove(head)
        elif head:
            catch_up(runtime, head, runtime.now(), clock.tick)

    try:
        runtime.store.settle(attempt)
    except Exception as error:
        if not isinstance(error, TableError) or isinstance(error, UnknownFormat):
            _back_off(runtime, Key(match_id, items.HEAD))
        raise


def _back_off(runtime: Runtime, key: Key) -> None:
    """Takes a broken match out of the next sweeps, without needing to understand its head."""
    if (item := runtime.store.item(key)) and item.due is not None:
        later = replace(item, due=milliseconds(runtime.now() + BACK_OFF))
        runtime.store.commit([Put(later, expect=item.version)])
