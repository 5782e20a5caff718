"""Limits on how often something can be done in a day, which runs from midnight UTC."""

from datetime import datetime, timedelta

from atua_api.store import items
from atua_api.store.items import Tally
from atua_api.store.store import Store
from atua_api.store.table import Item, Put
from atua_engine.errors import Refusal


def use_one(store: Store, counted: str, limit: int, now: datetime, refusal: str) -> Put:
    """The write that takes one off the day's allowance, to be committed with what it allows."""
    where = items.tally_key(counted, now)
    tally, version = store.versioned(where, Tally())
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
    if tally.count >= limit:
        wait = int((midnight - now).total_seconds()) + 1
        raise Refusal("rate_limited", refusal, retry_after=wait)
    body = Tally(count=tally.count + 1).stored()
    expires = int((midnight + timedelta(days=1)).timestamp())
    return Put(Item(where, body, version + 1, expires=expires), expect=version)
