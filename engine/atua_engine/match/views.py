"""The one place where a match becomes something that a viewer receives."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from atua_engine.events import Role, Viewer
from atua_engine.game import Offer
from atua_engine.game.schedule import Schedule
from atua_engine.match.parts import GamePart, MatchResult, Settings
from atua_engine.match.rounds import reopenable, within_allowance
from atua_engine.match.state import Match
from atua_engine.model import MatchId, Model, PlayerId, SeasonId, Status, omitted_when_none

EXPIRY = "Where a publishable key was used: it is erased no sooner than this, and only if idle."


class ViewerInfo(Model):
    role: Role
    player_id: PlayerId | None


class PlayerInfo(Model):
    id: PlayerId
    name: str
    external_id: str | None = omitted_when_none("For the host only.")


class MatchView(Model):
    """A match as one caller may see it."""

    id: MatchId
    game: str
    season_id: SeasonId | None = omitted_when_none("Of the season that it belongs to.")
    name: str | None
    status: Status
    paused: bool
    round: int
    deadline: datetime | None
    viewer: ViewerInfo
    players: list[PlayerInfo]
    settings: Settings
    schedule: Schedule
    close_early: bool
    blind_host: bool
    remind_before: tuple[int, ...] | None = omitted_when_none("If the host chose the reminders.")
    metadata: dict[str, str] | None = omitted_when_none("For the host only.")
    revealed: bool
    settled: bool = Field(description="Whether the result is final, so that nothing can reopen it.")
    next_match_id: MatchId | None = omitted_when_none("Its rematch.")
    reopenable_round: int | None = Field(description="The close that the host can still undo.")
    waiting_for: list[PlayerId] | None = Field(
        description="Who has yet to act in this round. Null where that is secret from this caller."
    )
    state: Annotated[Model, GamePart("view", parsed=False)] | None
    legal_actions: list[Annotated[Offer, GamePart("offer", parsed=False)]]
    result: MatchResult | None
    join_code: str | None = omitted_when_none("For the host only, while it works.")
    expires_at: datetime | None = omitted_when_none(EXPIRY)


def sees_secrets(match: Match, viewer: Viewer) -> bool:
    if viewer.role != "host" and match.season and match.season.hides_garnets:
        return False
    sighted = not viewer.blind or match.status == "finished"
    return match.revealed or (viewer.role == "host" and sighted)


def has_no_secret_left(match: Match) -> bool:
    if match.season and match.season.hides_garnets:
        return False
    return match.status == "finished" and (match.revealed or not match.rules.keeps_secrets)


def why_secrets_stay(match: Match) -> str:
    """Says why only the host can have the match's records."""
    if match.season and match.season.hides_garnets:
        return "This match's records show what each member holds, so they stay the host's for good."
    return "While the match holds a secret, only the host can do this."


def view(
    match: Match, viewer: Viewer, join_code: str | None = None, expires_at: datetime | None = None
) -> MatchView:
    rules, player = match.rules, viewer.player_id
    is_host, secrets = viewer.role == "host", sees_secrets(match, viewer)
    state, waiting_for, offers = None, None, []
    if match.state is not None:
        state = rules.view(match.state, player, secrets=secrets, over=match.status == "finished")
    if match.status == "active":
        if secrets or rules.waiting_is_public:
            waiting_for = list(rules.waiting_for(match.state))
        if player:
            offered = rules.offers(match.position, player)
            offers = [o for o in offered if within_allowance(match, player, o.type)]
    return MatchView(
        id=match.id,
        game=match.game,
        season_id=match.season.id if match.season else None,
        name=match.name,
        status=match.status,
        paused=match.paused,
        round=match.round,
        deadline=match.deadline,
        viewer=ViewerInfo(role=viewer.role, player_id=player),
        players=[
            PlayerInfo(id=p.id, name=p.name, external_id=p.external_id if is_host else None)
            for p in match.players
        ],
        settings=match.settings,
        schedule=match.schedule,
        close_early=match.close_early,
        blind_host=match.blind_host,
        remind_before=match.remind_before,
        metadata=match.metadata if is_host else None,
        revealed=match.revealed,
        settled=match.settled,
        next_match_id=match.next_match_id,
        reopenable_round=reopenable(match, blind=viewer.blind),
        waiting_for=waiting_for,
        state=state,
        legal_actions=offers,
        result=match.result,
        join_code=join_code if is_host and match.takes_guests else None,
        expires_at=expires_at,
    )
