"""Where the WebSocket is."""

from atua_api.http.calls import Call
from atua_api.http.operations import Routes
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

    def header(name: str) -> str:
        return call.headers.get(name, "").partition(",")[0].strip()

    # Under `atua serve` it is wherever the caller reached this, as a proxy's headers tell.
    scheme = "wss" if header("x-forwarded-proto") == "https" else "ws"
    host = header("x-forwarded-host") or header("host") or "localhost"
    here = f"{scheme}://{host}{header('x-forwarded-prefix').rstrip('/')}{routes.prefix}"
    return LiveAddress(url=call.runtime.live_url or here)
