"""Shuffling cards and dealing them to players (S12)."""

from atua_engine.game import Code, Move, Refusal, counted, in_quotes, public
from atua_engine.games.sealed_orders import changing, events, faults
from atua_engine.games.sealed_orders.state import Dealing, Round, SealedState
from atua_engine.games.sealed_orders.values import Amount, Deal
from atua_engine.model import PlayerId


def deal(at: Round, wanted: Deal) -> Move[SealedState]:
    """Shuffles and deals cards. The caller must already have counted the deal in `host_changes`."""
    faults.refuse(faults.of_deal(wanted, at.settings.all_values))
    dealt, hands = _shuffled(at, wanted), dict[PlayerId, dict[str, Amount]]()
    for player, cards in dealt.items():
        held = at.state.values[player][wanted.value]
        kept = held if isinstance(held, tuple) and not wanted.replaces else ()
        hands[player] = {wanted.value: (*kept, *cards)}
    move = changing.change(at, hands, "deal")
    made = Dealing(number=at.state.host_changes, deal=wanted, dealt=dealt)
    told = public(events.CardsDealt(value=wanted.value))
    return Move(changing.noting(move.state, made), [told, *move.notices])


def _shuffled(at: Round, deal: Deal) -> dict[PlayerId, tuple[str, ...]]:
    players = at.state.players_in(deal.to) if deal.to else at.state.players
    lacking = deal.each * len(players) - len(deal.cards)
    if not players:
        raise Refusal(Code.NOT_ALLOWED, "There is nobody to deal these cards to.")
    if lacking > 0 and deal.rest is None:
        reason = f"The deal of {in_quotes(deal.value)} has {counted(lacking, 'card')} too few."
        raise Refusal(Code.NOT_ALLOWED, reason, hint="Add cards, or give it a `rest`.")
    deck = [*deal.cards, *[deal.rest or ""] * lacking]
    at.chance(f"deal {at.state.host_changes}").shuffle(deck)
    return {p: tuple(deck[n * deal.each : (n + 1) * deal.each]) for n, p in enumerate(players)}
