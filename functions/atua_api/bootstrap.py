"""The wiring. On Lambda it comes from the environment; `atua serve` and tests install their own.

Each part is imported when it is first needed, so that a cold start pays only for what it uses.
"""

import gc
import os
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from atua_api import aws
from atua_api.http.app import Api
from atua_api.service.runtime import Runtime
from atua_api.service.subscribers import Subscriber
from atua_api.service.vault import Vault
from atua_api.store.dynamodb import DynamoTable
from atua_api.store.heads import Head
from atua_api.store.items import Endpoints
from atua_api.store.retries import Timer
from atua_api.store.store import Store
from atua_engine.catalogue import GAMES, is_built_in

if TYPE_CHECKING:
    from atua_api.delivery.subscriptions import Subscription
    from atua_api.delivery.webhooks.sender import Sender
    from atua_api.live.api_gateway import GatewayBoard


# Python's own 700 would have the collector run dozens of times in the first request.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class Wiring:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        runtime.contract = _with_installed_games
        runtime.subscription_sources = [self._webhooks, self._inboxes, self._pushes]

    def _webhooks(self, head: Head, registered: Endpoints) -> "Iterator[Subscription]":
        from atua_api.delivery.webhooks import channel

        return channel.subscriptions(self.runtime, lambda: self.sender, head, registered)

    def _inboxes(self, _: Head, registered: Endpoints) -> "Iterator[Subscription]":
        from atua_api.delivery.inboxes import registry

        return registry.subscriptions(registered, self.runtime.now())

    def _pushes(self, head: Head, _: Endpoints) -> "Iterator[Subscription]":
        from atua_api.delivery.push import channel

        return channel.subscriptions(self.runtime, lambda: self.sender, head)

    @cached_property
    def api(self) -> Api:
        return Api(self.runtime)

    @cached_property
    def sender(self) -> "Sender":
        from atua_api.delivery.webhooks.sender import Sender

        return Sender(self.runtime.allow_private_webhooks)

    @cached_property
    def board(self) -> "GatewayBoard":
        from atua_api.live.api_gateway import GatewayBoard

        return GatewayBoard(self.runtime, cache(lambda: aws.sockets_client(self.runtime.live_url)))

    @cached_property
    def subscribers(self) -> list[Subscriber]:
        """What a commit wakes. Under `atua serve`, each process wakes its own live updates."""
        from atua_api.delivery import fan_out
        from atua_api.live import subscriber as live

        if self.runtime.live_url is None:
            return [fan_out.wake]
        # Live updates come first, since somebody is looking.
        return [lambda runtime, stream_id: live.wake(runtime, self.board, stream_id), fan_out.wake]


_installed: Wiring | None = None


def install(wiring: Wiring | None) -> None:
    """Sets the services that the handlers use. With None, they are built from the environment."""
    global _installed
    _installed = wiring


def wiring() -> Wiring:
    global _installed
    if _installed is None:
        gc.freeze()  # All that the imports made stays, so no collection need search it again.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        _installed = Wiring(_on_lambda())
    return _installed


def _on_lambda() -> Runtime:
    """Builds the runtime from the environment. A Lambda has only the variables that it uses."""
    env = os.environ
    queue_urls = (env.get(f"ATUA_{name}_QUEUE") for name in ("ROUND", "WEBHOOK", "SLOW"))
    return Runtime(
        store=Store(DynamoTable(aws.new_client("dynamodb"), env["ATUA_TABLE"]), Timer()),
        vault=Vault(lambda: aws.read_secret(env["ATUA_SECRET_ID"])),
        queue=aws.SqsQueue(*queue_urls),
        table_announces=True,
        allow_private_webhooks=env.get("ATUA_ALLOW_PRIVATE_WEBHOOKS") == "true",
        live_url=aws.live_url(),
    )


def _with_installed_games(contract: str) -> str:
    if all(map(is_built_in, GAMES.values())):
        return contract
    from atua_api.contract import document

    return document.extended(contract)
