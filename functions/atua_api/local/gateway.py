"""What API Gateway does on AWS: turn a request into an event for the HTTP handler."""

import asyncio
import base64
import secrets
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

from aws_lambda_powertools.utilities.typing import LambdaContext

from atua_api.handlers import http
from atua_api.http.parsing import MAX_BODY, bearer_of
from atua_api.local import accounts
from atua_api.local.connection import Connection
from atua_api.local.protocol import HAS_ARRIVED, last_answer
from atua_api.service.runtime import Runtime
from atua_engine.errors import Code, Refusal

BODY_TIMEOUT = 30
_text = partial(bytes.decode, errors="replace")


class LocalContext(LambdaContext):
    """A Lambda context that never runs out of time."""

    def __init__(self) -> None:
        self._aws_request_id = secrets.token_hex(16)

    @staticmethod
    def get_remaining_time_in_millis() -> int:
        return 900_000


def event(
    method: str,
    path: str,
    query: str,
    headers: Mapping[str, str],
    body: bytes,
    ip: str = "",
) -> dict[str, Any]:
    """Returns a request as an event in API Gateway's payload format 2.0."""
    return {
        "version": "2.0",
        "routeKey": "$default",
        "rawPath": path,
        "rawQueryString": query,
        "headers": {name.lower(): value for name, value in headers.items()},
        "queryStringParameters": _joined(parse_qsl(query, keep_blank_values=True)),
        "requestContext": {
            "http": {"method": method, "path": path, "sourceIp": ip},
            "stage": "$default",
        },
        "body": base64.b64encode(body).decode(),
        "isBase64Encoded": True,
    }


async def application(
    runtime: Runtime,
    scope: Mapping[str, Any],
    receive: Callable[[], Awaitable[Mapping[str, Any]]],
    send: Callable[[Any], Awaitable[None]],
) -> None:
    """An ASGI application."""
    connection: Connection = scope["state"]["connection"]
    sent = _joined([(_text(name), _text(value)) for name, value in scope["headers"]])
    acting_for = sent.get("atua-player") or sent.get("atua-host")
    caller = accounts.by_credential(runtime, bearer_of(sent), acting_for)
    connection.caller = caller or accounts.by_address(scope["client"])
    body, more = b"", True
    # Most requests have arrived whole by now, and a timer would only slow them.
    is_arriving = HAS_ARRIVED not in scope["state"]
    try:
        async with asyncio.timeout(BODY_TIMEOUT) if is_arriving else nullcontext():
            while more and len(body) <= MAX_BODY:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return None
                body, more = body + message["body"], message["more_body"]
                connection.keep(len(body))
    except TimeoutError:
        late = Refusal(Code.TOO_SLOW, f"A body must arrive within {BODY_TIMEOUT} seconds.")
        return await _respond(send, *last_answer(late))

    path, query = _text(scope["raw_path"]), _text(scope["query_string"])
    ip = scope["client"][0] if scope["client"] else ""
    request = event(scope["method"], path, query, sent, body, ip)
    with suppress(ConnectionError):
        answer = await connection.in_turn(
            connection.caller, lambda: http.handler(request, LocalContext())
        )
        content = answer["body"].encode()
        if answer.get("isBase64Encoded"):
            content = base64.b64decode(content)
        await _respond(send, answer["statusCode"], answer["headers"], content)
    return None


async def _respond(
    send: Callable[[Any], Awaitable[None]], status: int, headers: dict[str, str], body: bytes
) -> None:
    if status not in (204, 304):
        headers = {"Content-Length": str(len(body))} | headers  # An answer to HEAD brings its own.
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
    await send({"type": "http.response.body", "body": body})


def _joined(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for name, value in pairs:
        values.setdefault(name, []).append(value)
    return {name: ",".join(repeated) for name, repeated in values.items()}
