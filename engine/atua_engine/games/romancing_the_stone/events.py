"""The events of Romancing the Stone. Each docstring says who sees the event."""

from collections.abc import Collection
from typing import Any, Literal

from pydantic import Field

from atua_engine.game import EventData, Gifts, Notice, secret
from atua_engine.games.romancing_the_stone.actions import Kind, Order
from atua_engine.games.romancing_the_stone.state import Charms, Correction, StoneState
from atua_engine.model import Model, PlayerId, Proxy, omitted_when_none

Effect = Literal["destroyed", "swapped", "shielded", "discarded", "nothing"]
CharmsReason = Literal["start", "close", "reopening", "correction"]
GarnetReason = Literal["extra_orders", "transfer", "winnings", "round_reopened", "correction"]


class OrdersSubmitted(EventData):
    """A player has handed in orders. That player and the host see this."""

    type = "orders_submitted"
    player_id: PlayerId
    orders: tuple[Order, ...]
    entered_by: Proxy | None


class CharmsTold(EventData):
    """A player's current hand. That player and the host see this."""

    type = "charms_told"
    player_id: PlayerId
    charms: Charms
    missed_rounds: int
    reason: CharmsReason
    missed_today: bool = Field(False, description="Whether this close found them without orders.")


class Undone(Model):
    gifts: dict[PlayerId, int] = Field(
        description="The garnets that each other player returns, or gets back if negative."
    )
    extra_orders: int
    winnings: int
    corrections: int = 0


class GarnetsChanged(EventData):
    """A balance has changed by `amount`. That player and the host see this."""

    type = "garnets_changed"
    player_id: PlayerId
    amount: int
    balance: int
    reason: GarnetReason
    counterparty: PlayerId | None = None
    entered_by: Proxy | None = None
    for_winning: int | None = omitted_when_none("The part of `winnings` that is not for points.")
    undone: Undone | None = omitted_when_none("What the amount of `round_reopened` is made of.")


class CorrectionMade(EventData):
    """The host corrected some seat. Everybody sees this."""

    type = "correction_made"


class SeatCorrected(EventData):
    """Whose seat was corrected, how and why. That player and the host see this."""

    type = "seat_corrected"
    player_id: PlayerId
    correction: Correction
    orders_voided: bool = Field(description="Whether the orders became unaffordable, and are void.")


class OrderResult(Model):
    player_id: PlayerId
    order: Order | None = Field(description="Null for a player who handed in no orders.")
    effect: Effect
    charm: Kind | None


class DayStep(OrderResult):
    ruling: str
    shielded_by: PlayerId | None = omitted_when_none("Who had taken a charm from the target.")

    why: str = ""
    """It is empty in the log. The words are added where the event is shown."""


class RoundExplained(EventData):
    """Each step of a day, and the hands after it. The host sees this, and all after a reveal."""

    type = "round_explained"
    steps: tuple[DayStep, ...]
    hands: dict[PlayerId, Charms]
    destroyed: Charms
    charged: dict[PlayerId, int] = Field(description="Garnets paid for extra orders.")
    transfers: Gifts
    scores: dict[PlayerId, int] | None = omitted_when_none(
        "The scores, had the match ended with this day."
    )


def charms_told(
    state: StoneState, reason: CharmsReason, missed: Collection[PlayerId] = ()
) -> list[Notice]:
    return [
        secret(
            CharmsTold(
                player_id=player,
                charms=seat.charms,
                missed_rounds=seat.missed_rounds,
                reason=reason,
                missed_today=player in missed,
            ),
            player,
        )
        for player, seat in state.seats.items()
    ]


def garnets_changed(
    before: StoneState, after: StoneState, player: PlayerId, reason: GarnetReason, **more: Any
) -> Notice:
    balance, amount = after.purse[player], after.purse[player] - before.purse[player]
    return secret(
        GarnetsChanged(player_id=player, amount=amount, balance=balance, reason=reason, **more),
        player,
    )
