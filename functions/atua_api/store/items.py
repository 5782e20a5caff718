"""Every kind of item, and its key. docs/architecture.md has the same as a table."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

from atua_api.store.table import Key
from atua_engine.events import Audience, Viewer
from atua_engine.match import Match
from atua_engine.model import Model, Status
from atua_engine.outages import Absence

HEAD = "head"
LOG = "log#"
ROUND = "round#"
INTERVENTION = "intervention#"
DELIVERY = "delivery#"
OUTBOX = "outbox"
ANNOUNCED = "announced"
UNDO = "undo"
ERASURE = "erasure"
HEARTBEAT = Key("heartbeat", "heartbeat")
API_KEYS = "keys"
WEB_CLIENT_KEYS = Key("tally#web-client", "keys")

# The holders of a match's credentials, besides the player ids.
HOST = "host"
SPECTATOR = "spectator"
GUESTS = "guests"


BEGINNING = "e_0_0"
Scope = Literal["public", "all"]
SCOPES: dict[Scope, Viewer] = {"public": Viewer("spectator"), "all": Viewer("host")}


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
            blind_host += audience.blind_host
            for player in audience.players:
                players[player] = players.get(player, 0) + 1
        return EventCounts(public=public, host=host, blind_host=blind_host, players=players)


class Head(Model):
    """A match as it stands. Small, however long the match runs."""

    match: Match
    owner: str
    version: int = 0
    """Counts secret commits too, so it never leaves the server."""
    epoch: int = 0
    """Counts the commits that told everybody something."""
    counts: EventCounts = EventCounts.model_construct()
    generations: dict[str, int] = {}
    """How often each holder's credential has been replaced."""
    invitation: str
    """The keyed hash of the join code."""
    closes: tuple[str, ...] = ()
    """The log entries of the last closed round: more than one if it was reopened."""
    from_publishable_key: bool = False
    expires_at: datetime | None = None

    @property
    def key(self) -> Key:
        return Key(self.match.id, HEAD)

    @property
    def log_key(self) -> Key:
        """The entry that was committed with this version."""
        return Key(self.match.id, f"{epoch_start(self.epoch)}{self.version:010}")

    def last_event(self, viewer: Viewer) -> str:
        """The id of the newest event that this viewer may see."""
        return f"e_{self.epoch}_{self.counts.of(viewer)}"

    @property
    def cursors(self) -> dict[Scope, str]:
        return {scope: self.last_event(viewer) for scope, viewer in SCOPES.items()}

    def generation(self, holder: str) -> int | None:
        """None for a seat that no longer exists."""
        seated = any(player.id == holder for player in self.match.present)
        exists = seated or holder in (HOST, SPECTATOR, GUESTS)
        return self.generations.get(holder, 0) if exists else None


class LoggedEvent(Model):
    type: str
    round: int
    data: Any
    audience: Audience


class LogEntry(Model):
    """One commit. There is one for every version, so that a reader can see a gap."""

    epoch: int
    version: int
    at: datetime
    events: tuple[LoggedEvent, ...]
    nonce: str
    """Lets a writer whose answer was lost recognise its own commit."""


class Undo(Model):
    """The game's state at the moment before the last close."""

    state: Any


class Receipt(Model):
    """Proof that a keyed request succeeded. It holds no response and no credential."""

    fingerprint: str
    subject: str
    """The id of the match or webhook."""
    granted: dict[str, int] = {}
    """The generation of each credential that the answer held."""


class Pointer(Model):
    match_id: str


class Listing(Model):
    id: str
    game: str
    name: str | None
    status: Status
    created_at: datetime
    external_ids: tuple[str, ...]
    from_publishable_key: bool = False


class ApiKey(Model):
    id: str
    owner: str
    created_at: datetime
    daily_limit: int | None

    @property
    def publishable(self) -> bool:
        return self.daily_limit is not None


class Tally(Model):
    count: int = 0


class Failure(Model):
    at: datetime
    reason: str


class Endpoint(Model):
    id: str
    url: str
    scope: Scope
    created_at: datetime
    status: Literal["active", "failing", "disabled"] = "active"
    last_success_at: datetime | None = None
    last_failure: Failure | None = None


class StoredEndpoint(Endpoint):
    slow_until: datetime | None = None
    """Set when it keeps a worker waiting."""


class Endpoints(Model):
    by_id: dict[str, StoredEndpoint] = {}


class Announced(Model):
    """The last event of each scope that the webhooks of the time were given to send."""

    cursors: dict[Scope, str]


class Delivery(Model):
    """The events of one match that one endpoint has yet to get. It is there only until then."""

    cursor: str
    until: str
    due: datetime
    lease: str | None = None
    failures: int = 0


class Heartbeat(Model):
    at: datetime
    absences: tuple[Absence, ...] = ()


def epoch_start(epoch: int) -> str:
    return f"{LOG}{epoch:08}#"


def round_key(match_id: str, round: int) -> Key:
    return Key(match_id, f"{ROUND}{round:08}")


def intervention_key(match_id: str, version: int) -> Key:
    return Key(match_id, f"{INTERVENTION}{version:010}")


def receipt_key(receipt_id: str) -> Key:
    return Key(f"receipt#{receipt_id}", "receipt")


def invitation_key(code_hash: str) -> Key:
    return Key(f"invitation#{code_hash}", "invitation")


def shelf(owner: str, *, unfinished: bool) -> str:
    """Unfinished matches are listed twice, so that finding them never wades through the rest."""
    return f"{'unfinished' if unfinished else 'matches'}#{owner}"


def tally_key(counted: str, day: datetime) -> Key:
    return Key(f"tally#{counted}", f"{day:%Y-%m-%d}")


def endpoints_key(owner: str) -> Key:
    return Key(f"webhooks#{owner}", "endpoints")
