"""What is served as it is: the health check, the contract, its viewer and the web client."""

import re
import sys
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Literal

from aws_lambda_powertools.event_handler import Response
from pydantic import Field

from atua_api.http import qr
from atua_api.http.calls import Call
from atua_api.http.operations import Routes
from atua_api.http.routes.games import named_game
from atua_engine.errors import Refusal
from atua_engine.model import Input, Model

routes = Routes("Service")

_STATIC = "atua_api.static"
_SWAGGER_UI = "aws_lambda_powertools.event_handler.openapi.swagger_ui"
_FILE_NAME = re.compile(r"[a-z][a-z.-]{0,40}\.(html|js|css|svg|yaml)")
_BOARD = ("board.js", "board.css")
_MEDIA_TYPES = {
    "html": "text/html",
    "js": "text/javascript",
    "css": "text/css",
    "svg": "image/svg+xml",
    "yaml": "application/yaml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; img-src 'self'"
)


class Link(Input):
    link: str = Field(pattern=r"^https?://[!-~]+$", max_length=500)


class Health(Model):
    status: Literal["ok"] = "ok"


@routes.add("GET /health", "public")
def get_health(call: Call) -> Health:
    """Check that the service answers"""
    return Health()


@routes.add("GET /openapi.yaml", "public", media_types=("application/yaml",))
def get_contract(call: Call) -> Response[str]:
    """Get this contract"""
    response = _file(_STATIC, "openapi.yaml")
    response.body = call.runtime.contract(str(response.body))
    return response


@routes.add("GET /docs", "public", media_types=("text/html",))
def get_docs(call: Call) -> Response[str]:
    """Browse this contract"""
    # Swagger UI draws its icons from data: URLs.
    return _file(_STATIC, "docs.html", policy=f"{_POLICY} data:")


@routes.add("GET /play", "public", media_types=("text/html",))
def get_web_client(call: Call) -> Response[str]:
    """Play in a browser"""
    sockets = f"connect-src {call.runtime.live_url or ''}"
    inline = _text(_STATIC, "play.html").partition("<script>")[2].partition("</script>")[0]
    script = f"script-src 'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"
    policy = _POLICY.replace("connect-src", sockets.strip()).replace("script-src", script)
    return _file(_STATIC, "play.html", policy=f"{policy} blob:")


@routes.add("POST /play/qr", "public", documented=False)
def draw_link(call: Call, body: Link) -> Response[str]:
    """For the web client's links, whose tokens must stay out of URLs and caches."""
    return Response(200, "image/svg+xml", qr.as_svg(body.link))


@routes.add("GET /", "public", documented=False)
def to_docs(call: Call) -> Response[str]:
    return Response(302, body="", headers={"Location": "docs"})


@routes.add("GET /static/{file}", "public", documented=False)
def get_asset(call: Call) -> Response[str]:
    name = call.path["file"]
    return _file(_SWAGGER_UI if name.startswith("swagger-ui") else _STATIC, name)


@routes.add("GET /static/{game}/{file}", "public", documented=False)
def get_board(call: Call) -> Response[str]:
    """A game's board for the web client lives in the game's own folder."""
    module = sys.modules[type(named_game(call)).__module__]
    package, name = module.__package__ or "", call.path["file"]
    if name in _BOARD and not (package and (files(package) / name).is_file()):
        return Response(200, _MEDIA_TYPES[name.partition(".")[2]], "")  # A game needs none.
    return _file(package, name)


def _file(package: str, name: str, policy: str = _POLICY) -> Response[str]:
    kind = _FILE_NAME.fullmatch(name)
    if not kind or not package or not (files(package) / name).is_file():
        raise Refusal("not_found", "There is no such file.")
    headers = {
        "Cache-Control": "max-age=300",
        "Content-Security-Policy": policy,
        "Referrer-Policy": "no-referrer",
    }
    return Response(200, f"{_MEDIA_TYPES[kind[1]]}; charset=utf-8", _text(package, name), headers)


@cache
def _text(package: str, name: str) -> str:
    return (files(package) / name).read_text("utf-8")
