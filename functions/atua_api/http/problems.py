"""Every error code, its status, and its answer as an RFC 9457 problem."""

from http import HTTPStatus

from aws_lambda_powertools.event_handler import Response

from atua_api.store.table import Broken, TableError
from atua_api.telemetry import log_failure, request_id
from atua_engine.catalogue import BrokenGame
from atua_engine.errors import Invalid, Refusal
from atua_engine.model import Model, omitted_when_none

MEDIA_TYPE = "application/problem+json"
CODES: dict[str, tuple[int, str]] = {
    "malformed_json": (400, "The body is not JSON in UTF-8."),
    "unauthorized": (401, "The credential is missing, unknown, replaced or revoked."),
    "forbidden": (403, "The credential is valid here, but its role may not do this."),
    "not_found": (404, "It does not exist, or belongs to another match or owner."),
    "method_not_allowed": (405, "The path does not take this method."),
    "too_slow": (408, "A socket followed nothing in time."),
    "wrong_status": (409, "The match is not in a state for this."),
    "wrong_round": (409, "The request names another round than the one it can apply to."),
    "not_enough_players": (409, "Seats are still empty."),
    "match_full": (409, "No seat is free."),
    "name_taken": (409, "Somebody in the match has this name."),
    "external_id_taken": (409, "Somebody in the match has this external id."),
    "not_allowed": (409, "The game, its settings or a limit do not allow this."),
    "invalid_target": (409, "It names nobody in the match, or somebody whom it cannot."),
    "not_enough": (409, "The member does not hold that much."),
    "garnets_in_play": (409, "The garnets are in a match that is not yet settled."),
    "game_missing": (409, "The match's game is missing, or cannot read it. It can be deleted."),
    "too_large": (413, "The body is over 64 KiB."),
    "invalid_request": (422, "The request has the wrong shape; `errors` says where."),
    "idempotency_key_reused": (422, "The Idempotency-Key was used for another request."),
    "rate_limited": (429, "A limit is used up; see Retry-After."),
    "head_too_large": (431, "The request line and the headers are over 16 KiB."),
    "internal_error": (500, "A fault in Atua."),
    "busy": (503, "The store is busy or away. Repeat with the same Idempotency-Key."),
}
# Any other code is a game's own, and says that its rules forbid the action.
RULES_STATUS = 409


class Fault(Model):
    pointer: str
    detail: str


class Problem(Model):
    status: int
    title: str
    detail: str
    code: str
    errors: list[Fault] | None = omitted_when_none("With `invalid_request`: each JSON pointer.")
    request_id: str | None = omitted_when_none("With a 5xx: what to look for in the logs.")


def describe(error: Exception) -> Problem:
    refusal = error if isinstance(error, Refusal) else _as_refusal(error)
    status = CODES[refusal.code][0] if refusal.code in CODES else RULES_STATUS
    faults = refusal.faults.items() if isinstance(refusal, Invalid) else ()
    return Problem(
        status=status,
        title=HTTPStatus(status).phrase,
        detail=refusal.detail,
        code=refusal.code,
        errors=[Fault(pointer=pointer, detail=detail) for pointer, detail in faults] or None,
        request_id=request_id.get() if status >= 500 else None,
    )


def answer(error: Exception) -> Response[str]:
    refusal = error if isinstance(error, Refusal) else _as_refusal(error)
    problem, headers = describe(refusal), {}
    if refusal.retry_after is not None:
        headers["Retry-After"] = str(refusal.retry_after)
    if problem.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(problem.status, MEDIA_TYPE, problem.model_dump_json(), headers)


def _as_refusal(error: Exception) -> Refusal:
    log_failure("request failed", error)
    advice = "Repeat the request with the same Idempotency-Key."
    if isinstance(error, TableError):
        wait = 30 if isinstance(error, Broken) else 1
        return Refusal("busy", f"The store cannot be used now: {error}. {advice}", retry_after=wait)
    if isinstance(error, BrokenGame):
        return Refusal("internal_error", str(error))
    return Refusal("internal_error", f"Atua failed to handle this request. {advice}")
