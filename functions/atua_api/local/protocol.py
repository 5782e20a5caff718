"""uvicorn's HTTP protocol, with the bounds that API Gateway keeps on AWS."""

from asyncio import TimerHandle, Transport
from http import HTTPStatus

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from atua_api.http import problems
from atua_api.http.app import COMMON_HEADERS
from atua_engine.errors import Code, Refusal

MAX_HEAD = 16 * 1024
HEAD_TIMEOUT = 30
# A request's `scope["state"]` has this key once all of its body has arrived.
HAS_ARRIVED = "has_arrived"
_LINGER_SECONDS = 5


def last_answer(refusal: Refusal) -> tuple[HTTPStatus, dict[str, str], bytes]:
    """Returns the status, headers and body that refuse a request and close its connection."""
    answer = problems.answer(refusal)
    body = str(answer.body).encode()
    headers = {
        **COMMON_HEADERS,
        **answer.headers,
        "Content-Length": len(body),
        "Connection": "close",
    }
    return HTTPStatus(answer.status_code), {k: str(v) for k, v in headers.items()}, body


class BoundedProtocol(HttpToolsProtocol):
    """Limits the size of a request's head and of a body's trailer, which the parser buffers."""

    _kept = 0
    _refused = False
    _timer: TimerHandle | None = None

    def connection_made(self, transport: Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._close_in(self.timeout_keep_alive)
        # uvicorn reads on after each answer, however many requests are in line already.
        read_on = self.flow.resume_reading
        self.flow.resume_reading = lambda: None if self.pipeline else read_on()  # type: ignore[method-assign]

    def connection_lost(self, exc: Exception | None) -> None:
        self._close_in(None)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        while data and not self._refused and self._is_mine():
            room = MAX_HEAD - self._kept
            if room <= 0:
                return self._refuse()
            part, data = data[:room], data[room:]
            self._kept += len(part)
            super().data_received(part)
        if self._kept and not self._timer and self._is_mine():
            self._close_in(HEAD_TIMEOUT)
        return None

    def eof_received(self) -> bool:  # type: ignore[override]
        """Keeps the connection open for one more answer, if that request has arrived whole."""
        last = self.cycle
        if last is None or last.response_complete or last.more_body or self.pipeline:
            return False
        last.keep_alive = False
        return True

    def on_headers_complete(self) -> None:
        self._progress()
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._progress()
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._progress()
        self.scope["state"][HAS_ARRIVED] = True
        super().on_message_complete()

    def _is_mine(self) -> bool:
        """Returns False once the connection is closing, or has become a WebSocket."""
        return not self.transport.is_closing() and self.transport.get_protocol() is self

    def _progress(self) -> None:
        self._kept = 0
        self._close_in(None)

    def _close_in(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(seconds, self.transport.close) if seconds else None

    def _refuse(self) -> None:
        detail = f"The request line and the headers can have {MAX_HEAD} bytes together."
        status, headers, body = last_answer(Refusal(Code.HEAD_TOO_LARGE, detail))
        lines = [f"HTTP/1.1 {status.value} {status.phrase}"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        self.transport.write("\r\n".join([*lines, "", ""]).encode() + body)
        # Closing with input unread would reset the connection before the answer had been read.
        self._refused = True
        self._close_in(_LINGER_SECONDS)
