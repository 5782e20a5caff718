"""The end of a round, when the coins move, and the end of the game."""

from atua_engine.game import Closing, Result
from atua_engine.games.i_never.settings import MAX_ROUNDS, MAX_VETOES
from atua_engine.games.i_never.state import (
    CoinMove,
    NeverOutcome,
    NeverState,
    NeverSummary,
    Outcome,
)
from atua_engine.games.i_never.track import advance, all_on_ace, movable, moves_made, next_tile
from atua_engine.games.i_never.turns import Round
from atua_engine.model import CloseCause, Model, PlayerId, omitted_when_empty, omitted_when_false


class NeverStanding(Model):
    player_id: PlayerId
    place: int
    moves: int
    away: bool = omitted_when_false("They were away at the end.")
    silences: int = omitted_when_empty(
        0, description="The statements that they left unanswered. Each counts as a move."
    )


class NeverResult(Result):
    standings: tuple[NeverStanding, ...]


def close(at: Round, cause: CloseCause) -> Closing[NeverState]:
    before = at.state
    outcome: Outcome = "vetoed" if before.vetoed else "answered" if before.statement else "skipped"
    # The moves are in the roster's order, so that nothing shows who answered when.
    moves = tuple(
        _move(at, player)
        for player in before.tracks
        if player in before.answers and before.answers[player].have
    )
    moved = {m.player_id: advance(before.tracks[m.player_id], m.from_tile) for m in moves}
    went_out = tuple(player for player, track in moved.items() if all_on_ace(track))
    after = before.but(tracks=before.tracks | moved).putting_out(*went_out)

    if at.rules_version >= 3:
        after = after.but(missed=_missed(before, cause))
    if at.rules_version >= 4:
        silences = {player: before.silences.get(player, 0) + 1 for player in before.unanswered}
        after = after.but(silences=before.silences | silences)
    timed_out = outcome == "skipped" and cause == "deadline"
    silent = (*before.silent, before.announcer) if timed_out else ()
    abandoned = set(after.present) <= set(silent) or len(after.present) < 2  # N9, N14
    one_outlasts_the_rest = (
        before.won_by_default
        or before.resumed_alone
        or (bool(went_out) and len(after.present) == 1)
    )
    tries_again = before.vetoed and (before.vetoes + 1 < MAX_VETOES or at.rules_version < 2)  # N7
    summary = NeverSummary(
        round=at.round,
        announcer=before.announcer,
        outcome=outcome,
        statement=before.statement,
        moves=moves,
        went_out=went_out,
        unanswered=tuple(before.unanswered),
        left=before.left,
        went_away=tuple(player for player in after.away if player not in before.away),
        place=after.places[went_out[0]] if went_out else None,
        resumed_alone=before.resumed_alone,
        last_try=before.vetoed and not tries_again,
        statement_by=before.statement_by,
    )
    return Closing(
        after.without_statement().but(
            announcer=before.announcer if tries_again else _next_announcer(after),
            vetoes=before.vetoes + 1 if tries_again else 0,
            silent=() if abandoned else silent,
            last_round=summary,
            left=(),
            arrivals=(),
            vetoed=False,
            excused=(),
            removed_while_out=(),
        ),
        outcome=NeverOutcome(outcome=outcome, moves=moves, went_out=went_out),
        ends_match=one_outlasts_the_rest or at.round >= MAX_ROUNDS,
        summary=summary,
        abandoned=abandoned,
        struck=before.vetoed,
    )


def rank(state: NeverState) -> NeverResult:
    moves = {player: moves_made(track) for player, track in state.tracks.items()}
    still_in, away = state.still_in, state.away
    # N11 and N14. After a full game only one player is in and present, and they rank first.
    behind = {player: (player in away, state.moves_counted(player)) for player in still_in}
    places = state.places | {p: 1 + sum(behind[q] < behind[p] for q in still_in) for p in still_in}
    return NeverResult(
        winners=tuple(player for player in still_in if places[player] == 1),
        standings=tuple(
            NeverStanding(
                player_id=player,
                place=places[player],
                moves=moves[player],
                away=player in away,
                silences=state.silences.get(player, 0) if player in still_in else 0,
            )
            for player in sorted(state.tracks, key=places.__getitem__)
        ),
    )


def _missed(state: NeverState, cause: CloseCause) -> dict[PlayerId, int]:  # N14
    """Returns how many rounds in a row each player has missed, including this round.

    The count goes up for those who were still awaited, and is reset for those who acted. Nobody
    misses a round that a veto or a departure cut short.
    """
    missed = {
        player: count for player, count in state.missed.items() if player not in state.excused
    }
    if state.won_by_default or state.resumed_alone or state.announcer in state.left:
        return missed
    absent = [] if state.vetoed or cause == "players" else state.awaited
    acted = {state.announcer, *state.answers}.intersection(state.present)
    kept = {player: count for player, count in missed.items() if player not in acted}
    return kept | {player: missed.get(player, 0) + 1 for player in absent}


def _move(at: Round, player: PlayerId) -> CoinMove:
    source = at.state.answers[player].from_tile or movable(at.state.tracks[player])[-1]
    target, drinks = next_tile(source), at.settings.drinks
    drink = (source == "null" and drinks in ("off_null", "both")) or (
        target == "ace" and drinks in ("on_ace", "both")
    )
    return CoinMove(player_id=player, from_tile=source, to_tile=target, drink=drink)


def _next_announcer(state: NeverState) -> PlayerId:  # N2
    roster = list(state.tracks)
    after = roster.index(state.announcer) + 1
    takes_turns = state.present or state.still_in
    return next(p for p in roster[after:] + roster[:after] if p in takes_turns)
