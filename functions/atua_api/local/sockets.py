"""What API Gateway's WebSockets do on AWS. All but `look_for_other_writers` runs on the loop."""

import asyncio
import secrets
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic_core import from_json

from atua_api.live import subscriber
from atua_api.live.messages import MAX_FRAME
from atua_api.live.switchboard import SECONDS_TO_FOLLOW, Follower, Message, SocketId
from atua_api.local import accounts
from atua_api.local.connection import Connection
from atua_api.local.turns import Account, Turns
from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_api.store.sqlite import SqliteTable
from atua_api.store.table import Key
from atua_api.telemetry import log_failure, request_id
from atua_engine.model import StreamId

# Past this a follower has stopped reading, and their socket is cut.
MAX_UNSENT = 1024 * 1024
_UNSUPPORTED_DATA, _POLICY_VIOLATION = 1003, 1008
_RETRY_SECONDS = 1
# After a push, a stream's next one waits this many times as long as that took. So requests keep
# most of the server, and a burst of commits comes as one update.
_REST, _LONGEST_REST = 4, 0.5
# A burst is over, and the rest with it, once nothing has been committed for this long.
_QUIET = 0.008

_Receive = Callable[[], Awaitable[Mapping[str, Any]]]
_Send = Callable[[Any], Awaitable[None]]


@dataclass
class _Socket:
    connection: Connection
    outgoing: asyncio.Queue[str] = field(default_factory=asyncio.Queue)
    queued: int = 0
    following: dict[object, StreamId] = field(default_factory=dict)
    has_followed: bool = False


