"""A viewer's events. Ids and paging are worked out after filtering, so they betray nothing.

An epoch begins with each commit that tells everybody something. An event's id is its epoch, and its
place in that epoch among the events that this viewer may see.
"""

import heapq
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import chain, groupby, islice
from typing import NamedTuple

from pydantic import Field, SerializeAsAny
from pydantic_core import to_json

from atua_api.store import items, marks
from atua_api.store.heads import Head, LogEntry, LoggedEvent
from atua_api.store.items import BEGINNING, EventId
from atua_api.store.marks import Mark, Position
from atua_api.store.store import END, LostRace, Store, parse
from atua_engine.errors import Invalid
from atua_engine.events import EventData, Viewer
from atua_engine.model import Model, PlayerId, omitted_when_none

# A page of the longest explanations would not fit into a Lambda answer.
_PAGE_BYTES = 1_000_000
_USUAL_PAGE = 200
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
    number: int
    """The event's place in its entry."""

    @property
    def event(self) -> LoggedEvent:
        return self.entry.events[self.number]


class _Commit(NamedTuple):
    entry: LogEntry
    last_place: int | None = None
    """Known from the mark, for a secret commit."""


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
    for seen in events_after(store, head, viewer, after, expected=limit):
        key = (seen.id, seen.entry.version, seen.number, is_host)
        if key not in worded:
            event = shown(head, seen, with_audience=is_host)
            worded[key] = event, len(to_json(event))
        events.append(worded[key][0])
        size += worded[key][1]
        if len(events) == limit or size > most_bytes:
            break
    return events, bool(events) and events[-1].id != last


def events_after(
    store: Store, head: Head, viewer: Viewer, cursor: str, expected: int = _USUAL_PAGE
) -> Iterator[Seen]:
    """Gives a viewer's events, and reads them only as far as they are consumed.

    `expected` is how many the caller will probably want. If there are none it reads nothing, since
    the head knows each viewer's last event.
    """
    start, last = _position_of(cursor), (head.epoch, head.counts.of(viewer))
    if start > last:
        raise _unknown_cursor()
    if start == last:
        return
    own_marks = _marks_from(store, head, viewer, start)
    first_mark = next(own_marks, None)
    # A cursor that stands on a mark is past the public commit that began its epoch.
    is_on_mark = first_mark is not None and first_mark[:2] == start
    if first_mark and not is_on_mark:
        own_marks = chain([first_mark], own_marks)
    commits = heapq.merge(
        map(_Commit, log(store, head, max(start[0] + is_on_mark, 1), expected + 1)),
        _marked(store, head, own_marks, expected),
        key=lambda commit: commit.entry.version,
    )
    has_met_cursor = is_on_mark or cursor == BEGINNING
    for position, entry, number in _numbered(commits, viewer):
        has_met_cursor = has_met_cursor or position == start
        if position > start:
            if not has_met_cursor:
                raise _unknown_cursor()
            yield Seen(EventId(f"e_{position[0]}_{position[1]}"), entry, number)
            store.timer.give_way()
        if position == last:
            return


def log(store: Store, head: Head, epoch: int, expected: int = _USUAL_PAGE) -> Iterator[LogEntry]:
    """Gives the public run of the log, from the start of `epoch` up to this head.

    A query is no snapshot: it can miss an entry that is still landing. That is a `LostRace`.
    """
    if epoch > head.epoch:
        return
    first, last, reached = items.epoch_start(epoch), items.epoch_start(head.epoch) + END, epoch - 1
    for item in store.scan(head.id, first, last, expected=expected):
        entry = parse(item, LogEntry, head.rules)
        reached += entry.is_public
        if entry.epoch != reached:
            raise LostRace
        yield entry
    if reached != head.epoch:
        raise LostRace


def _position_of(cursor: str) -> Position:
    if cursor == BEGINNING:
        return 0, 0
    if parts := _CURSOR.fullmatch(cursor):
        return int(parts[1]), int(parts[2])
    raise _unknown_cursor()


def _unknown_cursor() -> Invalid:
    return Invalid({"/after": "must be a next_cursor that this feed gave"})


def _marks_from(store: Store, head: Head, viewer: Viewer, start: Position) -> Iterator[Mark]:
    reader = marks.reader_of(viewer)
    if reader is None or reader not in head.marks:
        return iter(())
    return marks.from_position(store, head.id, reader, head.marks[reader], max(start, (1, 0)))


def _marked(store: Store, head: Head, own: Iterator[Mark], expected: int) -> Iterator[_Commit]:
    """Gives the secret commits of these marks. Those that follow one another are read together."""
    while batch := list(islice(own, expected)):
        for _, numbered in groupby(enumerate(batch), key=lambda pair: pair[1].version - pair[0]):
            run = [mark for _, mark in numbered]
            first, last = (items.secret_entry_key(head.id, m.version) for m in (run[0], run[-1]))
            found = store.scan(head.id, first.sk, last.sk, expected=len(run) + 1)
            for mark in run:
                item = next(found, None)
                if item is None or item.key != items.secret_entry_key(head.id, mark.version):
                    raise LostRace
                yield _Commit(parse(item, LogEntry), mark.place)


def _numbered(
    commits: Iterator[_Commit], viewer: Viewer
) -> Iterator[tuple[Position, LogEntry, int]]:
    """Gives each event that the viewer may see: its position, its entry and its place in that."""
    place = 0
    for entry, last_place in commits:
        visible = [n for n, event in enumerate(entry.events) if event.audience.includes(viewer)]
        if last_place is not None:
            place = last_place - len(visible)
        elif entry.is_public:
            place = 0
        for number in visible:
            place += 1
            yield (entry.epoch, place), entry, number
