"""The push subscriptions of a match, or of a season and its matches. They share one item."""

from collections.abc import Callable, Iterable

from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_api.store.heads import Head
from atua_api.store.items import PushSubscription, PushSubscriptions
from atua_api.store.store import replacing
from atua_api.store.table import Key, Put
from atua_engine.model import StreamId

FOR_EACH_HOLDER, MADE_A_DAY = 3, 50
Subscriptions = Iterable[PushSubscription]


def stored(runtime: Runtime, top_id: StreamId) -> tuple[PushSubscription, ...]:
    return runtime.store.versioned(Key(top_id, items.PUSH), PushSubscriptions()).value.all


def holds(top: Head, subscription: PushSubscription) -> bool:
    return top.generation(subscription.holder) == subscription.generation


def changing(runtime: Runtime, top: Head, change: Callable[[Subscriptions], Subscriptions]) -> Put:
    """Returns the write that applies `change` and drops the subscriptions of replaced tokens."""
    where = Key(top.id, items.PUSH)
    known, version = runtime.store.versioned(where, PushSubscriptions())
    changed = change([each for each in known.all if holds(top, each)])
    return replacing(where, PushSubscriptions(all=tuple(changed)), version)


def adding(new: PushSubscription, known: Subscriptions) -> Subscriptions:
    """Returns the subscriptions with `new` added. A holder who has too many loses the oldest."""
    others = [each for each in known if each.id != new.id]
    own = [each for each in others if each.holder == new.holder]
    oldest = own[: max(0, len(own) + 1 - FOR_EACH_HOLDER)]
    return [*(each for each in others if each not in oldest), new]


def without(subscription_id: str, known: Subscriptions) -> Subscriptions:
    return [each for each in known if each.id != subscription_id]
