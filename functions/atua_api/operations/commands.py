"""Carrying out an operation in a stream, as its declaration says."""

from typing import Any

from atua_api.operations.declaring import Operation, call
from atua_api.service.visits import Visit
from atua_api.service.work import Work
from atua_engine.errors import Refusal
from atua_engine.model import Json


def ask(operation: Operation, visit: Visit, given: Json) -> Any:
    """Returns a query's answer."""
    _require_unbarred(operation, visit, given)
    return call(operation.handler, visit, given)


def plan(operation: Operation, visit: Visit, given: Json) -> Work:
    """Returns the unit of work with all that a command does. Nothing is stored yet."""
    try:
        _require_unbarred(operation, visit, given)
    except Refusal as refusal:
        refusal.so("nothing has changed")
        raise
    work = Work(visit, visit.caller)
    if step := call(operation.handler, visit, given | {"work": work}):
        work.take(step)
    return work


def _require_unbarred(operation: Operation, visit: Visit, given: Json) -> None:
    if operation.bar:
        call(operation.bar, visit, given)
