"""Turning new log entries into work: a delivery item for each endpoint. Nothing is sent here."""

import secrets
from contextlib import suppress
from dataclasses import replace

from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_api.store.items import Announced, Delivery
from atua_api.store.store import LostRace, parse, replacing
from atua_api.store.table import ABSENT, SHARDS, Delete, Key, Put
from atua_api.webhooks import endpoints


def wake(runtime: Runtime, match_id: str) -> None:
    """Gives each endpoint whatever no earlier call has announced.

    The endpoints are read after the head. So an event is passed over for an endpoint only if it was
    committed before that was registered, whatever the clocks say.
    """
    store, where = runtime.store, Key(match_id, items.ANNOUNCED)

    def attempt() -> list[Key]:
        marker, head = store.item(where), runtime.matches.load(match_id)
        if head is None:
            return []
        if marker is None:  # Loading the head has just made it.
            raise LostRace
        before, after = parse(marker, Announced).cursors, head.cursors
        if after == before:
            return []
        wanted = [
            _extended(
                runtime, Key(match_id, items.DELIVERY + e.id), before[e.scope], after[e.scope]
            )
            for e in endpoints.of(runtime, head.owner).values()
            if e.status != "disabled" and before[e.scope] != after[e.scope]
        ]
        store.commit([replacing(where, Announced(cursors=after), marker.version), *wanted])
        # The others have a worker already, or wait for a retry.
        return [write.key for write in wanted if write.expect == ABSENT]

    if new := store.settle(attempt):
        runtime.queue.send(new)


def empty(runtime: Runtime, key: Key) -> None:
    """Does for an outbox item what the stream does for a log entry."""
    if item := runtime.store.item(key):
        wake(runtime, key.pk)
        with suppress(LostRace):  # A newer commit wrote it again, so it stays due.
            runtime.store.commit([Delete(key, expect=item.version)])


def catch_up(runtime: Runtime) -> None:
    """Empties every outbox, so that an endpoint that is registered next gets nothing earlier."""
    for shard in range(0 if runtime.streamed else SHARDS):
        for key in runtime.store.table.due(shard, 0):
            if key.sk == items.OUTBOX:
                with suppress(Exception):  # It stays due, and its worker reports the failure.
                    empty(runtime, key)


def _extended(runtime: Runtime, key: Key, cursor: str, until: str) -> Put:
    new = Delivery(cursor=cursor, until=until, due=runtime.now())
    delivery, version = runtime.store.versioned(key, new)
    write = replacing(key, delivery.but(until=until), version, delivery.due)
    if version != ABSENT:
        return write
    # A slow worker may still hold a version of an earlier item with this key.
    return replace(write, item=replace(write.item, version=1 + secrets.randbits(48)))
