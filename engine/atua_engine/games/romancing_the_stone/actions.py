"""What a player can do, and how `legal_actions` offers it."""

from typing import Annotated, Literal

from pydantic import Field, StrictInt

from atua_engine.game import Offer, PlayerRef, RoundAction, Sentence
from atua_engine.games.romancing_the_stone.settings import MAX_DAYS, MAX_GARNETS
from atua_engine.model import Input, PlayerId

MAX_ORDERS = 20
MAX_CHARMS = 50

Kind = Literal["desirable", "undesirable"]
OrderType = Literal["destroy_own", "destroy_rival", "swap"]


class DestroyOwn(Input):
    """One of your charms goes to the destroyed pile."""

    type: Literal["destroy_own"]
    prefer: Kind


class DestroyRival(Input):
    """One of the target's charms goes to the pile, unless the target is shielded."""

    type: Literal["destroy_rival"]
    target: PlayerRef
    prefer: Kind


class Swap(Input):
    """You and the target exchange whole hands."""

    type: Literal["swap"]
    target: PlayerRef


Order = Annotated[DestroyOwn | DestroyRival | Swap, Field(discriminator="type")]
Orders = Annotated[tuple[Order, ...], Field(min_length=1, max_length=MAX_ORDERS)]


class SubmitOrders(RoundAction):
    """Replaces any orders that you handed in for this day. The first one is free."""

    type: Literal["submit_orders"]
    orders: Orders


CharmCount = Annotated[StrictInt, Field(ge=0, le=MAX_CHARMS)]


class CorrectedCharms(Input):
    desirable: CharmCount | None = None
    undesirable: CharmCount | None = None


class Correct(RoundAction):
    """Sets a seat's charms, garnets or missed days. Only its player is told the details."""

    type: Literal["correct"]
    player_id: PlayerRef
    reason: Sentence
    charms: CorrectedCharms | None = None
    garnets: StrictInt | None = Field(None, ge=0, le=MAX_GARNETS)
    missed_rounds: StrictInt | None = Field(None, ge=0, le=MAX_DAYS)


class SubmitOrdersOffer(Offer):
    type: Literal["submit_orders"] = "submit_orders"
    round: int
    order_types: list[OrderType]
    targets: list[PlayerId]
    prefer: list[Kind]
    max_orders: int = Field(description="How many orders you can pay for.")
    extra_action_cost: int
