"""The unit of work, through which every command changes its streams.

A command adds its steps, and `Work` commits all of them or none. `Work` also lets a season and its
matches react to each other, so that no command has to.
"""

from typing import TYPE_CHECKING, Any, cast

from atua_api.service import credentials, receipts
from atua_api.service.kinds import kind_of
from atua_api.service.receipts import RequestKey
from atua_api.service.visits import Snapshot
from atua_api.store import items
from atua_api.store.heads import Head
from atua_api.store.items import DeletedSeason, Pointer
from atua_api.store.matches import MatchHead
from atua_api.store.store import LostRace, put
from atua_api.store.streams import Change, Stamp
from atua_api.store.table import Key, TableError, Write
from atua_api.telemetry import log_failure
from atua_engine.callers import Caller
from atua_engine.errors import Refusal
from atua_engine.match import lobby
from atua_engine.match.state import Match
from atua_engine.match.step import Step
from atua_engine.model import MatchId, StreamId
from atua_engine.season.state import SeasonStep

if TYPE_CHECKING:
    from atua_engine.season.together import Together

AnyStep = Step | SeasonStep


class Work:
    def __init__(self, start: Snapshot, actor: Caller | None = None) -> None:
        """`start` is the command's stream, which may be new. `actor` is None for the clock."""
        self.start, self._actor = start, actor
        self.head: Head | None = start.head
        """The head of `start` with the changes made outside steps, or None once it is deleted."""
        self.granted: dict[str, int] = {}
        """The holders whose credentials the answer gives, each with its generation."""
        self.made: str | None = None
        """The id of a match or a seat that the work makes, for the answer to show."""
        self.closes_a_round = False
        self.refusal: Refusal | None = None
        """The caller gets this once the work is stored, since a refused answer counts too (F6)."""
        self.also: list[Write] = []
        self._loaded: dict[StreamId, Head] = {start.head.id: start.head}
        self._steps: dict[StreamId, Step] = {}
        self._together: Together | None = None

    @property
    def season(self) -> "Together":
        """The stream's season, which keeps its changes and those of its matches consistent."""
        from atua_engine.season.together import Together  # Most cold starts need no season.

        if self._together is None:
            head = self._loaded[self.start.season_head.id] = self.start.season_head
            self._together = Together(head.season, self._load_match, self.start.now)
            while self._steps:
                self._together.change_match(self._steps.popitem()[1])
        return self._together

    def start_match(self, fewer_seats: int | None) -> None:
        match, rng = self.start.match, self.start.runtime.rng
        if match.season:
            self.season.start(match, fewer_seats, rng)
        else:
            self.take(lobby.start(match, fewer_seats, rng, self.start.now))

    def take(self, step: AnyStep) -> None:
        """Adds a step. A second step for the same stream must begin where the first ended."""
        if isinstance(step, SeasonStep):
            self.season.change_season(step)
            return
        self.closes_a_round |= step.closed is not None
        self.refusal = self.refusal or step.refusal
        if isinstance(step.failure, LostRace | TableError):
            raise step.failure  # The store has failed while a file was read, and not the game.
        if step.failure:
            log_failure("a game failed", step.failure, match=step.match.id, game=step.match.game)
        if step.match.season and (self._together or self._concerns_season(step.match)):
            self.season.change_match(step)
        else:
            earlier = self._steps.get(step.match.id)
            self._steps[step.match.id] = earlier.then(step) if earlier else step

    def make_match(self, step: Step, **fields: object) -> None:
        """Creates a match with this stream's owner, such as a rematch. `fields` go in its head."""
        match_id = self.made = step.match.id
        invitation = credentials.first_invitation(self.start.runtime, match_id)
        given: Any = self.start.head.lineage | fields
        self._loaded[match_id] = MatchHead(match=step.match, invitation=invitation, **given)
        if season := step.match.season:  # Erasing the season finds its matches by these.
            where = Key(season.id, items.SEASON_MATCH + match_id)
            self.also.append(put(where, Pointer(stream_id=match_id)))
        self.take(step)

    def note(self, **changes: object) -> None:
        """Changes fields of the head that lie outside the match or season itself."""
        assert self.head
        self.head = self.head.but(**changes)

    def replace_credential(self, holder: str, *, counted: bool = True) -> None:
        """Gives a holder a new credential. If `counted`, this uses up part of their daily limit."""
        assert self.head
        if counted:
            self.head = credentials.count_replacement(self.head, holder, self.start.now)
        self.head = credentials.replaced(self.start.runtime, self.head, holder)
        self.granted[holder] = self.head.generations[holder]

    def delete(self) -> None:
        head, self.head = self.start.head, None
        if head.parent_id and not self.start.runtime.streams.is_orphan(head):
            self.season.delete(self.start.match)

    def changes(self) -> dict[StreamId, Change[Head]]:
        """Returns the next version of each stream. Nothing is stored yet."""
        start, steps = self.start, dict[StreamId, AnyStep](self._steps)
        if self._together:
            steps |= {_id_of(step): step for step in self._together.steps()}
        if self.head:
            steps.setdefault(start.head.id, start.kind.empty_step(start.head))
        else:
            steps.pop(start.head.id, None)
        store, stamp, changes = start.runtime.store, Stamp(start.now, self._actor), {}
        for stream_id, step in steps.items():
            before = self._loaded[stream_id]
            if self.head and before is start.head:
                change = self._granting(start.kind.change(store, before, self.head, step, stamp))
            else:
                change = kind_of(before).change(store, before, before, step, stamp)
            changes[stream_id] = change
        return changes

    def commit(self, key: RequestKey | None = None) -> Head:
        """Stores the changes and returns the new head, or the last head of a deleted stream."""
        streams, head, changes = self.start.runtime.streams, self.start.head, self.changes()
        if self.head:
            receipt = receipts.issue(key, head.id, self.granted, self.start.now, self.made)
            streams.commit(list(changes.values()), [*receipt, *self.also])
            return changes[head.id].head
        if head.match_id:
            streams.remove(head, list(changes.values()))
        else:
            gone = DeletedSeason(matches=tuple(match.id for match in self.start.season.matches))
            hiding = put(Key(items.deleted_seasons(head.owner), head.id), gone)
            streams.remove(head, until_erased=[hiding])
        return head

    def _granting(self, change: Change[Head]) -> Change[Head]:
        """Adds each new holder to `granted`. A season's match grants none to its later players."""
        before, head = change.before, change.head
        if before is None:
            self.granted |= dict.fromkeys((*items.SHARED_HOLDERS, *head.host_ids, *head.people), 0)
        elif not head.parent_id and (known := before.people) is not head.people:
            self.granted |= {person: 0 for person in head.people if person not in known}
        people = [holder for holder in self.granted if holder in head.people]
        if not people or self._actor is None:
            return change
        return change._replace(head=self.start.kind.after_granting(head, self._actor, people))

    def _concerns_season(self, match: Match) -> bool:
        """Returns whether the season must react. For most actions it need not even be read."""
        from atua_engine.season.reactions import summary

        before = cast("MatchHead", self._loaded[match.id])
        return not before.version or summary(before.match) != summary(match)

    def _load_match(self, match_id: MatchId) -> Match:
        head = self._loaded.get(match_id) or self.start.runtime.streams.load(match_id)
        known = next(match for match in self.start.season.matches if match.id == match_id)
        if not isinstance(head, MatchHead):
            raise LostRace
        if (head.match.status, head.match.settled) != (known.status, known.settled):
            raise LostRace  # It has moved on since its season was read.
        self._loaded[match_id] = head
        return head.match


def _id_of(step: AnyStep) -> StreamId:
    return step.season.id if isinstance(step, SeasonStep) else step.match.id
