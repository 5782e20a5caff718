"""One request through one operation. The checks run in order: credential, stream, role, shape."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import unquote

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2

from atua_api.http.parsing import address_of, bearer_of, json_body
from atua_api.operations import commands, dry_runs
from atua_api.operations.declaring import Operation, Request, call
from atua_api.service import access, cycle, receipts, refused_files
from atua_api.service.runtime import Runtime
from atua_api.service.visits import Ticket, Visit, Who
from atua_api.service.work import Work
from atua_engine.errors import Code, Invalid, Refusal
from atua_engine.model import Input, Json, Model
from atua_engine.validation import validated

# A first poll has no cursor yet. A blank filter is refused, since it would select everything.
_BLANK_IS_DEFAULT = ("after", "limit", "format")


class NoBody(Input):
    pass


class Rehearsal(Input):
    dry_run: bool = False
    preview: str | None = None


_FOR_REAL = Rehearsal.model_construct()


def dispatch(
    runtime: Runtime, operation: Operation, event: APIGatewayProxyEventV2, path: dict[str, str]
) -> Response[Any]:
    # API Gateway has put the headers' names into lower case.
    headers, query = event.get("headers") or {}, event.query_string_parameters
    key = headers.get("idempotency-key") if operation.has_body else None
    given: Json = {name: unquote(part) for name, part in path.items()}
    address = address_of(event["requestContext"]["http"].get("sourceIp", ""))
    given["request"] = Request(runtime, headers, key, bearer_of(headers), address)
    visit = _admit(runtime, operation, headers, given)
    rehearsal = _rehearsal(operation, query) if query else _FOR_REAL
    if model := operation.parameters.get("query"):
        meant = {key: text for key, text in query.items() if text or key not in _BLANK_IS_DEFAULT}
        given["query"] = validated(model.model_validate, meant)
    document = json_body(event) if operation.has_body else None
    if operation.has_body:
        given["body"] = _body(operation, visit, document)
    if not refused_files.brings_a_file(document):
        return _carry_out(operation, visit, given, path, rehearsal)
    # Strangers share a publishable key, and an API key serves the hosts of many matches.
    stream_id = visit.head.id if visit else ""
    with refused_files.counting(runtime, bearer_of(headers) or "", address, stream_id):
        return _carry_out(operation, visit, given, path, rehearsal)


def _carry_out(
    operation: Operation,
    visit: Visit | None,
    given: Json,
    path: Iterable[str],
    rehearsal: Rehearsal,
) -> Response[Any]:
    request: Request = given["request"]
    runtime, headers, key = request.runtime, request.headers, request.idempotency_key
    if visit is None:
        answer = call(operation.handler, None, given)
    elif not operation.is_command:
        answer = cycle.read(visit, lambda current: commands.ask(operation, current, given))
    elif rehearsal.dry_run:
        answer = cycle.read(visit, lambda current: dry_runs.rehearse(operation, current, given))
    else:
        ticket = visit.ticket
        assert ticket
        acting_for = (ticket.as_person or "", *filter(None, [ticket.as_host]))
        aim = (operation.name, *(given[name] for name in path), *acting_for)
        body = given.get("body") or NoBody()
        request_key = receipts.request_key(runtime, ticket.credential, key, body, *aim)

        def plan(current: Visit) -> Work:
            if rehearsal.preview is not None:
                dry_runs.require_as_previewed(operation, current, given, rehearsal.preview)
            return commands.plan(operation, current, given)

        done = cycle.execute(visit, plan, request_key)
        if operation.has_minimal_answer and _prefers_minimal(headers):
            return Response(204, body="", headers={"Preference-Applied": "return=minimal"})
        answer = operation.answer(done)
    return _response(operation, answer, headers)


def _admit(
    runtime: Runtime, operation: Operation, headers: Mapping[str, str], given: Json
) -> Visit | None:
    """Returns the visit, if the operation works in a stream. An owner's key is added to `given`."""
    who, noun = operation.who, operation.noun
    if who in (Who.PUBLIC, Who.CLAIMANT, Who.ANYBODY_KNOWN):
        return None
    credential = access.authenticate(runtime, bearer_of(headers))
    as_person, as_host = headers.get("atua-player"), headers.get("atua-host")
    if noun is None:
        as_spectator = as_person is not None and as_person.strip() in ("", "spectator")
        if as_host is not None or as_spectator:
            raise Refusal(Code.FORBIDDEN, "Only the API key itself can do this, as nobody else.")
        creates = who is Who.CREATOR
        given["api_key"] = access.require_key(runtime, credential, publishable_too=creates)
        return None
    stream_id, permit = given[f"{noun}_id"], operation.check_caller
    ticket = Ticket(credential, stream_id, as_person, as_host, who, permit, noun)
    return cycle.enter(runtime, ticket._replace(needs_game=operation.needs_game))


def _rehearsal(operation: Operation, query: Mapping[str, str]) -> Rehearsal:
    if operation.has_dry_run:
        # A misspelt parameter is refused here, since the command would otherwise be carried out.
        return validated(Rehearsal.model_validate, query)
    for name in Rehearsal.model_fields:
        if name in query:
            raise Invalid({f"/{name}": "must be left out, since this operation has no dry run"})
    return _FOR_REAL


def _body(operation: Operation, visit: Visit | None, document: object) -> Input:
    if operation.body_for and visit:
        return validated(operation.body_for(visit, document), document)
    model: type[Input] = operation.parameters.get("body", NoBody)
    return validated(model.model_validate, document)


def _prefers_minimal(headers: Mapping[str, str]) -> bool:
    """Returns whether the header Prefer (RFC 7240) lists `return=minimal`."""
    wishes = "".join(headers.get("prefer", "").lower().replace('"', "").split()).split(",")
    return any(wish.partition(";")[0] == "return=minimal" for wish in wishes)


def _response(
    operation: Operation, answer: Model | Response[Any] | None, headers: Mapping[str, str]
) -> Response[Any]:
    if not isinstance(answer, Model):
        return answer or Response(204, body="")
    body = answer.model_dump_json()
    if not operation.has_etag:
        return Response(operation.status, "application/json", body)
    # The tag is a hash of the answer, since the stream's version would betray secret actions.
    etag = f'"{hashlib.sha256(body.encode()).hexdigest()[:32]}"'
    known = headers.get("if-none-match", "").split(",")
    if {etag, "*"} & {tag.strip().removeprefix("W/") for tag in known}:
        return Response(304, body="", headers={"ETag": etag})
    return Response(200, "application/json", body, {"ETag": etag})
