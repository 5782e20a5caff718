"""Idempotency: a keyed request takes effect once, however often it is sent."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeVar

from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_api.store.items import Receipt
from atua_api.store.store import LostRace
from atua_api.store.table import ABSENT, Item, Put
from atua_engine.errors import Refusal

T = TypeVar("T")

# An hour more than is promised, for clocks that disagree. A receipt outlasts a deleted match, so
# that a repeat cannot make the match again.
KEPT_FOR = timedelta(hours=25)


@dataclass(frozen=True, slots=True)
class RequestKey:
    """Keyed hashes: of the caller with their Idempotency-Key, and of that with the request."""

    id: str
    fingerprint: str


def issue(
    key: RequestKey | None, subject: str, granted: dict[str, int], now: datetime
) -> list[Put]:
    """To be committed with the request's own writes. It fails them if the key has been used."""
    if key is None:
        return []
    receipt = Receipt(fingerprint=key.fingerprint, subject=subject, granted=granted)
    expires = int((now + KEPT_FOR).timestamp())
    return [
        Put(Item(items.receipt_key(key.id), receipt.model_dump_json(), expires=expires), ABSENT)
    ]


def once(
    runtime: Runtime,
    key: RequestKey | None,
    attempt: Callable[[], T],
    repeat: Callable[[Receipt], T],
) -> T:
    """Settles `attempt`, unless the request has already succeeded.

    The receipt is looked for only when an attempt fails, as that of a repeat must. So a first
    request pays nothing for it.
    """

    def attempt_or_repeat() -> T:
        try:
            return attempt()
        except (Refusal, LostRace):
            receipt = runtime.store.get(items.receipt_key(key.id), Receipt) if key else None
            if key is None or receipt is None:
                raise
        if receipt.fingerprint != key.fingerprint:
            raise Refusal(
                "idempotency_key_reused", "This Idempotency-Key was used for another request."
            )
        return repeat(receipt)

    return runtime.store.settle(attempt_or_repeat)
