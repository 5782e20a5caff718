"""An owner's inboxes."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta

from atua_api.delivery import fan_out
from atua_api.delivery.subscriptions import Subscription
from atua_api.service import allowances
from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_api.store.items import Endpoints, Owner, Scope, StoredInbox
from atua_api.store.store import at_once, replacing
from atua_api.store.table import Key, Write
from atua_engine.errors import Code, Invalid, Refusal
from atua_engine.model import StreamId

PREFIX = "i"
MAX_INBOXES, MADE_A_DAY = 10, 100
DISABLED_AFTER = timedelta(days=30)
# All of an owner's subscriptions share one item, so a fetch is noted only this often.
_NOTED_EVERY = timedelta(minutes=10)
Inboxes = dict[str, StoredInbox]


def is_disabled(inbox: StoredInbox, now: datetime) -> bool:
    return now - (inbox.last_fetched_at or inbox.created_at) > DISABLED_AFTER + _NOTED_EVERY


def subscriptions(registered: Endpoints, now: datetime) -> Iterator[Subscription]:
    for inbox in registered.inboxes.values():
        if not is_disabled(inbox, now):
            yield Subscription(inbox.id, items.SCOPES[inbox.scope], channel=None)


def of(runtime: Runtime, owner: Owner) -> Inboxes:
    return runtime.store.versioned(items.endpoints_key(owner), Endpoints()).value.inboxes


def find(runtime: Runtime, owner: Owner, name: str) -> StoredInbox:
    if inbox := of(runtime, owner).get(name):
        return inbox
    raise Refusal(Code.NOT_FOUND, "There is no such inbox for this key.")


def working(runtime: Runtime, owner: Owner, name: str) -> StoredInbox:
    inbox = find(runtime, owner, name)
    if is_disabled(inbox, runtime.now()):
        raise Refusal(
            Code.WRONG_STATUS,
            f"This inbox is disabled, since nobody fetched it for {DISABLED_AFTER.days} days.",
            hint="Delete it and make it again. Each match's feed has what you missed.",
        )
    return inbox


def make(runtime: Runtime, owner: Owner, name: str, scope: Scope) -> StoredInbox:
    """Returns the inbox of this name, which is made unless it is there."""
    if not re.fullmatch(r"[\w-][\w.-]{0,49}", name, re.ASCII):
        raise Invalid({"/name": "must have 1 to 50 letters, digits, dots, hyphens or underscores"})
    fan_out.catch_up(runtime)
    now, too_many = runtime.now(), f"An owner can make {MADE_A_DAY} inboxes a day."

    def adding(inboxes: Inboxes) -> tuple[Inboxes, Sequence[Write]]:
        if name in inboxes:
            return inboxes, ()
        if len(inboxes) >= MAX_INBOXES:
            raise Refusal(Code.NOT_ALLOWED, f"An owner can have {MAX_INBOXES} inboxes.")
        id = StreamId(runtime.random_id(PREFIX))
        counted = allowances.use_one(runtime.store, f"inboxes#{owner}", MADE_A_DAY, now, too_many)
        new = StoredInbox(id=id, name=name, scope=scope, created_at=now)
        return inboxes | {name: new}, [counted]

    return _change(runtime, owner, adding)[name]


def remove(runtime: Runtime, owner: Owner, name: str) -> None:
    """Removes an inbox, and leaves its deliveries for a worker to erase."""
    gone = find(runtime, owner, name)

    def removing(inboxes: Inboxes) -> tuple[Inboxes, Sequence[Write]]:
        others = {key: inbox for key, inbox in inboxes.items() if inbox.id != gone.id}
        return others, [at_once(Key(gone.id, items.ERASURE))]

    _change(runtime, owner, removing)
    runtime.streams.after_commit(gone.id)


def note_fetch(runtime: Runtime, owner: Owner, inbox: StoredInbox) -> None:
    now = runtime.now()

    def noting(inboxes: Inboxes) -> tuple[Inboxes, Sequence[Write]]:
        own = (key for key, each in inboxes.items() if each.id == inbox.id)
        return inboxes | {key: inbox.but(last_fetched_at=now) for key in own}, ()

    if inbox.last_fetched_at is None or now - inbox.last_fetched_at >= _NOTED_EVERY:
        _change(runtime, owner, noting)


def _change(
    runtime: Runtime, owner: Owner, change: Callable[[Inboxes], tuple[Inboxes, Sequence[Write]]]
) -> Inboxes:
    """Commits a change. `change` returns the inboxes and any other writes, and may be repeated."""
    where = items.endpoints_key(owner)

    def attempt() -> Inboxes:
        known, version = runtime.store.versioned(where, Endpoints())
        inboxes, also = change(known.inboxes)
        if inboxes != known.inboxes:
            runtime.store.commit([replacing(where, known.but(inboxes=inboxes), version), *also])
        return inboxes

    return runtime.store.retry_races(attempt)
