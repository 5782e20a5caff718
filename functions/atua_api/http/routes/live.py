"""Where the WebSocket is."""

import re

from atua_api.http.calls import Call
from atua_api.http.operations import Routes
from atua_api.service.runtime import Runtime
from atua_engine.model import Model

routes = Routes("Play", "/v1/live")


class LiveAddress(Model):
    url: str


@routes.add("GET", "public")
def get_live(call: Call) -> LiveAddress:
    """Find the WebSocket for live updates

    Send it a `LiveRequest` of type `follow` within 10 seconds, and it sends `LiveMessage`s. The
    credential goes in that message, never in the URL. A socket can follow several things.
    """

    return LiveAddress(url=named_address(call.runtime) or _address_as_reached(call))


def named_address(runtime: Runtime) -> str | None:
    """Gives the socket's URL if the operator has said where it is."""
    if runtime.public_url and not runtime.live_url:
        return f"ws{runtime.public_url.removeprefix('http')}{routes.prefix}"
    return runtime.live_url


def _address_as_reached(call: Call) -> str:
    """Gives the place at which the caller reached `atua serve`, as a proxy's headers tell."""

    def header(name: str) -> str:
        return call.headers.get(name, "").partition(",")[0].strip()

    scheme, usual_port = ("wss", "443") if header("x-forwarded-proto") == "https" else ("ws", "80")
    host, port = (
        header("x-forwarded-host") or header("host") or "localhost",
        header("x-forwarded-port"),
    )
    if port.isdecimal() and port != usual_port and not re.search(r":\d+$", host):
        host = f"{host}:{port}"
    return f"{scheme}://{host}{header('x-forwarded-prefix').rstrip('/')}{routes.prefix}"
