"""The API and its schedule in one process."""

import os
import socket
import threading
from typing import Any

import uvicorn

from atua_api import bootstrap
from atua_api.live.messages import MAX_OUTGOING
from atua_api.local import gateway
from atua_api.local.protocol import BoundedProtocol, CuttableWebSocket
from atua_api.local.scheduler import LocalQueue, run_schedule
from atua_api.local.sockets import LocalBoard
from atua_api.service.runtime import Runtime
from atua_api.service.vault import Vault
from atua_api.store.store import Store


def wire(store: Store, secret: bytes, *, allow_private_webhooks: bool = False) -> Runtime:
    runtime = Runtime(
        store=store,
        vault=Vault(lambda: secret),
        queue=LocalQueue(),
        table_announces=False,
        allow_private_webhooks=allow_private_webhooks,
    )
    os.environ.setdefault("POWERTOOLS_METRICS_DISABLED", "true")  # No CloudWatch reads them.
    bootstrap.install(bootstrap.Wiring(runtime))
    return runtime


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=1024)
    # asyncio does this only for its own listeners. Without it each answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(runtime: Runtime, listener: socket.socket) -> None:
    """Returns after SIGINT or SIGTERM, once the requests under way are answered."""
    board = LocalBoard(runtime)

    async def application(scope: Any, receive: Any, send: Any) -> None:
        await (gateway.application if scope["type"] == "http" else board.serve)(
            scope, receive, send
        )

    config = uvicorn.Config(
        application,
        interface="asgi3",
        http=BoundedProtocol,
        lifespan="off",
        ws=CuttableWebSocket,
        ws_max_size=MAX_OUTGOING,  # As on AWS, a larger message closes the socket.
        ws_per_message_deflate=False,  # It costs each socket memory, and each message time.
        access_log=False,  # A path can hold a join code.
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    stop = threading.Event()
    threading.Thread(target=run_schedule, args=[runtime, board, stop], daemon=True).start()
    try:
        uvicorn.Server(config).run([listener])
    finally:
        stop.set()
