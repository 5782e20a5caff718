"""Named hosts, in a match or a season."""

from typing import Any

from atua_api.operations.declaring import MATCH, SEASON, Routes, View
from atua_api.operations.matches import TAKEN, HostToken
from atua_api.operations.tokens import check_own_tokens
from atua_api.service.cycle import Done
from atua_api.service.visits import Visit, Who
from atua_api.service.work import AnyStep, Work
from atua_engine import hosts
from atua_engine.controls import of_hosts as forms
from atua_engine.errors import Code
from atua_engine.game import as_name
from atua_engine.model import HostId
from atua_engine.people import Person

routes = Routes("Hosts")


def _check_adding(visit: Visit) -> None:
    check_own_tokens(visit)
    hosts.check_adding(visit.hosts)


def _added(done: Done) -> HostToken:
    [(host_id, token)] = done.granted.items()
    return HostToken(host_id=HostId(host_id), token=token)


_ADDING: dict[str, Any] = {
    "group": "hosts",
    "bar": _check_adding,
    "form": forms.add,
    "answer": _added,
    "status": 201,
    "refusals": (*TAKEN, Code.NOT_ALLOWED),
}


@routes.add(f"POST {SEASON}/hosts", Who.HOST, "add_season_host", **_ADDING)
@routes.add(f"POST {MATCH}/hosts", Who.HOST, **_ADDING)
def add_host(visit: Visit, work: Work, body: Person) -> AnyStep:
    """Give the {noun} a named host

    They can do all that the host token can, but for deleting. Everybody is told. Unless the hosts
    are blind, a player cannot be one.
    """
    visit.require_trust(external_id=body.external_id)
    by_token = hosts.came_by_token(visit.hosts, visit.caller)
    step: AnyStep = hosts.add(visit.kind.empty_step(visit.head), body, by_token=by_token)
    work.granted[step.stream.hosts.named[-1].id] = 0
    return step


def _check_removal(visit: Visit, host_id: str) -> None:
    check_own_tokens(visit)
    visit.hosts.host(host_id)


def _view_unless_gone(done: Done) -> View | None:
    """Returns the caller's view, or None for a host who has just removed themselves."""
    caller = done.visit.caller
    is_gone = caller.host and caller.host.id not in done.visit.head.host_ids
    return None if is_gone else done.visit.view()


_REMOVING: dict[str, Any] = {
    "group": "hosts",
    "bar": _check_removal,
    "targets": lambda visit: {host.id: as_name(host.name) for host in visit.head.hosts.named},
    "form": forms.REMOVE,
    "answer": _view_unless_gone,
    "refusals": (Code.NOT_ALLOWED,),
}


@routes.add(f"DELETE {SEASON}/hosts/{{host_id}}", Who.HOST, "remove_season_host", **_REMOVING)
@routes.add(f"DELETE {MATCH}/hosts/{{host_id}}", Who.HOST, **_REMOVING)
def remove_host(visit: Visit, host_id: str) -> AnyStep:
    """Remove one of the {noun}'s named hosts

    Their token and their sockets stop working at once, and everybody is told. A host who removes
    themselves is answered 204.
    """
    step: AnyStep = hosts.remove(visit.kind.empty_step(visit.head), [visit.hosts.host(host_id)])
    return step
