"""One connection, standing between its socket and uvicorn.

To the socket it is a protocol, and to uvicorn a transport. So it can hand the input over in the
caller's turns, and count what the connection holds, for HTTP and WebSockets alike.
"""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar, cast

from atua_api.local import accounts
from atua_api.local.memory import Memory
from atua_api.local.protocol import BoundedProtocol
from atua_api.local.turns import Account, Turns

T = TypeVar("T")

# This many bytes of the smallest WebSocket frames take one slice to parse.
_INPUT_IN_A_TURN = 1024
# The objects of an open connection, and the most that a request's head can add to them.
_BYTES_OF_ANY_CONNECTION = 32 * 1024
SECONDS_WITHOUT_READING = 10


class Connection(asyncio.Protocol):
    def __init__(self, turns: Turns, memory: Memory, **for_uvicorn: Any) -> None:
        self._turns, self._memory = turns, memory
        for_uvicorn["app_state"] = {"connection": self}
        self._protocol: asyncio.Protocol = BoundedProtocol(**for_uvicorn)
        self._unread = bytearray()
        self._wants_input = True
        # A whole request earns the next one a first look without waiting, to see whose it is.
        self._may_skip_the_line = True
        self._reading: asyncio.Future[None] | None = None
        self._working: asyncio.Future[Any] | None = None
        self._watchdog: asyncio.TimerHandle | None = None
        self._kept = self._since_last_request = self._written = 0
        self.most_between_requests: int | None = None
        """If set, the connection is cut once it sends this many bytes without making a request."""

    # For the application

    async def in_turn(self, caller: Account, work: Callable[[], T]) -> T:
        """Runs one request. Raises `ConnectionError` if the caller hangs up first."""
        if self.is_closing():
            raise ConnectionError
        self.caller = caller
        self._working = self._turns.take(caller, work)
        try:
            return cast(T, await self._working)
        except asyncio.CancelledError:
            if self.is_closing():
                raise ConnectionError from None
            raise
        finally:
            self._working = None
            self._may_skip_the_line, self._since_last_request = True, 0
            self.keep(0)

    def keep(self, size: int) -> None:
        """Counts a request's body as held until the request is answered."""
        if size != self._kept:
            self._kept = size
            self._count()

    @property
    def unsent(self) -> int:
        return self._socket.get_write_buffer_size()

    # For the socket

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._socket = cast(asyncio.Transport, transport)
        self._socket.set_write_buffer_limits(0)  # Then `resume_writing` says when all is sent.
        self.caller = accounts.by_address(transport.get_extra_info("peername"))
        self._protocol.connection_made(cast(asyncio.Transport, self))
        self._count()

    def data_received(self, data: bytes) -> None:
        self._unread += data
        if self._may_skip_the_line and self._wants_input and not self._reading:
            self._may_skip_the_line = False
            self._hand_over()
        if self._unread:
            self._socket.pause_reading()
            self._count()
            self._read_on()

    def eof_received(self) -> bool | None:
        return self._protocol.eof_received()

    def resume_writing(self) -> None:
        self._count()

    def connection_lost(self, error: Exception | None) -> None:
        for waiting in (self._reading, self._working, self._watchdog):
            if waiting:
                waiting.cancel()
        self._unread.clear()
        self._memory.forget(self)
        self._protocol.connection_lost(error)

    # For uvicorn

    def write(self, data: bytes) -> None:
        self._socket.write(data)
        self._written += len(data)
        if self.unsent:
            self._count()
            if self._watchdog is None:
                self._watch(sent_before=-1)

    def pause_reading(self) -> None:
        self._wants_input = False

    def resume_reading(self) -> None:
        self._wants_input = True
        if self._unread:
            self._read_on()

    def get_protocol(self) -> asyncio.Protocol:
        return self._protocol

    def set_protocol(self, protocol: asyncio.Protocol) -> None:
        self._protocol = protocol

    def get_extra_info(self, name: str, default: object = None) -> Any:
        return self._socket.get_extra_info(name, default)

    def is_closing(self) -> bool:
        return self._socket.is_closing()

    def close(self) -> None:
        self._socket.close()

    def abort(self) -> None:
        self._socket.abort()

    def _read_on(self) -> None:
        if self._wants_input and not self._reading and not self.is_closing():
            self._reading = self._turns.take(self.caller, self._hand_over)
            self._reading.add_done_callback(self._after_reading)

    def _after_reading(self, reading: "asyncio.Future[None]") -> None:
        self._reading = None
        if not reading.cancelled() and reading.exception():
            self.abort()
        elif self._unread:
            self._read_on()
        else:
            self._socket.resume_reading()
            self._count()

    def _hand_over(self) -> None:
        part = bytes(self._unread[:_INPUT_IN_A_TURN])
        del self._unread[:_INPUT_IN_A_TURN]
        self._since_last_request += len(part)
        if self.most_between_requests and self._since_last_request > self.most_between_requests:
            self.abort()
        elif not self.is_closing():
            self._protocol.data_received(part)

    def _count(self) -> None:
        if not self.is_closing():
            held = _BYTES_OF_ANY_CONNECTION + len(self._unread) + self._kept + self.unsent
            self._memory.note(self, self.caller, held)

    def _watch(self, sent_before: int) -> None:
        """Cuts a peer who has stopped reading. Closing politely would wait for them for ever."""
        self._watchdog, sent = None, self._written - self.unsent
        if self.unsent and sent == sent_before:
            self.abort()
        elif self.unsent:
            loop = asyncio.get_running_loop()
            self._watchdog = loop.call_later(SECONDS_WITHOUT_READING, self._watch, sent)
