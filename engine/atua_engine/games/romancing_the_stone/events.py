"""What this game tells, and to whom."""

from typing import Literal

from pydantic import Field, computed_field

from atua_engine.game import EventData, Notice, secret
from atua_engine.games.romancing_the_stone.actions import Kind, Order
from atua_engine.games.romancing_the_stone.state import Charms, StoneState, Transfers
from atua_engine.model import Model, PlayerId, Proxy, omitted_when_none

Effect = Literal["destroyed", "swapped", "shielded", "discarded", "nothing"]
GarnetReason = Literal["extra_orders", "transfer", "winnings", "round_reopened"]


class OrdersSubmitted(EventData):
    """A player's orders now stand. For them and the host."""

    type = "orders_submitted"
    player_id: PlayerId
    orders: tuple[Order, ...]
    entered_by: Proxy | None


class CharmsTold(EventData):
    """A player's hand after a close or a reopening. For them and the host."""

    type = "charms_told"
    player_id: PlayerId
    charms: Charms
    missed_rounds: int


class GarnetsChanged(EventData):
    """The opening balance plus every `amount` is the balance. For that player and the host."""

    type = "garnets_changed"
    player_id: PlayerId
    amount: int
    balance: int
    reason: GarnetReason
    counterparty: PlayerId | None = None
    entered_by: Proxy | None = None


class OrderResult(Model):
    player_id: PlayerId
    order: Order | None = Field(description="Null for a player who handed in no orders.")
    effect: Effect
    charm: Kind | None


class DayStep(OrderResult):
    ruling: str
    shielded_by: PlayerId | None = omitted_when_none("Who had taken a charm from the target.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def why(self) -> str:
        from atua_engine.games.romancing_the_stone import words  # Which imports this module.

        return words.step(self, str)


class RoundExplained(EventData):
    """Every step of a day, and the hands after it. For the host, and for all after a reveal."""

    type = "round_explained"
    steps: tuple[DayStep, ...]
    hands: dict[PlayerId, Charms]
    destroyed: Charms
    charged: dict[PlayerId, int] = Field(description="Garnets paid for extra orders.")
    transfers: Transfers


def charms_told(state: StoneState) -> list[Notice]:
    return [
        secret(CharmsTold(player_id=p, charms=seat.charms, missed_rounds=seat.missed_rounds), p)
        for p, seat in state.seats.items()
    ]


def garnet_changes(before: StoneState, after: StoneState, reason: GarnetReason) -> list[Notice]:
    return [
        secret(GarnetsChanged(player_id=p, amount=amount, balance=seat.garnets, reason=reason), p)
        for p, seat in after.seats.items()
        if (amount := seat.garnets - before.seats[p].garnets)
    ]
