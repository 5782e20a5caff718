"""Registering where events are pushed to."""

from pydantic import Field

from atua_api.http.calls import OwnerCall
from atua_api.http.operations import Routes
from atua_api.http.paging import Page, Paging, short_list
from atua_api.store.items import Endpoint, WebhookId
from atua_api.webhooks import endpoints, subscriber
from atua_api.webhooks.endpoints import NewWebhook

routes = Routes("Webhooks", "/v1/webhooks")


class CreatedWebhook(Endpoint):
    secret: str = Field(description="For checking signatures. It is not shown again.")


class WebhookList(Page):
    data: list[Endpoint]


@routes.add("POST", "owner", status=201, refusals=("not_allowed", "not_found", "rate_limited"))
def create_webhook(call: OwnerCall, body: NewWebhook) -> CreatedWebhook:
    """Register a webhook

    From now on it gets the events of all your matches. The URL must be https, on a public
    address. You can have 10.
    """
    subscriber.catch_up(call.runtime)
    new = endpoints.register(call.runtime, call.api_key, body, call.idempotency_key)
    return CreatedWebhook(**dict(new), secret=call.runtime.vault.webhook_secret(new.id))


@routes.add("GET", "owner")
def list_webhooks(call: OwnerCall, query: Paging) -> WebhookList:
    """List your webhooks, with their delivery state"""
    return short_list(WebhookList, endpoints.of(call.runtime, call.api_key.owner), query)


@routes.add("DELETE /{webhook_id}", "owner", status=204, refusals=("not_found",))
def delete_webhook(call: OwnerCall) -> None:
    """Remove a webhook"""
    endpoints.remove(call.runtime, call.api_key.owner, WebhookId(call.path["webhook_id"]))
