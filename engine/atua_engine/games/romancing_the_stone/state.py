"""Everything that the referee knows, and what it keeps of each day."""

from typing import Annotated, Self

from pydantic import Field

from atua_engine.games.romancing_the_stone.actions import Kind, Order, Orders
from atua_engine.model import Model, PlayerId, Proxy

# Giver, receiver, and the day's total between them.
Transfers = dict[PlayerId, dict[PlayerId, Annotated[int, Field(ge=1)]]]


class Charms(Model):
    desirable: int
    undesirable: int

    def count(self, kind: Kind) -> int:
        return self.desirable if kind == "desirable" else self.undesirable

    def plus(self, kind: Kind, amount: int) -> Self:
        return self.but(**{kind: self.count(kind) + amount})

    @property
    def empty(self) -> bool:
        return self.desirable == self.undesirable == 0

    @property
    def worth(self) -> int:
        return self.desirable - self.undesirable


class Seat(Model):
    charms: Charms
    garnets: int
    missed_rounds: int = 0
    swapped_yesterday: bool = False
    orders: tuple[Order, ...] | None = None
    entered_by: Proxy | None = None


class StoneOpening(Model):
    order: tuple[PlayerId, ...]


class StoneIntroduction(Model):
    order: tuple[PlayerId, ...]


class StoneState(Model):
    order: tuple[PlayerId, ...]
    seats: dict[PlayerId, Seat]
    destroyed: Charms
    transfers: Transfers = {}

    def with_seat(self, player: PlayerId, **changes: object) -> Self:
        return self.but(seats={**self.seats, player: self.seats[player].but(**changes)})


class StoneStood(Model):
    """The orders that stood, who entered them for a player, and the day's transfers."""

    orders: dict[PlayerId, Orders]
    entered_by: dict[PlayerId, Proxy]
    transfers: Transfers
