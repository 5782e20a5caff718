"""A match as a stream: its head, and what it keeps for reopening and export."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Self

from atua_api.store import items, streams
from atua_api.store.heads import Commit, Head
from atua_api.store.items import Listing
from atua_api.store.store import Store, put
from atua_api.store.streams import Change, Stamp
from atua_api.store.table import Delete, Key, Write
from atua_engine.errors import Refusal
from atua_engine.events import Notice
from atua_engine.game import AnyGame
from atua_engine.game.sandbox import Files
from atua_engine.hosts import Hosts
from atua_engine.match.events import RoundClosed
from atua_engine.match.records import Intervention
from atua_engine.match.roster import Roster
from atua_engine.match.state import Match
from atua_engine.match.step import Step
from atua_engine.model import MatchId, Model, PersonId, SeasonId
from atua_engine.remembering import remember_last

# DynamoDB gives a partition 1,000 write units a second, and a transaction takes two for each KB.
_COMMIT_BYTES = 300_000


class GameFile(Model):
    text: str


class MatchHead(Head):
    prefix = "m"

    match: Match
    closes: tuple[str, ...] = ()
    """The commits that closed the last closed round. There are several if it was reopened."""
    names_changed_at: tuple[int, ...] = ()
    """The version that brought each of the match's former names."""
    moving_on: dict[str, int] = {}
    """The generation of each token that leads to its holder's place in the rematch."""
    taken_by_blind_host: tuple[str, ...] = ()
    """The seats whose tokens a blind host took after the end. Those must not lead to a rematch."""
    host_had_a_token: bool = False
    """Whether a host has been given a seat's token. Such a host cannot become blind."""
    untold: int = 0
    """How many of a reveal's events have yet to be logged, since one commit could not hold them."""

    @property
    def id(self) -> MatchId:
        return self.match.id

    @property
    def match_id(self) -> MatchId:
        return self.match.id

    @property
    def due(self) -> datetime | None:
        return self.changed_at if self.untold else self.match.due

    @property
    def has_begun(self) -> bool:
        return self.match.has_begun

    @property
    def hosts(self) -> Hosts:
        return self.match.hosts

    @property
    def room(self) -> str | None:
        return self.match.options.room

    @property
    def people(self) -> dict[PersonId, str | None]:
        return _people(self.match.roster)

    @property
    def metadata(self) -> dict[str, str]:
        return self.match.options.metadata

    @property
    def season_id(self) -> SeasonId | None:
        return self.match.season.id if self.match.season else None

    @property
    def listed_by(self) -> object:
        return self.match.options, self.match.status, self.match.roster

    def list_rows(self) -> dict[Key, Model]:
        match = self.match
        listing = Listing(
            id=match.id,
            game=match.game,
            name=match.options.name,
            status=match.status,
            created_at=match.created_at,
            external_ids=tuple(filter(None, self.people.values())),
            from_publishable_key=self.from_publishable_key,
            season_id=self.season_id,
            room=self.room,
        )
        position = items.list_position(match.created_at, match.id)
        lists = {False, match.status != "finished"}
        rows: dict[Key, Model] = {
            Key(items.match_list(self.owner, unfinished=u), position): listing for u in lists
        }
        if self.room:
            rows[Key(items.in_room(self.owner, self.prefix, self.room), position)] = listing
        alone = listing.but(external_ids=())
        return rows | {
            Key(items.matches_of(self.owner, id), position): alone for id in listing.external_ids
        }

    @property
    def rules(self) -> AnyGame | None:
        with suppress(Refusal):
            return self.match.rules
        return None

    def with_files(self, files: Files) -> Self:
        return self.but(match=self.match.but(files=files))

    def require_rules(self) -> None:
        self.match.rules  # noqa: B018 - Reading it refuses.


@remember_last
def _people(roster: Roster) -> dict[PersonId, str | None]:
    return {player.id: player.external_id for player in roster.present}


def change(
    store: Store, before: MatchHead, head: MatchHead, step: Step, stamp: Stamp
) -> Change[MatchHead]:
    """Returns a step's writes. `head` is `before` with the changes made outside the step."""
    new_names = len(step.match.roster.former_names) - len(head.names_changed_at)
    changed_at = (*head.names_changed_at, *[head.version + 1] * new_names)
    changed = head.but(match=step.match, names_changed_at=changed_at)
    if step.match.files.unsaved:
        changed = changed.with_files(replace(step.match.files, unsaved={}))
    if step.closed and step.closed.before is None:
        stamp = Stamp(stamp.now)  # Who struck a round out is kept nowhere.
    change = streams.change(before, changed, step.notices, stamp)
    if step.closed:
        earlier = before.closes if before.match.so_far.reopenings else ()
        change = change._replace(head=change.head.but(closes=(*earlier, change.commit_key.sk)))
    return change._replace(also=(*change.also, *_history(store, change.head, step, stamp)))


def fitting_one_commit(notices: Sequence[Notice]) -> tuple[Notice, ...]:
    """Returns as many leading notices as fit one commit, and at least one. A reveal needs this."""
    size = 0
    for count, notice in enumerate(notices):
        size += len(zlib.compress(notice.data.stored().encode(), 1))
        if count and size > _COMMIT_BYTES:
            return tuple(notices[:count])
    return tuple(notices)


def _history(store: Store, head: MatchHead, step: Step, stamp: Stamp) -> Iterator[Write]:
    """Yields the writes of the items that a match keeps besides its head and its log."""
    close = head.match.undoable
    for file_hash, text in step.match.files.unsaved.items():
        yield put(items.file_key(head.id, file_hash), GameFile(text=text))
    if step.closed:
        yield put(items.round_key(head.id, step.closed.record.round), step.closed.record)
        if close and step.closed.before:
            yield put(items.undo_key(head.id, unplayed=close.unplayed), step.closed.before)
        else:
            yield Delete(items.undo_key(head.id, unplayed=False))
            yield from _strike(store, head)
    if step.reopened:
        yield Delete(items.round_key(head.id, step.reopened))
        # An earlier close can still be undone only if the reopened round was not played.
        yield Delete(items.undo_key(head.id, unplayed=close is not None))
    for number, notice in enumerate(step.interventions):
        data = notice.data.model_dump(mode="json")
        by = stamp.actor.host if stamp.actor else None
        note = Intervention(
            type=notice.data.type, at=stamp.now, round=notice.round, data=data, by=by
        )
        yield put(items.intervention_key(head.id, head.version, number), note)


def _strike(store: Store, head: MatchHead) -> Iterator[Write]:
    """Yields the writes that remove a struck round's summary from its earlier closes in the log.

    A struck round must be kept nowhere, as after a veto. It has earlier closes if it was reopened.
    """
    for key in (Key(head.id, close) for close in head.closes[:-1]):
        if commit := store.get(key, Commit, head.rules):
            kept = (
                e.but(data=e.data | {"summary": None}) if e.type == RoundClosed.type else e
                for e in commit.events
            )
            yield put(key, commit.but(events=tuple(kept)))
