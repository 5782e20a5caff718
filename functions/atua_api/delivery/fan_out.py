"""Turning new commits into work: a delivery item for each subscription. Nothing is sent here."""

import secrets
from contextlib import suppress

from atua_api.delivery import subscriptions
from atua_api.delivery.subscriptions import Subscription
from atua_api.service import subscribers
from atua_api.service.jobs import Announce, job_for
from atua_api.service.runtime import Runtime
from atua_api.store import feed, items
from atua_api.store.heads import EventCounts
from atua_api.store.items import Announced, Delivery, EventId
from atua_api.store.store import LostRace, parse, replacing
from atua_api.store.table import ABSENT, Item, Key, Put
from atua_engine.callers import Caller
from atua_engine.model import StreamId

_IN_A_COMMIT = 80


def wake(runtime: Runtime, stream_id: StreamId) -> None:
    """Adds the events that no earlier call has announced to each subscription's delivery item.

    The subscriptions are read after the head. So an event is passed over for one only if it was
    committed before that one began, whatever the clocks say.
    """
    store, where = runtime.store, Key(stream_id, items.ANNOUNCED)

    def attempt() -> list[Put]:
        marker, head = store.item(where), runtime.streams.load(stream_id)
        if head is None:
            return []
        if marker is None:  # Loading the head has just made it.
            raise LostRace
        before = parse(marker, Announced)
        if head.cursors == before.cursors:
            return []
        wanted = [
            _extended(runtime, each, stream_id, cursor, until)
            for each in subscriptions.of(runtime, head)
            if (cursor := _cursor(before, each.viewer)) != (until := head.last_event(each.viewer))
        ]
        # Webhooks and inboxes come first, and so go with the marker. Only a notification can be
        # sent twice if this is interrupted.
        for start in range(_IN_A_COMMIT, len(wanted), _IN_A_COMMIT):
            store.commit(wanted[start : start + _IN_A_COMMIT])
        after = Announced(cursors=head.cursors, counts=head.counts.model_dump())
        gains = (_gain(write.key.pk, stream_id) for write in wanted if write.item.due is None)
        store.commit([replacing(where, after, marker.version), *wanted[:_IN_A_COMMIT], *gains])
        return wanted

    written = store.retry_races(attempt)
    # A delivery that was there before has a worker already, or waits for a retry.
    if new := [job_for(w.key) for w in written if w.item.due is not None and w.expect == ABSENT]:
        runtime.queue.send(new)
    for inbox in (write.key.pk for write in written if write.item.due is None):
        runtime.streams.after_commit(StreamId(inbox))


def catch_up(runtime: Runtime) -> None:
    """Announces all that is waiting, so that a subscription that begins next gets none of it."""
    for stream_id in subscribers.unannounced(runtime):
        with suppress(Exception):  # Its outbox stays due, and that worker reports the failure.
            subscribers.announce(runtime, [wake], Announce(stream_id))


def _gain(inbox_id: str, stream_id: StreamId) -> Put:
    """Returns a write whose new version tells an inbox's followers that it has gained events.

    An inbox has one such item for each shard, so that its streams seldom contend for one.
    """
    key = Key(inbox_id, f"{items.GAINED}{Key(stream_id, items.HEAD).shard:02}")
    return Put(Item(key, "{}", _random_version()))


def _random_version() -> int:
    return 1 + secrets.randbits(48)


def _cursor(announced: Announced, viewer: Caller) -> EventId:
    for scope, its_viewer in items.SCOPES.items():
        if viewer == its_viewer:
            return announced.cursors[scope]
    epoch, public = feed.position_of(announced.cursors["public"])
    counts = EventCounts.model_validate({"public": public} | announced.counts)
    return EventId(f"e_{epoch}_{counts.of(viewer)}")


def _extended(
    runtime: Runtime,
    subscription: Subscription,
    stream_id: StreamId,
    cursor: EventId,
    until: EventId,
) -> Put:
    key = subscription.delivery_key(stream_id)
    new = Delivery(cursor=cursor, until=until, due=runtime.now())
    delivery, version = runtime.store.versioned(key, new)
    due = delivery.due if subscription.channel else None
    write = replacing(key, delivery.but(until=until), version, due)
    if version != ABSENT:
        return write
    # A slow worker may still hold a version of an earlier item with this key.
    return write._replace(item=write.item._replace(version=_random_version()))
