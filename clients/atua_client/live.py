"""The messages of the live WebSocket, for both the blocking and the asyncio client."""

import json
import logging
from collections.abc import Mapping

from websockets.exceptions import WebSocketException

from atua_client.calls import Json, position
from atua_client.problems import Problem, Unreachable

# A socket that is quiet for this long is pinged, and is dropped if it stays quiet as long again.
QUIET_SECONDS = 30
RECONNECT_SECONDS = 1
PING = json.dumps({"type": "ping"})
# At the level DEBUG, the library would log each frame with its credential and secrets.
LOGGER = logging.getLogger("atua_client.socket")
LOGGER.setLevel(logging.WARNING)
DROPPED = (OSError, WebSocketException, Unreachable)


class Dropped(OSError):
    """The socket has failed, and a new one should be opened."""


def follow_message(id: str, key: str, whom: Mapping[str, str], after: str | None = None) -> str:
    return json.dumps({"type": "follow", "id": id, "credential": key, **whom, "after": after})


def parse(text: str | bytes) -> Json:
    message: Json = json.loads(text)
    # A message without a type is API Gateway's report of a failure.
    if "type" not in message or message.get("status", 0) >= 500:
        raise Dropped
    if message["type"] == "problem":
        raise Problem(message)
    return message


def without_seen_events(update: Json, cursor: str | None) -> Json:
    """Returns the update with only the events after the cursor. On AWS an update can come twice."""
    events = [event for event in update["events"] if position(event["id"]) > position(cursor or "")]
    return update | {"events": events, "next_cursor": events[-1]["id"] if events else cursor}


def as_update(id: str, events: list[Json], view: Json, briefing: Json) -> Json:
    """Builds an update from fetched parts, in place of one that was too large for the socket."""
    return {"type": "update", "id": id, "events": events, "view": view, "briefing": briefing}
