"""Making a match or a season with an API key."""

from collections.abc import Sequence
from datetime import datetime

from atua_api.service import credentials, cycle, keys, receipts
from atua_api.service.cycle import Done
from atua_api.service.kinds import kind_of
from atua_api.service.runtime import Runtime
from atua_api.service.visits import Snapshot, refuse_from_strangers
from atua_api.service.work import AnyStep, Work
from atua_api.store.heads import Head
from atua_api.store.items import ApiKey
from atua_api.store.matches import MatchHead
from atua_api.store.seasons import SeasonHead
from atua_engine.callers import API_KEY, HOST, Caller
from atua_engine.match import lobby
from atua_engine.match.lobby import NewMatch
from atua_engine.model import Json
from atua_engine.season import roster
from atua_engine.season.roster import NewSeason


def found(runtime: Runtime, api_key: ApiKey, wanted: NewMatch | NewSeason, key: str | None) -> Done:
    """Creates a match or a season. `key` is the request's Idempotency-Key."""
    if api_key.publishable:
        rosters = ("players", "members", "hosts")
        people = {name: getattr(wanted, name, None) or None for name in rosters}
        refuse_from_strangers(**people, metadata=wanted.metadata, room=wanted.room)

    def plan() -> Work:
        now = runtime.now()
        quota = keys.charge_key(runtime.store, api_key, now)
        head, step = _begin(runtime, api_key, wanted, now)
        work = Work(Snapshot(runtime, head, now), HOST if api_key.publishable else API_KEY)
        work.take(step)
        work.also += quota
        return work

    def maker(head: Head, _: Sequence[str]) -> Caller:
        return kind_of(head).host(head) if api_key.publishable else API_KEY

    request_key = receipts.request_key(runtime, api_key, key, wanted)
    shared_key = api_key.id if api_key.publishable else None
    return cycle.execute_from_outside(runtime, plan, request_key, maker, shared_key)


def _begin(
    runtime: Runtime, api_key: ApiKey, wanted: NewMatch | NewSeason, now: datetime
) -> tuple[Head, AnyStep]:
    """Returns the new head, and the step that created its match or season."""
    publishable = api_key.publishable
    origin: Json = {
        "owner": api_key.owner,
        "from_publishable_key": publishable,
        "expires_when_idle": publishable,
        "publishable_key_id": api_key.id if publishable else None,
    }
    if isinstance(wanted, NewSeason):
        season_id = runtime.new_season_id()
        first = roster.create(season_id, wanted, now, from_publishable_key=publishable)
        invitation = credentials.first_invitation(runtime, season_id)
        return SeasonHead(season=first.season, invitation=invitation, **origin), first
    match_id = runtime.new_match_id()
    step = lobby.create(
        match_id,
        wanted,
        wanted.players,
        now,
        named_hosts=wanted.hosts,
        from_publishable_key=publishable,
        files=runtime.files,
    )
    invitation = credentials.first_invitation(runtime, match_id)
    return MatchHead(match=step.match, invitation=invitation, **origin), step
