"""A match as a stream: its head, and what it keeps for reopening and export."""

import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from atua_api.store import items, streams
from atua_api.store.heads import Head, LogEntry, LoggedEvent
from atua_api.store.items import Listing
from atua_api.store.store import Store, put
from atua_api.store.streams import Change
from atua_api.store.table import Delete, Key, Write
from atua_engine.errors import Refusal
from atua_engine.events import EventData, Notice
from atua_engine.game import AnyGame, Scene
from atua_engine.match import events, words
from atua_engine.match.replay import Intervention
from atua_engine.match.state import Match, Step
from atua_engine.model import MatchId, Model, PlayerId, SeasonId

# DynamoDB gives a partition 1,000 write units a second, and a transaction takes two for each KB.
_ENTRY_BYTES = 300_000


class MatchHead(Head):
    prefix = "m"

    match: Match
    closes: tuple[str, ...] = ()
    """The log entries of the last closed round: more than one if it was reopened."""
    names_changed_at: tuple[int, ...] = ()
    """The version that brought each of the match's former names."""
    moving_on: dict[str, int] = {}
    """The generation of each token that leads to its holder's place in the rematch."""
    taken_by_blind_host: tuple[str, ...] = ()
    """The seats whose tokens they took after the end. Those must not lead to new secrets."""
    untold: int = 0
    """How many of a reveal's events have yet to be logged, since one commit could not hold them."""

    @property
    def id(self) -> MatchId:
        return self.match.id

    @property
    def due(self) -> datetime | None:
        return self.changed_at if self.untold else self.match.due

    @property
    def has_begun(self) -> bool:
        return self.match.status != "lobby"

    @property
    def people(self) -> dict[PlayerId, str | None]:
        return {player.id: player.external_id for player in self.match.present}

    @property
    def metadata(self) -> dict[str, str]:
        return self.match.metadata

    @property
    def season_id(self) -> SeasonId | None:
        return self.match.season.id if self.match.season else None

    @property
    def listed_by(self) -> object:
        return self.match.name, self.match.status, self.match.players, self.match.dismissed

    def list_rows(self) -> dict[Key, Model]:
        match = self.match
        listing = Listing(
            id=match.id,
            game=match.game,
            name=match.name,
            status=match.status,
            created_at=match.created_at,
            external_ids=tuple(p.external_id for p in match.present if p.external_id),
            from_publishable_key=self.from_publishable_key,
        )
        position = items.list_position(match.created_at, match.id)
        lists = {False, match.status != "finished"}
        rows: dict[Key, Model] = {
            Key(items.match_list(self.owner, unfinished=u), position): listing for u in lists
        }
        alone = listing.but(external_ids=())
        return rows | {
            Key(items.matches_of(self.owner, id), position): alone for id in listing.external_ids
        }

    @property
    def rules(self) -> AnyGame | None:
        with suppress(Refusal):
            return self.match.rules
        return None

    def shut_out(self, person: PlayerId) -> str:
        return words.shut_out(self.match, person)

    def require_rules(self) -> None:
        self.match.require_rules()

    def tell(self, entry: LogEntry, event: LoggedEvent) -> tuple[EventData, str]:
        match, rules = self.match, self.match.rules
        data = events.parse(rules, event.type, event.data)
        if type(data) is rules.shapes.explanation and event.audience.everybody:
            names = match.names_at_close(event.round)  # It tells of an earlier moment.
        else:
            names = match.names_after(bisect_right(self.names_changed_at, entry.version))
        return data, words.text(rules, Scene(match.settings, event.round, names), data)


def change(
    store: Store, before: MatchHead | None, head: MatchHead, step: Step, now: datetime
) -> Change[MatchHead]:
    """`head` differs from `before` in its credentials only."""
    new_names = len(step.match.former_names) - len(head.names_changed_at)
    changed_at = (*head.names_changed_at, *[head.version + 1] * new_names)
    change = streams.change(
        before, head.but(match=step.match, names_changed_at=changed_at), step.notices, now
    )
    if step.closed:
        earlier = before.closes if before and before.match.reopenings else ()
        change = replace(change, head=change.head.but(closes=(*earlier, change.entry_key.sk)))
    return change.with_writes(*_history(store, change.head, step, now))


def fitting_one_commit(notices: Sequence[Notice]) -> tuple[Notice, ...]:
    """Gives the first of these, and at least one. Only a reveal tells more than a commit holds."""
    size = 0
    for count, notice in enumerate(notices):
        size += len(zlib.compress(notice.data.stored().encode(), 1))
        if count and size > _ENTRY_BYTES:
            return tuple(notices[:count])
    return tuple(notices)


def _history(store: Store, head: MatchHead, step: Step, now: datetime) -> Iterator[Write]:
    """What an export and a reopening need, apart from the log so that they read little."""
    undo = Key(head.id, items.UNDO)
    if step.closed:
        yield put(items.round_key(head.id, step.closed.record.round), step.closed.record)
        if step.closed.before:
            yield put(undo, step.closed.before)
        else:
            yield Delete(undo)
            yield from _strike(store, head)
    if step.reopened:
        yield Delete(items.round_key(head.id, step.reopened))
        yield Delete(undo)
    if notice := step.intervention:
        data = notice.data.model_dump(mode="json")
        note = Intervention(type=notice.data.type, at=now, round=notice.round, data=data)
        yield put(items.intervention_key(head.id, head.version), note)


def _strike(store: Store, head: MatchHead) -> Iterator[Write]:
    """A struck round that had closed before is still in the log. Only its summaries go."""
    for key in (Key(head.id, close) for close in head.closes[:-1]):
        if entry := store.get(key, LogEntry, head.rules):
            kept = (
                e.but(data=e.data | {"summary": None}) if e.type == events.RoundClosed.type else e
                for e in entry.events
            )
            yield put(key, entry.but(events=tuple(kept)))
