"""The host's repairs, and the record of a round, which keeps nothing that was vetoed."""

from atua_engine.game import Move, Recorder, Refusal, Repairs
from atua_engine.games.i_never import turns
from atua_engine.games.i_never.settings import NeverSettings
from atua_engine.games.i_never.state import NeverState, NeverStood
from atua_engine.games.i_never.turns import Round
from atua_engine.model import PlayerId, Proxy


class NeverRepairs(Repairs[NeverSettings, NeverState]):
    def cut_short(self, state: NeverState) -> NeverState:
        return state.without_statement()

    def reopen(self, before: Round, since: NeverState) -> Move[NeverState]:
        """The statement stays and so do departures. The answers are asked for again."""
        author = since.last_round.statement_by if since.last_round else None
        state = before.state.but(answers={}, statement_by=author)
        for player in (*since.removed_while_out, *since.left):
            if player not in state.places:
                state = turns.leave(state, player, None).state
        return Move(state)

    def bar_to_reopening(self, state: NeverState) -> str | None:
        if last := state.last_round:
            returning = set(last.went_out) - set(state.removed_while_out)
            if last.announcer in state.places or len(state.still_in) + len(returning) < 2:
                return "It cannot be played without those who have left."
        return None

    def hand_over(self, state: NeverState, player: PlayerId, predecessor: str | None) -> NeverState:
        """A statement stays its maker's, also if a reopening brings it back."""
        if state.statement and state.announcer == player:
            state = state.but(statement_by=state.statement_by or predecessor)
        if (last := state.last_round) and last.statement and last.announcer == player:
            state = state.but(last_round=last.but(statement_by=last.statement_by or predecessor))
        return state.without_answer(player)

    def dismiss(self, state: NeverState, player: PlayerId, by: Proxy) -> Move[NeverState]:  # N8
        if player in state.places:
            return Move(state.but(removed_while_out=(*state.removed_while_out, player)))
        return turns.leave(state, player, by)


class NeverRecorder(Recorder[NeverSettings, NeverState, NeverStood]):
    model = NeverStood

    def record(self, state: NeverState) -> NeverStood:
        return NeverStood(
            statement=state.statement, answers=state.answers, left=state.left, vetoed=state.vetoed
        )

    def replay(self, at: Round, record: NeverStood) -> NeverState:
        if record.vetoed and record.statement is not None:
            raise Refusal("not_allowed", "A vetoed round keeps no statement.")
        state = at.state.but(statement=record.statement, vetoed=record.vetoed)
        for player in record.left:
            _require_in(state, player)
            if len(state.still_in) < 2:
                raise Refusal("not_allowed", f"{player} had won before leaving.")
            state = turns.leave(state, player, None).state
        for player, given in record.answers.items():
            _require_in(state, player)
            state = turns.answer(state, player, given, None).state
        return state


def _require_in(state: NeverState, player: PlayerId) -> None:
    if player not in state.still_in:
        raise Refusal("not_allowed", f"{player} is out of the game.")
