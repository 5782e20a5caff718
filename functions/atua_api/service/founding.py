"""Making a match or a season with an API key."""

from collections.abc import Callable, Sequence
from datetime import datetime

from atua_api.service import credentials, cycle, keys, receipts
from atua_api.service.cycle import Done
from atua_api.service.kinds import kind_of
from atua_api.service.runtime import Runtime
from atua_api.service.visits import Snapshot, refuse_from_strangers
from atua_api.service.work import AnyStep, Work
from atua_api.store.heads import Head
from atua_api.store.items import ApiKey
from atua_engine.callers import API_KEY, HOST, Caller
from atua_engine.match.lobby import NewMatch
from atua_engine.model import Json, StreamId
from atua_engine.season.roster import NewSeason


def origin(runtime: Runtime, api_key: ApiKey, stream_id: StreamId) -> Json:
    """Gives the fields of a new head that say where it came from."""
    return {
        "owner": api_key.owner,
        "invitation": credentials.first_invitation(runtime, stream_id),
        "from_publishable_key": api_key.publishable,
        "expires_when_idle": api_key.publishable,
        "publishable_key_id": api_key.id if api_key.publishable else None,
    }


def found(
    runtime: Runtime,
    api_key: ApiKey,
    wanted: NewMatch | NewSeason,
    idempotency_key: str | None,
    begin: Callable[[datetime], tuple[Head, AnyStep]],
) -> Done:
    """`begin` gives the new head, and the step that made what is in it."""
    if api_key.publishable:
        refuse_from_strangers(metadata=wanted.metadata)

    def plan() -> Work:
        now = runtime.now()
        quota = keys.charge_key(runtime.store, api_key, now)
        head, step = begin(now)
        work = Work(Snapshot(runtime, head, now), HOST if api_key.publishable else API_KEY)
        work.take(step)
        work.also += quota
        return work

    def maker(head: Head, _: Sequence[str]) -> Caller:
        return kind_of(head).host(head) if api_key.publishable else API_KEY

    key = receipts.request_key(runtime, api_key, idempotency_key, wanted)
    return cycle.execute_from_outside(runtime, plan, key, maker)
