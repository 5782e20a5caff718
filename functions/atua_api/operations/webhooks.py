"""Registering where events are pushed to."""

from pydantic import Field

from atua_api.delivery import fan_out
from atua_api.delivery.webhooks import endpoints
from atua_api.delivery.webhooks.endpoints import NewWebhook
from atua_api.operations.declaring import Request, Routes
from atua_api.operations.paging import Page, Paging, short_list
from atua_api.service.visits import Who
from atua_api.store.items import ApiKey, Endpoint, WebhookId
from atua_engine.errors import Code

routes = Routes("Webhooks")


class CreatedWebhook(Endpoint):
    secret: str = Field(description="Check signatures with it. It is not shown again.")


class WebhookList(Page):
    data: list[Endpoint]


@routes.add(
    "POST /v1/webhooks",
    Who.OWNER,
    status=201,
    refusals=(Code.NOT_ALLOWED, Code.NOT_FOUND, Code.RATE_LIMITED),
)
def create_webhook(request: Request, api_key: ApiKey, body: NewWebhook) -> CreatedWebhook:
    """Register a webhook

    From now on it gets the events of all your matches. The URL must be https, on a public
    address. You can have 10.
    """
    runtime = request.runtime
    fan_out.catch_up(runtime)
    new = endpoints.register(runtime, api_key, body, request.idempotency_key)
    return CreatedWebhook(**dict(new), secret=runtime.vault.webhook_secret(new.id))


@routes.add("GET /v1/webhooks", Who.OWNER)
def list_webhooks(request: Request, api_key: ApiKey, query: Paging) -> WebhookList:
    """List your webhooks, with their delivery state"""
    return short_list(WebhookList, endpoints.of(request.runtime, api_key.owner), query)


@routes.add("DELETE /v1/webhooks/{webhook_id}", Who.OWNER, status=204, refusals=(Code.NOT_FOUND,))
def delete_webhook(request: Request, api_key: ApiKey, webhook_id: WebhookId) -> None:
    """Remove a webhook"""
    endpoints.remove(request.runtime, api_key.owner, webhook_id)
