"""What a player can do, and how `legal_actions` offers it."""

from typing import Literal

from pydantic import Field, StrictBool

from atua_engine.game import MAX_SENTENCE, Action, Offer, RoundAction, Sentence
from atua_engine.games.i_never.track import Tile


class Announce(RoundAction):
    """Announces something that you have never done. The text is shown as you give it."""

    type: Literal["announce"]
    statement: Sentence


class Response(RoundAction):
    statement: str | None = Field(
        None,
        description="The statement from the offer. If a reopening has replaced it, the request is"
        " refused as `wrong_round` instead of counting for the new statement.",
    )


class Answer(Response):
    """Says whether you have done it. You can change it until the last answer is in."""

    type: Literal["answer"]
    have: StrictBool
    from_tile: Tile | None = Field(None, description="Without it, your foremost coin moves.")


class Veto(Response):
    """Strikes out the open statement, anonymously."""

    type: Literal["veto"]


class Skip(RoundAction):
    """Passes your turn to announce."""

    type: Literal["skip"]


class Leave(Action):
    """Takes you out of the game for good."""

    type: Literal["leave"]


class Return(Action):
    """Brings you back from being away. You catch up with whoever has moved the most."""

    type: Literal["return"]


class HostVeto(Response):
    """Strikes out the open statement, as a player's veto does."""

    type: Literal["veto"]


NeverAction = Announce | Answer | Veto | Skip | Leave | Return


class AnnounceOffer(Offer):
    type: Literal["announce"] = "announce"
    round: int
    max_length: int = MAX_SENTENCE


class AnswerOffer(Offer):
    type: Literal["answer"] = "answer"
    round: int
    statement: str
    from_tiles: list[Tile] = Field(description="Where a coin can move from, foremost last.")


class VetoOffer(Offer):
    type: Literal["veto"] = "veto"
    round: int
    statement: str


class SkipOffer(Offer):
    type: Literal["skip"] = "skip"
    round: int


class LeaveOffer(Offer):
    type: Literal["leave"] = "leave"


class ReturnOffer(Offer):
    type: Literal["return"] = "return"
