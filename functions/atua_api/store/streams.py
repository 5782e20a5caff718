"""Loading streams of any kind, and changing one or several in one transaction."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from atua_api.store import items, marks
from atua_api.store.heads import Commit, EventCounts, Head, LoggedEvent
from atua_api.store.items import Announced, Erasure, Pointer
from atua_api.store.marks import Mark
from atua_api.store.parsed import ParsedHeads
from atua_api.store.store import Store, at_once, milliseconds, parse, put, replacing
from atua_api.store.table import ABSENT, Delete, Item, Key, Put, Write
from atua_engine.callers import Caller
from atua_engine.errors import Refusal
from atua_engine.events import Notice
from atua_engine.game.sandbox import NO_FILES
from atua_engine.model import StreamId

H = TypeVar("H", bound=Head, covariant=True)
K = TypeVar("K", bound=Head)

# Anybody can make things with a publishable key, and nobody would come back to delete them.
IDLE_BEFORE_THE_START, IDLE_AFTER_THE_START = timedelta(days=30), timedelta(days=180)


class Stamp(NamedTuple):
    """When a change is made, and by whom. `actor` is None for the clock."""

    now: datetime
    actor: Caller | None = None


class Change(NamedTuple, Generic[H]):
    """The next version of one stream."""

    before: Head | None
    head: H
    commit: Commit
    also: Sequence[Write] = ()
    """Any writes besides those of the head and the log."""

    @property
    def commit_key(self) -> Key:
        return self.commit.key_in(self.head.id)


def change(before: K, changed: K, notices: Sequence[Notice], stamp: Stamp) -> Change[K]:
    """Returns the next version. `changed` has the new content, and this advances its counters."""
    now, actor = stamp
    audiences = [notice.audience for notice in notices]
    is_public = any(audience.everybody for audience in audiences)
    version, epoch = changed.version + 1, changed.epoch + is_public
    counts = (EventCounts() if is_public else changed.counts).plus(audiences)
    readers = {} if is_public else marks.readers_of(audiences)
    new_marks = {name: Mark(epoch, counts.of(viewer), version) for name, viewer in readers.items()}
    newest_marks, older_marks = marks.added(changed.id, changed.marks, new_marks)
    head = changed.but(
        version=version,
        epoch=epoch,
        counts=counts,
        marks=newest_marks,
        changed_at=now if notices or actor else changed.changed_at,
        expires_at=_expiry(changed, now, is_public=is_public),
    )
    events = tuple(
        LoggedEvent(
            type=notice.data.type,
            round=notice.round,
            data=notice.data.model_dump(mode="json", round_trip=True),
            audience=notice.audience,
        )
        for notice in notices
    )
    nonce = secrets.token_hex(8)
    commit = Commit(epoch=epoch, version=version, at=now, actor=actor, events=events, nonce=nonce)
    return Change(before if before.version else None, head, commit, older_marks)


def _expiry(head: Head, now: datetime, *, is_public: bool) -> datetime | None:
    if not head.from_publishable_key:
        return None
    if not head.has_begun:
        return max(now, head.due or now) + IDLE_BEFORE_THE_START
    if not head.expires_when_idle:
        return None
    # Every view shows this time, so a secret must not move it. The schedule does, when it comes.
    return now + IDLE_AFTER_THE_START if is_public else head.expires_at


class Streams:
    def __init__(
        self,
        store: Store,
        kinds: Sequence[type[Head]],
        upgrade: Callable[[Store, Item], None],
        *,
        table_announces: bool,
    ) -> None:
        """`upgrade` rewrites a head of format 1.

        `table_announces` says that the database reports new commits itself, as DynamoDB Streams
        does. Otherwise each commit also writes an outbox item.
        """
        self._store, self._upgrade = store, upgrade
        self._kinds = {kind.prefix: kind for kind in kinds}
        self.parsed = ParsedHeads()
        self.files = NO_FILES
        self.after_commit: Callable[[StreamId], None] = lambda _: None
        self._table_announces = table_announces

    def load(self, stream_id: StreamId) -> Head | None:
        item = self._store.item(Key(stream_id, items.HEAD))
        if item and item.format == 1:
            item = self._store.retry_races(partial(self._upgraded, item.key))
        return (self.parsed.get(item) or self._parse(item)) if item else None

    def _upgraded(self, key: Key) -> Item | None:
        while (item := self._store.item(key)) and item.format == 1:
            self._upgrade(self._store, item)
        return item

    def _parse(self, item: Item) -> Head:
        head = parse(item, self._kinds[item.key.pk[0]]).with_files(self.files)
        with suppress(Refusal):  # Without its game it is only half parsed.
            head.require_rules()
            self.parsed.keep(item, head)
        return head

    def exists(self, stream_id: StreamId) -> bool:
        return self._store.item(Key(stream_id, items.HEAD)) is not None

    def is_orphan(self, head: Head) -> bool:
        """Returns whether a match's season is deleted. Such a match counts as gone already."""
        return head.parent_id is not None and not self.exists(head.parent_id)

    def commit(self, changes: Sequence[Change[Head]], also: Sequence[Write] = ()) -> None:
        """Stores all or nothing. Raises `LostRace` if any stream has changed since it was read."""
        first = changes[0]

        def landed() -> bool:
            found = self._store.get(first.commit_key, Commit)
            return found is not None and found.nonce == first.commit.nonce

        heads = [change.head for change in changes]
        written = list(map(_head_write, heads))
        outbox = (at_once(Key(head.id, items.OUTBOX), head.version) for head in heads)
        rest = (write for each in changes for write in _writes(each))
        announcing = () if self._table_announces else outbox
        self._store.commit([*written, *rest, *announcing, *also], landed)
        for head, write in zip(heads, written, strict=True):
            self.parsed.keep(write.item, head)
            self.after_commit(head.id)

    def remove(
        self, head: Head, changes: Sequence[Change[Head]] = (), until_erased: Sequence[Put] = ()
    ) -> None:
        """Puts a stream out of everybody's reach, and leaves its other items to a worker.

        That worker also removes what `until_erased` writes.
        """
        erasure = Erasure(elsewhere=tuple(write.key for write in until_erased))
        writes: list[Write] = [
            Delete(head.key, head.version),
            Put(Item(Key(head.id, items.ERASURE), erasure.stored(), due=0)),
            *until_erased,
            Delete(items.invitation_key(head.invitation)),
            *map(Delete, head.list_rows()),
        ]
        if changes:
            self.commit(changes, writes)
        else:
            self._store.commit(writes, landed=lambda: not self.exists(head.id))
        self.after_commit(head.id)


def _head_write(head: Head) -> Put:
    due = min(filter(None, (head.expires_at, head.due)), default=None)
    return Put(Item(head.key, head.stored(), head.version, milliseconds(due)), head.version - 1)


def _writes(change: Change[Head]) -> Iterator[Write]:
    before, head = change.before, change.head
    yield put(change.commit_key, change.commit)
    yield from change.also
    yield from _lookups(before, head)
    if before is None:
        nothing = Announced(cursors=dict.fromkeys(items.SCOPES, items.BEGINNING))
        yield put(Key(head.id, items.ANNOUNCED), nothing)


def _lookups(before: Head | None, head: Head) -> Iterator[Write]:
    """Yields the writes that keep the join code's pointer and the owner's lists up to date."""
    if before is None or before.invitation != head.invitation:
        yield replacing(items.invitation_key(head.invitation), Pointer(stream_id=head.id), ABSENT)
        if before:
            yield Delete(items.invitation_key(before.invitation))
    if before is None or before.listed_by != head.listed_by:
        old, new = before.list_rows() if before else {}, head.list_rows()
        yield from (put(key, row) for key, row in new.items() if row != old.get(key))
        yield from (Delete(key) for key in old if key not in new)
