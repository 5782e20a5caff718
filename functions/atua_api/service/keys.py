"""API keys. Only their hashes are stored."""

import hashlib
import re
from datetime import datetime
from random import Random

from atua_api.service import allowances
from atua_api.service.vault import Vault
from atua_api.store import items
from atua_api.store.heads import Head
from atua_api.store.items import ApiKey, Owner, Tally
from atua_api.store.store import Store, parse, put
from atua_api.store.table import Delete, Key, Put
from atua_engine.errors import Code, Refusal

DEFAULT_DAILY_LIMIT = 100
_KEY = re.compile(r"atua_(key|pub)_[0-9a-f]{48}")


def create(
    store: Store, owner: str, rng: Random, now: datetime, daily_limit: int | None = None
) -> str:
    """Stores a new API key and returns its text. A `daily_limit` makes it publishable."""
    text = f"atua_{'key' if daily_limit is None else 'pub'}_{rng.randbytes(24).hex()}"
    return _save(store, text, owner, now, daily_limit)


def for_the_web_client(store: Store, vault: Vault, owner: str, now: datetime) -> str:
    """Returns the same publishable key at every start, or a new one once that is revoked."""
    issued = store.get(items.WEB_CLIENT_KEYS, Tally) or Tally()

    def text(number: int) -> str:
        return "atua_pub_" + "".join(vault.keyed_hash("web", number, half) for half in "ab")[:48]

    if find(store, text(issued.count)):
        return text(issued.count)
    store.write([put(items.WEB_CLIENT_KEYS, Tally(count=issued.count + 1))])
    return _save(store, text(issued.count + 1), owner, now, DEFAULT_DAILY_LIMIT)


def find(store: Store, text: str) -> ApiKey | None:
    return store.get(_where(text), ApiKey) if _KEY.fullmatch(text) else None


def hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def by_hash(store: Store, hash: str) -> ApiKey | None:
    return store.get(Key(items.API_KEYS, hash), ApiKey)


def list_all(store: Store) -> list[ApiKey]:
    return sorted(_stored(store).values(), key=lambda key: key.created_at)


def revoke(store: Store, id_or_key: str) -> ApiKey | None:
    for where, key in _stored(store).items():
        if id_or_key == key.id or _where(id_or_key) == where:
            store.write([Delete(where)])
            return key
    return None


def charge_key(store: Store, key: ApiKey, now: datetime) -> list[Put]:
    """Returns the write that takes one match off a publishable key's quota for the day."""
    if key.daily_limit is None:
        return []
    refusal = f"This publishable key can create {key.daily_limit} matches a day."
    return [allowances.use_one(store, key.id, key.daily_limit, now, refusal)]


def charge_quota(store: Store, head: Head, now: datetime, *, by_key: bool) -> list[Put]:
    """Returns the write that charges a new match to the publishable key behind `head`, if any."""
    if head.publishable_key_id is None:
        return []
    start = head.publishable_key_id.removeprefix("key_")
    if key := next(store.under(items.API_KEYS, start, ApiKey), None):
        return charge_key(store, key, now)
    if by_key:
        return []
    raise Refusal(Code.FORBIDDEN, "The publishable key that this came from has been revoked.")


def _save(store: Store, text: str, owner: str, now: datetime, daily_limit: int | None) -> str:
    where = _where(text)
    key_id = f"key_{where.sk[:12]}"
    key = ApiKey(id=key_id, owner=Owner(owner), created_at=now, daily_limit=daily_limit)
    store.write([put(where, key)])
    return text


def _stored(store: Store) -> dict[Key, ApiKey]:
    return {item.key: parse(item, ApiKey) for item in store.scan(items.API_KEYS)}


def _where(text: str) -> Key:
    return Key(items.API_KEYS, hashed(text))
