"""What API Gateway's WebSockets do on AWS. All but `look_for_other_writers` runs on the loop."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from atua_api.live import subscriber
from atua_api.live.switchboard import SECONDS_TO_FOLLOW, Follower, Message, SocketId
from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_api.store.sqlite import SqliteTable
from atua_api.store.table import Key
from atua_api.telemetry import log_failure, request_id
from atua_engine.model import StreamId

# Past this a follower has stopped reading, and their socket is cut.
MAX_UNSENT = 1024 * 1024
_RETRY_SECONDS = 1
# After a push, a stream's next one waits this many times as long as that took. So requests keep
# most of the server, and a burst of commits comes as one update.
_REST = 4

_Receive = Callable[[], Awaitable[Mapping[str, Any]]]
_Send = Callable[[Any], Awaitable[None]]


@dataclass
class _Socket:
    cut: Callable[[], None]
    outgoing: asyncio.Queue[str] = field(default_factory=asyncio.Queue)
    unsent: int = 0
    following: dict[object, StreamId] = field(default_factory=dict)
    has_followed: bool = False


class LocalBoard:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._loop: asyncio.AbstractEventLoop | None = None
        self._sockets: dict[SocketId, _Socket] = {}
        self._followers: dict[StreamId, dict[object, Follower]] = {}
        self._waking: set[StreamId] = set()
        self._resting: set[StreamId] = set()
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
        id, socket = SocketId(secrets.token_hex(8)), _Socket(scope["state"]["cut"])
        self._sockets[id] = socket
        writer = asyncio.create_task(_write(socket, send))
        try:
            await self._read(id, socket, receive)
        except TimeoutError:
            with suppress(OSError, TimeoutError):
                async with asyncio.timeout(1):
                    await send({"type": "websocket.send", "text": subscriber.too_slow()})
                    await send({"type": "websocket.close", "code": 1008})
        finally:
            writer.cancel()
            for identity, stream_id in list(socket.following.items()):
                self._drop(self._followers[stream_id][identity])
            del self._sockets[id]
        return None

    async def _read(self, id: SocketId, socket: _Socket, receive: _Receive) -> None:
        async with asyncio.timeout(SECONDS_TO_FOLLOW) as patience:
            while (message := await receive())["type"] == "websocket.receive":
                request_id.set(secrets.token_hex(16))
                raw = message.get("bytes") or (message.get("text") or "").encode()
                # What was committed before a message came is sent before its answer.
                for stream_id in self._waking.intersection(socket.following.values()):
                    self._wake(stream_id)
                subscriber.receive(self._runtime, self, id, raw)
                if socket.has_followed:
                    patience.reschedule(None)
                await asyncio.sleep(0)  # A flood of messages must let the others have their turn.

    def followers(self, stream_id: StreamId) -> list[Follower]:
        return list(self._followers.get(stream_id, {}).values())

    def followed(self, socket: SocketId) -> int:
        return len(self._sockets[socket].following)

    def add(self, follower: Follower) -> None:
        socket = self._sockets[follower.socket]
        socket.following[follower.identity], socket.has_followed = follower.stream_id, True
        self._followers.setdefault(follower.stream_id, {})[follower.identity] = follower
        self.wake_soon(follower.stream_id)

    def reply(self, socket: SocketId, text: str) -> None:
        to = self._sockets[socket]
        to.unsent += len(text)
        if to.unsent > MAX_UNSENT:
            to.cut()
        else:
            to.outgoing.put_nowait(text)

    def push(self, followers: Sequence[Follower], messages: Sequence[Message]) -> None:
        for follower, text, after in messages:
            self.reply(follower.socket, text)
            if after:
                self._followers[follower.stream_id][follower.identity] = after
            else:
                self._drop(follower)

    def wake_soon(self, stream_id: StreamId) -> None:
        """From any thread. The request that has committed is answered first."""
        if self._loop and stream_id in self._followers and stream_id not in self._waking:
            self._waking.add(stream_id)
            with suppress(RuntimeError):  # The server is stopping.
                self._loop.call_soon_threadsafe(self._wake_and_rest, stream_id)

    def look_for_other_writers(self) -> None:
        """Another process may have committed on the same store, or revoked a key."""
        store = self._runtime.store
        if isinstance(store.table, SqliteTable):
            wrote, self._others_wrote = self._others_wrote, store.table.commits_by_others()
            if wrote == self._others_wrote:
                return
        seen, self._seen = self._seen, {}
        for stream_id in list(self._followers):
            keys = {
                f.credential for f in self.followers(stream_id) if isinstance(f.credential, str)
            }
            head = store.item(Key(stream_id, items.HEAD))
            self._seen[stream_id] = (
                head and head.version,
                all(store.item(Key(items.API_KEYS, k)) for k in keys),
            )
            if self._seen[stream_id] != seen.get(stream_id):
                self.wake_soon(stream_id)

    def _wake_and_rest(self, stream_id: StreamId, has_rested: bool = False) -> None:
        if has_rested:
            self._resting.remove(stream_id)
        if stream_id in self._waking and stream_id not in self._resting:
            started = time.perf_counter()
            self._wake(stream_id)
            self._resting.add(stream_id)
            rest = (time.perf_counter() - started) * _REST
            asyncio.get_running_loop().call_later(rest, self._wake_and_rest, stream_id, True)

    def _wake(self, stream_id: StreamId) -> None:
        self._waking.discard(stream_id)
        try:
            subscriber.wake(self._runtime, self, stream_id)
        except Exception as error:
            log_failure("live updates failed", error, stream=stream_id)
            asyncio.get_running_loop().call_later(_RETRY_SECONDS, self.wake_soon, stream_id)

    def _drop(self, follower: Follower) -> None:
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
            socket.unsent -= len(text)
