"""What a careless or hostile caller can repeat at will. Each load aims at a loopback port."""

import json
import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from itertools import count
from typing import Any

# A client masks each frame, and a mask of zeros leaves the payload as it is.
_MASK = bytes(4)
UNFINISHED_TEXT = b"\x01\x80" + _MASK
EMPTY_CONTINUATION = b"\x00\x80" + _MASK
PING = b"\x89\xfd" + _MASK + bytes(125)

# It goes on until the function that it is given says to stop, or until it is cut.
Load = Callable[[int, Callable[[], bool]], None]


def open_socket(port: int) -> socket.socket:
    opened = socket.create_connection(("127.0.0.1", port), timeout=20)
    opened.sendall(
        b"GET /v1/live HTTP/1.1\r\nHost: a\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
    )
    if b" 101 " not in opened.recv(1000):
        raise ConnectionError
    return opened


def text_frame(message: object) -> bytes:
    """For a message of 126 to 65,535 bytes, whose length takes two bytes."""
    text = json.dumps(message).encode()
    return b"\x81\xfe" + len(text).to_bytes(2) + _MASK + text


def frames(first: bytes, repeated: bytes) -> Load:
    def load(port: int, goes_on: Callable[[], bool]) -> None:
        with closing(open_socket(port)) as flood:
            flood.settimeout(1)
            flood.sendall(first)
            while goes_on():
                flood.sendall(repeated * (2**16 // len(repeated)))

    return load


def messages(message: object, *, new_sockets: bool = False) -> Load:
    """Sends without waiting for answers. With `new_sockets` it keeps up to 100 sockets open."""
    frame = text_frame(message)

    def load(port: int, goes_on: Callable[[], bool]) -> None:
        opened = [open_socket(port)]
        try:
            while goes_on() and len(opened) <= 100:
                opened[-1].sendall(frame * (1 if new_sockets else 5))
                if not opened[-1].recv(2**20):
                    return
                if new_sockets:
                    opened.append(open_socket(port))
        finally:
            for each in opened:
                each.close()

    return load


def requests(
    method: str,
    path: Callable[[int], str],
    token: str,
    body: Callable[[int], Any],
    headers: Callable[[int], dict[str, str]] = lambda _: {},
) -> Load:
    """`path`, `body` and `headers` are given the number of the request."""
    numbers = count()

    def load(port: int, goes_on: Callable[[], bool]) -> None:
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            while goes_on():
                number = next(numbers)
                sent = None if method == "GET" else json.dumps(body(number))
                connection.request(
                    method,
                    path(number),
                    sent,
                    {"Authorization": f"Bearer {token}"} | headers(number),
                )
                connection.getresponse().read()

    return load


def repeat(load: Load, port: int, until: float) -> None:
    """Connects again whenever it is cut, until that time on the monotonic clock."""
    while time.monotonic() < until:
        with suppress(OSError, HTTPException):
            load(port, lambda: time.monotonic() < until)
