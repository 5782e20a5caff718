"""The end of a day: the orders are carried out, player by player."""

from atua_engine.game import Closing
from atua_engine.games.romancing_the_stone.actions import (
    DestroyOwn,
    DestroyRival,
    Kind,
    Order,
    Swap,
)
from atua_engine.games.romancing_the_stone.events import (
    DayStep,
    Effect,
    OrderResult,
    RoundExplained,
    charms_told,
    garnets_changed,
)
from atua_engine.games.romancing_the_stone.judgement import scores
from atua_engine.games.romancing_the_stone.orders import Day, cost
from atua_engine.games.romancing_the_stone.outcome import StoneOutcome
from atua_engine.games.romancing_the_stone.state import Seat, StoneState
from atua_engine.model import PlayerId

# What happened, to which kind of charm, and by which ruling.
_Happening = tuple[Effect, Kind | None, str]


def close(day: Day) -> Closing[StoneState]:
    before, night = day.state, _Night(day)
    steps = tuple(
        night.carry_out(player, order)
        for player in before.order
        for order in before.seats[player].orders or (None,)
    )
    prices = {player: cost(day.settings, seat.orders) for player, seat in before.seats.items()}
    charged = {player: price for player, price in prices.items() if price}
    missed = [player for player, seat in before.seats.items() if not seat.orders]
    after = StoneState(
        order=(*before.order[1:], before.order[0]),  # R6
        seats={
            player: Seat(
                charms=night.hands[player],
                missed_rounds=seat.missed_rounds + (seat.orders is None),
                swapped_yesterday=any(isinstance(order, Swap) for order in seat.orders or ()),
            )
            for player, seat in before.seats.items()
        },
        destroyed=night.pile,
        purse=before.purse.with_totals({}, {p: -price for p, price in charged.items()}),
    )
    somebody_is_empty = any(hand.empty for hand in night.hands.values())
    return Closing(
        after,
        outcome=StoneOutcome(
            steps=tuple(OrderResult.model_validate(dict(step)) for step in steps),
            hands=night.hands,
            destroyed=night.pile,
            garnets=after.purse.balances,
        ),
        ends_match=somebody_is_empty or day.round >= day.settings.rounds,  # R11
        explanation=RoundExplained(
            scores=scores(after),
            steps=steps,
            hands=night.hands,
            destroyed=night.pile,
            charged=charged,
            transfers=before.purse.gifts,
        ),
        notices=[
            *(garnets_changed(before, after, p, "extra_orders") for p in charged),
            *charms_told(after, "close", missed),
        ],
    )


class _Night:
    """The hands, the pile and the shields while one day's orders are carried out."""

    def __init__(self, day: Day) -> None:
        self.settings = day.settings
        self.hands = {player: seat.charms for player, seat in day.state.seats.items()}
        self.pile = day.state.destroyed
        self.shielded_by: dict[PlayerId, PlayerId] = {}

    def carry_out(self, player: PlayerId, order: Order | None) -> DayStep:
        match order:
            case DestroyOwn():
                happening = self._destroy(player, player, order.prefer)
            case DestroyRival():
                happening = self._attack(player, order)
            case Swap():
                happening = self._swap(player, order.target)
            case None:
                happening = self._discard(player)
        effect, charm, ruling = happening
        target = order.target if isinstance(order, DestroyRival) and effect == "shielded" else None
        return DayStep(
            player_id=player,
            order=order,
            effect=effect,
            charm=charm,
            ruling=ruling,
            shielded_by=self.shielded_by[target] if target else None,
        )

    def _attack(self, player: PlayerId, order: DestroyRival) -> _Happening:
        if earlier := self.shielded_by.get(order.target):
            return "shielded", None, "R3" if earlier == order.target else "R2"
        return self._destroy(player, order.target, order.prefer)

    def _destroy(self, player: PlayerId, owner: PlayerId, prefer: Kind) -> _Happening:
        hand = self.hands[owner]
        if hand.empty:
            return "nothing", None, "R1"
        other: Kind = "undesirable" if prefer == "desirable" else "desirable"
        kind = prefer if hand.count(prefer) else other
        self.hands[owner] = hand.plus(kind, -1)
        self.pile = self.pile.plus(kind, 1)
        if player != owner or self.settings.self_destroy_shields:
            self.shielded_by.setdefault(owner, player)
        return "destroyed", kind, "R1"

    def _swap(self, player: PlayerId, target: PlayerId) -> _Happening:
        self.hands[player], self.hands[target] = self.hands[target], self.hands[player]
        return "swapped", None, "R4"

    def _discard(self, player: PlayerId) -> _Happening:
        if not self.hands[player].desirable:
            return "nothing", None, "R9"
        self.hands[player] = self.hands[player].plus("desirable", -1)
        if self.settings.discard_joins_pile:  # R10
            self.pile = self.pile.plus("desirable", 1)
        return "discarded", "desirable", "R9"
