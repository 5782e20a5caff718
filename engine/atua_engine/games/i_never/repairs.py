"""The host's repairs, and the record of a round, which keeps nothing that was vetoed."""

from dataclasses import replace

from atua_engine.game import Code, Move, Recorder, Refusal, Repairs
from atua_engine.games.i_never import turns
from atua_engine.games.i_never.settings import NeverSettings
from atua_engine.games.i_never.state import NeverState, NeverStood
from atua_engine.games.i_never.turns import Round
from atua_engine.model import PlayerId, Proxy


class NeverRepairs(Repairs[NeverSettings, NeverState]):
    def cut_short(self, state: NeverState) -> NeverState:
        return state.without_statement()

    def resume(self, at: Round) -> Move[NeverState] | None:  # N14
        if at.rules_version < 4 or len(at.state.present) != 1:
            return None
        state = at.state.without_statement().but(resumed_alone=True)
        return Move(state, closes_round=True, cause="host")

    def reopen(self, before: Round, since: NeverState) -> Move[NeverState]:
        """Reopens a round without its answers. The statement, arrivals and departures are kept."""
        author = since.last_round.statement_by if since.last_round else None
        state = before.state.but(answers={}, statement_by=author, resumed_alone=False)
        state = state.excusing(*since.excused)
        for arrival in since.arrivals:
            if not arrival.returns:
                state = self.seat_late(state, arrival.player_id)
            elif arrival.player_id in state.away:  # If not, the undone close had made them away.
                state = state.with_return_of(arrival.player_id)
        for player in (*since.removed_while_out, *since.left):
            if player not in state.places:
                state = turns.leave(state, player, None).state
        return Move(state)

    def bar_to_reopening(self, state: NeverState) -> str | None:
        last = state.last_round
        if last is None:
            return None
        back_in = set(last.went_out) - set(state.removed_while_out)
        would_play = {*state.present, *back_in, *set(last.went_away).intersection(state.still_in)}
        too_few_stay = bool(state.left or state.removed_while_out) and len(would_play) < 2
        was_won_by_default = state.won_by_default or len(state.still_in) + len(back_in) < 2
        if last.announcer in state.places or was_won_by_default or too_few_stay:
            return "It cannot be played without those who have left."
        return None

    def hand_over(self, state: NeverState, player: PlayerId, predecessor: str | None) -> NeverState:
        """Drops the seat's answer, and keeps its statement credited to the player who made it."""
        if predecessor:
            state = state.excusing(player)
        if state.statement and state.announcer == player:
            state = state.but(statement_by=state.statement_by or predecessor)
        if (last := state.last_round) and last.statement and last.announcer == player:
            state = state.but(last_round=last.but(statement_by=last.statement_by or predecessor))
        return state.without_answer(player)

    def dismiss(self, state: NeverState, player: PlayerId, by: Proxy) -> Move[NeverState]:  # N8
        if player in state.places:
            return Move(state.but(removed_while_out=(*state.removed_while_out, player)))
        return turns.leave(state, player, by)

    def seat_late(self, state: NeverState, player: PlayerId) -> NeverState:
        return state.with_latecomer(player, sits_out=state.statement is not None)

    def invites_late(self, settings: NeverSettings) -> bool:
        return settings.late_joining


class NeverRecorder(Recorder[NeverSettings, NeverState, NeverStood]):
    model = NeverStood

    def record(self, state: NeverState) -> NeverStood:
        return NeverStood(
            statement=state.statement,
            answers=state.answers,
            left=state.left,
            vetoed=state.vetoed,
            arrivals=state.arrivals,
            excused=state.excused,
            resumed_alone=state.resumed_alone,
        )

    def replay(self, at: Round, record: NeverStood) -> NeverState:
        if record.vetoed and record.statement is not None:
            raise Refusal(Code.NOT_ALLOWED, "A vetoed round keeps no statement.")
        state = at.state.but(
            statement=record.statement, vetoed=record.vetoed, excused=record.excused
        )
        for player in record.left:
            state = _with_arrivals(state, record)
            _require_in(state, player)
            if state.won_by_default:
                raise Refusal(Code.NOT_ALLOWED, f"{player} had won before leaving.")
            state = turns.leave(state, player, None).state
        state = _with_arrivals(state, record)
        if state.arrivals != record.arrivals:
            raise Refusal(Code.NOT_ALLOWED, "Its arrivals do not fit its departures.")
        for player, given in record.answers.items():
            _require_in(state, player)
            state = turns.answer(state, player, given, None).state
        if not record.resumed_alone:
            return state
        if won := NeverRepairs().resume(replace(at, state=state)):
            return won.state
        raise Refusal(Code.NOT_ALLOWED, "Resuming could not have ended the match in this round.")


def _with_arrivals(state: NeverState, record: NeverStood) -> NeverState:
    """Replays the recorded arrivals that came before the next departure."""
    for arrival in record.arrivals[len(state.arrivals) :]:
        if arrival.after_leavers != len(state.left):
            break
        if arrival.returns:
            state = turns.come_back(state, arrival.player_id, None).state
        elif arrival.player_id not in state.tracks:
            state = state.with_latecomer(arrival.player_id, sits_out=arrival.sits_out)
    return state


def _require_in(state: NeverState, player: PlayerId) -> None:
    if player not in state.still_in:
        raise Refusal(Code.NOT_ALLOWED, f"{player} is out of the game.")
