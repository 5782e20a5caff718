"""What players and the host can do, and how `legal_actions` offers it."""

from typing import Annotated, Any, Literal

from pydantic import (
    BeforeValidator,
    Field,
    StrictBool,
    StrictInt,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from atua_engine import tables
from atua_engine.game import Asset, Message, Offer, PlayerRef, RoundAction
from atua_engine.games.sealed_orders import limits
from atua_engine.games.sealed_orders.questions import Questions
from atua_engine.games.sealed_orders.settings import Rules
from atua_engine.games.sealed_orders.values import Deal
from atua_engine.model import Json, omitted_when_none

Players = Annotated[tuple[PlayerRef, ...], Field(max_length=limits.MAX_PLAYERS)]
Prize = Annotated[StrictInt, Field(ge=0, le=limits.MAX_PRIZE)]


class Submit(RoundAction):
    """Replaces what you handed in this round. Send `answers` to a question, or else `text`."""

    type: Literal["submit"]
    text: Message | None = None
    answers: Json | None = Field(None, max_length=2 * limits.MAX_FIELDS)


class SubmitOffer(Offer):
    type: Literal["submit"] = "submit"
    round: int
    max_length: int
    answers: Json | None = omitted_when_none(
        "If a question is asked, the JSON Schema of `answers`."
    )


class Tell(RoundAction):
    """A message from the host."""

    type: Literal["tell"]
    to: Players | None = Field(None, min_length=1, description="Without it, everybody is told.")
    together: StrictBool = Field(False, description="Let the recipients know who else got it.")
    text: Message


class Ask(RoundAction):
    """Replaces the questions, the rules, or both. With no questions, a round takes a free text."""

    type: Literal["ask"]
    questions: Questions | None = None
    rules: Rules | None = Field(None, json_schema_extra={"maxLength": limits.MAX_RULES})


class DealCards(RoundAction, Deal):
    """Deals cards. Everybody learns that a deal was made, and each player sees their own cards."""

    type: Literal["deal"]


class Update(RoundAction, tables.Pasted):
    """Changes values, and sends private messages, as a pasted table says."""

    type: Literal["update"]


def _prizes_from_form(given: Any) -> Any:
    """Converts the list of prizes that a form sends to a mapping by player and asset."""
    if not isinstance(given, list):
        return given
    prizes: dict[str, Json] = {}
    for each in given:
        match each:
            case {"player_id": str(player), "asset": str(asset), "amount": int(amount)}:
                won = prizes.setdefault(player, {})
                won[asset] = won.get(asset, 0) + amount
            case _:
                raise ValueError("must map each player to the amount of each asset that they win")
    return prizes


def _each_asset_once(given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    if len(won := validate(given)) < len(given):
        raise ValueError("must name each asset once, in whatever case")
    return won


Won = Annotated[dict[Asset, Prize], WrapValidator(_each_asset_once)]


class Judge(RoundAction):
    """Closes the round and ends the match, with this result."""

    type: Literal["judge"]
    winners: Players
    losers: Players = ()
    garnets: dict[PlayerRef, Prize] = Field(
        {}, max_length=limits.MAX_PLAYERS, description="Prizes in garnets."
    )
    prizes: Annotated[dict[PlayerRef, Won], BeforeValidator(_prizes_from_form)] = Field(
        {}, max_length=limits.MAX_PLAYERS, description="Prizes in any asset."
    )
