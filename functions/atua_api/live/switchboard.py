"""Who follows what, and how to reach them: in memory for `atua serve`, in the table on AWS."""

from collections.abc import Sequence
from typing import NamedTuple, NewType, Protocol

from atua_api.service.vault import Token
from atua_api.store.items import EventId
from atua_engine.errors import Refusal
from atua_engine.model import Model, StreamId

SocketId = NewType("SocketId", str)

MAX_FOLLOWERS = 300
# So that whoever has the spectator token cannot take all the places.
MAX_FOLLOWERS_PER_CREDENTIAL = 100
MAX_FOLLOWED = 100
SECONDS_TO_FOLLOW = 10


class Follower(Model):
    """One viewer of one stream, on one socket."""

    socket: SocketId
    stream_id: StreamId
    credential: Token | str
    """What a token says, or the hash of an API key. Neither would let anybody in."""
    player: str | None
    serial: str
    """Tells this following from an earlier one of the same identity."""
    cursor: EventId
    digest: str
    """Of what they were last shown."""

    @property
    def identity(self) -> tuple[object, ...]:
        """Following again with the same takes the earlier one's place."""
        return self.socket, self.stream_id, self.credential, self.player


class Message(NamedTuple):
    to: Follower
    text: str
    after: Follower | None
    """As they are once they have it. None if their following ends with it."""


class Switchboard(Protocol):
    def followers(self, stream_id: StreamId) -> Sequence[Follower]: ...

    def followed(self, socket: SocketId) -> int: ...

    def add(self, follower: Follower) -> None:
        """Also has the subscriber woken, for what was committed since the first update."""

    def reply(self, socket: SocketId, text: str) -> None: ...

    def push(self, followers: Sequence[Follower], messages: Sequence[Message]) -> None:
        """Sends to some of a stream's followers, and notes how far each has got."""


def require_room(board: Switchboard, new: Follower) -> None:
    known = board.followers(new.stream_id)
    if any(other.identity == new.identity for other in known):
        return
    for count, most, whose in (
        (len(known), MAX_FOLLOWERS, "A match can have {} followers."),
        (
            sum(f.credential == new.credential for f in known),
            MAX_FOLLOWERS_PER_CREDENTIAL,
            "A credential can have {} followers of one match.",
        ),
        (board.followed(new.socket), MAX_FOLLOWED, "A socket can follow {} things."),
    ):
        if count >= most:
            raise Refusal("rate_limited", whose.format(most), hint="Poll instead.")
