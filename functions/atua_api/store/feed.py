"""A viewer's events. Ids and paging are worked out after filtering, so they betray nothing.

An epoch begins with each commit that tells everybody something. An event's id is its epoch, and its
place in that epoch among the events that this viewer may see.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from pydantic import Field, SerializeAsAny
from pydantic_core import to_json

from atua_api.store import items
from atua_api.store.heads import Head, LogEntry, LoggedEvent
from atua_api.store.items import BEGINNING, EventId
from atua_api.store.store import LostRace, Store, parse
from atua_engine.errors import Invalid
from atua_engine.events import EventData, Viewer
from atua_engine.model import Model, PlayerId, omitted_when_none

# A page of the longest explanations would not fit into a Lambda answer.
_PAGE_BYTES = 1_000_000
_CURSOR = re.compile(r"e_([1-9][0-9]{0,7})_([1-9][0-9]{0,7})")


class Recipient(Model):
    id: PlayerId
    external_id: str | None


class WebhookAudience(Model):
    """Who may see an event besides the host: everybody, or these players."""

    public: bool
    players: list[Recipient]


class Event(Model):
    id: EventId
    type: str
    at: datetime
    round: int
    data: SerializeAsAny[EventData]
    text: str = Field(description="Plain English, the same for all who may see the event.")
    audience: WebhookAudience | None = omitted_when_none("In a host's feed.")


# Events as they were shown, each with its size.
Worded = dict[object, tuple[Event, int]]


class Seen(NamedTuple):
    """A logged event at its place in one viewer's feed."""

    id: EventId
    entry: LogEntry
    event: LoggedEvent


def shown(head: Head, seen: Seen, *, with_audience: bool) -> Event:
    event, audience = seen.event, None
    data, text = head.tell(seen.entry, event)
    if with_audience:
        people = head.people if event.audience.players else {}
        players = [
            Recipient(id=p, external_id=people[p]) for p in event.audience.players if p in people
        ]
        audience = WebhookAudience(public=event.audience.everybody, players=players)
    return Event(
        id=seen.id,
        type=event.type,
        at=seen.entry.at,
        round=event.round,
        data=data,
        text=text,
        audience=audience,
    )


def page(
    store: Store,
    head: Head,
    viewer: Viewer,
    after: str,
    limit: int,
    most_bytes: int = _PAGE_BYTES,
    worded: Worded | None = None,
) -> tuple[list[Event], bool]:
    """The next events, and whether there are more. Many viewers' pages can share `worded`."""
    worded, is_host = {} if worded is None else worded, viewer.role == "host"
    events: list[Event] = []
    size, last = 0, head.last_event(viewer)
    for seen in events_after(store, head, viewer, after):
        key = (seen.id, seen.entry.version, seen.entry.events.index(seen.event), is_host)
        if key not in worded:
            event = shown(head, seen, with_audience=is_host)
            worded[key] = event, len(to_json(event))
        events.append(worded[key][0])
        size += worded[key][1]
        if len(events) == limit or size > most_bytes:
            break
    return events, bool(events) and events[-1].id != last


def events_after(store: Store, head: Head, viewer: Viewer, cursor: str) -> Iterator[Seen]:
    """Reads nothing if there are none, since the head knows each viewer's last event."""
    if cursor == BEGINNING:
        return _from_epoch(store, head, viewer, 1)
    if parts := _CURSOR.fullmatch(cursor):
        epoch, place = map(int, parts.groups())
        missing = head.counts.of(viewer) - place
        if epoch == head.epoch and 0 <= missing <= place:
            return _newest(store, head, viewer, missing)
        if epoch <= head.epoch:
            feed = _from_epoch(store, head, viewer, epoch)
            # Looking for the cursor's own event uses up the feed as far as that.
            same_epoch = takewhile(lambda seen: seen.id.startswith(f"e_{epoch}_"), feed)
            if any(seen.id == cursor for seen in same_epoch):
                return feed
    raise Invalid({"/after": "must be a next_cursor that this feed gave"})


def log(store: Store, head: Head, epoch: int) -> Iterator[LogEntry]:
    """Every entry from the start of `epoch` up to this head.

    A query is no snapshot: it can miss an entry that is still landing. That is a `LostRace`.
    """
    previous = None
    for item in store.scan(head.id, items.epoch_start(epoch), head.log_key.sk):
        entry = parse(item, LogEntry, head.rules)
        if previous is None:
            follows = entry.epoch == epoch and any(e.audience.everybody for e in entry.events)
        else:
            follows = entry.version == previous.version + 1
        if not follows:
            raise LostRace
        yield (previous := entry)
    if previous is None or previous.version != head.version:
        raise LostRace


def _from_epoch(store: Store, head: Head, viewer: Viewer, first: int) -> Iterator[Seen]:
    last = head.last_event(viewer)
    for epoch, entries in groupby(log(store, head, first), key=lambda entry: entry.epoch):
        visible = (pair for entry in entries for pair in _visible(entry, viewer))
        for place, found in enumerate(visible, start=1):
            yield (seen := Seen(EventId(f"e_{epoch}_{place}"), *found))
            if seen.id == last:  # Whatever follows is the others' secrets.
                return


def _newest(store: Store, head: Head, viewer: Viewer, count: int) -> Iterator[Seen]:
    """The last events of the current epoch, read from its end."""

    def backwards() -> Iterator[tuple[LogEntry, LoggedEvent]]:
        first, last = items.epoch_start(head.epoch), head.log_key.sk
        found = store.scan(head.id, first, last, reverse=True, expected=count + 1)
        for back, entry in enumerate(parse(item, LogEntry, head.rules) for item in found):
            if entry.version != head.version - back:
                break
            yield from reversed(_visible(entry, viewer))
        raise LostRace

    newest = reversed(list(islice(backwards(), count)))
    for place, found in enumerate(newest, start=head.counts.of(viewer) - count + 1):
        yield Seen(EventId(f"e_{head.epoch}_{place}"), *found)


def _visible(entry: LogEntry, viewer: Viewer) -> list[tuple[LogEntry, LoggedEvent]]:
    return [(entry, told) for told in entry.events if told.audience.includes(viewer)]
