"""The events that every game shares. The contract takes its descriptions from here."""

from datetime import datetime
from typing import Literal

from atua_engine import hosts
from atua_engine.claims import ClaimWithdrawn, SeatClaimed
from atua_engine.events import EventData
from atua_engine.game import AnyGame
from atua_engine.game.purse import PurseChanged, PurseCorrected
from atua_engine.game.schedule import Schedule
from atua_engine.game.shapes import NoOpening
from atua_engine.match.parts import (
    Introduction,
    MatchResult,
    Opening,
    Settings,
    Summary,
    read_stored,
    unreadable,
)
from atua_engine.match.records import ActionsOpened
from atua_engine.model import (
    CloseCause,
    Json,
    MatchId,
    PauseCause,
    PlayerId,
    omitted_when_false,
    omitted_when_none,
)


class MatchCreated(EventData):
    """The lobby is open. Everybody sees this."""

    type = "match_created"
    game: str
    name: str | None


class PlayerJoined(EventData):
    """Somebody took a seat. Everybody sees this."""

    type = "player_joined"
    player_id: PlayerId
    name: str


class PlayerRemoved(EventData):
    """A seat in the lobby is free again. Everybody sees this."""

    type = "player_removed"
    player_id: PlayerId
    by_choice: bool = False


class PlayerRenamed(EventData):
    """The same person has another name. Everybody sees this."""

    type = "player_renamed"
    player_id: PlayerId
    name: str
    previous_name: str


class MatchChanged(EventData):
    """The host changed whichever of these is not null. Everybody sees this."""

    type = "match_changed"
    name: str | None
    schedule: Schedule | None
    settings: Settings | None = omitted_when_none("All the settings, if any has changed.")
    blind_host: bool | None = omitted_when_none("Present only if it has changed.")
    starts_at: datetime | Literal["never"] | None = omitted_when_none("Present if changed.")
    late_joining: bool | None = omitted_when_none("Present only if it has changed.")


class PlayerDismissed(EventData):
    """The host took a player out of the game, and their token with them. Everybody sees this."""

    type = "player_dismissed"
    player_id: PlayerId


class PlayerSubstituted(EventData):
    """A seat has a new holder and a new token. Everybody sees this."""

    type = "player_substituted"
    player_id: PlayerId
    name: str
    previous_name: str


class TokenReplaced(EventData):
    """A seat has a new token. Everybody sees this."""

    type = "token_replaced"
    player_id: PlayerId


class MatchStarted(EventData):
    """Play begins. Everybody sees this. `opening` is null in a game that keeps it secret."""

    type = "match_started"
    opening: Opening | None
    seed_hash: str | None = omitted_when_none(
        "The SHA-256, in hex, of the secret `seed` that every later draw follows from."
    )


class StartFailed(EventData):
    """The lobby could not start at its `starts_at`, and stays a lobby. Only hosts see this."""

    type = "start_failed"
    reason: str


class CloseFailed(EventData):
    """The game's code failed to close the round, which stays open. Only hosts see this."""

    type = "close_failed"


class OpeningDrawn(EventData):
    """Chance has decided something secret. The host sees this, and everybody after a reveal."""

    type = "opening_drawn"
    opening: Opening


class RoundOpened(EventData):
    """A round takes actions. Everybody sees this."""

    type = "round_opened"
    deadline: datetime | None
    summary: Introduction | None = None
    title: str | None = omitted_when_none("The round's own title, if it has one.")
    turn: PlayerId | None = omitted_when_none("Whose turn it is, if the round is one.")
    awaits_host: bool = omitted_when_false("Its time begins only once the host has judged.")


class RoundClosed(EventData):
    """A round is over. Everybody sees this.

    `summary` is null in a game that keeps its rounds secret, and becomes so if the round is
    reopened and then struck out.
    """

    type = "round_closed"
    closed_by: CloseCause
    summary: Summary | None


class RoundReopened(EventData):
    """The host undid this round's close, and all that players did since. Everybody sees this."""

    type = "round_reopened"
    reason: str
    deadline: datetime | None


class ActionsVoided(EventData):
    """What this player did in the later round no longer counts. They and the host see this."""

    type = "actions_voided"
    player_id: PlayerId
    voided_round: int


class DeadlineNear(EventData):
    """The round closes soon, and this player has yet to act. They and the host see this."""

    type = "deadline_near"
    player_id: PlayerId
    deadline: datetime


class DeadlineMoved(EventData):
    """The host set another deadline, which also ends a pause. Everybody sees this."""

    type = "deadline_moved"
    deadline: datetime


class DeadlineExtended(EventData):
    """The service was away, so the round got a fresh deadline. Everybody sees this."""

    type = "deadline_extended"
    missed: datetime
    deadline: datetime | None


class ClockRestarted(EventData):
    """The game gave the round a fresh deadline. Everybody sees this."""

    type = "clock_restarted"
    deadline: datetime | None


class MatchPaused(EventData):
    """The clock stopped. Players can still act. Everybody sees this."""

    type = "match_paused"
    paused_by: PauseCause


class MatchResumed(EventData):
    """The clock runs again. Everybody sees this."""

    type = "match_resumed"
    deadline: datetime | None


class MatchFinished(EventData):
    """The match is judged. Everybody sees this."""

    type = "match_finished"
    ended_by: Literal["rules", "host"]
    result: MatchResult


class SecretsRevealed(EventData):
    """The host opened the secrets, and each round's explanation follows. Everybody sees this."""

    type = "secrets_revealed"


class MatchSettled(EventData):
    """The result is final. Everybody sees this. `finish` and a reveal settle without it."""

    type = "match_settled"


class RematchMade(EventData):
    """There is a new lobby, in which `get_next_place` finds one's place. Everybody sees this."""

    type = "rematch_made"
    match_id: MatchId


SHARED = {event.type: event for event in EventData.__subclasses__() if event.__module__ == __name__}
_OF_OTHER_MODULES = (ActionsOpened, PurseChanged, PurseCorrected, SeatClaimed, ClaimWithdrawn)
SHARED |= {event.type: event for event in (*_OF_OTHER_MODULES, *hosts.EVENTS)}
# These events do not deserve a notification.
QUIET = (MatchCreated, PlayerJoined, PlayerRemoved, PlayerRenamed, ClockRestarted, MatchSettled)


# A named host's name is added to these, whose texts do not say who did it.
DONE_BY_A_HOST = (MatchSettled, PlayerRenamed, PlayerSubstituted)


def is_notable(rules: AnyGame, data: EventData) -> bool:
    if isinstance(data, RoundOpened) and data.awaits_host:
        return False
    if type(data) in SHARED.values():
        return not isinstance(data, QUIET)
    return rules.words.is_notable(data)


def has_secret_opening(rules: AnyGame) -> bool:
    return not rules.opening_is_public and rules.shapes.opening is not NoOpening


def parse(rules: AnyGame, type: str, data: Json) -> EventData:
    """Returns a stored event's data as its model."""
    own = (*rules.shapes.events, *rules.shapes.explanations)
    model = next((event for event in own if event.type == type), None) or SHARED.get(type)
    if model is None:
        raise unreadable(rules.id)
    if model is MatchStarted and has_secret_opening(rules):
        data = data | {"opening": None}  # Store format 2 logged it with the opening.
    return read_stored(rules, model, data)
