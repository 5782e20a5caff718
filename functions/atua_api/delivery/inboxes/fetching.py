"""Fetching an inbox's events, and acknowledging them.

An inbox has a delivery item for each stream with events that are not yet acknowledged, and no
other. So an idle fetch reads nothing of any stream.
"""

import hashlib
from collections import deque
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain, islice, takewhile

from atua_api.delivery import fan_out
from atua_api.delivery.events import WebhookEvent, for_subscribers
from atua_api.service.runtime import Runtime
from atua_api.service.visits import Snapshot
from atua_api.store import feed, items
from atua_api.store.items import Delivery, EventId, Pointer, StoredInbox
from atua_api.store.store import END, parse, put, replacing
from atua_api.store.table import Delete, Item, Key, Write
from atua_engine.errors import Invalid, passes
from atua_engine.model import StreamId

STREAMS_IN_A_PAGE, _PAGE_BYTES = 25, 1_000_000


def page(runtime: Runtime, inbox: StoredInbox, limit: int) -> tuple[list[WebhookEvent], bool]:
    """Returns the next events, and whether there are more. The streams take turns."""
    fan_out.catch_up(runtime)
    return runtime.store.retry_races(partial(_page, runtime, inbox, limit))


def _page(runtime: Runtime, inbox: StoredInbox, limit: int) -> tuple[list[WebhookEvent], bool]:
    most = min(limit, STREAMS_IN_A_PAGE)
    waiting = list(islice(_with_events(runtime, inbox, most + 1, limit), most + 1))
    turns = deque(waiting[:most])
    events: list[WebhookEvent] = []
    size, last = 0, None
    while turns and len(events) < limit and size < _PAGE_BYTES:
        last, remaining = turns.popleft()
        if event := next(remaining, None):
            events.append(event)
            size += len(event.model_dump_json().encode())
            turns.append((last, remaining))
    has_more = len(waiting) > most or any(next(remaining, None) for _, remaining in turns)
    if has_more and last and len(waiting) > 1:
        # If every stream here had its turn, the next page begins with those that had none.
        last = waiting[most - 1][0] if len(waiting) > most and size < _PAGE_BYTES else last
        served = Pointer(stream_id=_stream_of(last))
        runtime.store.write([put(Key(inbox.id, items.LAST_SERVED), served)])
    return events, has_more


def _with_events(
    runtime: Runtime, inbox: StoredInbox, streams: int, events_each: int
) -> Iterator[tuple[Item, Iterator[WebhookEvent]]]:
    """Yields each delivery with its events. The numbers say how many will probably be wanted.

    It passes over a stream that has been deleted or has lost its game, so that a page is empty only
    if nothing can be fetched.
    """
    for item in _in_turn(runtime, inbox, streams):
        events = _events(runtime, inbox, item, events_each)
        if first := next(events, None):
            yield item, chain([first], events)


def _in_turn(runtime: Runtime, inbox: StoredInbox, expected: int) -> Iterator[Item]:
    """Returns the deliveries, beginning after the stream that was served last."""
    last = runtime.store.get(Key(inbox.id, items.LAST_SERVED), Pointer)
    scan = partial(runtime.store.scan, inbox.id, expected=expected)
    if last is None:
        return scan(items.WAITING, items.WAITING + END)
    served = items.WAITING + last.stream_id
    return chain(scan(f"{served}!", items.WAITING + END), scan(items.WAITING, served))


def _events(
    runtime: Runtime, inbox: StoredInbox, item: Item, expected: int
) -> Iterator[WebhookEvent]:
    head, delivery = runtime.streams.load(_stream_of(item)), parse(item, Delivery)
    if head is None or runtime.streams.is_orphan(head):
        runtime.store.write([Delete(item.key)])
    elif passes(head.require_rules):  # A match whose game is missing waits for it.
        stream, until = Snapshot(runtime, head, runtime.now()), feed.position_of(delivery.until)
        viewer = items.SCOPES[inbox.scope]
        found = feed.events_after(runtime.store, head, viewer, delivery.cursor, expected)
        # A later event has yet to be announced, and would then come a second time.
        for seen in takewhile(lambda seen: feed.position_of(seen.id) <= until, found):
            yield for_subscribers(stream, seen)


def acknowledge(runtime: Runtime, inbox: StoredInbox, through: Mapping[StreamId, EventId]) -> None:
    """Moves each cursor on, unless it is there already. One wrong id moves none."""

    def attempt() -> None:
        writes: list[Write] = []
        for stream_id, event_id in through.items():
            if item := runtime.store.item(Key(inbox.id, items.WAITING + stream_id)):
                delivery = parse(item, Delivery)
                if event_id == delivery.until:
                    writes.append(Delete(item.key, item.version))
                elif _is_waiting(runtime, inbox, stream_id, delivery, event_id):
                    writes.append(replacing(item.key, delivery.but(cursor=event_id), item.version))
        if writes:
            runtime.store.commit(writes)

    runtime.store.retry_races(attempt)


def _is_waiting(
    runtime: Runtime, inbox: StoredInbox, stream_id: StreamId, delivery: Delivery, event_id: EventId
) -> bool:
    position, head = feed.position_of(event_id), runtime.streams.load(stream_id)
    if head is None or position <= feed.position_of(delivery.cursor):
        return False
    following = feed.events_after(runtime.store, head, items.SCOPES[inbox.scope], event_id, 1)
    if position > feed.position_of(delivery.until) or not passes(next, following, None):
        raise Invalid({f"/through/{stream_id}": "must be the id of an event that this inbox gave"})
    return True


def digest(runtime: Runtime, inbox: StoredInbox) -> str:
    """Returns a text that changes when the inbox gains events. It is empty while it has none."""
    store = runtime.store
    if not any(store.scan(inbox.id, items.WAITING, items.WAITING + END, expected=1)):
        return ""
    gains = [item.version for item in store.scan(inbox.id, items.GAINED, items.GAINED + END)]
    return hashlib.sha256(repr(gains).encode()).hexdigest()[:24]


def _stream_of(item: Item) -> StreamId:
    return StreamId(item.key.sk.removeprefix(items.WAITING))
