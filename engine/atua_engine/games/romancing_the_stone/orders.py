"""During the day: handing in orders and giving garnets away."""

from collections.abc import Sequence

from atua_engine.game import Code, Move, Offer, Position, Refusal, counted, secret
from atua_engine.games.romancing_the_stone.actions import (
    MAX_ORDERS,
    DestroyOwn,
    Order,
    OrderType,
    SubmitOrdersOffer,
    Swap,
    TransferGarnets,
    TransferGarnetsOffer,
)
from atua_engine.games.romancing_the_stone.events import GarnetsChanged, OrdersSubmitted
from atua_engine.games.romancing_the_stone.settings import StoneSettings
from atua_engine.games.romancing_the_stone.state import Seat, StoneState
from atua_engine.model import PlayerId, Proxy

Day = Position[StoneSettings, StoneState]


def cost(settings: StoneSettings, orders: Sequence[Order] | None) -> int:
    """R8: the first order is free."""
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
    if (price := cost(day.settings, orders)) > seat.garnets:
        raise Refusal(
            "not_enough_garnets", f"These orders cost {price} garnets and you have {seat.garnets}."
        )
    return Move(
        day.state.with_seat(player, orders=orders, entered_by=by),
        [secret(OrdersSubmitted(player_id=player, orders=orders, entered_by=by), player)],
    )


def transfer(
    day: Day, giver: PlayerId, gift: TransferGarnets, by: Proxy | None
) -> Move[StoneState]:
    state = with_transfer(day.settings, day.state, giver, gift.to, gift.amount)
    if gift.amount > (spare := _spare(day.settings, day.state.seats[giver])):
        raise Refusal(
            "not_enough_garnets", f"You have only {counted(spare, 'garnet')} that no order needs."
        )
    changes = (
        GarnetsChanged(
            player_id=player,
            amount=amount,
            balance=state.seats[player].garnets,
            reason="transfer",
            counterparty=other,
            entered_by=by if player == giver else None,
        )
        for player, other, amount in ((giver, gift.to, -gift.amount), (gift.to, giver, gift.amount))
    )
    return Move(state, [secret(change, change.player_id) for change in changes])


def offers(day: Day, player: PlayerId) -> list[Offer]:
    seat, price = day.state.seats[player], day.settings.extra_action_cost
    rivals = [rival for rival in day.state.seats if rival != player]
    order_types: list[OrderType] = ["destroy_own", "destroy_rival"]
    if not seat.swapped_yesterday:
        order_types.append("swap")
    offered: list[Offer] = [
        SubmitOrdersOffer(
            round=day.round,
            order_types=order_types,
            targets=rivals,
            prefer=["desirable", "undesirable"],
            max_orders=min(MAX_ORDERS, 1 + seat.garnets // price) if price else MAX_ORDERS,
            extra_action_cost=price,
        )
    ]
    if day.settings.garnet_transfers and (spare := _spare(day.settings, seat)):
        offered.append(TransferGarnetsOffer(round=day.round, targets=rivals, max_amount=spare))
    return offered


def _spare(settings: StoneSettings, seat: Seat) -> int:
    return seat.garnets - cost(settings, seat.orders)


def _require_rival(state: StoneState, player: PlayerId, target: PlayerId) -> None:
    if target == player:
        raise Refusal(Code.INVALID_TARGET, "Nobody can target themselves.")
    if target not in state.seats:
        raise Refusal(Code.INVALID_TARGET, "There is no such player in this match.")


def with_transfer(
    settings: StoneSettings, state: StoneState, giver: PlayerId, receiver: PlayerId, amount: int
) -> StoneState:
    if not settings.garnet_transfers:
        raise Refusal(Code.NOT_ALLOWED, "This match does not allow garnet transfers.")
    _require_rival(state, giver, receiver)
    given = state.transfers.get(giver, {})
    totals = {**given, receiver: given.get(receiver, 0) + amount}
    return (
        state.with_seat(giver, garnets=state.seats[giver].garnets - amount)
        .with_seat(receiver, garnets=state.seats[receiver].garnets + amount)
        .but(transfers={**state.transfers, giver: totals})
    )
