"""An owner's webhook endpoints, which share one item."""

from collections.abc import Callable

from pydantic import Field, StrictBool

from atua_api.delivery.webhooks.addresses import check_url
from atua_api.service import allowances, receipts
from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_api.store.items import ApiKey, Endpoints, Owner, Scope, StoredEndpoint, WebhookId
from atua_api.store.store import replacing
from atua_engine.errors import Code, Refusal
from atua_engine.model import Input

MAX_ENDPOINTS = 10
REGISTRATIONS_A_DAY = 100


class NewWebhook(Input):
    url: str = Field(max_length=2000, pattern=r"^[^\x00-\x20\x7f]+$")
    scope: Scope = Field(
        "public", description="A spectator's feed, or the API key's with all its secrets."
    )
    seasons: StrictBool = Field(False, description="Send the events of seasons themselves too.")


def of(runtime: Runtime, owner: Owner) -> dict[WebhookId, StoredEndpoint]:
    return runtime.store.versioned(items.endpoints_key(owner), Endpoints()).value.by_id


def find(runtime: Runtime, owner: Owner, webhook_id: WebhookId) -> StoredEndpoint:
    if endpoint := of(runtime, owner).get(webhook_id):
        return endpoint
    raise Refusal(Code.NOT_FOUND, "There is no such webhook for this key.")


def register(
    runtime: Runtime, api_key: ApiKey, wanted: NewWebhook, idempotency_key: str | None
) -> StoredEndpoint:
    key, owner = receipts.request_key(runtime, api_key, idempotency_key, wanted), api_key.owner
    check_url(wanted.url, runtime.allow_private_webhooks)
    where = items.endpoints_key(owner)
    too_many = f"An owner can register {REGISTRATIONS_A_DAY} webhooks a day."

    def attempt() -> StoredEndpoint:
        known, version = runtime.store.versioned(where, Endpoints())
        if len(known.by_id) >= MAX_ENDPOINTS:
            raise Refusal(Code.NOT_ALLOWED, f"An owner can have {MAX_ENDPOINTS} webhooks.")
        new = StoredEndpoint(
            id=WebhookId(runtime.random_id("wh")), **dict(wanted), created_at=runtime.now()
        )
        now, endpoints = new.created_at, known.but(by_id={**known.by_id, new.id: new})
        writes = [
            replacing(where, endpoints, version),
            allowances.use_one(runtime.store, where.pk, REGISTRATIONS_A_DAY, now, too_many),
            *receipts.issue(key, new.id, {}, now),
        ]
        runtime.store.commit(writes, landed=lambda: new.id in of(runtime, owner))
        return new

    return receipts.once(
        runtime, key, attempt, lambda done: find(runtime, owner, WebhookId(done.subject))
    )


def remove(runtime: Runtime, owner: Owner, webhook_id: WebhookId) -> None:
    find(runtime, owner, webhook_id)
    update(runtime, owner, webhook_id, lambda _: None)


def update(
    runtime: Runtime,
    owner: Owner,
    webhook_id: WebhookId,
    change: Callable[[StoredEndpoint], StoredEndpoint | None],
) -> None:
    """Commits a change to an endpoint. `change` may be repeated, and returns None to remove it."""
    where = items.endpoints_key(owner)

    def attempt() -> None:
        known, version = runtime.store.versioned(where, Endpoints())
        changed = {i: change(e) if i == webhook_id else e for i, e in known.by_id.items()}
        kept = known.but(by_id={i: e for i, e in changed.items() if e})
        if kept != known:
            runtime.store.commit([replacing(where, kept, version)])

    runtime.store.retry_races(attempt)
