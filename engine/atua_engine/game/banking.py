"""Gifts and corrections in a game that has a purse, and their words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Generic, Literal

from atua_engine.errors import Code, Refusal
from atua_engine.events import Notice, public, secret
from atua_engine.game.english import counted
from atua_engine.game.fields import Choice, Number
from atua_engine.game.forms import Form
from atua_engine.game.moves import Move, Position, SettingsT, StateT
from atua_engine.game.purse import (
    MAX_GIFT,
    CorrectGarnets,
    GarnetEntry,
    Purse,
    PurseChanged,
    PurseCorrected,
    TransferGarnets,
    TransferGarnetsOffer,
)
from atua_engine.game.shapes import Entry, Shapes
from atua_engine.game.words import Scene
from atua_engine.model import PlayerId, Proxy


def purse_of(state: Any) -> Purse:
    purse: Purse = state.purse
    return purse


class Banking(Generic[SettingsT, StateT]):
    """A game extends this to say when garnets can be given, and how many are reserved."""

    gifts_only: bool = False
    """Set this if the game itself shows, announces and corrects its balances."""

    def bar_to_gifts(self, at: Position[SettingsT, StateT]) -> str | None:
        """Returns the reason why nobody can give garnets now, or None if they can."""
        return None

    def needed(self, at: Position[SettingsT, StateT], player: PlayerId) -> int:
        """Returns how many garnets the player's pending actions reserve. They cannot be given."""
        return 0

    def make_gift(
        self,
        at: Position[SettingsT, StateT],
        giver: PlayerId,
        gift: TransferGarnets,
        by: Proxy | None,
    ) -> Move[StateT]:
        """Moves the garnets of a gift that has been checked."""
        state = at.state.but(purse=purse_of(at.state).with_totals({giver: {gift.to: gift.amount}}))
        return Move(state, self.tell_of_gift(state, giver, gift, by))

    def tell_of_gift(
        self, state: StateT, giver: PlayerId, gift: TransferGarnets, by: Proxy | None
    ) -> Sequence[Notice]:
        """Returns the notices for the giver and the receiver. `state` already includes the gift."""
        sides = ((giver, gift.to, -gift.amount, by), (gift.to, giver, gift.amount, None))
        notices = []
        for player, other, amount, entered_by in sides:
            told = PurseChanged(
                player_id=player,
                amount=amount,
                balance=purse_of(state)[player],
                reason="gift",
                counterparty=other,
                entered_by=entered_by,
            )
            notices.append(secret(told, player))
        return notices

    # The engine calls the rest.

    def extending(self, shapes: Shapes) -> Shapes:
        return replace(
            shapes,
            action=(*shapes.action, TransferGarnets),
            offer=(*shapes.offer, TransferGarnetsOffer),
            host_action=(*shapes.host_action, *(() if self.gifts_only else [CorrectGarnets])),
            entry=GarnetEntry if shapes.entry is Entry else shapes.entry,
        )

    def offers(self, at: Position[SettingsT, StateT], player: PlayerId) -> list[Any]:
        if self.bar_to_gifts(at):
            return []
        spare = min(self._spare(at, player), MAX_GIFT)
        others = [other for other in purse_of(at.state).balances if other != player]
        offer = TransferGarnetsOffer(round=at.round, targets=others, max_amount=spare)
        return [offer] if others and spare > 0 else []

    def give(
        self,
        at: Position[SettingsT, StateT],
        giver: PlayerId,
        gift: TransferGarnets,
        by: Proxy | None,
    ) -> Move[StateT]:
        if bar := self.bar_to_gifts(at):
            raise Refusal(Code.NOT_ALLOWED, bar)
        if gift.to != giver and gift.amount > (spare := self._spare(at, giver)):
            lacking = f"You have only {counted(spare, 'garnet')} to spare."
            raise Refusal(Code.NOT_ENOUGH_GARNETS, lacking)
        return self.make_gift(at, giver, gift, by)

    def correct(self, at: Position[SettingsT, StateT], wanted: CorrectGarnets) -> Move[StateT]:
        purse, player = purse_of(at.state), wanted.player_id
        if wanted.garnets == purse[player]:
            raise Refusal(Code.NOT_ALLOWED, f"That changes nothing for {at.name(player)}.")
        if wanted.garnets < (needed := self.needed(at, player)):
            lacking = f"What {at.name(player)} has handed in needs {counted(needed, 'garnet')}."
            raise Refusal(Code.NOT_ENOUGH_GARNETS, lacking)
        state = at.state.but(purse=purse.plus(player, wanted.garnets - purse[player]))
        return Move(state, [public(PurseCorrected()), *self.changes(at.state, state, "correction")])

    def changes(
        self, before: StateT, after: StateT, reason: Literal["play", "correction", "reopening"]
    ) -> Iterator[Notice]:
        """Yields a secret notice for each player whose balance differs between two states."""
        if self.gifts_only:
            return
        old = purse_of(before).balances
        for player, balance in purse_of(after).balances.items():
            if amount := balance - old.get(player, 0):
                told = PurseChanged(player_id=player, amount=amount, balance=balance, reason=reason)
                yield secret(told, player)

    def _spare(self, at: Position[SettingsT, StateT], player: PlayerId) -> int:
        return purse_of(at.state)[player] - self.needed(at, player)


def gift_form(scene: Scene[Any], offer: TransferGarnetsOffer) -> Form:
    fields = {
        "to": Choice("To", ((other, scene.name(other)) for other in offer.targets)),
        "amount": Number("How many", 1, offer.max_amount),
    }
    ask = "Give these garnets away? You cannot take them back."
    return Form("Give garnets", fields, confirm=ask)


def correction_form(scene: Scene[Any]) -> Form:
    fields = {
        "player_id": Choice("Player", scene.names.items()),
        "garnets": Number("The garnets that they should have", 0, MAX_GIFT),
    }
    ask = "Make this correction? Everybody learns that one was made."
    return Form("Correct a player's garnets", fields, confirm=ask)


def told(scene: Scene[Any], change: PurseChanged) -> str:
    name, garnets = scene.name(change.player_id), counted(abs(change.amount), "garnet")
    gains = change.amount > 0
    if change.counterparty:
        other = scene.name(change.counterparty)
        what = f"{other if gains else name} has given {name if gains else other} {garnets}."
    elif change.reason == "play":
        what = f"{name} {'gets' if gains else 'pays'} {garnets}."
    else:
        cause = "The host's correction" if change.reason == "correction" else "The reopening"
        what = f"{cause} {'gives' if gains else 'costs'} {name} {garnets}."
    return f"{what} {name} now has {counted(change.balance, 'garnet')}."
