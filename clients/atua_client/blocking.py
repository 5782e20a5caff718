"""The client whose calls block."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Self

import httpx
from websockets.sync.client import connect

from atua_client import live
from atua_client.calls import InboxCalls, Json, OwnerCalls, Stream, ViewerCalls
from atua_client.problems import Unreachable
from atua_client.retries import Call, Tries


class Atua(OwnerCalls[Json, Iterator[Json]]):
    def __init__(
        self,
        url: str,
        key: str,
        *,
        patience: float = 60,
        most_tries: int | None = None,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        """Makes a client for the Atua at `url`. `key` is an API key or a token.

        A call that gets no answer is retried for `patience` seconds, up to `most_tries` tries.
        """
        self._key, self._limits = key.strip(), (patience, most_tries)
        headers = {"Authorization": f"Bearer {self._key}"}
        self._http = httpx.Client(base_url=url.strip(), headers=headers, transport=transport)

    def stream(self, id: str) -> "Stream[Viewer]":
        """Returns a match or a season."""
        return Stream(id, partial(Viewer, self))

    def inbox(self, name: str) -> "Inbox":
        return Inbox(self, name)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, call: Call) -> Json:
        tries = Tries(call, *self._limits)
        while True:
            try:
                verdict = tries.verdict(self._http.send(tries.request(self._http)))
            except httpx.TransportError as error:
                verdict = tries.verdict(error)
            if verdict is not None:
                return verdict
            time.sleep(tries.pause())

    def _pages(self, fetch: Callable[..., Json], after: str | None = None) -> Iterator[Json]:
        while True:
            page = fetch(after=after)
            yield from page["data"]
            if not page["has_more"]:
                return
            after = page["next_cursor"]

    def _messages(
        self, id: str, whom: Mapping[str, str], after: Callable[[], str | None]
    ) -> Iterator[Json]:
        """Yields a socket's messages for ever, and an empty message before each reconnection."""
        while True:
            with (
                suppress(*live.DROPPED),
                connect(self.call("GET", "/v1/live")["url"], logger=live.LOGGER) as socket,
            ):
                socket.send(live.follow_message(id, self._key, whom, after()))
                while True:
                    try:
                        text = socket.recv(live.QUIET_SECONDS)
                    except TimeoutError:
                        socket.send(live.PING)
                        text = socket.recv(live.QUIET_SECONDS)
                    yield live.parse(text)
            time.sleep(live.RECONNECT_SECONDS)
            yield {"type": None}


class Viewer(ViewerCalls[Json, Iterator[Json]]):
    def follow(self, after: str = "") -> Iterator[Json]:
        """Yields an update at once and after each change. Each event after `after` comes once."""

        def cursor() -> str:
            return after

        for message in self._atua._messages(self.id, self._whom, cursor):
            if message["type"] == "stale":
                missed = list(self.events(after))
                message = live.as_update(self.id, missed, self.view(), self.briefing())
            if message["type"] == "update":
                update = live.without_seen_events(message, after)
                after = update["next_cursor"]
                yield update


class Inbox(InboxCalls[Json, Iterator[Json]]):
    def drain(self) -> Iterator[Json]:
        """Yields the events that are waiting.

        Each is acknowledged when the next is asked for, so a crash repeats one and loses none.
        """
        while events := self.fetch()["data"]:
            for event in events:
                yield event
                self.ack(event)

    def __iter__(self) -> Iterator[Json]:
        """Drains the inbox whenever it gains events, for ever."""
        for _ in self._atua._messages(f"inbox:{self.name}", {}, lambda: None):
            with suppress(Unreachable):
                yield from self.drain()
