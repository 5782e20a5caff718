"""Closes a round: fills in defaults, takes what was spent, and passes the turn on (S3, S9, S17)."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from atua_engine.game import Closing, Move, Stuck
from atua_engine.game.sandbox import FileFailure
from atua_engine.games.sealed_orders import answers, changing, limits, news, opening, play, showing
from atua_engine.games.sealed_orders.field_kinds import Seat
from atua_engine.games.sealed_orders.opening import Given
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.games.sealed_orders.state import (
    Called,
    Mend,
    Round,
    SealedAnswer,
    SealedOutcome,
    SealedResult,
    SealedRound,
    SealedState,
    SealedSummary,
)
from atua_engine.games.sealed_orders.values import Amount, without_cards
from atua_engine.model import CloseCause, Json, PlayerId


def close(at: Round, cause: CloseCause) -> Closing[SealedState]:
    _wait_for_failed_checks(at, cause)
    try:
        return _close(at)
    except FileFailure as failure:
        from atua_engine.games.sealed_orders.game_files import failures

        raise failures.of_a_close(at, cause, failure) from None


def _close(at: Round) -> Closing[SealedState]:
    before, unplayed = at.state, at.state.open.unplayed
    silent = () if unplayed else tuple(play.awaited(before))  # S5
    asked, turn = ((), None) if unplayed else (before.questions, before.turn)
    defaults = _defaults(at, silent) if asked else {}
    given = play.in_order(before, before.open.answers | defaults)
    spent = changing.silently(at, _left(before, given), "close")
    unanswered = _unanswered(before, turn)
    patience = limits.UNANSWERED_ROUNDS if before.file else len(before.taking_turns) or 1
    is_abandoned = unanswered >= patience
    after = spent.but(
        open=SealedRound(),
        last_fields=tuple(dict.fromkeys(field.name for each in asked for field in each.fields)),
        last_turn=turn,
        unanswered_turns=0 if is_abandoned else unanswered,
        earlier_answers=opening.remembered(at, given, silent),
        mends_at_opening=before.mends.count,
    )
    called = _called(at, after, given, silent)
    outcome = SealedOutcome(
        silent=silent,
        defaults={player: each.answers for player, each in defaults.items() if each.answers},
        fields={f.name: f.names_players for each in asked for f in each.fields},
        values=changing.changed_in_round(called.state),
        news=(*(before.file.news_of_the_start if before.file else ()), *called.news),
        verdict=called.verdict,
    )
    after = called.state.but(**_used_up(at, outcome), values_at_opening={})
    verdict = before.open.verdict or called.verdict
    if verdict is None and after.recorded > limits.BYTES_OF_THE_RECORD:
        verdict = SealedResult(winners=(), out_of_room=True)
    notices = [
        *(() if unplayed else opening.to_the_players(at, given, silent)),
        *news.of_values(before, spent, "close"),
        *(() if turn or before.file else news.of_questions(before, spent)),
        *called.notices,
    ]
    return Closing(
        after.but(verdict=verdict),
        ends_match=verdict is not None or at.round >= limits.most_rounds(at.rules_version),
        outcome=outcome,
        summary=SealedSummary(played=not unplayed, turn=turn) if unplayed or turn else None,
        explanation=opening.to_the_host(at, given, silent),
        notices=notices,
        next_notices=called.next_notices,
        abandoned=is_abandoned,
        unplayed=unplayed,
        awaits_host=at.settings.wait_for_host and not before.file and not (turn and after.turn),
    )


def _called(at: Round, after: SealedState, given: Given, silent: tuple[PlayerId, ...]) -> Called:
    """Lets the game file judge the round. Without one, the next round has the same questions."""
    if at.state.file is None or at.state.open.verdict:
        next_turn = at.state.turn and after.turn
        asking = [news.of_own_question(after, next_turn)] if next_turn else []
        return Called(after, next_notices=asking)
    from atua_engine.games.sealed_orders.game_files import calls

    return calls.close(at, after, given, silent)


def _wait_for_failed_checks(at: Round, cause: CloseCause) -> None:  # F6
    """Pauses once at the deadline, if a failing check may have kept somebody from answering."""
    file = at.state.file
    is_due = file and cause == "deadline" and not file.has_waited and not file.failed_close
    if file and is_due and {*file.failed_checks} & {*play.awaited(at.state)}:
        raise Stuck(Move(at.state.but(file=file.but(has_waited=True))))


def _unanswered(state: SealedState, turn: PlayerId | None) -> int:  # S17, F11
    """Returns how many turns or public questions in a row have closed with no answer."""
    if state.file is None:
        return state.unanswered_turns + 1 if turn and not state.open.answers else 0
    in_public = {n for n, asked in enumerate(state.questions) if asked.public or asked.turns}
    if any(given.question in in_public for given in state.open.answers.values()):
        return 0
    return state.unanswered_turns + bool(in_public)


def record_of(state: SealedState) -> SealedRound:
    """Returns the record of the open round."""
    mends, mend = state.mends, None
    if mends.count != state.mends_at_opening:
        latest = Mend(settings=mends.settings, attributes=mends.attributes)
        mend = Mend(settings=None) if mends.is_dropped else latest
    boards, gifts = showing.boards_in_use(state), state.purse.gifts
    return state.open.but(gifts=gifts, asked_in=state.asked_in, boards=boards, mend=mend)


def _defaults(at: Round, silent: Iterable[PlayerId]) -> Given:
    """Returns the default answer of each silent player. It is empty if no field has a default."""
    given, state = {}, at.state
    # A replay cannot look up members' ids, so the close must not depend on them.
    at = replace(at, look_up=str)
    for player in silent:
        place = state.question_for(player) or 0
        draw = partial(_drawn, at, state.questions[place], play.seat_of(at, state, player))
        filled = _passing(at, player, place, draw) if state.check_of(place) else draw(0)
        given[player] = SealedAnswer(question=place, answers=filled)
    return given


def _drawn(at: Round, question: Question, seat: Seat, attempt: int) -> Json:
    again = f", draw {attempt + 1}" if attempt else ""
    return answers.defaults(question, seat, lambda purpose: at.chance(purpose + again))


def _passing(at: Round, player: PlayerId, place: int, draw: Callable[[int], Json]) -> Json:
    """Returns the first default that passes the game file's check, or else no answer at all."""
    from atua_engine.games.sealed_orders.game_files import checks

    is_drawn = any(field.is_drawn for field in at.state.questions[place].fields)
    # Most first draws pass. The others are checked in one call.
    for attempts in (range(1), range(1, limits.DRAWS_FOR_A_DEFAULT if is_drawn else 1)):
        if candidates := [filled for filled in map(draw, attempts) if filled]:
            try:
                said, _ = checks.verdicts(at, player, place, candidates)
            except FileFailure as failure:
                if failure.is_passing:  # It may pass next time, and a replay must give the same.
                    raise
                return {}
            if said[-1] is None:
                return candidates[len(said) - 1]
    return {}


