"""What players and the host can do, and how `legal_actions` offers it."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    StrictBool,
    StrictInt,
    Tag,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from atua_engine import tables
from atua_engine.game import (
    Asset,
    Board,
    Message,
    Name,
    Offer,
    PlayerRef,
    RoundAction,
    Sentence,
    raise_faults,
)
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


Range = Annotated[str, Field(min_length=1, max_length=tables.MAX_TABLE)]
_BoardOrRange = Annotated[
    Annotated[Range, Tag("<word>")] | Annotated[Board, Tag("<object>")],
    Discriminator(lambda given: "<word>" if isinstance(given, str) else "<object>"),
]


class _ForPlayers(RoundAction):
    """What a message and a showing have in common."""

    to: Players | None = Field(None, min_length=1, description="Without it, it is for everybody.")
    text: Message | None = None
    table: Range | None = Field(None, description="A pasted range, whose first row is its header.")
    board: _BoardOrRange | None = Field(
        None, description="A pasted range with a cell for each square, or a figure."
    )
    hex: StrictBool = Field(False, description="The board is made of hexagons.")


class Tell(_ForPlayers):
    """A message from the host. It needs a text, a table or a board."""

    type: Literal["tell"]
    together: StrictBool = Field(False, description="Let the recipients know who else got it.")

    @model_validator(mode="after")
    def _saying_something(self) -> Self:
        if (self.text, self.table, self.board) == (None, None, None):
            raise_faults([(("text",), "is required, unless there is a table or a board")])
        return self


class Show(_ForPlayers):
    """Puts a text, a table or a board in the briefings. With none of them, it takes that away."""

    type: Literal["show"]
    name: Name = Field(description="The title of its section. It replaces what had this name.")

    @model_validator(mode="after")
    def _showing_one_thing(self) -> Self:
        given = [name for name in ("text", "table", "board") if getattr(self, name) is not None]
        raise_faults(
            ((name,), f"must be left out, since there is a {given[0]}") for name in given[1:]
        )
        return self


class Ask(RoundAction):
    """Replaces the questions or the rules, or names the round. No questions means a free text."""

    type: Literal["ask"]
    title: Sentence | None = Field(None, description="The open round's title, such as Night 2.")
    questions: Questions | None = None
    rules: Rules | None = Field(None, json_schema_extra={"maxLength": limits.MAX_RULES})


class DealCards(RoundAction, Deal):
    """Deals cards. Everybody learns that a deal was made, and each player sees their own cards."""

    type: Literal["deal"]


class Update(RoundAction, tables.Pasted):
    """Changes values, and sends private messages, as a pasted table says."""

    type: Literal["update"]


class Answer(RoundAction):
    """Answers the game file's question to the host, which closes the round."""

    type: Literal["answer"]
    answers: Json = Field(max_length=2 * limits.MAX_FIELDS)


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
