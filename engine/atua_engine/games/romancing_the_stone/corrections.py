"""R18: the host corrects one seat during a day."""

from atua_engine.game import Code, Hosting, Move, Refusal, public, secret
from atua_engine.games.romancing_the_stone import events
from atua_engine.games.romancing_the_stone.actions import Correct, CorrectedCharms
from atua_engine.games.romancing_the_stone.orders import Day, cost
from atua_engine.games.romancing_the_stone.settings import StoneSettings
from atua_engine.games.romancing_the_stone.state import Correction, Seat, StoneState
from atua_engine.model import PlayerId

MAX_A_DAY = 20


class StoneHosting(Hosting[StoneSettings, StoneState]):
    def offers(self, at: Day) -> list[str]:
        return ["correct"] if len(at.state.corrections) < MAX_A_DAY else []

    def act(self, at: Day, action: Correct) -> Move[StoneState]:
        if not self.offers(at):
            raise Refusal(Code.NOT_ALLOWED, f"A day can have {MAX_A_DAY} corrections.")
        player, before = action.player_id, at.state
        correction = _difference(_seat(before, player), before.purse[player], action)
        state = applied(before, correction).but(purse=before.purse.plus(player, correction.garnets))
        if (state.seats, state.purse) == (before.seats, before.purse):
            raise Refusal(Code.NOT_ALLOWED, f"That changes nothing for {at.name(player)}.")
        seat = state.seats[player]
        if is_void := cost(at.settings, seat.orders) > state.purse[player]:
            state = state.with_seat(player, orders=None, entered_by=None)
        told = events.SeatCorrected(player_id=player, correction=correction, orders_voided=is_void)
        notices = [public(events.CorrectionMade()), secret(told, player)]
        notices += (
            n for n in events.charms_told(state, "correction") if player in n.audience.players
        )
        if correction.garnets:
            notices.append(events.garnets_changed(before, state, player, "correction"))
        return Move(state, notices)


def applied(state: StoneState, correction: Correction) -> StoneState:
    """Returns the state with a correction applied, except for its garnets."""
    seat = _seat(state, correction.player_id)
    charms = seat.charms.plus("desirable", correction.desirable).plus(
        "undesirable", correction.undesirable
    )
    missed = seat.missed_rounds + correction.missed_rounds
    if min(charms.desirable, charms.undesirable, missed) < 0:
        raise Refusal(Code.NOT_ALLOWED, "A correction takes more than there is.")
    state = state.with_seat(correction.player_id, charms=charms, missed_rounds=missed)
    return state.but(corrections=(*state.corrections, correction))


def _seat(state: StoneState, player: PlayerId) -> Seat:
    if player not in state.seats:
        raise Refusal(Code.INVALID_TARGET, "There is no such player in this match.")
    return state.seats[player]


def _difference(seat: Seat, garnets: int, wanted: Correct) -> Correction:
    """Returns a correction as differences, since those replay in any order with the day's gifts."""

    def change(old: int, new: int | None) -> int:
        return 0 if new is None else new - old

    charms = wanted.charms or CorrectedCharms()
    return Correction(
        player_id=wanted.player_id,
        desirable=change(seat.charms.desirable, charms.desirable),
        undesirable=change(seat.charms.undesirable, charms.undesirable),
        garnets=change(garnets, wanted.garnets),
        missed_rounds=change(seat.missed_rounds, wanted.missed_rounds),
        reason=wanted.reason,
    )
