"""The cycle of every request to a match: load it, apply one command, commit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from atua_api.service import access, keys, receipts
from atua_api.service.access import Claim, Visit
from atua_api.service.deadlines import catch_up
from atua_api.service.receipts import RequestKey
from atua_api.service.runtime import Runtime
from atua_api.service.vault import Token
from atua_api.store import items
from atua_api.store.items import ApiKey, Head, Pointer, Receipt
from atua_api.store.table import Write
from atua_engine import clock, lobby, views
from atua_engine.errors import Refusal
from atua_engine.events import Viewer
from atua_engine.lobby import NewMatch
from atua_engine.match import Step
from atua_engine.views import MatchView

T = TypeVar("T")
Command = Callable[[Visit], Step]

MAX_REPLACEMENTS = 100
_NOT_SEATS = (items.HOST, items.SPECTATOR, items.GUESTS)


@dataclass(frozen=True, slots=True)
class Done:
    visit: Visit
    granted: dict[str, str]
    """The credential of each holder who got one from this request."""


def enter(runtime: Runtime, claim: Claim) -> Visit:
    """The match for this caller, with an overdue round closed first."""
    return runtime.store.settle(lambda: _enter(runtime, claim))


def read(runtime: Runtime, visit: Visit, reader: Callable[[Visit], T]) -> T:
    """For a reader of more than the head, who can lose a race as a writer can."""
    visits = _Visits(runtime, visit)
    return runtime.store.settle(lambda: reader(visits.next()))


def view(runtime: Runtime, visit: Visit) -> MatchView:
    code = credential(runtime, visit.head, items.GUESTS) if visit.match.status == "lobby" else None
    return views.view(visit.match, visit.viewer, code, visit.head.expires_at)


def credential(runtime: Runtime, head: Head, holder: str) -> str:
    generation = head.generations.get(holder, 0)
    if holder == items.GUESTS:
        return runtime.vault.join_code(head.match.id, generation)
    return runtime.vault.write_token(Token(head.match.id, holder, generation))


def apply(
    runtime: Runtime,
    visit: Visit,
    command: Command,
    key: RequestKey | None,
    *,
    replacing: str | None = None,
) -> Done:
    """`replacing` names a holder whose credential this command replaces."""
    visits = _Visits(runtime, visit)

    def attempt() -> Done:
        current = visits.next()
        step, head = command(current), current.head
        holders = _newly_seated(head, step)
        if replacing:
            head = _with_new_credential(runtime, head, replacing)
            holders.append(replacing)
        return _commit(runtime, current.head, current.seeing(head), step, holders, key)

    return receipts.once(
        runtime, key, attempt, lambda receipt: _repeat(runtime, visits.next(), receipt)
    )


def create(runtime: Runtime, api_key: ApiKey, wanted: NewMatch, key: RequestKey | None) -> Done:
    if api_key.publishable and wanted.players:
        raise Refusal("forbidden", "A publishable key can only create a match with no players.")

    def host_of(head: Head) -> Visit:
        blind = api_key.publishable and head.match.blind_host
        return Visit(head, Viewer("host", blind=blind), runtime.now())

    def attempt() -> Done:
        match_id, now = runtime.new_id("m"), runtime.now()
        step = lobby.create(match_id, wanted, now)
        invitation = runtime.vault.invitation(runtime.vault.join_code(match_id, 0))
        head = Head(
            match=step.match,
            owner=api_key.owner,
            invitation=invitation,
            from_publishable_key=api_key.publishable,
        )
        holders = [*_NOT_SEATS, *(p.id for p in step.match.players)]
        tally = keys.count_a_match(runtime.store, api_key, now)
        return _commit(runtime, None, host_of(head), step, holders, key, tally)

    return receipts.once(
        runtime,
        key,
        attempt,
        lambda receipt: _repeat(runtime, host_of(_current(runtime, receipt.subject)), receipt),
    )


def invited(runtime: Runtime, invitation: str) -> Head:
    """The match that a join code's keyed hash leads to."""
    pointer = runtime.store.get(items.invitation_key(invitation), Pointer)
    head = runtime.matches.load(pointer.match_id) if pointer else None
    if head is None or head.invitation != invitation:
        raise Refusal("not_found", "No match has this join code. The host may have replaced it.")
    return head


def join(runtime: Runtime, invitation: str, name: str, key: RequestKey | None) -> Done:
    def attempt() -> Done:
        head = invited(runtime, invitation)
        step = lobby.add_player(
            head.match, head.match.rules.shapes.entry(name=name, external_id=None)
        )
        [seat] = _newly_seated(head, step)
        visit = Visit(head, Viewer("player", seat), runtime.now())
        return _commit(runtime, head, visit, step, [seat], key)

    def again(receipt: Receipt) -> Done:
        [seat] = receipt.granted
        visit = Visit(_current(runtime, receipt.subject), Viewer("player", seat), runtime.now())
        return _repeat(runtime, visit, receipt)

    return receipts.once(runtime, key, attempt, again)


def _enter(runtime: Runtime, claim: Claim) -> Visit:
    visit = access.admit(runtime, claim)
    head = catch_up(runtime, visit.head, visit.now, clock.pass_deadline)
    return visit if head is visit.head else visit.seeing(head)


class _Visits:
    """Gives the visit that a request began with, and for each retry admits the caller afresh.

    Their token may have been replaced by the very write that they lost to.
    """

    def __init__(self, runtime: Runtime, first: Visit) -> None:
        assert first.claim is not None
        self._runtime, self._claim = runtime, first.claim
        self._unused: Visit | None = first

    def next(self) -> Visit:
        visit, self._unused = self._unused, None
        return visit or _enter(self._runtime, self._claim)


def _current(runtime: Runtime, match_id: str) -> Head:
    head = runtime.matches.load(match_id)
    if head is None:
        raise access.no_such_match()
    return catch_up(runtime, head, runtime.now(), clock.pass_deadline)


def _commit(
    runtime: Runtime,
    before: Head | None,
    visit: Visit,
    step: Step,
    holders: Sequence[str],
    key: RequestKey | None,
    also: Sequence[Write] = (),
) -> Done:
    granted = {holder: visit.head.generations.get(holder, 0) for holder in holders}
    receipt = receipts.issue(key, step.match.id, granted, visit.now)
    head = runtime.matches.save(before, visit.head, step, visit.now, [*receipt, *also])
    return Done(visit.seeing(head), {h: credential(runtime, head, h) for h in holders})


def _repeat(runtime: Runtime, visit: Visit, receipt: Receipt) -> Done:
    head = visit.head
    if any(head.generation(holder) != then for holder, then in receipt.granted.items()):
        raise Refusal("unauthorized", "A credential that this request gave has been replaced.")
    return Done(visit, {holder: credential(runtime, head, holder) for holder in receipt.granted})


def _newly_seated(before: Head, step: Step) -> list[str]:
    joined = step.match.players_ever > before.match.players_ever
    return [step.match.players[-1].id] if joined else []


def _with_new_credential(runtime: Runtime, head: Head, holder: str) -> Head:
    # A seat's new token is an intervention, and limited as such.
    if holder in _NOT_SEATS and head.generations.get(holder, 0) >= MAX_REPLACEMENTS:
        raise Refusal("not_allowed", f"This credential can be replaced {MAX_REPLACEMENTS} times.")
    head = head.but(generations={**head.generations, holder: head.generations.get(holder, 0) + 1})
    if holder != items.GUESTS:
        return head
    return head.but(invitation=runtime.vault.invitation(credential(runtime, head, holder)))
