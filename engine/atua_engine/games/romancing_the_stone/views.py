"""R17: a player knows their own seat and the order of the day, and nothing else."""

from atua_engine.games.romancing_the_stone.actions import Order
from atua_engine.games.romancing_the_stone.state import Charms, StoneState
from atua_engine.model import Model, PlayerId, Proxy, omitted_when_none


class StoneSeat(Model):
    charms: Charms
    garnets: int
    missed_rounds: int
    swapped_yesterday: bool
    orders: tuple[Order, ...] | None
    entered_by: Proxy | None = omitted_when_none("Who entered the orders, if not the player.")


class StoneSecrets(Model):
    players: dict[PlayerId, StoneSeat]
    destroyed: Charms


class StoneView(Model):
    order: tuple[PlayerId, ...]
    you: StoneSeat | None
    secrets: StoneSecrets | None


def view(state: StoneState, player: PlayerId | None, secrets: bool) -> StoneView:
    you = _seat(state, player) if player else None
    return StoneView(order=state.order, you=you, secrets=_secrets(state) if secrets else None)


def _secrets(state: StoneState) -> StoneSecrets:
    players = {player: _seat(state, player) for player in state.seats}
    return StoneSecrets(players=players, destroyed=state.destroyed)


def _seat(state: StoneState, player: PlayerId) -> StoneSeat:
    seat = state.seats[player]
    return StoneSeat(
        charms=seat.charms,
        garnets=state.purse[player],
        missed_rounds=seat.missed_rounds,
        swapped_yesterday=seat.swapped_yesterday,
        orders=seat.orders,
        entered_by=seat.entered_by,
    )
