"""The API's calls, which the blocking and the asyncio client share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Generic, TypeVar
from urllib.parse import quote

from atua_client.retries import Call

Json = dict[str, Any]
R = TypeVar("R")  # What a call returns: JSON, or JSON to await.
Messages = TypeVar("Messages")  # An iterator of JSON objects, blocking or asynchronous.
V = TypeVar("V")


def external(id: object) -> str:
    """Returns the name by which the API finds a player or host from your own id for them."""
    return f"external:{id}"


def stream_of(event: Json) -> str:
    """Returns the id of the match or season that an inbox's event belongs to."""
    return str(event.get("match_id") or event["season_id"])


def position(event_id: str) -> tuple[int, ...]:
    """Returns a key by which the events of one feed sort in order.

    Its first number is the same in every feed, and rises whenever everybody is told something.
    """
    return tuple(int(part) for part in event_id.split("_")[1:])


def _in_path(part: str) -> str:
    return quote(part, safe=":").replace(".", "%2E")


class Stream(Generic[V]):
    """A match or a season. To read or change it, choose a viewer with an `as_…` method."""

    def __init__(self, id: str, viewer: Callable[[str, Mapping[str, str]], V]) -> None:
        self.id, self._viewer = id, viewer

    def as_player(self, player: str) -> V:
        """Returns the viewer for a player or member, named by their id or by `external(…)`."""
        return self._viewer(self.id, {"player": player})

    def as_host(self, host: str, *, for_player: str | None = None) -> V:
        """Returns the viewer for a host's id or `external(…)`, acting `for_player` if given."""
        player = {} if for_player is None else {"player": for_player}
        return self._viewer(self.id, {"host": host, **player})

    def as_spectator(self) -> V:
        return self._viewer(self.id, {"player": "spectator"})

    def as_key(self) -> V:
        """Returns the credential's own viewer. An API key sees every secret, so keep it private."""
        return self._viewer(self.id, {})


class OwnerCalls(ABC, Generic[R, Messages]):
    @abstractmethod
    def _send(self, call: Call) -> R: ...

    @abstractmethod
    def _messages(
        self, id: str, whom: Mapping[str, str], after: Callable[[], str | None]
    ) -> Messages: ...

    @abstractmethod
    def _pages(self, fetch: Callable[..., R], after: str | None = None) -> Messages: ...

    def call(self, method: str, path: str, body: Any = None, **query: Any) -> R:
        """Makes any call of the API."""
        return self._send(Call(method, path, body, query))

    def games(self) -> R:
        return self.call("GET", "/v1/games", limit=200)

    def matches(self, **filters: Any) -> Messages:
        return self._pages(partial(self.call, "GET", "/v1/matches", **filters))

    def seasons(self, **filters: Any) -> Messages:
        return self._pages(partial(self.call, "GET", "/v1/seasons", **filters))

    def create_match(self, game: str, *, idempotency_key: str | None = None, **options: Any) -> R:
        body = {"game": game, **options}
        return self._send(Call("POST", "/v1/matches", body, idempotency_key=idempotency_key))

    def create_season(self, name: str, *, idempotency_key: str | None = None, **options: Any) -> R:
        body = {"name": name, **options}
        return self._send(Call("POST", "/v1/seasons", body, idempotency_key=idempotency_key))


class ViewerCalls(Generic[R, Messages]):
    """One viewer of one match or season."""

    def __init__(self, atua: OwnerCalls[R, Messages], id: str, whom: Mapping[str, str]) -> None:
        self._atua, self.id, self._whom = atua, id, whom
        self.path = f"/v1/{'seasons' if id.startswith('s_') else 'matches'}/{_in_path(id)}"

    def call(
        self,
        method: str,
        path: str = "",
        body: Any = None,
        *,
        idempotency_key: str | None = None,
        **query: Any,
    ) -> R:
        """Makes any call under the match or season, such as `call("POST", "start")`."""
        headers = {f"Atua-{role.title()}": quote(who, safe=":") for role, who in self._whom.items()}
        where = f"{self.path}/{path}".rstrip("/")
        return self._atua._send(Call(method, where, body, query, headers, idempotency_key))

    def view(self) -> R:
        return self.call("GET")

    def briefing(self) -> R:
        return self.call("GET", "briefing")

    def events(self, after: str | None = None) -> Messages:
        return self._atua._pages(partial(self.call, "GET", "events"), after)

    def link(self) -> R:
        return self.call("GET", "link")

    def act(self, action: Json) -> R:
        return self.call("POST", "actions", action)

    def send(
        self,
        offer: Json,
        filled: Json,
        *,
        dry_run: bool = False,
        preview: str | None = None,
        idempotency_key: str | None = None,
    ) -> R:
        """Sends one of a briefing's actions or controls. Its fixed fields need not be filled in.

        Given the `preview` token of a dry run, the call is refused if its effect has changed since.
        """
        fields = offer["schema"]["properties"]
        body = filled | {name: field["const"] for name, field in fields.items() if "const" in field}
        path = re.sub(r"\{(\w+)\}", lambda name: _in_path(body.pop(name[1])), offer["path"])
        method = offer.get("method", "POST")
        query = {"dry_run": "true" if dry_run else None, "preview": preview}
        sent = None if method == "DELETE" else body
        return self.call(method, path, sent, idempotency_key=idempotency_key, **query)


class InboxCalls(Generic[R, Messages]):
    def __init__(self, atua: OwnerCalls[R, Messages], name: str) -> None:
        self._atua = atua
        self.name, self.path = name, f"/v1/inboxes/{_in_path(name)}"

    def open(self, scope: str = "all") -> R:
        """Creates the inbox unless it exists. It collects the events from then on."""
        return self._atua.call("PUT", self.path, {"scope": scope})

    def fetch(self, limit: int = 100) -> R:
        return self._atua.call("GET", f"{self.path}/events", limit=limit)

    def ack(self, event: Json) -> R:
        """Acknowledges an event, and those before it in its match or season."""
        through = {stream_of(event): event["id"]}
        return self._atua.call("POST", f"{self.path}/ack", {"through": through})

    def delete(self) -> R:
        return self._atua.call("DELETE", self.path)
