"""Limits on how often something can be done in a day, which runs from midnight UTC."""

from datetime import datetime, timedelta

from atua_api.store import items
from atua_api.store.items import Tally
from atua_api.store.store import Store
from atua_api.store.table import Item, Put
from atua_engine.allowances import seconds_until_tomorrow
from atua_engine.errors import Code, Refusal


def use_one(store: Store, counted: str, limit: int, now: datetime, refusal: str) -> Put:
    """Returns the write that takes one off the day's allowance. Commit it with what it allows."""
    where = items.tally_key(counted, now)
    tally, version = store.versioned(where, Tally())
    wait = seconds_until_tomorrow(now)
    if tally.count >= limit:
        raise Refusal(Code.RATE_LIMITED, refusal, retry_after=wait)
    body = Tally(count=tally.count + 1).stored()
    expires = int((now + timedelta(days=1, seconds=wait)).timestamp())
    return Put(Item(where, body, version + 1, expires=expires), expect=version)
