"""During the day: handing in orders and giving garnets away."""

from collections.abc import Sequence
from dataclasses import replace

from atua_engine.game import (
    NO_TRANSFERS,
    Banking,
    Code,
    Move,
    Notice,
    Offer,
    Position,
    Refusal,
    TransferGarnets,
    secret,
)
from atua_engine.games.romancing_the_stone.actions import (
    MAX_ORDERS,
    DestroyOwn,
    Order,
    OrderType,
    SubmitOrdersOffer,
    Swap,
)
from atua_engine.games.romancing_the_stone.events import GarnetsChanged, OrdersSubmitted
from atua_engine.games.romancing_the_stone.settings import StoneSettings
from atua_engine.games.romancing_the_stone.state import StoneState
from atua_engine.model import PlayerId, Proxy

Day = Position[StoneSettings, StoneState]


def cost(settings: StoneSettings, orders: Sequence[Order] | None) -> int:
    """Returns the garnets that these orders cost. The first order is free (R8)."""
    return (len(orders) - 1) * settings.extra_action_cost if orders else 0


def submit(
    day: Day, player: PlayerId, orders: tuple[Order, ...], by: Proxy | None
) -> Move[StoneState]:
    seat = day.state.seats[player]
    for order in orders:
        if not isinstance(order, DestroyOwn):
            _require_rival(day.state, player, order.target)
        if isinstance(order, Swap) and seat.swapped_yesterday:
            raise Refusal(
                "swap_on_cooldown", "You ordered a swap yesterday and cannot order one today."
            )
    if (price := cost(day.settings, orders)) > (garnets := day.state.purse[player]):
        lacking = f"These orders cost {price} garnets and you have {garnets}."
        raise Refusal(Code.NOT_ENOUGH_GARNETS, lacking)
    return Move(
        day.state.with_seat(player, orders=orders, entered_by=by),
        [secret(OrdersSubmitted(player_id=player, orders=orders, entered_by=by), player)],
    )


class StoneBanking(Banking[StoneSettings, StoneState]):
    gifts_only = True

    def bar_to_gifts(self, at: Day) -> str | None:
        return None if at.settings.garnet_transfers else NO_TRANSFERS

    def needed(self, at: Day, player: PlayerId) -> int:
        return cost(at.settings, at.state.seats[player].orders)

    def tell_of_gift(
        self, state: StoneState, giver: PlayerId, gift: TransferGarnets, by: Proxy | None
    ) -> list[Notice]:
        """Returns a gift's notices as `GarnetsChanged`, which this game uses for all garnets."""
        return [
            replace(
                told, data=GarnetsChanged.model_validate({**dict(told.data), "reason": "transfer"})
            )
            for told in super().tell_of_gift(state, giver, gift, by)
        ]


def offers(day: Day, player: PlayerId) -> list[Offer]:
    seat, price = day.state.seats[player], day.settings.extra_action_cost
    rivals = [rival for rival in day.state.seats if rival != player]
    order_types: list[OrderType] = ["destroy_own", "destroy_rival"]
    if not seat.swapped_yesterday:
        order_types.append("swap")
    garnets = day.state.purse[player]
    return [
        SubmitOrdersOffer(
            round=day.round,
            order_types=order_types,
            targets=rivals,
            prefer=["desirable", "undesirable"],
            max_orders=min(MAX_ORDERS, 1 + garnets // price) if price else MAX_ORDERS,
            extra_action_cost=price,
        )
    ]


def _require_rival(state: StoneState, player: PlayerId, target: PlayerId) -> None:
    if target == player:
        raise Refusal(Code.INVALID_TARGET, "Nobody can target themselves.")
    if target not in state.seats:
        raise Refusal(Code.INVALID_TARGET, "There is no such player in this match.")
