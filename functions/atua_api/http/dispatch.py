"""One request through one operation: credential, match, role, shape, and then its function."""

import hashlib
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

from atua_api.http.calls import Call, ClaimCall, MatchCall, OwnerCall, StreamCall
from atua_api.http.operations import Operation
from atua_api.http.parsing import bearer_of, json_body, validated
from atua_api.service import access, cycle
from atua_api.service.access import Claim
from atua_api.service.runtime import Runtime
from atua_api.store.matches import MatchHead
from atua_api.store.seasons import SeasonHead
from atua_engine.game import Action, Entry
from atua_engine.game.shapes import HostAction
from atua_engine.match import host_actions
from atua_engine.model import Input, Model, StreamId

# A first poll has no cursor yet. A blank filter is refused, since it would select everything.
_BLANK_IS_DEFAULT = ("after", "limit", "format")


class NoBody(Input):
    pass


def dispatch(
    runtime: Runtime, operation: Operation, event: APIGatewayProxyEventV2, path: dict[str, str]
) -> Response[Any]:
    call = _admit(runtime, operation, event, {name: unquote(part) for name, part in path.items()})
    arguments = {}
    if query := operation.takes("query"):
        given = {
            name: value
            for name, value in event.query_string_parameters.items()
            if value or name not in _BLANK_IS_DEFAULT
        }
        arguments["query"] = validated(query.model_validate, given)
    if operation.has_body:
        document = json_body(event)
        body = validated(_validator(operation.takes("body") or NoBody, call, document), document)
        if operation.takes("body"):
            arguments["body"] = body

    answer: Model | Response[Any] | None = operation.handler(call, **arguments)
    if isinstance(answer, Model):
        return json_response(answer, operation.status)
    return answer or Response(operation.status, body="")


def json_response(answer: Model, status: int = 200) -> Response[str]:
    return Response(status, "application/json", answer.model_dump_json())


def unless_known(call: Call, answer: Model) -> Response[str]:
    """304 for a caller who has this answer already."""
    response = json_response(answer)
    # A hash of the answer: the stream's version would betray the others' secret actions.
    etag = f'"{hashlib.sha256(str(response.body).encode()).hexdigest()[:32]}"'
    known = call.headers.get("if-none-match", "").split(",")
    if {etag, "*"} & {tag.strip().removeprefix("W/") for tag in known}:
        response = Response(304, body="")
    response.headers["ETag"] = etag
    return response


def _admit(
    runtime: Runtime, operation: Operation, event: APIGatewayProxyEventV2, path: dict[str, str]
) -> Call:
    headers, who = event.headers, operation.who
    key = headers.get("idempotency-key") if operation.has_body else None
    if who == "public":
        return Call(runtime, path, headers, key)

    credential = access.authenticate(runtime, bearer_of(headers))
    if who == "owner" or who == "creator":
        api_key = access.require_key(runtime, credential, publishable_too=who == "creator")
        return OwnerCall(runtime, path, headers, key, api_key)

    as_player = headers.get("atua-player")
    is_match = "match_id" in path
    stream_id, kind = (path["match_id"], MatchHead) if is_match else (path["season_id"], SeasonHead)
    claim = Claim(credential, StreamId(stream_id), who, as_player and as_player.strip(), kind)
    if operation.admits_itself:
        return ClaimCall(runtime, path, headers, key, claim)
    visit = cycle.enter(runtime, claim)
    return (MatchCall if is_match else StreamCall)(runtime, path, headers, key, visit)


def _validator(model: type[Input], call: Call, document: object) -> Callable[[Any], Input]:
    """An action and a roster entry have the shape that the match's game gives them."""
    if isinstance(call, MatchCall) and model is Action:
        return call.visit.head.match.rules.shapes.any_action.validate_python
    if isinstance(call, MatchCall) and model is HostAction:
        host_actions.require_some(call.visit.head.match)
        return call.visit.head.match.rules.shapes.any_host_action.validate_python
    names_a_member = isinstance(document, dict) and "member_id" in document
    if (
        isinstance(call, MatchCall)
        and model is Entry
        and call.visit.head.season_id
        and names_a_member
    ):
        from atua_engine.season.matches import SeatForMember

        return SeatForMember.model_validate
    if isinstance(call, MatchCall) and model is Entry:
        return call.visit.head.match.rules.shapes.entry.model_validate
    return model.model_validate
