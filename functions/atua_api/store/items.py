"""The key of every kind of item, and the small ones. docs/architecture.md has them as a table."""

from datetime import datetime
from typing import Literal, NewType

from atua_api.store.table import Key
from atua_engine import callers
from atua_engine.callers import Caller
from atua_engine.match.outages import Absence
from atua_engine.model import Json, MatchId, Model, SeasonId, Status, StreamId

WebhookId = NewType("WebhookId", str)
# Whoever the API keys of one name belong to.
Owner = NewType("Owner", str)
# An event's id, which is also the cursor for what follows it.
EventId = NewType("EventId", str)

HEAD = "head"
LOG = "log#"
SECRET_LOG = "log#secret#"
MARKS = "marks#"
ROUND = "round#"
INTERVENTION = "intervention#"
DELIVERY = "delivery#"
WAITING = "waiting#"
GAINED = "gained#"
LAST_SERVED = "last served"
OUTBOX = "outbox"
ANNOUNCED = "announced"
UNDO = "undo"
FOLLOWED_MATCH = "followed#"
FOLLOWER = "follower#"
FOLLOWERS_PROGRESS = "followers"
SOCKET = "socket"
SEASON_MATCH = "match#"
PUSH = "push"
ERASURE = "erasure"
RECEIPT = "receipt"
HEARTBEAT = Key("heartbeat", "heartbeat")
API_KEYS = "keys"
WEB_CLIENT_KEYS = Key("tally#web-client", "keys")

# The holders of a stream's credentials, besides the player ids.
HOST = "host"
SPECTATOR = "spectator"
GUESTS = "guests"
SHARED_HOLDERS = (HOST, SPECTATOR, GUESTS)


BEGINNING = EventId("e_0_0")
Scope = Literal["public", "all"]
SCOPES: dict[Scope, Caller] = {"public": callers.SPECTATOR, "all": callers.API_KEY}


class Receipt(Model):
    """Proof that a keyed request succeeded. It holds no response and no credential."""

    fingerprint: str | None
    """A hash of the request. It is None where an earlier format hashed something else."""
    subject: str
    """The id of the stream or webhook."""
    granted: dict[str, int] = {}
    """The generation of each credential that the answer held."""
    made: str | None = None
    """The id of a match or a seat that the request made."""


class Pointer(Model):
    stream_id: StreamId


class Erasure(Model):
    """Says that a stream is deleted, and that its other items are to go."""

    elsewhere: tuple[Key, ...] = ()
    """Those of them that lie outside its own partition."""


class DeletedSeason(Model):
    """Keeps a season's matches out of their owner's lists until a worker has erased them."""

    matches: tuple[MatchId, ...]


class Listing(Model):
    id: MatchId
    game: str
    name: str | None
    status: Status
    created_at: datetime
    external_ids: tuple[str, ...] = ()
    from_publishable_key: bool = False
    season_id: SeasonId | None = None
    room: str | None = None


class SeasonListing(Model):
    id: SeasonId
    name: str
    created_at: datetime
    from_publishable_key: bool
    room: str | None = None


class ApiKey(Model):
    id: str
    owner: Owner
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
    id: WebhookId
    url: str
    scope: Scope
    seasons: bool = False
    created_at: datetime
    status: Literal["active", "failing", "disabled"] = "active"
    last_success_at: datetime | None = None
    last_failure: Failure | None = None


class StoredEndpoint(Endpoint):
    slow_until: datetime | None = None
    """Until then the slow workers serve this endpoint, since it has kept a worker waiting."""


class StoredInbox(Model):
    id: StreamId
    """The partition that holds the inbox's deliveries."""
    name: str
    scope: Scope
    created_at: datetime
    last_fetched_at: datetime | None = None


class Endpoints(Model):
    """All of an owner's webhooks and inboxes share one item, so that a commit costs one read."""

    by_id: dict[WebhookId, StoredEndpoint] = {}
    inboxes: dict[str, StoredInbox] = {}


class PushSubscription(Model):
    id: str
    holder: str
    generation: int
    only: StreamId | None
    """The match, if a season's token has subscribed to just one of its matches."""
    endpoint: str
    p256dh: str
    auth: str
    contact: str
    """The address at which Atua was reached. Push services want to know who is sending."""
    created_at: datetime


class PushSubscriptions(Model):
    all: tuple[PushSubscription, ...] = ()


class Announced(Model):
    """For each scope, the last event that has been handed to the stream's subscriptions."""

    cursors: dict[Scope, EventId]
    counts: Json = {}
    """The head's counts at that moment, from which any other viewer's last event follows."""


class Delivery(Model):
    """The events of a stream that a subscription has yet to get. It is stored only until then."""

    cursor: EventId
    until: EventId
    due: datetime
    lease: str | None = None
    failures: int = 0


class Heartbeat(Model):
    at: datetime
    absences: tuple[Absence, ...] = ()


def epoch_start(epoch: int) -> str:
    return f"{LOG}{epoch:08}#"


def secret_commit_key(stream_id: StreamId, version: int) -> Key:
    return Key(stream_id, f"{SECRET_LOG}{version:010}")


def marks_key(stream_id: StreamId, reader: str, epoch: int, place: int) -> Key:
    return Key(stream_id, f"{MARKS}{reader}#{epoch:08}#{place:08}")


def deleted_seasons(owner: Owner) -> str:
    return f"deleted#{owner}"


def undo_key(match_id: StreamId, *, unplayed: bool) -> Key:
    """Returns the key of the state before a close. An unplayed round has a key of its own."""
    return Key(match_id, f"{UNDO}#unplayed" if unplayed else UNDO)


def file_key(match_id: str, file_hash: str) -> Key:
    return Key(match_id, f"file#{file_hash}")


def round_key(match_id: MatchId, round: int) -> Key:
    return Key(match_id, f"{ROUND}{round:08}")


def intervention_key(match_id: MatchId, version: int, number: int) -> Key:
    return Key(match_id, f"{INTERVENTION}{version:010}#{number:03}")


def receipt_key(receipt_id: str) -> Key:
    return Key(f"receipt#{receipt_id}", RECEIPT)


def invitation_key(code_hash: str) -> Key:
    return Key(f"invitation#{code_hash}", "invitation")


def match_list(owner: Owner, *, unfinished: bool) -> str:
    """Names an owner's list of matches. Unfinished ones are in a second list too, for speed."""
    return f"{'unfinished' if unfinished else 'matches'}#{owner}"


def matches_of(owner: Owner, external_id: str) -> str:
    """Names one person's list. The length keeps owners apart, whatever their ids hold."""
    return f"person#{len(owner)}#{owner}#{external_id}"


def season_list(owner: Owner, external_id: str | None) -> str:
    """Returns the partition that lists an owner's seasons: all, or those of one member."""
    return f"seasons#{len(owner)}#{owner}#{external_id or ''}"


def in_room(owner: Owner, kind: str, room: str) -> str:
    """Names the list of one room's matches, or of its seasons."""
    return f"room#{kind}#{len(owner)}#{owner}#{room}"


def list_position(created_at: datetime, stream_id: StreamId) -> str:
    return f"{created_at:%Y%m%d%H%M%S%f}_{stream_id}"


def socket_key(socket: str) -> Key:
    return Key(f"{SOCKET}#{socket}", SOCKET)


def tally_key(counted: str, day: datetime) -> Key:
    return Key(f"tally#{counted}", f"{day:%Y-%m-%d}")


def endpoints_key(owner: Owner) -> Key:
    return Key(f"webhooks#{owner}", "endpoints")