class LocalBoard:
    def __init__(self, runtime: Runtime, turns: Turns) -> None:
        self._runtime, self._turns = runtime, turns
        self._loop: asyncio.AbstractEventLoop | None = None
        self._sockets: dict[SocketId, _Socket] = {}
        self._followers: dict[StreamId, dict[object, Follower]] = {}
        self._followed_matches: dict[StreamId, Counter[StreamId]] = {}
        self._waking: set[StreamId] = set()
        self._pushing: dict[StreamId, asyncio.Future[float]] = {}
        self._resting: set[StreamId] = set()
        self._committed_to: set[StreamId] = set()
        self._seen: dict[StreamId, object] = {}
        self._others_wrote: int | None = None
        runtime.streams.after_commit = self.wake_soon

    async def serve(self, scope: Mapping[str, Any], receive: _Receive, send: _Send) -> None:
        """An ASGI application for one socket."""
        await receive()
        if scope["path"] != "/v1/live":
            return await send({"type": "websocket.close"})
        await send({"type": "websocket.accept"})
        self._loop = asyncio.get_running_loop()
        id, socket = SocketId(secrets.token_hex(8)), _Socket(scope["state"]["connection"])
        socket.connection.caller = accounts.by_address(scope["client"])
        # Empty frames and the protocol's own pings make no message, and could go on for ever.
        socket.connection.most_between_requests = 2 * MAX_FRAME
        self._sockets[id] = socket
        writer = asyncio.create_task(_write(socket, send))
        try:
            with suppress(OSError, RuntimeError):  # The socket has closed meanwhile.
                if code := await self._read(id, socket, receive, send):
                    await send({"type": "websocket.close", "code": code})
        finally:
            writer.cancel()
            for identity, stream_id in list(socket.following.items()):
                self._drop(self._followers[stream_id][identity])
            del self._sockets[id]
        return None

    async def _read(
        self, id: SocketId, socket: _Socket, receive: _Receive, send: _Send
    ) -> int | None:
        """Answers each message. Returns the code to close with, or None if the peer has closed."""
        try:
            async with asyncio.timeout(SECONDS_TO_FOLLOW) as patience:
                while (message := await receive())["type"] == "websocket.receive":
                    if message.get("text") is None:
                        return _UNSUPPORTED_DATA  # As on AWS.
                    await self._answer(id, socket, message["text"].encode())
                    if socket.has_followed:
                        patience.reschedule(None)
        except TimeoutError:
            await send({"type": "websocket.send", "text": subscriber.too_slow()})
            return _POLICY_VIOLATION
        return None

    async def _answer(self, id: SocketId, socket: _Socket, raw: bytes) -> None:
        def work() -> None:
            request_id.set(secrets.token_hex(16))
            subscriber.receive(self._runtime, self, id, raw)

        # What was committed before a message came is sent before its answer.
        for stream_id in self._concerning(socket):
            if stream_id in self._waking:
                self._push(stream_id)
            if pushing := self._pushing.get(stream_id):
                await asyncio.shield(pushing)
        await socket.connection.in_turn(self._sender_of(raw) or socket.connection.caller, work)

    def _concerning(self, socket: _Socket) -> set[StreamId]:
        followers = [self._followers[id][identity] for identity, id in socket.following.items()]
        return {id for f in followers for id in (f.stream_id, f.season_id) if id}

    def _sender_of(self, raw: bytes) -> Account | None:
        with suppress(ValueError):
            match from_json(raw):
                case {"credential": str(bearer)} as message:
                    player = str(message.get("player") or message.get("host") or "")[:400] or None
                    return accounts.by_credential(self._runtime, bearer.strip(), player)
        return None

    def followed_matches(self, season_id: StreamId) -> list[StreamId]:
        return list(self._followed_matches.get(season_id, ()))

    def followers(self, stream_id: StreamId) -> list[Follower]:
        return list(self._followers.get(stream_id, {}).values())

    def followed(self, socket: SocketId) -> int:
        return len(self._sockets[socket].following) if socket in self._sockets else 0

    def add(self, follower: Follower) -> None:
        socket = self._sockets.get(follower.socket)
        if socket is None:  # It closed while its first update was being made.
            return
        if follower.identity in socket.following:
            self._drop(follower)
        socket.following[follower.identity], socket.has_followed = follower.stream_id, True
        self._followers.setdefault(follower.stream_id, {})[follower.identity] = follower
        if season_id := follower.season_id:
            self._followed_matches.setdefault(season_id, Counter())[follower.stream_id] += 1
        head = self._runtime.store.item(Key(follower.stream_id, items.HEAD))
        if head is None or head.version != follower.first_version:
            self.wake_soon(follower.stream_id)

    def end(self, follower: Follower, text: str) -> None:
        self.push([follower], [Message(follower, text, None)])

    def reply(self, socket: SocketId, text: str) -> None:
        to = self._sockets.get(socket)
        if to is None:
            return
        to.queued += len(text)
        if to.queued + to.connection.unsent > MAX_UNSENT:
            to.connection.abort()
        else:
            to.outgoing.put_nowait(text)

    def push(self, followers: Sequence[Follower], messages: Iterable[Message]) -> None:
        """Sends each message as soon as it is made, and notes how far its follower has got."""
        for follower, text, after in messages:
            # The messages were made in slices, in which a follower may have gone or begun afresh.
            if self._followers.get(follower.stream_id, {}).get(follower.identity) is not follower:
                continue
            self.reply(follower.socket, text)
            if after:
                self._followers[follower.stream_id][follower.identity] = after
            else:
                self._drop(follower)

    def wake_soon(self, stream_id: StreamId) -> None:
        """Schedules a push, to follow the committing request's answer. Any thread may call this."""
        is_followed = stream_id in self._followers or stream_id in self._followed_matches
        if is_followed:
            self._committed_to.add(stream_id)
        if self._loop and is_followed and stream_id not in self._waking:
            self._waking.add(stream_id)
            with suppress(RuntimeError):  # The server is stopping.
                self._loop.call_soon_threadsafe(self._push_unless_resting, stream_id)

    def look_for_other_writers(self) -> None:
        """Wakes the followers of streams that another process has changed, or whose key is gone."""
        store = self._runtime.store
        if isinstance(store.table, SqliteTable):
            wrote, self._others_wrote = self._others_wrote, store.table.commits_by_others()
            if wrote == self._others_wrote:
                return
        seen, self._seen = self._seen, {}
        for stream_id in [*list(self._followers), *list(self._followed_matches)]:
            keys = {
                f.credential for f in self.followers(stream_id) if isinstance(f.credential, str)
            }
            head = store.item(Key(stream_id, items.HEAD))
            self._seen[stream_id] = (
                head and head.version,
                all(store.item(Key(items.API_KEYS, k)) for k in keys),
            )
            has_changed = self._seen[stream_id] != seen.get(stream_id)
            if has_changed or head is None:  # An inbox has no head.
                self.wake_soon(stream_id)

    def _push_unless_resting(self, stream_id: StreamId) -> None:
        is_busy = stream_id in self._resting or stream_id in self._pushing
        if stream_id in self._waking and not is_busy:
            self._push(stream_id)

    def _push(self, stream_id: StreamId) -> None:
        """Queues a push. The stream takes turns as a caller does, so its pushes run in order."""
        self._waking.discard(stream_id)
        pushing = self._turns.take(stream_id, partial(self._wake, stream_id), holds_much=False)
        self._pushing[stream_id] = pushing
        pushing.add_done_callback(partial(self._rest, stream_id))

    def _wake(self, stream_id: StreamId) -> float:
        """Pushes a stream's updates, and returns the seconds that this took."""
        try:
            subscriber.wake(self._runtime, self, stream_id)
        except Exception as error:
            log_failure("live updates failed", error, stream=stream_id)
            asyncio.get_running_loop().call_later(_RETRY_SECONDS, self.wake_soon, stream_id)
        return self._turns.seconds_worked()

    def _rest(self, stream_id: StreamId, pushed: "asyncio.Future[float]") -> None:
        if self._pushing.get(stream_id) is pushed:
            del self._pushing[stream_id]
            self._rest_on(stream_id, time.monotonic() + min(pushed.result() * _REST, _LONGEST_REST))

    def _rest_on(self, stream_id: StreamId, until: float) -> None:
        left = until - time.monotonic()
        is_busy = stream_id in self._committed_to or stream_id not in self._resting
        self._committed_to.discard(stream_id)
        if left > 0 and is_busy:
            self._resting.add(stream_id)
            asyncio.get_running_loop().call_later(
                min(left, _QUIET), self._rest_on, stream_id, until
            )
        else:
            self._resting.discard(stream_id)
            self._push_unless_resting(stream_id)

    def _drop(self, follower: Follower) -> None:
        if season_id := follower.season_id:
            self._followed_matches[season_id] -= Counter([follower.stream_id])
            if not self._followed_matches[season_id]:
                del self._followed_matches[season_id]
        del self._sockets[follower.socket].following[follower.identity]
        of_stream = self._followers[follower.stream_id]
        del of_stream[follower.identity]
        if not of_stream:
            del self._followers[follower.stream_id]


async def _write(socket: _Socket, send: _Send) -> None:
    with suppress(OSError, RuntimeError):  # The socket has closed, and its reader will see that.
        while True:
            text = await socket.outgoing.get()
            await send({"type": "websocket.send", "text": text})
            socket.queued -= len(text)
