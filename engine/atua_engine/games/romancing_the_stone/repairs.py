"""The host's repairs, and the record of a day, which keeps only the orders that stood."""

from collections import Counter
from dataclasses import replace

from atua_engine.game import NO_TRANSFERS, Code, Move, Recorder, Refusal, Repairs
from atua_engine.games.romancing_the_stone import corrections, events, orders
from atua_engine.games.romancing_the_stone.orders import Day
from atua_engine.games.romancing_the_stone.settings import StoneSettings
from atua_engine.games.romancing_the_stone.state import StoneState, StoneStood
from atua_engine.model import PlayerId


class StoneRepairs(Repairs[StoneSettings, StoneState]):
    def cut_short(self, state: StoneState) -> StoneState:
        seats = {p: seat.but(orders=None, entered_by=None) for p, seat in state.seats.items()}
        return state.but(seats=seats)

    def explain_unfinished(self, state: StoneState) -> events.RoundExplained | None:
        if not state.purse.gifts:
            return None
        return events.RoundExplained(
            steps=(),
            hands={player: seat.charms for player, seat in state.seats.items()},
            destroyed=state.destroyed,
            charged={},
            transfers=state.purse.gifts,
        )

    def reopen(self, before: Day, since: StoneState) -> Move[StoneState]:
        state, refunds = before.state, []
        for player, seat in state.seats.items():
            gifts = _gifts_undone(since, player)
            refund = orders.cost(before.settings, seat.orders)
            change = state.purse[player] - since.purse[player]
            corrected = -sum(c.garnets for c in since.corrections if c.player_id == player)
            winnings = change - refund - corrected - sum(gifts.values())
            undone = events.Undone(
                gifts=gifts, extra_orders=refund, winnings=winnings, corrections=corrected
            )
            if gifts or refund or change:
                refunds.append(
                    events.garnets_changed(since, state, player, "round_reopened", undone=undone)
                )
        return Move(state, [*refunds, *events.charms_told(state, "reopening")])


def _gifts_undone(since: StoneState, player: PlayerId) -> dict[PlayerId, int]:
    def given(giver: PlayerId, receiver: PlayerId) -> int:
        return since.purse.gifts.get(giver, {}).get(receiver, 0)

    partners = (other for other in since.seats if given(player, other) or given(other, player))
    return {other: given(player, other) - given(other, player) for other in partners}


class StoneRecorder(Recorder[StoneSettings, StoneState, StoneStood]):
    model = StoneStood

    def record(self, state: StoneState) -> StoneStood:
        return StoneStood(
            orders={p: seat.orders for p, seat in state.seats.items() if seat.orders},
            entered_by={p: seat.entered_by for p, seat in state.seats.items() if seat.entered_by},
            transfers=state.purse.gifts,
            corrections=state.corrections,
        )

    def shown_to(self, record: StoneStood, player: PlayerId | None) -> StoneStood:
        shown = (c if c.player_id == player else c.but(reason=None) for c in record.corrections)
        return record.but(corrections=tuple(shown))

    def replay(self, at: Day, record: StoneStood) -> StoneState:
        state = at.state
        if strangers := {*record.orders, *record.transfers} - state.seats.keys():
            raise Refusal(Code.NOT_FOUND, f"{min(strangers)} has no seat.")
        if record.transfers and not at.settings.garnet_transfers:
            raise Refusal(Code.NOT_ALLOWED, NO_TRANSFERS)
        corrected = Counter[PlayerId]()
        for correction in record.corrections:
            state = corrections.applied(state, correction)
            corrected[correction.player_id] += correction.garnets
        state = state.but(purse=state.purse.with_totals(record.transfers, corrected))
        for player, given in record.orders.items():
            state = orders.submit(replace(at, state=state), player, given, None).state
        return state
