"""API Gateway's WebSocket API: a socket opens, says something, or closes."""

import base64
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from atua_api.bootstrap import wiring
from atua_api.handlers.batches import succeeds
from atua_api.live import subscriber
from atua_api.live.switchboard import SocketId
from atua_api.telemetry import measure, request_id


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, int]:
    request, wired = event["requestContext"], wiring()
    request_id.set(request["requestId"])
    socket = SocketId(request["connectionId"])

    def work() -> None:
        if request["eventType"] == "CONNECT":
            wired.board.connect(socket)
        elif request["eventType"] == "DISCONNECT":
            wired.board.disconnect(socket)
        else:
            text = event.get("body") or ""
            raw = (
                base64.b64decode(text)
                if event.get("isBase64Encoded")
                else text.encode(errors="replace")
            )
            subscriber.receive(wired.runtime, wired.board, socket, raw)

    if succeeds(work, job=request["eventType"]):
        return {"statusCode": 200}
    measure("LiveFailures")
    return {"statusCode": 500}
