"""The cycle of every command: load the stream, plan the changes, and commit them once."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from atua_api.service import access, credentials, receipts
from atua_api.service.access import Claim, H, Visit
from atua_api.service.deadlines import catch_up
from atua_api.service.receipts import RequestKey
from atua_api.service.runtime import Runtime
from atua_api.store.heads import Head
from atua_api.store.items import Receipt
from atua_api.store.retries import Place
from atua_api.store.streams import Change
from atua_api.store.table import Write
from atua_engine.errors import Refusal
from atua_engine.events import Viewer
from atua_engine.model import Input, StreamId

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Plan:
    """All that a command does. It is committed whole or not at all."""

    changes: Sequence[Change[Head]]
    """The first is of the stream that the answer shows."""
    granted: Sequence[str] = ()
    """The holders whose credentials for that stream the answer gives."""
    also: Sequence[Write] = ()
    made: StreamId | None = None
    """Another stream that the command makes, for the answer to show."""


class Command(Input):
    """Something that a caller in a stream asks for. Its name and fields tell it from any other."""

    @abstractmethod
    def plan(self, runtime: Runtime, visit: Visit[Any]) -> Plan:
        """Changes nothing, and is called again after each lost race."""


@dataclass(frozen=True, slots=True)
class Done(Generic[H]):
    visit: Visit[H]
    granted: dict[str, str]
    """The credential of each holder who got one from this command."""
    made: StreamId | None = None


def enter(runtime: Runtime, claim: Claim) -> Visit[Any]:
    """The stream for this caller, with an overdue round closed first."""
    return runtime.store.retry_races(lambda: _enter(runtime, claim))


def read(runtime: Runtime, visit: Visit[H], reader: Callable[[Visit[H]], T]) -> T:
    """For a reader of more than the head, who can lose a race as a writer can."""
    visits = _Visits(runtime, visit)
    return runtime.store.retry_races(lambda: reader(visits.next()))


def execute(
    runtime: Runtime, visit: Visit[H], command: Command, idempotency_key: str | None
) -> Done[H]:
    visits = _Visits(runtime, visit)
    claim = visits.claim
    target = (claim.stream_id, claim.as_player or "")
    key = receipts.request_key(runtime, claim.credential, idempotency_key, command, *target)

    def attempt() -> Done[H]:
        current = visits.next()
        return _commit(runtime, current, command.plan(runtime, current), key)

    def repeat(receipt: Receipt) -> Done[H]:
        if receipt.subject != claim.stream_id:
            raise receipts.reused()
        return _repeat(runtime, visits.next(), receipt)

    people, player = list(visit.head.people), visit.viewer.player_id
    place = Place(people.index(player), len(people)) if player in people and player else None
    return receipts.once(runtime, key, attempt, repeat, place)


def execute_from_outside(
    runtime: Runtime,
    key: RequestKey | None,
    plan: Callable[[], Plan],
    viewer: Callable[[Any, Sequence[str]], Viewer],
) -> Done[Any]:
    """For a caller who is not in the stream until the command is done: its maker, or a guest.

    `viewer` says who they are then, from the head and the holders whose credentials they get.
    """

    def attempt() -> Done[Head]:
        planned = plan()
        head = planned.changes[0].head
        return _commit(
            runtime, Visit(head, viewer(head, planned.granted), runtime.now()), planned, key
        )

    def repeat(receipt: Receipt) -> Done[Head]:
        head, now = runtime.streams.load(StreamId(receipt.subject)), runtime.now()
        if head is None:
            raise access.no_such_match()
        head = catch_up(runtime, head, now)
        return _repeat(runtime, Visit(head, viewer(head, list(receipt.granted)), now), receipt)

    return receipts.once(runtime, key, attempt, repeat)


def _enter(runtime: Runtime, claim: Claim) -> Visit[Any]:
    visit = access.admit(runtime, claim)
    visit.head.require_rules()
    head = catch_up(runtime, visit.head, visit.now)
    return visit if head is visit.head else visit.seeing(head)


class _Visits(Generic[H]):
    """Gives the visit that a request began with, and for each retry admits the caller afresh.

    Their token may have been replaced by the very write that they lost to.
    """

    def __init__(self, runtime: Runtime, first: Visit[H]) -> None:
        assert first.claim is not None
        self._runtime, self.claim = runtime, first.claim
        self._unused: Visit[H] | None = first

    def next(self) -> Visit[H]:
        visit, self._unused = self._unused, None
        return visit or _enter(self._runtime, self.claim)


def _commit(runtime: Runtime, visit: Visit[H], plan: Plan, key: RequestKey | None) -> Done[H]:
    head = plan.changes[0].head
    generations = {holder: head.generations.get(holder, 0) for holder in plan.granted}
    receipt = receipts.issue(key, head.id, generations, visit.now, plan.made)
    runtime.streams.commit(plan.changes, [*receipt, *plan.also])
    return Done(
        visit.seeing(head), {h: credentials.of(runtime, head, h) for h in plan.granted}, plan.made
    )


def _repeat(runtime: Runtime, visit: Visit[H], receipt: Receipt) -> Done[H]:
    head = visit.head
    if any(head.generation(holder) != then for holder, then in receipt.granted.items()):
        raise Refusal("unauthorized", "A credential that this request gave has been replaced.")
    return Done(
        visit,
        {holder: credentials.of(runtime, head, holder) for holder in receipt.granted},
        receipt.made,
    )
