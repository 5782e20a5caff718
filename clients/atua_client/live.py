"""What a socket's messages mean, whichever way they are read."""

import json
import logging
from collections.abc import Mapping

from websockets.exceptions import WebSocketException

from atua_client.calls import Json, position
from atua_client.problems import Problem, Unreachable

# A socket that is quiet for this long is pinged, and after as long again it is given up.
QUIET_SECONDS = 30
RECONNECT_SECONDS = 1
PING = json.dumps({"type": "ping"})
# At the level DEBUG, the library would log each frame with its credential and secrets.
LOGGER = logging.getLogger("atua_client.socket")
LOGGER.setLevel(logging.WARNING)
DROPPED = (OSError, WebSocketException, Unreachable)


class Dropped(OSError):
    """The socket is of no more use, and another should be opened."""


def opening(id: str, key: str, whom: Mapping[str, str], after: str | None = None) -> str:
    return json.dumps({"type": "follow", "id": id, "credential": key, **whom, "after": after})


def understood(text: str | bytes) -> Json:
    message: Json = json.loads(text)
    if (
        "type" not in message or message.get("status", 0) >= 500
    ):  # API Gateway's failures have none.
        raise Dropped
    if message["type"] == "problem":
        raise Problem(message)
    return message


def unseen(update: Json, cursor: str | None) -> Json:
    """Keeps the events after the cursor, since after a fault on AWS an update can come twice."""
    events = [event for event in update["events"] if position(event["id"]) > position(cursor or "")]
    return update | {"events": events, "next_cursor": events[-1]["id"] if events else cursor}


def as_update(id: str, events: list[Json], view: Json, briefing: Json) -> Json:
    """Returns what was fetched in place of an update that was too large for the socket."""
    return {"type": "update", "id": id, "events": events, "view": view, "briefing": briefing}
