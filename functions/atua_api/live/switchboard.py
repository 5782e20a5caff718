"""Who follows what, and how to reach them: in memory for `atua serve`, in the table on AWS."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, NewType, Protocol

from atua_api.service.vault import Token
from atua_api.store.items import EventId
from atua_engine.errors import Code, Refusal
from atua_engine.model import Model, StreamId

SocketId = NewType("SocketId", str)

# In a message, an inbox's id is this and its name.
INBOX = "inbox:"
MAX_FOLLOWERS = 300
MAX_FOLLOWERS_PER_CREDENTIAL = 100
# Whatever the others have taken, each holder can follow this many times.
PLACES_KEPT_FOR_EACH = 5
MAX_FOLLOWED = 100
SECONDS_TO_FOLLOW = 10


class Follower(Model):
    """One viewer of one stream, on one socket."""

    socket: SocketId
    stream_id: StreamId
    credential: Token | str
    """What a token says, or the hash of an API key. Neither would let anybody in."""
    player: str | None
    host: str | None = None
    inbox: str | None = None
    """The name of the inbox, if that is what is followed."""
    season_id: StreamId | None = None
    """The season that lets this follower into one of its matches, and so can shut them out."""
    serial: str
    """A random id, which tells this following from an earlier one with the same identity."""
    cursor: EventId
    digest: str
    """A hash of what they were last shown."""
    first_version: int = 0
    """The version of the stream when their first update was made."""

    @property
    def identity(self) -> tuple[object, ...]:
        """What identifies a following. A new one with the same identity replaces the old."""
        return self.socket, self.stream_id, self.credential, self.player, self.host

    @property
    def about(self) -> dict[str, str]:
        """The fields by which each message says which following it is for."""
        id = INBOX + self.inbox if self.inbox else self.stream_id
        fields = {"id": id, "player": self.player, "host": self.host}
        return {name: value for name, value in fields.items() if value is not None}


class Message(NamedTuple):
    to: Follower
    text: str
    after: Follower | None
    """The follower once they have this message. It is None if their following ends with it."""


class Switchboard(Protocol):
    def followers(self, stream_id: StreamId) -> Sequence[Follower]: ...

    def followed(self, socket: SocketId) -> int: ...

    def followed_matches(self, season_id: StreamId) -> Sequence[StreamId]:
        """Returns the matches that somebody follows with a token or as a host of this season."""

    def add(self, follower: Follower) -> None:
        """Adds a follower, and has them sent whatever was committed since their first update."""

    def end(self, follower: Follower, text: str) -> None:
        """Sends a follower their last message."""

    def reply(self, socket: SocketId, text: str) -> None: ...

    def push(self, followers: Sequence[Follower], messages: Iterable[Message]) -> None:
        """Sends to some of a stream's followers, and notes how far each has got."""


def require_room(board: Switchboard, new: Follower) -> None:
    known = board.followers(new.stream_id)
    if any(other.identity == new.identity for other in known):
        return
    own = [other for other in known if other.credential == new.credential]
    has_place_kept = sum(other.player == new.player for other in own) < PLACES_KEPT_FOR_EACH
    if len(known) >= MAX_FOLLOWERS and not has_place_kept:
        too_many = f"This has {MAX_FOLLOWERS} followers already."
    elif len(own) >= MAX_FOLLOWERS_PER_CREDENTIAL:
        too_many = f"A credential can follow one thing {MAX_FOLLOWERS_PER_CREDENTIAL} times."
    elif board.followed(new.socket) >= MAX_FOLLOWED:
        too_many = f"A socket can follow {MAX_FOLLOWED} things."
    else:
        return
    raise Refusal(Code.RATE_LIMITED, too_many, hint="Poll instead.")
