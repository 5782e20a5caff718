"""The state of a match, and the record of each day."""

from typing import Self

from pydantic import Field, model_validator

from atua_engine.game import Gifts, Purse
from atua_engine.games.romancing_the_stone import format_2
from atua_engine.games.romancing_the_stone.actions import Kind, Order, Orders
from atua_engine.model import Model, PlayerId, Proxy, omitted_when_empty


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
    missed_rounds: int = 0
    swapped_yesterday: bool = False
    orders: tuple[Order, ...] | None = None
    entered_by: Proxy | None = None


class Correction(Model):
    """What the host added to a seat, or took from it."""

    player_id: PlayerId
    desirable: int
    undesirable: int
    garnets: int
    missed_rounds: int
    reason: str | None = Field(description="Null in an export for somebody else.")


class StoneOpening(Model):
    order: tuple[PlayerId, ...]


class StoneIntroduction(Model):
    order: tuple[PlayerId, ...]


class StoneState(Model):
    order: tuple[PlayerId, ...]
    seats: dict[PlayerId, Seat]
    destroyed: Charms
    purse: Purse
    corrections: tuple[Correction, ...] = ()

    _upgraded = model_validator(mode="before")(format_2.upgraded_state)

    def with_seat(self, player: PlayerId, **changes: object) -> Self:
        return self.but(seats={**self.seats, player: self.seats[player].but(**changes)})


class StoneStood(Model):
    """The record of a day: its final orders, who entered them, its transfers and corrections."""

    orders: dict[PlayerId, Orders]
    entered_by: dict[PlayerId, Proxy]
    transfers: Gifts
    corrections: tuple[Correction, ...] = omitted_when_empty()
