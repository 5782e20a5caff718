"""A stream is a thing with a head, a log, credentials, a due time and subscribers.

Its head is how it stands now, and its log what happened to it. Each kind has a subclass of `Head`.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import ClassVar

from atua_api.store import items
from atua_api.store.items import EventId, Owner, Scope
from atua_api.store.marks import Marks
from atua_api.store.table import Key
from atua_engine.allowances import DailyCounts
from atua_engine.events import Audience, EventData, Viewer
from atua_engine.game import AnyGame
from atua_engine.model import Json, Model, PlayerId, SeasonId, StreamId


class LoggedEvent(Model):
    type: str
    round: int
    data: Json
    audience: Audience


class LogEntry(Model):
    """One commit. There is one for every version."""

    epoch: int
    version: int
    at: datetime
    events: tuple[LoggedEvent, ...]
    nonce: str
    """Lets a writer whose answer was lost recognise its own commit."""

    @property
    def is_public(self) -> bool:
        """Whether it tells everybody something, and so begins an epoch."""
        return any(event.audience.everybody for event in self.events)

    def key_in(self, stream_id: StreamId) -> Key:
        if self.is_public:
            return Key(stream_id, f"{items.epoch_start(self.epoch)}{self.version:010}")
        return items.secret_entry_key(stream_id, self.version)


class EventCounts(Model):
    """How many events of the current epoch each viewer may see."""

    public: int = 0
    host: int = 0
    blind_host: int = 0
    players: dict[str, int] = {}

    def of(self, viewer: Viewer) -> int:
        if viewer.role == "host":
            return self.public + (self.blind_host if viewer.blind else self.host)
        return self.public + self.players.get(viewer.player_id or "", 0)

    def plus(self, audiences: Iterable[Audience]) -> "EventCounts":
        public, host, blind_host, players = (
            self.public,
            self.host,
            self.blind_host,
            {**self.players},
        )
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
    """Small, however long the stream runs."""

    prefix: ClassVar[str]
    """What the ids of its kind begin with."""

    owner: Owner
    from_publishable_key: bool = False
    publishable_key_id: str | None = None
    """Whose allowance counts what is made from this stream."""
    version: int = 0
    """Counts secret commits too, so it never leaves the server."""
    epoch: int = 0
    """Counts the commits that told everybody something."""
    counts: EventCounts = EventCounts.model_construct()
    marks: dict[str, Marks] = {}
    """Each viewer's newest."""
    replaced_today: DailyCounts = DailyCounts.model_construct()
    generations: dict[str, int] = {}
    """How often each holder's credential has been replaced."""
    invitation: str
    """The keyed hash of the join code."""
    expires_at: datetime | None = None
    """When the schedule looks whether it is idle, and erases it if so."""
    expires_when_idle: bool = False
    """Whether it still expires once it has begun. What format 2 stored does not."""
    changed_at: datetime | None = None

    @property
    @abstractmethod
    def id(self) -> StreamId: ...

    @property
    @abstractmethod
    def due(self) -> datetime | None:
        """When its clock next has something to do."""

    @property
    @abstractmethod
    def has_begun(self) -> bool:
        """Until then it expires sooner, if it came from a publishable key."""

    @property
    @abstractmethod
    def people(self) -> Mapping[PlayerId, str | None]:
        """Those who hold a token of their own, each with their external id."""

    @property
    @abstractmethod
    def metadata(self) -> dict[str, str]: ...

    @property
    @abstractmethod
    def season_id(self) -> SeasonId | None:
        """That of the season which it is, or belongs to."""

    @property
    @abstractmethod
    def listed_by(self) -> object:
        """All that `list_rows` depends on. It is compared at each commit, so it must be cheap."""

    @abstractmethod
    def list_rows(self) -> dict[Key, Model]:
        """Its rows in its owner's lists."""

    @abstractmethod
    def tell(self, entry: LogEntry, event: LoggedEvent) -> tuple[EventData, str]:
        """A logged event's data, and its text."""

    @abstractmethod
    def shut_out(self, person: PlayerId) -> str:
        """Why their old token no longer works."""

    @property
    def rules(self) -> AnyGame | None:
        """Those of its game, if it has one and that is installed."""
        return None

    def require_rules(self) -> None:
        """Refuses if it needs a game that is not installed."""

    @property
    def lineage(self) -> Json:
        """The fields that a stream made from this one takes over."""
        names = ("owner", "from_publishable_key", "publishable_key_id")
        return {name: getattr(self, name) for name in names}

    @property
    def key(self) -> Key:
        return Key(self.id, items.HEAD)

    def last_event(self, viewer: Viewer) -> EventId:
        """The newest that this viewer may see."""
        return EventId(f"e_{self.epoch}_{self.counts.of(viewer)}")

    @property
    def cursors(self) -> dict[Scope, EventId]:
        return {scope: self.last_event(viewer) for scope, viewer in items.SCOPES.items()}

    def generation(self, holder: str) -> int | None:
        """None for somebody who is no longer in it."""
        exists = holder in items.SHARED_HOLDERS or holder in self.people
        return self.generations.get(holder, 0) if exists else None
