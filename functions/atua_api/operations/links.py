"""Links that open /play as the caller."""

import re

from atua_api.operations.declaring import MATCH, SEASON, Request, Routes
from atua_api.service import credentials
from atua_api.service.visits import Visit, Who
from atua_engine.errors import Code, Refusal
from atua_engine.model import Model

routes = Routes("Play")


class OwnLink(Model):
    url: str


def check_in_person(visit: Visit) -> None:
    """Refuses a host who acts for a player, since a link or a subscription is the player's own."""
    if visit.caller.entered_by == "host":
        raise Refusal(Code.FORBIDDEN, "A host cannot get a player's link or notifications.")
    visit.require_own_credential()


@routes.add(f"GET {SEASON}/link", Who.ANYONE, "get_season_link", "Seasons", permit=check_in_person)
@routes.add(f"GET {MATCH}/link", Who.ANYONE, permit=check_in_person)
def get_link(visit: Visit, request: Request) -> OwnLink:
    """Get a link that opens the {noun} in /play as you

    For the API key it follows `Atua-Player` or `Atua-Host`, and is otherwise the host token's. The
    link holds a token, so give it to that person alone.
    """
    return OwnLink(url=link(visit, base_url(request)))


def link(visit: Visit, base: str) -> str:
    """Returns the caller's /play link. In a season's match, it carries the season's token."""
    token = credentials.of(visit.runtime, visit.top, visit.holder)
    within = f"&in={visit.head.id}" if visit.head.parent_id else ""
    return f"{base}/play#match={visit.top.id}&token={token}{within}"


def base_url(request: Request) -> str:
    """Returns where callers reach Atua: as the operator has said, or as a proxy's headers tell."""
    if request.runtime.public_url:
        return request.runtime.public_url

    def header(name: str) -> str:
        return request.headers.get(name, "").partition(",")[0].strip()

    is_secure = header("x-forwarded-proto") == "https"
    scheme, usual_port = ("https", "443") if is_secure else ("http", "80")
    host = header("x-forwarded-host") or header("host") or "localhost"
    port = header("x-forwarded-port")
    if port.isdecimal() and port != usual_port and not re.search(r":\d+$", host):
        host = f"{host}:{port}"
    return f"{scheme}://{host}{header('x-forwarded-prefix').rstrip('/')}"
