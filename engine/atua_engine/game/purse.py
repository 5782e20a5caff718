"""The shared purse: each player's garnets in a match.

A game whose state has the field `purse: Purse` takes garnets in from a season and pays them back.
Its players can give each other garnets, its host can correct a balance, and each player is told
whenever theirs changes. The game writes none of that, and only calls `plus` and `moving`.
"""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, StrictInt

from atua_engine.errors import Code, Refusal
from atua_engine.events import EventData
from atua_engine.game.english import counted
from atua_engine.game.shapes import Entry, Offer, RoundAction
from atua_engine.model import Model, PlayerId, Proxy, omitted_when_empty, omitted_when_none
from atua_engine.people import PlayerRef

MAX_STAKE, MAX_GIFT = 10_000, 1_000_000
NO_TRANSFERS = "This match does not allow garnet transfers."
# This maps each giver to each receiver, and to the round's total between them.
Gifts = dict[PlayerId, dict[PlayerId, Annotated[int, Field(ge=1)]]]


class GarnetEntry(Entry):
    garnets: StrictInt | None = omitted_when_none(
        "The garnets that they start with.", ge=0, le=MAX_STAKE
    )


class Purse(Model):
    """Read a player's garnets as `purse[player]`."""

    balances: dict[PlayerId, int] = {}
    gifts: Gifts = omitted_when_empty({})
    """The gifts of the open round, for a game's `Recorder`."""

    @classmethod
    def opening(cls, roster: Mapping[PlayerId, Entry], usual: int = 0) -> Self:
        """Returns the first purse. A player has their entry's garnets, or else `usual`."""
        brought = {player: getattr(entry, "garnets", None) for player, entry in roster.items()}
        return cls(balances={p: usual if n is None else n for p, n in brought.items()})

    def __getitem__(self, player: PlayerId) -> int:
        if player not in self.balances:
            raise Refusal(Code.INVALID_TARGET, "There is no such player in this match.")
        return self.balances[player]

    def plus(self, player: PlayerId, amount: int) -> Self:
        """Adds `amount`, which may be negative. Raises a `Refusal` if too few are left."""
        if self[player] + amount < 0:
            lacking = f"That takes {counted(-amount, 'garnet')}, which is more than there are."
            raise Refusal(Code.NOT_ENOUGH_GARNETS, lacking)
        return self.but(balances={**self.balances, player: self[player] + amount})

    def moving(self, payer: PlayerId, payee: PlayerId, amount: int) -> Self:
        return self.plus(payer, -amount).plus(payee, amount)

    def with_totals(self, gifts: Gifts, changes: Mapping[PlayerId, int] = {}) -> Self:
        """Applies gifts and other changes as net sums, so a replay need not know their order."""
        sums, totals = dict(changes), {giver: dict(given) for giver, given in self.gifts.items()}
        for giver, given in gifts.items():
            for receiver, amount in given.items():
                if giver == receiver:
                    raise Refusal(Code.INVALID_TARGET, "Nobody can target themselves.")
                sums[giver] = sums.get(giver, 0) - amount
                sums[receiver] = sums.get(receiver, 0) + amount
                so_far = totals.setdefault(giver, {})
                so_far[receiver] = so_far.get(receiver, 0) + amount
        purse = self.but(gifts=totals)
        for player, amount in sums.items():
            purse = purse.plus(player, amount)
        return purse


class TransferGarnets(RoundAction):
    """Gives away garnets that nothing which you have handed in needs."""

    type: Literal["transfer_garnets"]
    to: PlayerRef
    amount: StrictInt = Field(ge=1, le=MAX_GIFT)


class TransferGarnetsOffer(Offer):
    type: Literal["transfer_garnets"] = "transfer_garnets"
    round: int
    targets: list[PlayerId]
    max_amount: int


class CorrectGarnets(RoundAction):
    """Sets one player's garnets. Until the reveal, only that player learns whose and how many."""

    type: Literal["correct_garnets"]
    player_id: PlayerRef
    garnets: StrictInt = Field(ge=0, le=MAX_GIFT)


class PurseChanged(EventData):
    """A player's garnets have changed by `amount`. That player and the host see this."""

    type = "purse_changed"
    player_id: PlayerId
    amount: int
    balance: int
    reason: Literal["play", "gift", "correction", "reopening"]
    counterparty: PlayerId | None = omitted_when_none("The other player of a gift.")
    entered_by: Proxy | None = omitted_when_none("Who made the gift in the giver's name.")


class PurseCorrected(EventData):
    """The host has corrected somebody's garnets. Everybody sees this."""

    type = "purse_corrected"
