"""Saving one step of a match, with all that follows from it, in one transaction."""

import secrets
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from atua_api.store import format_1, items
from atua_api.store.items import (
    Announced,
    EventCounts,
    Head,
    Listing,
    LogEntry,
    LoggedEvent,
    Pointer,
    Undo,
)
from atua_api.store.store import Store, at_once, parse, put, replacing
from atua_api.store.table import ABSENT, Delete, Key, Write
from atua_engine.match import Match, Step
from atua_engine.match_events import RoundClosed
from atua_engine.replay import Intervention

# Anybody can make lobbies with a publishable key, and nobody would come back to delete them.
IDLE_LOBBY = timedelta(days=30)


class Matches:
    def __init__(self, store: Store, *, streamed: bool) -> None:
        """Without a stream to announce new log entries, each commit leaves an outbox item."""
        self._store = store
        self._streamed = streamed

    def load(self, match_id: str) -> Head | None:
        def attempt() -> Head | None:
            item = self._store.item(Key(match_id, items.HEAD))
            if item and item.format == 1:
                format_1.upgrade(self._store, item)
                return attempt()
            return parse(item, Head) if item else None

        return self._store.settle(attempt)

    def exists(self, match_id: str) -> bool:
        return self._store.item(Key(match_id, items.HEAD)) is not None

    def remove(self, head: Head) -> None:
        """Puts the match out of everybody's reach, and leaves its other items to the schedule."""
        match = head.match
        writes: list[Write] = [
            Delete(head.key, head.version),
            at_once(Key(match.id, items.ERASURE)),
            Delete(items.invitation_key(head.invitation)),
            *map(Delete, _listing_keys(head.owner, match)),
        ]
        self._store.commit(writes, landed=lambda: not self.exists(match.id))

    def save(
        self,
        before: Head | None,
        head: Head,
        step: Step,
        now: datetime,
        also: Sequence[Write] = (),
    ) -> Head:
        """Commits `step` on top of `before`. `head` differs from that in its credentials only."""
        audiences = [event.notice.audience for event in step.events]
        is_public = any(audience.everybody for audience in audiences)
        expires = head.from_publishable_key and step.match.status == "lobby"
        head = head.but(
            match=step.match,
            version=head.version + 1,
            epoch=head.epoch + is_public,
            counts=(EventCounts() if is_public else head.counts).plus(audiences),
            expires_at=now + IDLE_LOBBY if expires else None,
        )
        if step.closed:
            earlier = before.closes if before and before.match.reopenings else ()
            head = head.but(closes=(*earlier, head.log_key.sk))
        entry = LogEntry(
            epoch=head.epoch,
            version=head.version,
            at=now,
            events=tuple(
                LoggedEvent(
                    type=event.notice.data.type,
                    round=event.round,
                    data=event.notice.data,
                    audience=event.notice.audience,
                )
                for event in step.events
            ),
            nonce=secrets.token_hex(8),
        )
        writes = [
            replacing(head.key, head, head.version - 1, head.expires_at or head.match.due),
            put(head.log_key, entry),
            *self._history(head, step, entry),
            *_lookups(before, head),
            *also,
        ]
        if before is None:
            nothing = Announced(cursors=dict.fromkeys(items.SCOPES, items.BEGINNING))
            writes.append(put(Key(head.match.id, items.ANNOUNCED), nothing))
        if not self._streamed:
            writes.append(at_once(Key(head.match.id, items.OUTBOX), head.version))

        def landed() -> bool:
            found = self._store.get(head.log_key, LogEntry)
            return found is not None and found.nonce == entry.nonce

        self._store.commit(writes, landed)
        return head

    def _history(self, head: Head, step: Step, entry: LogEntry) -> Iterator[Write]:
        """What an export and a reopening need, apart from the log so that they read little."""
        match_id = head.match.id
        undo = Key(match_id, items.UNDO)
        if step.closed:
            yield put(items.round_key(match_id, step.closed.record.round), step.closed.record)
            if step.closed.before:
                yield put(undo, Undo(state=step.closed.before))
            else:
                yield Delete(undo)
                yield from self._strike(match_id, head.closes[:-1])
        if step.reopened:
            yield Delete(items.round_key(match_id, step.reopened))
            yield Delete(undo)
        if event := step.intervention:
            data = event.notice.data
            note = Intervention(
                type=data.type, at=entry.at, round=event.round, data=data.model_dump(mode="json")
            )
            yield put(items.intervention_key(match_id, head.version), note)

    def _strike(self, match_id: str, closes: Sequence[str]) -> Iterator[Write]:
        """A struck round that had closed before is still in the log. Only its summaries go."""
        for key in (Key(match_id, close) for close in closes):
            if entry := self._store.get(key, LogEntry):
                events = (
                    e.but(data=e.data | {"summary": None}) if e.type == RoundClosed.type else e
                    for e in entry.events
                )
                yield put(key, entry.but(events=tuple(events)))


def _listing_keys(owner: str, match: Match) -> tuple[Key, Key]:
    """On the shelf of all matches, and on that of the unfinished ones."""
    position = f"{match.created_at:%Y%m%d%H%M%S%f}_{match.id}"
    return (
        Key(items.shelf(owner, unfinished=False), position),
        Key(items.shelf(owner, unfinished=True), position),
    )


def _lookups(before: Head | None, head: Head) -> Iterator[Write]:
    """Keeps the ways to find a match up to date: its join code and its owner's lists."""
    match = head.match
    if before is None or before.invitation != head.invitation:
        yield replacing(items.invitation_key(head.invitation), Pointer(match_id=match.id), ABSENT)
        if before:
            yield Delete(items.invitation_key(before.invitation))
    if before is None or (before.match.status, before.match.present) != (
        match.status,
        match.present,
    ):
        listing = Listing(
            id=match.id,
            game=match.game,
            name=match.name,
            status=match.status,
            created_at=match.created_at,
            external_ids=tuple(p.external_id for p in match.present if p.external_id),
            from_publishable_key=head.from_publishable_key,
        )
        among_all, among_unfinished = _listing_keys(head.owner, match)
        yield put(among_all, listing)
        finished = match.status == "finished"
        yield Delete(among_unfinished) if finished else put(among_unfinished, listing)
