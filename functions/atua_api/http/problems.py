"""Every error code, its status, and its answer as an RFC 9457 problem."""

from http import HTTPStatus

from aws_lambda_powertools.event_handler import Response

from atua_api.store.table import Broken, TableError
from atua_api.telemetry import log_failure, request_id
from atua_engine.catalogue import BrokenGame
from atua_engine.errors import Code, Invalid, Refusal, UnclearTable
from atua_engine.game.sandbox import BadGameFile
from atua_engine.model import Model, omitted_when_empty, omitted_when_none

MEDIA_TYPE = "application/problem+json"
CODES: dict[str, tuple[int, str]] = {
    Code.MALFORMED_JSON: (400, "The body is not JSON in UTF-8."),
    Code.UNAUTHORIZED: (401, "The credential is missing, unknown, replaced or revoked."),
    Code.FORBIDDEN: (403, "The credential is valid here, but its role may not do this."),
    Code.NOT_FOUND: (404, "It does not exist, or belongs to another match or owner."),
    Code.METHOD_NOT_ALLOWED: (405, "The path does not take this method."),
    Code.TOO_SLOW: (408, "A body did not arrive in time, or a socket followed nothing in time."),
    Code.WRONG_STATUS: (409, "The match is not in a state for this."),
    Code.WRONG_ROUND: (409, "The request names another round than the one it can apply to."),
    Code.NOT_ENOUGH_PLAYERS: (409, "Seats are still empty."),
    Code.MATCH_FULL: (409, "No seat is free."),
    Code.NAME_TAKEN: (409, "Somebody in the match has this name."),
    Code.EXTERNAL_ID_TAKEN: (409, "Somebody in the match has this external id."),
    Code.NOT_ALLOWED: (409, "The game, its settings or a limit do not allow this."),
    Code.INVALID_TARGET: (409, "It names nobody in the match, or somebody whom it cannot."),
    Code.NOT_ENOUGH: (409, "The member does not hold that much."),
    Code.NOT_ENOUGH_GARNETS: (409, "The player cannot pay for this."),
    Code.GARNETS_IN_PLAY: (409, "The garnets are in a match that is not yet settled."),
    Code.CHANGED_SINCE_PREVIEW: (409, "The command would no longer do what its `preview` showed."),
    Code.ALREADY_APPLIED: (409, "A table has added the same amounts already; see `again`."),
    Code.GAME_MISSING: (409, "The match's game is missing, or cannot read it. It can be deleted."),
    Code.GAME_FILE_FAILED: (409, "The match's game file has failed."),
    Code.TOO_LARGE: (413, "The body is over 64 KiB."),
    Code.INVALID_REQUEST: (422, "The request has the wrong shape; `errors` says where."),
    Code.UNCLEAR_TABLE: (422, "The table can be read in two ways, or not at all; see `columns`."),
    Code.BAD_GAME_FILE: (422, "The game file is refused; see `line`."),
    Code.IDEMPOTENCY_KEY_REUSED: (422, "The Idempotency-Key was used for another request."),
    Code.RATE_LIMITED: (429, "A limit is used up; see Retry-After."),
    Code.HEAD_TOO_LARGE: (431, "The request line and the headers are over 16 KiB."),
    Code.INTERNAL_ERROR: (500, "A fault in Atua."),
    Code.BUSY: (503, "The store is busy or away. Repeat with the same Idempotency-Key."),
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
    errors: list[Fault] | None = omitted_when_none("An `invalid_request` lists each fault here.")
    columns: dict[str, str] | None = omitted_when_none("An `unclear_table` has its guesses here.")
    meanings: tuple[str, ...] = omitted_when_empty(description="The values that a column can be.")
    line: int | None = omitted_when_none("The line of a game file that is at fault.")
    request_id: str | None = omitted_when_none("After a 5xx, look for this in the logs.")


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
        columns=refusal.columns if isinstance(refusal, UnclearTable) else None,
        meanings=refusal.meanings if isinstance(refusal, UnclearTable) else (),
        line=refusal.failure.line if isinstance(refusal, BadGameFile) else None,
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
        return Refusal(
            Code.BUSY, f"The store cannot be used now: {error}. {advice}", retry_after=wait
        )
    if isinstance(error, BrokenGame):
        return Refusal(Code.INTERNAL_ERROR, str(error))
    return Refusal(Code.INTERNAL_ERROR, f"Atua failed to handle this request. {advice}")
