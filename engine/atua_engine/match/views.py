"""The one place where a match becomes something that a viewer receives."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from atua_engine.callers import SPECTATOR, Caller, Role
from atua_engine.claims import ClaimInfo
from atua_engine.errors import Code, Refusal, passes
from atua_engine.game import Offer
from atua_engine.game.banking import purse_of
from atua_engine.game.schedule import Schedule
from atua_engine.game.wording import LINKS
from atua_engine.hosts import HostInfo
from atua_engine.match import game_files, limits, playing, records, seats, words
from atua_engine.match.parts import GamePart, MatchResult, Settings
from atua_engine.match.records import PlayedAction
from atua_engine.match.roster import Player
from atua_engine.match.state import Match
from atua_engine.model import (
    HostId,
    Json,
    MatchId,
    Model,
    PlayerId,
    SeasonId,
    Status,
    omitted_when_empty,
    omitted_when_none,
)
from atua_engine.remembering import remember_last

EXPIRY = "What a publishable key made is erased no sooner than this, and only if it is idle."


class ViewerInfo(Model):
    role: Role
    player_id: PlayerId | None
    host_id: HostId | None = omitted_when_none("Present only for a named host.")


class PlayerInfo(Model):
    id: PlayerId
    name: str
    external_id: str | None = omitted_when_none("Only the host gets it.")


class MatchView(Model):
    """A match as one caller may see it."""

    id: MatchId
    game: str
    season_id: SeasonId | None = omitted_when_none("The id of the season that it belongs to.")
    name: str | None
    status: Status
    paused: bool
    round: int
    deadline: datetime | None
    viewer: ViewerInfo
    players: list[PlayerInfo]
    hosts: list[HostInfo] = Field(description="The named hosts, besides the host token.")
    claims: list[ClaimInfo] = omitted_when_empty(
        [], description="Hosts get them, and each seat its own."
    )
    room: str | None = omitted_when_none("Only a host gets it.")
    settings: Settings
    untried_lines: tuple[int, ...] | None = omitted_when_none(
        "For a host: the lines of the game file that its trial never ran."
    )
    schedule: Schedule
    close_early: bool
    blind_host: bool
    starts_at: datetime | None = omitted_when_none("When the lobby starts by itself.")
    jury: tuple[PlayerId, ...] = omitted_when_empty(description="Those who are out of the season.")
    remind_before: tuple[int, ...] | None = omitted_when_none("Present if the host set it.")
    metadata: dict[str, str] | None = omitted_when_none("Only the host gets it.")
    revealed: bool
    settled: bool = Field(description="Whether the result is final, so that nothing can reopen it.")
    next_match_id: MatchId | None = omitted_when_none("The id of its rematch.")
    reopenable_round: int | None = Field(description="The close that the host can still undo.")
    waiting_for: list[PlayerId] | None = Field(
        description="Who has yet to act in this round. Null where that is secret from this caller."
    )
    state: Annotated[Model, GamePart("view", parsed=False)] | None
    garnets: dict[PlayerId, int] | None = omitted_when_none(
        "In a game that leaves its garnets to the shared purse: the balances that you may see."
    )
    handed_in: tuple[PlayedAction, ...] = omitted_when_empty(
        description="In a game that keeps every action: this round's, for a host who sees secrets."
    )
    legal_actions: list[Annotated[Offer, GamePart("offer", parsed=False)]]
    result: MatchResult | None
    join_code: str | None = omitted_when_none("Only the host gets it, and only while it works.")
    claim_code: str | None = omitted_when_none(
        "The join code, for the host, while it seats no guests and only takes claims."
    )
    expires_at: datetime | None = omitted_when_none(EXPIRY)


class Invitation(Model):
    """What a guest would be joining."""

    match_id: MatchId
    game: str
    name: str | None
    settings: Settings
    schedule: Schedule
    starts_at: datetime | None = omitted_when_none("When the lobby starts by itself.")
    blind_host: bool
    free_seats: int
    notices: list[str] = Field(description="What to show a guest before they join.")
    links: list[str] = omitted_when_empty([], description=LINKS)
    expires_at: datetime | None = omitted_when_none(EXPIRY)


def invitation(match: Match, expires_at: datetime | None) -> Invitation:
    return Invitation(
        match_id=match.id,
        game=match.game,
        name=match.options.name,
        settings=match.public_settings,
        starts_at=match.options.starts_at,
        schedule=match.options.schedule,
        blind_host=match.options.blind_host,
        free_seats=seats.free_seats(match),
        notices=words.small_print(match),
        links=words.links(match),
        expires_at=expires_at,
    )


def sees_secrets(match: Match, viewer: Caller) -> bool:
    if not viewer.is_host and match.season and match.season.hides_garnets:
        return False
    is_sighted = not viewer.blind or match.status == "finished"
    return match.ending.revealed or (viewer.is_host and is_sighted)


def check_sight(match: Match, caller: Caller) -> None:
    if not caller.is_host or not sees_secrets(match, caller):
        raise Refusal(Code.FORBIDDEN, "Only a host who is not blind can do this.")


def check_reading_records(match: Match, caller: Caller) -> None:
    """Refuses the match's records to anybody but a host, for as long as they hold a secret."""
    if not caller.is_host and (why := why_no_records(match)):
        raise Refusal(Code.FORBIDDEN, why)


