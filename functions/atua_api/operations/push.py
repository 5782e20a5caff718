"""Reminders and news by Web Push."""

from functools import partial
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field

from atua_api.delivery import fan_out
from atua_api.delivery.push import registry
from atua_api.delivery.webhooks.addresses import check_url
from atua_api.operations.declaring import MATCH, SEASON, Request, Routes, no_answer
from atua_api.operations.links import base_url, check_in_person
from atua_api.service import allowances
from atua_api.service.cycle import Done
from atua_api.service.visits import Visit, Who
from atua_api.service.work import Work
from atua_api.store.items import PushSubscription
from atua_engine.errors import Code, Invalid, Refusal
from atua_engine.model import Input, Model

routes = Routes("Reminders")


class PushKey(Model):
    key: str = Field(description="The browser's `applicationServerKey`.")


@routes.add("GET /v1/push-key", Who.PUBLIC)
def get_push_key(request: Request) -> PushKey:
    """Get the key with which a browser subscribes to Web Push"""
    from atua_api.delivery.push import services  # Few cold starts need the cryptography.

    return PushKey(key=services.public_key(request.runtime.vault))


class BrowsersKeys(Input):
    p256dh: str = Field(max_length=100)
    auth: str = Field(max_length=100)


class NewPushSubscription(Input):
    """The browser's `PushSubscription` as JSON."""

    endpoint: str = Field(max_length=800, pattern=r"^[!-~]+$")
    expiration_time: float | None = Field(None, alias="expirationTime")
    keys: BrowsersKeys


class PushSubscriptionId(Model):
    id: str


def _subscribed(done: Done) -> PushSubscriptionId:
    return PushSubscriptionId(id=done.made or "")


_SUBSCRIBING: dict[str, Any] = {
    "permit": check_in_person,
    "answer": _subscribed,
    "status": 201,
    "refusals": (Code.RATE_LIMITED,),
}


@routes.add(f"POST {SEASON}/push-subscriptions", Who.ANYONE, "subscribe_to_season", **_SUBSCRIBING)
@routes.add(f"POST {MATCH}/push-subscriptions", Who.ANYONE, "subscribe_to_match", **_SUBSCRIBING)
def subscribe(visit: Visit, work: Work, request: Request, body: NewPushSubscription) -> None:
    """Have a browser notified of the {noun}

    A player gets reminders and notable news, and a host hears of claims and of a round that waits
    for them. A season's subscription covers its matches. It ends with the token that asked for it,
    which can have three. The endpoint must be at a browser's own push service.
    """
    from atua_api.delivery.push import services

    runtime, top, holder = visit.runtime, visit.top, visit.holder
    if runtime.allow_private_webhooks:
        check_url(body.endpoint, allow_private=True, pointer="/endpoint")
    elif not services.is_a_browsers(body.endpoint):
        raise Invalid({"/endpoint": "must be an https:// URL at a browser's own push service"})
    services.check_keys(body.keys.p256dh, body.keys.auth)
    if not runtime.table_announces:  # Earlier news must not reach the new subscription.
        fan_out.wake(runtime, visit.head.id)
    new = PushSubscription(
        id=registry.id_of(runtime, visit.head.id, holder, body.endpoint),
        holder=holder,
        generation=top.generation(holder) or 0,
        only=visit.head.id if visit.head.parent_id else None,
        endpoint=body.endpoint,
        **dict(body.keys),
        contact=f"https://{urlsplit(base_url(request)).hostname}"[:260],
        created_at=visit.now,
    )
    too_many = f"A token can subscribe {registry.MADE_A_DAY} times a day."
    work.made = new.id
    work.also += [
        registry.changing(runtime, top, partial(registry.adding, new)),
        allowances.use_one(
            runtime.store, f"push#{top.id}#{holder}", registry.MADE_A_DAY, visit.now, too_many
        ),
    ]


# Only its own browser knows a subscription's id, so no briefing offers this.
_UNSUBSCRIBING: dict[str, Any] = {
    "permit": check_in_person,
    "targets": lambda _: {},
    "answer": no_answer,
    "status": 204,
}
_ONE = "push-subscriptions/{subscription_id}"


@routes.add(f"DELETE {SEASON}/{_ONE}", Who.ANYONE, "unsubscribe_from_season", **_UNSUBSCRIBING)
@routes.add(f"DELETE {MATCH}/{_ONE}", Who.ANYONE, "unsubscribe_from_match", **_UNSUBSCRIBING)
def unsubscribe(visit: Visit, work: Work, subscription_id: str) -> None:
    """End one of your subscriptions to the {noun}"""
    known = registry.stored(visit.runtime, visit.top.id)
    if not any((each.id, each.holder) == (subscription_id, visit.holder) for each in known):
        raise Refusal(Code.NOT_FOUND, "You have no such subscription here.")
    ending = partial(registry.without, subscription_id)
    work.also.append(registry.changing(visit.runtime, visit.top, ending))
