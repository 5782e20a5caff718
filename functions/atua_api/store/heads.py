"""A stream is a thing with a head, a log, credentials, a due time and subscribers.

Its head is how it stands now, and its log what happened to it. Each kind has a subclass of `Head`.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Annotated, ClassVar, Self

from atua_api.store import items
from atua_api.store.items import EventId, Owner, Scope
from atua_api.store.marks import Marks
from atua_api.store.table import Key
from atua_engine.allowances import DailyCounts
from atua_engine.callers import Caller, NamedHost
from atua_engine.claims import Claim
from atua_engine.events import Audience
from atua_engine.game import AnyGame
from atua_engine.game.sandbox import Files
from atua_engine.hosts import Hosts
from atua_engine.model import (
    INTERRUPTIBLE,
    HostId,
    Json,
    MatchId,
    Model,
    PersonId,
    SeasonId,
    StreamId,
)


class LoggedEvent(Model):
    type: str
    round: int
    data: Json
    audience: Audience


class Commit(Model):
    """The log has one of these for every version of the head."""

    epoch: int
    version: int
    at: datetime
    actor: Caller | None = None
    """Who gave the command. It is None for the clock, for a veto, and before store format 3."""
    events: tuple[Annotated[LoggedEvent, INTERRUPTIBLE], ...]
    nonce: str
    """A writer whose answer was lost recognises its own commit by this."""

    @property
    def is_public(self) -> bool:
        """Whether it tells everybody something, and so begins an epoch."""
        return any(event.audience.everybody for event in self.events)

    def by(self, event: LoggedEvent) -> NamedHost | None:
        """Returns the named host who caused an event.

        If they acted for a player, saying so in public could betray whose action closed the round.
        """
        if self.actor is None or (self.actor.person and event.audience.everybody):
            return None
        return self.actor.host

    def key_in(self, stream_id: StreamId) -> Key:
        if self.is_public:
            return Key(stream_id, f"{items.epoch_start(self.epoch)}{self.version:010}")
        return items.secret_commit_key(stream_id, self.version)


class EventCounts(Model):
    """How many events of the current epoch each viewer may see."""

    public: int = 0
    host: int = 0
    blind_host: int = 0
    players: dict[str, int] = {}

    def of(self, viewer: Caller) -> int:
        if viewer.is_host:
            return self.public + (self.blind_host if viewer.blind else self.host)
        return self.public + self.players.get(viewer.person or "", 0)

    def plus(self, audiences: Iterable[Audience]) -> "EventCounts":
        public, host, blind_host = self.public, self.host, self.blind_host
        players = {**self.players}
        for audience in audiences:
            if audience.everybody:
                public += 1
                continue
            host += 1
            blind_host += audience.even_a_blind_host
            for player in audience.players:
                players[player] = players.get(player, 0) + 1
        return EventCounts(public=public, host=host, blind_host=blind_host, players=players)


class Head(Model):
    """A head stays small, however long its stream runs."""

    prefix: ClassVar[str]
    """The first letter of the ids of this kind of stream."""

    owner: Owner
    from_publishable_key: bool = False
    publishable_key_id: str | None = None
    """What is made from this stream counts against that key's daily limit."""
    version: int = 0
    """The number of commits, or 0 until stored. It counts secret ones, so no caller sees it."""
    epoch: int = 0
    """The number of commits that told everybody something."""
    counts: EventCounts = EventCounts.model_construct()
    marks: dict[str, Marks] = {}
    """The newest marks of each viewer."""
    replaced_today: DailyCounts = DailyCounts.model_construct()
    generations: dict[str, int] = {}
    """How often each holder's credential has been replaced."""
    claims: tuple[Claim, ...] = ()
    """The claims on seats, including lapsed ones. `service.claims.holding` leaves those out."""
    invitation: str
    """The keyed hash of the join code."""
    expires_at: datetime | None = None
    """When the schedule next checks whether the stream is idle, and erases it if so."""
    expires_when_idle: bool = False
    """Whether the stream can still expire once it has begun. One stored in format 2 cannot."""
    changed_at: datetime | None = None
    """When somebody last gave a command, or was told something."""

    @property
    @abstractmethod
    def id(self) -> StreamId: ...

    @property
    def match_id(self) -> MatchId | None:
        return None

    @property
    @abstractmethod
    def season_id(self) -> SeasonId | None:
        """The id of the season that it is, or belongs to."""

    @property
    def parent_id(self) -> SeasonId | None:
        """The id of the season that it belongs to, whose tokens work in it."""
        return self.season_id if self.match_id else None

    @property
    def due(self) -> datetime | None:
        """When its clock next has something to do. A season has no clock."""
        return None

    @property
    @abstractmethod
    def has_begun(self) -> bool:
        """Whether play has begun. Until then, what a publishable key made expires sooner."""

    @property
    @abstractmethod
    def people(self) -> Mapping[PersonId, str | None]:
        """The players or members whose tokens still work, each with their external id."""

    @property
    @abstractmethod
    def metadata(self) -> dict[str, str]: ...

    @property
    @abstractmethod
    def hosts(self) -> Hosts: ...

    @property
    @abstractmethod
    def room(self) -> str | None: ...

    @property
    @abstractmethod
    def listed_by(self) -> object:
        """All that `list_rows` depends on. It is compared at each commit, so it must be cheap."""

    @abstractmethod
    def list_rows(self) -> dict[Key, Model]:
        """Returns its rows in its owner's lists."""

    @property
    def rules(self) -> AnyGame | None:
        """Its game, if it has one that is installed and can read it."""
        return None

    def with_files(self, files: Files) -> Self:
        """Returns a head whose match reads and runs its game files through `files`."""
        return self

    def require_rules(self) -> None:
        """Refuses if it needs a game that is not installed."""

    @property
    def lineage(self) -> Json:
        """The fields that a stream made from this one takes over."""
        names = ("owner", "from_publishable_key", "publishable_key_id")
        return {name: getattr(self, name) for name in names}

    @property
    def host_ids(self) -> list[HostId]:
        return [host.id for host in self.hosts.named]

    @property
    def key(self) -> Key:
        return Key(self.id, items.HEAD)

    def last_event(self, viewer: Caller) -> EventId:
        """Returns the newest event that this viewer may see."""
        return EventId(f"e_{self.epoch}_{self.counts.of(viewer)}")

    @property
    def cursors(self) -> dict[Scope, EventId]:
        return {scope: self.last_event(viewer) for scope, viewer in items.SCOPES.items()}

    def generation(self, holder: str) -> int | None:
        """Returns a holder's current generation, or None if they are not in the stream."""
        exists = holder in self.people or holder in items.SHARED_HOLDERS or holder in self.host_ids
        return self.generations.get(holder, 0) if exists else None