def why_no_records(match: Match) -> str | None:
    """Returns why a match's records are closed to all but its hosts, if they are."""
    if match.season and match.season.hides_garnets:  # L2
        return (
            "The records show what each member holds, so they stay the host's to download for good."
        )
    if match.traits.keeps_secrets and not match.ending.revealed:
        return "You can download the records once the host has revealed the secrets."
    return None if match.status == "finished" else "You can download the records after the end."


def check_taking_a_token(match: Match, caller: Caller) -> None:
    """Refuses a blind host a seat's token while that would show them a secret."""
    # A seat's token outlives the end if the last round can still be reopened.
    is_over_for_good = match.status == "finished" and match.undoable is None
    if caller.blind and match.traits.seats_hold_secrets and not is_over_for_good:
        reason = "Only a host who may know a seat's secrets can take its token."
        raise Refusal(Code.FORBIDDEN, reason)


def waiting_for(match: Match) -> list[PlayerId]:
    """Returns who has yet to act. While the host is judging, only those with an offer count."""
    awaited = match.rules.waiting_for(match.state)
    return [p for p in awaited if not match.awaits_host or match.rules.offers(match.position, p)]


@remember_last
def offers(match: Match, player: PlayerId | None) -> list[Offer]:
    """Returns what this player can do now."""
    if match.status != "active" or player is None:
        return []
    offered = playing.offers(match.rules, match.position, player)
    return [offer for offer in offered if limits.may_take(match, player, offer.type)]


def view(
    match: Match, viewer: Caller, join_code: str | None = None, expires_at: datetime | None = None
) -> MatchView:
    """Returns the viewer's view: the public part, plus what this viewer may also see."""
    rules, player, secrets = match.rules, viewer.player_id, sees_secrets(match, viewer)
    own: Json = {"viewer": ViewerInfo(role=viewer.role, player_id=player)}
    if match.state is not None:
        is_over = match.status == "finished"
        own["state"] = match.named(rules.view(match.state, player, secrets=secrets, over=is_over))
        if rules.has_purse and not rules.banking.gifts_only:
            balances = purse_of(match.state).balances
            own["garnets"] = {p: n for p, n in balances.items() if secrets or p == player}
    if secrets and viewer.is_host:
        own["settings"] = rules.shown_settings(match.settings, match.state, secrets=True)
    if match.traits.judges_itself and game_files.may_read(match, viewer):
        file = game_files.current(match)
        own["settings"] = own.get("settings", match.public_settings).but(file_hash=file.file_hash)
        own["untried_lines"] = file.untried_lines if viewer.is_host else None
    if match.status == "active" and secrets:
        own["waiting_for"] = waiting_for(match)
        if records.shows_actions(rules):
            own["handed_in"] = records.players_actions(match.open_round)
    if player:
        own["legal_actions"] = offers(match, player)
    if viewer.is_host:
        own |= {
            "players": [PlayerInfo.model_validate(p, from_attributes=True) for p in match.players],
            "viewer": ViewerInfo(
                role="host", player_id=None, host_id=viewer.host.id if viewer.host else None
            ),
            "hosts": match.hosts.shown_to(viewer),
            "room": match.options.room,
            "metadata": match.options.metadata,
            "reopenable_round": _reopenable(match, blind=viewer.blind),
            "join_code": join_code if match.takes_guests else None,
            "claim_code": join_code if match.takes_only_claims else None,
        }
    return _public_part(match, expires_at).but(**own)


@remember_last
def _public_part(match: Match, expires_at: datetime | None) -> MatchView:
    options = match.options
    shows_waiting = match.status == "active" and match.traits.waiting_is_public
    return MatchView(
        id=match.id,
        game=match.game,
        season_id=match.season.id if match.season else None,
        name=options.name,
        status=match.status,
        paused=match.paused,
        round=match.round,
        deadline=match.deadline,
        viewer=ViewerInfo(role="spectator", player_id=None),
        players=_public_players(match.players),
        hosts=match.hosts.shown_to(SPECTATOR),
        settings=match.public_settings,
        starts_at=options.starts_at,
        jury=match.roster.jury,
        schedule=options.schedule,
        close_early=options.close_early,
        blind_host=options.blind_host,
        remind_before=options.remind_before,
        revealed=match.ending.revealed,
        settled=match.settled,
        next_match_id=match.ending.next_match_id,
        reopenable_round=_reopenable(match, blind=False),
        waiting_for=waiting_for(match) if shows_waiting else None,
        state=None,
        legal_actions=[],
        result=match.result,
        expires_at=expires_at,
    )


@remember_last
def _public_players(players: tuple[Player, ...]) -> list[PlayerInfo]:
    return [PlayerInfo(id=player.id, name=player.name) for player in players]


def _reopenable(match: Match, *, blind: bool) -> int | None:
    if match.undoable and passes(limits.check_reopening, match, blind=blind):
        return match.undoable.round
    return None
