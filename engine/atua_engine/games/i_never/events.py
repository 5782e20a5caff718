"""The events of I Never. None holds an open statement or an answer, so a veto leaves no trace."""

from pydantic import Field

from atua_engine.game import EventData
from atua_engine.model import PlayerId, Proxy


class PlayerActed(EventData):
    player_id: PlayerId
    entered_by: Proxy | None


class StatementAnnounced(PlayerActed):
    """There is a statement to answer. Its text is in the view. Everybody sees this."""

    type = "statement_announced"


class AnswerGiven(PlayerActed):
    """The round no longer waits for this player. Everybody sees this."""

    type = "answer_given"


class AnswerChanged(PlayerActed):
    """A front end changed an answer in this player's name. They and the API key see this."""

    type = "answer_changed"


class TurnSkipped(PlayerActed):
    """The announcer passed. Everybody sees this."""

    type = "turn_skipped"


class PlayerLeft(PlayerActed):
    """A player left the game, and is out. Everybody sees this."""

    type = "player_left"
    place: int


class PlayerReturned(PlayerActed):
    """A player who was away takes part again. Everybody sees this."""

    type = "player_returned"
    caught_up: int = Field(description="The moves by which they were behind, and have now made.")
