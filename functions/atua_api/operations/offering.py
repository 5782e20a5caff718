"""What a caller can do now. It is read from the same declarations that admit and refuse them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from atua_api import operations
from atua_api.operations.declaring import Operation, call
from atua_api.service.access import what_is_lacking
from atua_api.service.visits import Visit
from atua_engine.briefings import Briefing, Control
from atua_engine.callers import Caller, Role
from atua_engine.errors import passes
from atua_engine.game import Form
from atua_engine.game.fields import Choice, Field, Fixed
from atua_engine.model import Model, Proxy

_NO_BODY = {"body": None}


class Available(NamedTuple):
    operation: Operation
    targets: Sequence[Any] = ()
    """The ids that the caller can put in the operation's path, if it takes one."""


def available(visit: Visit) -> list[Available]:
    found, caller = [], visit.caller
    for operation in _permitted(visit):
        bar, offered, target = operation.bar, operation.offered, operation.target
        if offered and not call(offered, visit):
            continue
        if target:
            everybody = [caller.person] if _is_own(visit, operation) else _labels(visit, operation)
            people = [
                id
                for id in everybody
                if not bar or passes(call, bar, visit, {target: id, **_NO_BODY})
            ]
            if people:
                found.append(Available(operation, people))
        elif not bar or passes(call, bar, visit, _NO_BODY):
            found.append(Available(operation))
    return found


def briefing(visit: Visit, view: Model) -> Briefing:
    offers = available(visit)
    can = tuple(offer.operation.name for offer in offers)
    controls = tuple(c for offer in offers if offer.operation.form for c in _controls(visit, offer))
    return visit.kind.briefing(visit.head, visit.caller, view).but(can=can, controls=controls)


def _permitted(visit: Visit) -> list[Operation]:
    """Returns the operations whose role and permit let this caller in now. No bar is run."""
    for_role = _for_role(visit.noun, visit.caller.role, visit.caller.authority)
    permits = {operation.permit for operation in for_role}
    passed = {permit for permit in permits if permit is None or passes(call, permit, visit)}
    return [operation for operation in for_role if operation.permit in passed]


@cache
def _for_role(noun: str, role: Role, authority: Proxy | None) -> list[Operation]:
    caller = Caller(role, authority=authority)
    return [o for o in operations.every() if o.noun == noun and not what_is_lacking(o.who, caller)]


def _controls(visit: Visit, offer: Available) -> Iterator[Control]:
    operation = offer.operation
    assert operation.form and operation.parent
    forms = call(operation.form, visit) if callable(operation.form) else operation.form
    for form in [forms] if isinstance(forms, Form) else forms:
        whom = {operation.target: _whom(visit, offer)} if operation.target else {}
        yield Control(
            operation=operation.name,
            label=form.label,
            method=operation.method,
            path=operation.path.removeprefix(operation.parent).lstrip("/"),
            form=replace(form, fields={**whom, **form.fields}).schema(),
            confirm=form.confirm,
            group=operation.group,
        )


def _is_own(visit: Visit, operation: Operation) -> bool:
    """Returns whether the path can name only the caller, as when a player leaves."""
    return visit.caller.person is not None and operation.targets is None


def _labels(visit: Visit, operation: Operation) -> Mapping[Any, str]:
    return operation.targets(visit) if operation.targets else visit.kind.names(visit.head)


def _whom(visit: Visit, offer: Available) -> Field:
    if _is_own(visit, offer.operation):
        return Fixed(offer.targets[0])
    labels = _labels(visit, offer.operation)
    return Choice("Who", ((id, labels[id]) for id in offer.targets))
