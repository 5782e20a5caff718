"""What this game tells. No event holds an open statement or an answer, so a veto leaves none."""

from pydantic import Field

from atua_engine.game import EventData
from atua_engine.model import PlayerId, Proxy


class PlayerActed(EventData):
    player_id: PlayerId
    entered_by: Proxy | None


class StatementAnnounced(PlayerActed):
    """There is a statement to answer. Its text is in the view. Public."""

    type = "statement_announced"


class AnswerGiven(PlayerActed):
    """The round no longer waits for this player. Public."""

    type = "answer_given"


class AnswerChanged(PlayerActed):
    """A front end changed an answer in this player's name. For them and the API key."""

    type = "answer_changed"


class TurnSkipped(PlayerActed):
    """The announcer passed. Public."""

    type = "turn_skipped"


class PlayerLeft(PlayerActed):
    """A player left the game, and is out. Public."""

    type = "player_left"
    place: int


class PlayerReturned(PlayerActed):
    """A player who was away takes part again. Public."""

    type = "player_returned"
    caught_up: int = Field(description="The moves by which they were behind, and have now made.")
