"""Guests, who have a join code and no credential."""

from datetime import datetime
from functools import lru_cache

from aws_lambda_powertools.event_handler import Response
from pydantic import Field

from atua_api.http import qr
from atua_api.http.calls import Call
from atua_api.http.operations import Routes
from atua_api.http.routes.members import Admitted, admitted
from atua_api.http.routes.seats import Seated, seated
from atua_api.service import credentials
from atua_api.service.commands import arrivals
from atua_api.service.commands.arrivals import Guest
from atua_api.store import items
from atua_api.store.seasons import SeasonHead
from atua_engine.game.schedule import Schedule
from atua_engine.match import lobby, words
from atua_engine.match.parts import Settings
from atua_engine.match.views import EXPIRY
from atua_engine.model import Input, MatchId, Model, SeasonId, omitted_when_none
from atua_engine.season import briefing, roster

routes = Routes("Invitations", "/v1/invitations/{code}")


class Invitation(Model):
    """What a guest would be joining."""

    match_id: MatchId
    game: str
    name: str | None
    settings: Settings
    schedule: Schedule
    blind_host: bool
    free_seats: int
    notices: list[str] = Field(description="What to show a guest before they join.")
    expires_at: datetime | None = omitted_when_none(EXPIRY)


class SeasonInvitation(Model):
    """The season that a guest would be joining."""

    season_id: SeasonId
    name: str
    free_seats: int
    notices: list[str] = Field(description="What to show a guest before they join.")


class JoinPage(Input):
    page: str = Field(
        pattern=r"^https?://[!-\"$-~]+$", max_length=500, description="Your page for joining."
    )


@routes.add("GET", "public", refusals=("not_found", "wrong_status"))
def get_invitation(call: Call) -> Invitation | SeasonInvitation:
    """See what a join code leads to"""
    head = arrivals.invited(call.runtime, call.path["code"])
    if isinstance(head, SeasonHead):
        season = head.season
        return SeasonInvitation(
            season_id=season.id,
            name=season.name,
            free_seats=roster.MAX_MEMBERS - len(season.members),
            notices=briefing.notices(open_holdings=season.open_holdings),
        )
    match = head.match
    return Invitation(
        match_id=match.id,
        game=match.game,
        name=match.name,
        settings=match.settings,
        schedule=match.schedule,
        blind_host=match.blind_host,
        free_seats=lobby.free_seats(match),
        notices=words.notices(match),
        expires_at=head.expires_at,
    )


@routes.add(
    "POST /join",
    "public",
    status=201,
    refusals=("not_found", "wrong_status", "match_full", "name_taken", "not_allowed"),
)
def join(call: Call, body: Guest) -> Seated | Admitted:
    """Join by name

    Send a random UUID as the Idempotency-Key, so that a retry gives the same seat.
    """
    done = arrivals.join(call.runtime, call.path["code"], body, call.idempotency_key)
    return (admitted if isinstance(done.visit.head, SeasonHead) else seated)(call, done)


@routes.add(
    "GET /qr", "public", refusals=("not_found", "wrong_status"), media_types=("image/svg+xml",)
)
def get_invitation_qr(call: Call, query: JoinPage) -> Response[str]:
    """Draw the join link as a QR code

    The link is `page` followed by `#join=` and the code.
    """
    code = credentials.of(
        call.runtime, arrivals.invited(call.runtime, call.path["code"]), items.GUESTS
    )
    return Response(200, "image/svg+xml", _qr_code(f"{query.page}#join={code}"))


_qr_code = lru_cache(maxsize=128)(qr.as_svg)
