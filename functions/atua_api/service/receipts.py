"""Idempotency: a command that comes with a key takes effect once, however often it is sent."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple, TypeVar

from atua_api.service.runtime import Runtime
from atua_api.service.vault import Token
from atua_api.service.visits import Credential
from atua_api.store import items
from atua_api.store.items import Receipt
from atua_api.store.retries import PlaceInLine
from atua_api.store.store import LostRace
from atua_api.store.table import ABSENT, Item, Put
from atua_engine.errors import Code, Invalid, Refusal
from atua_engine.model import Model

T = TypeVar("T")

# An hour more than is promised, for clocks that disagree. A receipt outlasts a deleted stream, so
# that a repeat cannot make it again.
KEPT_FOR = timedelta(hours=25)
_RANDOM_UUID = re.compile(
    r"[0-9a-f]{8}-?[0-9a-f]{4}-?[47][0-9a-f]{3}-?[89ab][0-9a-f]{3}-?[0-9a-f]{12}", re.IGNORECASE
)


class RequestKey(NamedTuple):
    id: str
    """A keyed hash of the caller and their Idempotency-Key."""
    fingerprint: str
    """A keyed hash of that Idempotency-Key and what was asked for with it."""


def request_key(
    runtime: Runtime, caller: Credential | None, typed: str | None, body: Model, *target: str
) -> RequestKey | None:
    """Hashes the Idempotency-Key `typed`, if there is one, with its caller and its request.

    `caller` is None for a guest. `target` identifies the request besides its body.
    """
    if typed is None:
        return None
    if not 16 <= len(typed) <= 255:
        raise Invalid({"/Idempotency-Key": "must have 16 to 255 characters"})
    whose: tuple[str | int, ...]
    if isinstance(caller, Token):
        whose = caller
    elif caller and not caller.publishable:
        whose = ("owner", caller.owner)  # A key that replaces another takes over its receipts.
    elif _RANDOM_UUID.fullmatch(typed):
        whose = ("publishable", caller.id) if caller else ("guest",)
    else:  # Strangers share these keys, and whoever guesses one is given the first caller's token.
        raise Invalid({"/Idempotency-Key": "must be a random UUID here"})
    # Nulls are left out, so that a field that a later version adds changes no fingerprint.
    asked = (type(body).__name__, body.model_dump_json(exclude_none=True), *target)
    hashed = runtime.vault.keyed_hash
    return RequestKey(hashed("receipt", *whose, typed), hashed("request", typed, *asked))


def issue(
    key: RequestKey | None,
    subject: str,
    granted: dict[str, int],
    now: datetime,
    made: str | None = None,
) -> list[Put]:
    """Returns the receipt's write, which fails the command's commit if the key has been used."""
    if key is None:
        return []
    receipt = Receipt(fingerprint=key.fingerprint, subject=subject, granted=granted, made=made)
    expires = int((now + KEPT_FOR).timestamp())
    return [Put(Item(items.receipt_key(key.id), receipt.stored(), expires=expires), ABSENT)]


def once(
    runtime: Runtime,
    key: RequestKey | None,
    attempt: Callable[[], T],
    repeat: Callable[[Receipt], T],
    place: PlaceInLine | None = None,
) -> T:
    """Runs `attempt` until it loses no race, or `repeat` if the command has already succeeded.

    A repeated command always fails its attempt, so the receipt is read only after a failure. A
    first request thus costs no extra read. `place` staggers the retries of many players.
    """

    def attempt_or_repeat() -> T:
        try:
            return attempt()
        except (Refusal, LostRace):
            receipt = runtime.store.get(items.receipt_key(key.id), Receipt) if key else None
            if key is None or receipt is None:
                raise
        if receipt.fingerprint not in (None, key.fingerprint):
            raise reused()
        return repeat(receipt)

    return runtime.store.retry_races(attempt_or_repeat, place)


def reused() -> Refusal:
    reason = "This Idempotency-Key was used for another request."
    return Refusal(Code.IDEMPOTENCY_KEY_REUSED, reason)
