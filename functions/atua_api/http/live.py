"""Where the WebSocket is."""

from atua_api.operations.declaring import Request, Routes
from atua_api.operations.links import base_url
from atua_api.service.runtime import Runtime
from atua_api.service.visits import Who
from atua_engine.model import Model

routes = Routes("Play")

_PATH = "/v1/live"


class LiveAddress(Model):
    url: str


@routes.add(f"GET {_PATH}", Who.PUBLIC)
def get_live(request: Request) -> LiveAddress:
    """Find the WebSocket for live updates

    Send it a `LiveRequest` of type `follow` within 10 seconds, and it sends `LiveMessage`s. The
    credential goes in that message, never in the URL. A socket can follow several things.
    """

    return LiveAddress(url=named_address(request.runtime) or _on_the_same_server(base_url(request)))


def named_address(runtime: Runtime) -> str | None:
    """Returns the socket's URL if the operator has said where it is."""
    if runtime.public_url and not runtime.live_url:
        return _on_the_same_server(runtime.public_url)
    return runtime.live_url


def _on_the_same_server(base: str) -> str:
    return f"ws{base.removeprefix('http')}{_PATH}"
