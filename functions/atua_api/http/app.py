"""The routes on a Powertools resolver, and what every answer has in common."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote, unquote

from aws_lambda_powertools.event_handler import APIGatewayHttpResolver, Response
from aws_lambda_powertools.utilities.typing import LambdaContext

from atua_api.http import problems
from atua_api.http.dispatch import dispatch
from atua_api.http.operations import Operation
from atua_api.http.routes import play
from atua_api.service.runtime import Runtime
from atua_api.telemetry import logger
from atua_engine.errors import Refusal

# infra/template.yaml repeats the CORS values, because on AWS the gateway's replace these.
COMMON_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "ETag, Retry-After, Date",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}
PREFLIGHT_HEADERS = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
    "Access-Control-Allow-Headers": (
        "Authorization, Content-Type, Idempotency-Key, If-None-Match, Atua-Player"
    ),
    "Access-Control-Max-Age": "86400",
}
_PAGES_WITH_A_SLASH = ("/play/", "/docs/", "/health/")
_PARAMETER = re.compile(r"\{(\w+)\}")


class Api:
    """Powertools keeps the current event on its class: one request at a time in a process."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._resolver = APIGatewayHttpResolver()
        self._resolver.not_found(self._unrouted)
        self._operations: list[Operation] = []
        self._has_every_route = False
        self._add_new(play.routes.operations)

    def resolve(self, event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
        # API Gateway may have decoded the path, and Powertools' routes match only an encoded one.
        encoded = "/".join(
            quote(unquote(part), "", errors="replace") for part in event["rawPath"].split("/")
        )
        event = event | {"rawPath": encoded}
        method = event["requestContext"]["http"]["method"]
        if not self._has_every_route and not self._is_play(method, encoded):
            # Nearly every cold start is for play, and need not wait for the other routes.
            from atua_api.http.routes.every import OPERATIONS

            self._add_new(OPERATIONS)
            self._has_every_route = True
        if method == "HEAD":
            answer = self._head(event, context)
        else:
            answer = self._resolver.resolve(event, context)
        answer["headers"] = COMMON_HEADERS | answer["headers"]
        return answer

    def _head(self, event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
        request = event["requestContext"]
        as_get = request | {"http": request["http"] | {"method": "GET"}}
        answer = self._resolver.resolve(event | {"requestContext": as_get}, context)
        answer["headers"]["Content-Length"] = str(len(answer["body"].encode()))
        return answer | {"body": ""}

    def _is_play(self, method: str, path: str) -> bool:
        return any(op.method == method and _fits(op, path) for op in play.routes.operations)

    def _add_new(self, operations: Sequence[Operation]) -> None:
        for operation in operations:
            if operation not in self._operations:
                self._add(operation)

    def _add(self, operation: Operation) -> None:
        def route(**path: str) -> Response[Any]:
            event = self._resolver.current_event
            try:
                response = dispatch(self._runtime, operation, event, path)
            except Exception as error:
                response = problems.answer(error)
            # Reads and actions are nearly all of the traffic, and the access log counts them.
            is_routine = operation.method == "GET" or operation.who == "player"
            if response.status_code >= 400 or not is_routine:
                logger.info(operation.handler.__name__, extra={"status": response.status_code})
            return response

        rule = _PARAMETER.sub(r"<\1>", operation.path).replace(".", r"\.")
        self._resolver.route(rule, operation.method)(route)
        self._operations.append(operation)

    def _unrouted(self, _: Exception) -> Response[str]:
        event = self._resolver.current_event
        if event.http_method == "OPTIONS":
            return Response(204, body="", headers=dict(PREFLIGHT_HEADERS))
        if event.http_method == "GET" and event.path in _PAGES_WITH_A_SLASH:
            # Relative, so that it also holds behind a proxy at a sub-path.
            return Response(302, body="", headers={"Location": f"..{event.path.rstrip('/')}"})
        methods = ", ".join(
            operation.method.replace("GET", "GET, HEAD")
            for operation in self._operations
            if _fits(operation, event.path)
        )
        if not methods or event.http_method in methods.split(", "):
            return problems.answer(Refusal("not_found", "There is no such path. See /docs."))
        response = problems.answer(Refusal("method_not_allowed", f"This path takes {methods}."))
        response.headers["Allow"] = methods
        return response


def _fits(operation: Operation, path: str) -> bool:
    return bool(re.fullmatch(_PARAMETER.sub("[^/]+", operation.path), path))
