"""Where the WebSocket is."""

import re

from atua_api.operations.declaring import Request, Routes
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

    return LiveAddress(url=named_address(request.runtime) or _address_as_reached(request))


def named_address(runtime: Runtime) -> str | None:
    """Gives the socket's URL if the operator has said where it is."""
    if runtime.public_url and not runtime.live_url:
        return f"ws{runtime.public_url.removeprefix('http')}{_PATH}"
    return runtime.live_url


def _address_as_reached(request: Request) -> str:
    """Gives the place at which the caller reached `atua serve`, as a proxy's headers tell."""

    def header(name: str) -> str:
        return request.headers.get(name, "").partition(",")[0].strip()

    scheme, usual_port = ("wss", "443") if header("x-forwarded-proto") == "https" else ("ws", "80")
    host, port = (
        header("x-forwarded-host") or header("host") or "localhost",
        header("x-forwarded-port"),
    )
    if port.isdecimal() and port != usual_port and not re.search(r":\d+$", host):
        host = f"{host}:{port}"
    return f"{scheme}://{host}{header('x-forwarded-prefix').rstrip('/')}{_PATH}"
