"""Finding one viewer's secret commits without reading anybody else's.

A commit that tells everybody something is in one run of the log, which every viewer reads. Any
other is in a second run, and leaves a mark for each viewer whom it tells something. A viewer's
newest marks are in the head, and the older ones in items of their own. So a read costs what its own
answer does, and its delay betrays nothing of the others' secrets.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from atua_api.store import items
from atua_api.store.store import LostRace, Store, parse, put
from atua_api.store.table import Put
from atua_engine.callers import BLIND_HOST, HOST, Caller
from atua_engine.events import Audience
from atua_engine.model import Model, StreamId

_HOST, _BLIND_HOST = "host", "blind_host"
_MARKS_IN_AN_ITEM = 16
# A transaction holds 100 writes. Any other reader's marks wait in the head for a later commit.
_ITEMS_IN_A_COMMIT = 10

# An event's epoch, and its place in that epoch in one viewer's feed.
Position = tuple[int, int]


class Mark(NamedTuple):
    epoch: int
    place: int
    """The place of the commit's last event, in this viewer's feed."""
    version: int


class Marks(Model):
    """Some of one viewer's marks, in order."""

    after: Position | None = None
    """The position of the mark before these, so that a reader can see a gap."""
    marks: tuple[Mark, ...] = ()

    @property
    def last_epoch(self) -> int:
        return (self.marks[-1] if self.marks else self.after or (0, 0))[0]


def reader_of(viewer: Caller) -> str | None:
    """Returns the name that a viewer's marks are kept under. A spectator has none."""
    if viewer.is_host:
        return _BLIND_HOST if viewer.blind else _HOST
    return viewer.person


def readers_of(audiences: Iterable[Audience]) -> dict[str, Caller]:
    readers: dict[str, Caller] = {}
    for audience in audiences:
        readers[_HOST] = HOST
        if audience.even_a_blind_host:
            readers[_BLIND_HOST] = BLIND_HOST
        readers |= {person: Caller("player", person) for person in audience.players}
    return readers


def added(
    stream_id: StreamId, newest: Mapping[str, Marks], new: Mapping[str, Mark]
) -> tuple[dict[str, Marks], list[Put]]:
    """Returns the marks for the head to keep, and the writes that move the others out of it."""
    kept, writes = dict(newest), list[Put]()
    for reader, mark in new.items():
        before = kept.get(reader) or Marks()
        kept[reader] = before.but(marks=(*before.marks, mark))
    full = (reader for reader in new if len(kept[reader].marks) >= _MARKS_IN_AN_ITEM)
    for reader in sorted(full, key=lambda reader: -len(kept[reader].marks))[:_ITEMS_IN_A_COMMIT]:
        position = new[reader][:2]
        writes.append(put(items.marks_key(stream_id, reader, *position), kept[reader]))
        kept[reader] = Marks(after=position)
    return kept, writes


def from_position(
    store: Store, stream_id: StreamId, reader: str, newest: Marks, start: Position
) -> Iterator[Mark]:
    """Yields a reader's marks at `start` and after it. A gap in them is a `LostRace`."""
    if newest.after and newest.after >= start:
        first, last = (items.marks_key(stream_id, reader, *at).sk for at in (start, newest.after))
        reached = None
        for item in store.scan(stream_id, first, last, expected=4):
            older = parse(item, Marks)
            follows = older.after == reached if reached else (older.after or (0, 0)) < start
            if not follows:
                raise LostRace
            yield from (mark for mark in older.marks if mark[:2] >= start)
            reached = older.marks[-1][:2]
        if reached != newest.after:
            raise LostRace
    yield from (mark for mark in newest.marks if mark[:2] >= start)


def newest_first(store: Store, stream_id: StreamId, reader: str, newest: Marks) -> Iterator[Mark]:
    yield from reversed(newest.marks)
    if newest.after:
        first, last = (items.marks_key(stream_id, reader, *at).sk for at in ((0, 0), newest.after))
        for item in store.scan(stream_id, first, last, reverse=True, expected=4):
            yield from reversed(parse(item, Marks).marks)