def _left(state: SealedState, given: Given) -> changing.Amounts:
    """Returns what is left of each value that these answers spend from."""
    left: dict[PlayerId, dict[str, Amount]] = {}
    for player, each in given.items():
        for field in state.questions[each.question].fields:
            if not field.is_spent or field.name not in each.answers:
                continue
            name, own = field.value_used or "", left.setdefault(player, {})
            held = own.get(name, state.values_of(player)[name])
            cost = field.cost(each.answers[field.name])
            if isinstance(held, int) and isinstance(cost, int):
                own[name] = held - cost
            elif isinstance(held, tuple) and isinstance(cost, tuple):
                own[name] = without_cards(held, cost)
    return left


def _used_up(at: Round, outcome: SealedOutcome) -> dict[str, object]:
    """Adds the open round's texts and size to the totals that the match's limits apply to."""
    state = at.state
    written = Counter({player: len(each.text) for player, each in state.open.texts.items()})
    for player, each in state.open.answers.items():
        texts = state.questions[each.question].texts
        written[player] += sum(len(each.answers.get(field.name, "")) for field in texts)
    record = record_of(state).but(messages=()).stored() + outcome.stored()
    # Lambda wraps a response in JSON once more, which doubles its quotation marks.
    size = len(json.dumps(record, ensure_ascii=False).encode())
    size += limits.BYTES_OF_ANY_ROUND if at.rules_version >= 3 else 0
    return {
        "written": {player: so_far + written[player] for player, so_far in state.written.items()},
        "recorded": state.recorded + size,
    }
