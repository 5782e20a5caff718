"""A viewer's events. Ids and paging are worked out after filtering, so they betray nothing.

An epoch begins with each commit that tells everybody something. An event's id is its epoch, and its
place in that epoch among the events that this viewer may see.
"""

import heapq
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from typing import NamedTuple

from atua_api.store import items, marks
from atua_api.store.heads import Commit, Head, LoggedEvent
from atua_api.store.items import BEGINNING, EventId
from atua_api.store.marks import Mark, Position
from atua_api.store.store import END, LostRace, Store, parse
from atua_engine.callers import Caller
from atua_engine.errors import Invalid

_USUAL_PAGE = 200
_RECENT_EPOCHS = 50
_CURSOR = re.compile(r"e_([1-9][0-9]{0,7})_([1-9][0-9]{0,7})")


class Seen(NamedTuple):
    """A logged event at its place in one viewer's feed."""

    id: EventId
    commit: Commit
    number: int
    """The event's place in its commit."""

    @property
    def event(self) -> LoggedEvent:
        return self.commit.events[self.number]


class _Found(NamedTuple):
    commit: Commit
    last_place: int | None = None
    """For a secret commit, the place of its last event in the viewer's feed."""


def events_after(
    store: Store, head: Head, viewer: Caller, cursor: str, expected: int = _USUAL_PAGE
) -> Iterator[Seen]:
    """Returns a viewer's events, which are read only as far as they are consumed.

    `expected` is how many the caller will probably want. If there are none it reads nothing, since
    the head knows each viewer's last event.
    """
    start = position_of(cursor)
    if start > _last_position(head, viewer):
        raise _unknown_cursor()
    return _events_after(store, head, viewer, start, expected)


def latest(store: Store, head: Head, viewer: Caller, count: int) -> Sequence[Seen]:
    """Returns a viewer's newest events, oldest first, and reads no more of a longer feed.

    Each epoch has an event for everybody, and each mark one for its reader. So the feed need be
    read only from `count` epochs or `count` marks before its end, whichever is later.
    """
    start, reader = (max(head.epoch - count + 1, 0), 0), marks.reader_of(viewer)
    if reader in head.marks:
        backwards = marks.newest_first(store, head.id, reader, head.marks[reader])
        start = max([start, *(mark[:2] for mark in islice(backwards, count, count + 1))])
    return deque(_events_after(store, head, viewer, start, count), maxlen=count)


def _last_position(head: Head, viewer: Caller) -> Position:
    return head.epoch, head.counts.of(viewer)


def _events_after(
    store: Store, head: Head, viewer: Caller, start: Position, expected: int
) -> Iterator[Seen]:
    """Yields the events after `start`. Its second number is 0 for the beginning of an epoch."""
    last = _last_position(head, viewer)
    if start == last:
        return
    own_marks = _marks_from(store, head, viewer, start)
    first_mark = next(own_marks, None)
    # A cursor that stands on a mark is past the public commit that began its epoch.
    is_on_mark = first_mark is not None and first_mark[:2] == start
    if first_mark and not is_on_mark:
        own_marks = chain([first_mark], own_marks)
    commits = heapq.merge(
        map(_Found, log(store, head, max(start[0] + is_on_mark, 1), expected + 1)),
        _marked(store, head, own_marks, expected),
        key=lambda found: found.commit.version,
    )
    has_met_cursor = is_on_mark or start[1] == 0
    for position, commit, number in _numbered(commits, viewer):
        has_met_cursor = has_met_cursor or position == start
        if position > start:
            if not has_met_cursor:
                raise _unknown_cursor()
            yield Seen(EventId(f"e_{position[0]}_{position[1]}"), commit, number)
            store.timer.give_way()
        if position == last:
            return


def told_a_secret_since(store: Store, head: Head, cursor: str) -> set[str] | None:
    """Returns the people whose feed from this cursor on may differ from a spectator's.

    Returns None for a cursor so old that finding them would take long.
    """
    epoch = max(position_of(cursor)[0], 1)
    if head.epoch - epoch > _RECENT_EPOCHS:
        return None
    told = {reader for reader, own in head.marks.items() if own.last_epoch >= epoch}
    for commit in log(store, head, epoch):
        told.update(person for event in commit.events for person in event.audience.players)
    return told


def log(store: Store, head: Head, epoch: int, expected: int = _USUAL_PAGE) -> Iterator[Commit]:
    """Yields the commits that told everybody something, from number `epoch` up to this head.

    A query is no snapshot: it can miss a commit that is still landing. That is a `LostRace`.
    """
    if epoch > head.epoch:
        return
    first, last, reached = items.epoch_start(epoch), items.epoch_start(head.epoch) + END, epoch - 1
    for item in store.scan(head.id, first, last, expected=expected):
        commit = parse(item, Commit, head.rules)
        reached += commit.is_public
        if commit.epoch != reached:
            raise LostRace
        yield commit
    if reached != head.epoch:
        raise LostRace


def position_of(cursor: str) -> Position:
    if cursor == BEGINNING:
        return 0, 0
    if parts := _CURSOR.fullmatch(cursor):
        return int(parts[1]), int(parts[2])
    raise _unknown_cursor()


def _unknown_cursor() -> Invalid:
    return Invalid({"/after": "must be a next_cursor that this feed gave"})


def _marks_from(store: Store, head: Head, viewer: Caller, start: Position) -> Iterator[Mark]:
    reader = marks.reader_of(viewer)
    if reader is None or reader not in head.marks:
        return iter(())
    return marks.from_position(store, head.id, reader, head.marks[reader], max(start, (1, 0)))


def _marked(store: Store, head: Head, own: Iterator[Mark], expected: int) -> Iterator[_Found]:
    """Yields the secret commits of these marks. Consecutive versions are read in one query."""
    while batch := list(islice(own, expected)):
        for _, numbered in groupby(enumerate(batch), key=lambda pair: pair[1].version - pair[0]):
            run = [mark for _, mark in numbered]
            first, last = (items.secret_commit_key(head.id, m.version) for m in (run[0], run[-1]))
            found = store.scan(head.id, first.sk, last.sk, expected=len(run) + 1)
            for mark in run:
                item = next(found, None)
                if item is None or item.key != items.secret_commit_key(head.id, mark.version):
                    raise LostRace
                yield _Found(parse(item, Commit), mark.place)


def _numbered(commits: Iterator[_Found], viewer: Caller) -> Iterator[tuple[Position, Commit, int]]:
    """Yields each event that the viewer may see: its position, its commit and its place in that."""
    place = 0
    for commit, last_place in commits:
        visible = [n for n, event in enumerate(commit.events) if event.audience.includes(viewer)]
        if last_place is not None:
            place = last_place - len(visible)
        elif commit.is_public:
            place = 0
        for number in visible:
            place += 1
            yield (commit.epoch, place), commit, number
