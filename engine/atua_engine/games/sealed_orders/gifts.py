"""Gifts of garnets between players (S11)."""

from collections.abc import Mapping
from dataclasses import replace

from atua_engine.game import (
    GARNETS,
    NO_TRANSFERS,
    Banking,
    Code,
    Gifts,
    Move,
    Refusal,
    TransferGarnets,
)
from atua_engine.games.sealed_orders import changing, play
from atua_engine.games.sealed_orders.settings import SealedSettings
from atua_engine.games.sealed_orders.state import Round, SealedState
from atua_engine.model import PlayerId, Proxy


class SealedBanking(Banking[SealedSettings, SealedState]):
    gifts_only = True

    def bar_to_gifts(self, at: Round) -> str | None:
        if not at.settings.garnet_transfers:
            return NO_TRANSFERS
        if at.state.has_failed:
            return play.LOOKING_INTO_IT
        return "The host is judging the last round." if at.awaits_host else None

    def needed(self, at: Round, player: PlayerId) -> int:
        standing = at.state.open.answers.get(player)
        if standing is None:
            return 0
        fields = at.state.questions[standing.question].fields
        costs = (
            field.cost(standing.answers[field.name])
            for field in fields
            if field.value_used == GARNETS and field.name in standing.answers
        )
        return sum(cost for cost in costs if isinstance(cost, int))

    def make_gift(
        self, at: Round, giver: PlayerId, gift: TransferGarnets, by: Proxy | None
    ) -> Move[SealedState]:
        move = give_all(at, {giver: {gift.to: gift.amount}})
        checked = play.recheck(replace(at, state=move.state), giver)
        if checked.failure:
            return replace(checked, state=at.state)
        if checked.refusal:
            reason = "Your answer would no longer be allowed, so no garnets were given."
            refusal = Refusal(Code.NOT_ALLOWED, reason, hint=checked.refusal.detail)
            return Move(at.state, refusal=refusal)
        # `purse_changed` tells both sides, so `values_changed` is only for public garnets.
        for_everybody = (notice for notice in move.notices if notice.audience.everybody)
        return Move(move.state, [*self.tell_of_gift(move.state, giver, gift, by), *for_everybody])


def give_all(at: Round, gifts: Gifts, added: Mapping[PlayerId, int] = {}) -> Move[SealedState]:
    """Applies `gifts` in one step, together with the garnets that the host's updates `added`."""
    before = at.state.purse
    after = before.with_totals(gifts, added)
    wanted = {p: {GARNETS: held} for p, held in after.balances.items() if held != before[p]}
    move = changing.change(at, wanted, "gift")
    return Move(move.state.but(purse=move.state.purse.but(gifts=after.gifts)), move.notices)
