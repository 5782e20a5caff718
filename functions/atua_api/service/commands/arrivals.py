"""The commands of callers who are in no match or season yet: creating one, and joining one."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from atua_api.service import access, credentials, cycle, keys, receipts
from atua_api.service.cycle import Done, Plan
from atua_api.service.runtime import Runtime
from atua_api.store import items, matches, seasons
from atua_api.store.heads import Head
from atua_api.store.items import ApiKey
from atua_api.store.matches import MatchHead
from atua_api.store.seasons import SeasonHead
from atua_api.store.streams import Change
from atua_engine.errors import Refusal
from atua_engine.events import Viewer
from atua_engine.match import lobby
from atua_engine.match.lobby import NewMatch
from atua_engine.model import Input, Json, MatchId, PlayerId, SeasonId, StreamId
from atua_engine.season import roster
from atua_engine.season.state import SeasonStep
from atua_engine.text import Name


class Guest(Input):
    name: Name


def create_match(
    runtime: Runtime, api_key: ApiKey, wanted: NewMatch, idempotency_key: str | None
) -> Done[MatchHead]:
    if api_key.publishable and wanted.players:
        raise Refusal("forbidden", "A publishable key can only create a match with no players.")

    def first(now: datetime) -> Change[Head]:
        match_id = MatchId(runtime.new_id(MatchHead))
        step = lobby.create(match_id, wanted, now, from_publishable_key=api_key.publishable)
        head = MatchHead(match=step.match, **_origin(runtime, api_key, step.match.id))
        return matches.change(runtime.store, None, head, step, now)

    return _create(runtime, api_key, wanted, idempotency_key, first)


def create_season(
    runtime: Runtime, api_key: ApiKey, wanted: roster.NewSeason, idempotency_key: str | None
) -> Done[SeasonHead]:
    if api_key.publishable and wanted.members:
        raise Refusal("forbidden", "A publishable key can only create a season with no members.")

    def first(now: datetime) -> Change[Head]:
        season_id = SeasonId(runtime.new_id(SeasonHead))
        step = roster.create(season_id, wanted, now, from_publishable_key=api_key.publishable)
        head = SeasonHead(season=step.season, **_origin(runtime, api_key, step.season.id))
        return seasons.change(None, head, step, now)

    return _create(runtime, api_key, wanted, idempotency_key, first)


def _create(
    runtime: Runtime,
    api_key: ApiKey,
    wanted: NewMatch | roster.NewSeason,
    idempotency_key: str | None,
    first: Callable[[datetime], Change[Head]],
) -> Done[Any]:
    key = receipts.request_key(runtime, api_key, idempotency_key, wanted)
    if api_key.publishable:
        access.refuse_from_strangers(metadata=wanted.metadata)

    def plan() -> Plan:
        quota = keys.count_a_match(runtime.store, api_key, now := runtime.now())
        change = first(now)
        granted = [*items.SHARED_HOLDERS, *change.head.people]
        return Plan([change], granted, quota)

    def host(head: Head, _: Sequence[str]) -> Viewer:
        is_blind = isinstance(head, MatchHead) and head.match.blind_host
        return Viewer("host", blind=api_key.publishable and is_blind)

    return cycle.execute_from_outside(runtime, key, plan, host)


def join(runtime: Runtime, code: str, guest: Guest, idempotency_key: str | None) -> Done[Any]:
    key = receipts.request_key(
        runtime, None, idempotency_key, guest, runtime.vault.invitation(code)
    )

    def plan() -> Plan:
        head, now = invited(runtime, code), runtime.now()
        change: Change[Head]
        if isinstance(head, SeasonHead):
            added = roster.add(SeasonStep(head.season), roster.NewMember(name=guest.name))
            change = seasons.change(head, head, added, now)
        else:
            step = lobby.admit_guest(head.match, guest.name)
            change = matches.change(runtime.store, head, head, step, now)
        return Plan([change], granted=list(change.head.people)[-1:])

    return cycle.execute_from_outside(
        runtime, key, plan, lambda _, seats: Viewer("player", PlayerId(seats[0]))
    )


def invited(runtime: Runtime, code: str) -> MatchHead | SeasonHead:
    """What a guest with this code would join."""
    head = credentials.invited(runtime, code)
    if isinstance(head, SeasonHead):
        roster.require_open_to_guests(head.season)
        return head
    assert isinstance(head, MatchHead)
    head.require_rules()
    if not head.match.takes_guests:
        head.match.require("lobby")
        head.match.require_own_people()
    return head


def _origin(runtime: Runtime, api_key: ApiKey, stream_id: StreamId) -> Json:
    return {
        "owner": api_key.owner,
        "invitation": credentials.first_invitation(runtime, stream_id),
        "from_publishable_key": api_key.publishable,
        "expires_when_idle": api_key.publishable,
        "publishable_key_id": api_key.id if api_key.publishable else None,
    }
