"""The commands of callers who are in no match yet: creating one, and joining one."""

from collections.abc import Sequence

from atua_api.service import access, credentials, cycle, keys, receipts
from atua_api.service.cycle import Done, Plan
from atua_api.service.runtime import Runtime
from atua_api.store import items, matches
from atua_api.store.items import ApiKey
from atua_api.store.matches import MatchHead
from atua_engine.errors import Refusal
from atua_engine.events import Viewer
from atua_engine.match import lobby
from atua_engine.match.lobby import NewMatch
from atua_engine.model import Input, MatchId, PlayerId
from atua_engine.text import Name


class Guest(Input):
    name: Name


def create_match(
    runtime: Runtime, api_key: ApiKey, wanted: NewMatch, idempotency_key: str | None
) -> Done[MatchHead]:
    key = receipts.request_key(runtime, api_key, idempotency_key, wanted)
    if api_key.publishable and wanted.players:
        raise Refusal("forbidden", "A publishable key can only create a match with no players.")
    if api_key.publishable:
        access.refuse_from_strangers(metadata=wanted.metadata)

    def plan() -> Plan:
        match_id, now = MatchId(runtime.new_id(MatchHead)), runtime.now()
        step = lobby.create(match_id, wanted, now)
        head = MatchHead(
            match=step.match,
            owner=api_key.owner,
            invitation=credentials.first_invitation(runtime, match_id),
            from_publishable_key=api_key.publishable,
            publishable_key_id=api_key.id if api_key.publishable else None,
        )
        return Plan(
            [matches.change(runtime.store, None, head, step, now)],
            granted=[*items.SHARED_HOLDERS, *head.people],
            also=keys.count_a_match(runtime.store, api_key, now),
        )

    def host(head: MatchHead, _: Sequence[str]) -> Viewer:
        return Viewer("host", blind=api_key.publishable and head.match.blind_host)

    return cycle.execute_from_outside(runtime, key, plan, host)


def join(runtime: Runtime, code: str, guest: Guest, idempotency_key: str | None) -> Done[MatchHead]:
    key = receipts.request_key(
        runtime, None, idempotency_key, guest, runtime.vault.invitation(code)
    )

    def plan() -> Plan:
        head = invited(runtime, code)
        step = lobby.add_player(head.match, head.match.rules.shapes.entry(name=guest.name))
        change = matches.change(runtime.store, head, head, step, runtime.now())
        return Plan([change], granted=[step.match.players[-1].id])

    return cycle.execute_from_outside(
        runtime, key, plan, lambda _, seats: Viewer("player", PlayerId(seats[0]))
    )


def invited(runtime: Runtime, code: str) -> MatchHead:
    """The match that a guest with this code would join."""
    head = credentials.invited(runtime, code)
    assert isinstance(head, MatchHead)
    if not head.match.takes_guests:
        head.match.require("lobby")
    return head
