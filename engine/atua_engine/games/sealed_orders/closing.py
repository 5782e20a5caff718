"""Closes a round: fills in defaults, takes what was spent, and shows the answers (S3, S9)."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from atua_engine.game import Closing, EventData, Notice, public, secret
from atua_engine.games.sealed_orders import answers, changing, counting, events, limits, play
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.games.sealed_orders.state import (
    Round,
    SealedAnswer,
    SealedOutcome,
    SealedResult,
    SealedRound,
    SealedState,
    SealedSummary,
)
from atua_engine.games.sealed_orders.values import Amount, without_cards
from atua_engine.model import Json, PlayerId

Given = dict[PlayerId, SealedAnswer]


class _Answered(NamedTuple):
    """A question, with the answer of each player who was asked it."""

    question: Question
    answers: dict[PlayerId, Json]
    counts: counting.Counts


def close(at: Round) -> Closing[SealedState]:
    before, unplayed = at.state, at.state.open.unplayed
    silent = () if unplayed else tuple(play.awaited(before))  # S5
    asked = () if unplayed else before.questions
    defaults = _defaults(at, silent) if asked else {}
    given = play.in_order(before, before.open.answers | defaults)
    spent = changing.change(
        replace(at, state=before.with_open(answers={})), _left(before, given), "close"
    )
    outcome = SealedOutcome(
        silent=silent,
        defaults={player: each.answers for player, each in defaults.items() if each.answers},
        fields={f.name: f.names_players for each in asked for f in each.fields},
        values=changing.changed_in_round(spent.state),
    )
    after = _counting(spent.state.but(open=before.open, values_at_opening={}), outcome)
    verdict = before.open.verdict
    if verdict is None and after.recorded > limits.BYTES_OF_THE_RECORD:
        verdict = SealedResult(winners=(), out_of_room=True)
    answered = list(_by_question(at, given if asked else {}))
    notices = [*_of_defaults(before, defaults), *_shown(before, answered)]
    closed = after.but(open=SealedRound(), verdict=verdict, last_fields=tuple(outcome.fields))
    return Closing(
        closed,
        ends_match=verdict is not None or at.round >= limits.MAX_ROUNDS,
        outcome=outcome,
        summary=SealedSummary(played=False) if unplayed else None,
        explanation=_opened(answered, given, silent) if asked else _texts(before, silent),
        notices=[*notices, *spent.notices],
        unplayed=unplayed,
        awaits_host=at.settings.wait_for_host,
    )


def _defaults(at: Round, silent: Iterable[PlayerId]) -> Given:
    """Returns the default answer of each silent player. It is empty if no field has a default."""
    given, state = {}, at.state
    # A replay cannot look up members' ids, so the close must not depend on them.
    at = replace(at, look_up=str)
    for player in silent:
        place = state.question_for(player) or 0
        filled = answers.defaults(
            state.questions[place], play.seat_of(at, state, player), at.chance
        )
        given[player] = SealedAnswer(question=place, answers=filled)
    return given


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


def _counting(state: SealedState, outcome: SealedOutcome) -> SealedState:
    """Adds the open round's texts and size to the totals that the match's limits apply to."""
    written = Counter({player: len(each.text) for player, each in state.open.texts.items()})
    for player, each in state.open.answers.items():
        texts = state.questions[each.question].texts
        written[player] += sum(len(each.answers.get(field.name, "")) for field in texts)
    record = state.open.but(messages=(), gifts=state.purse.gifts).stored() + outcome.stored()
    # Lambda wraps a response in JSON once more, which doubles its quotation marks.
    size = len(json.dumps(record, ensure_ascii=False).encode())
    return state.but(
        written={player: so_far + written[player] for player, so_far in state.written.items()},
        recorded=state.recorded + size,
    )


def _of_defaults(state: SealedState, defaults: Given) -> Iterator[Notice]:
    for player, each in defaults.items():
        if each.answers:
            fields = events.labels(state.questions[each.question])
            told = events.DefaultsGiven(player_id=player, fields=fields, answers=each.answers)
            yield secret(told, player)


def _by_question(at: Round, given: Given) -> Iterator[_Answered]:
    for place, question in enumerate(at.state.questions):
        if own := {p: each.answers for p, each in given.items() if each.question == place}:
            seats = [play.seat_of(at, at.state, player) for player in own]
            yield _Answered(question, own, counting.of_question(question, [*own.values()], seats))


def _shown(state: SealedState, answered: Iterable[_Answered]) -> Iterator[Notice]:
    for question, own, counts in answered:
        if question.shows == "nothing":
            continue
        not_empty = {player: each for player, each in own.items() if each}
        shown = events.AnswersShown(
            text=question.text,
            fields=events.labels(question),
            answers=not_empty if question.shows == "answers" else None,
            **counts._asdict(),
        )
        is_for_all = question.public or (len(state.questions) == 1 and question.of is None)
        yield public(shown) if is_for_all else secret(shown, *own)


def _opened(answered: list[_Answered], given: Given, silent: tuple[PlayerId, ...]) -> EventData:
    return events.AnswersOpened(
        answers={player: each.answers for player, each in given.items() if each.answers},
        silent=silent,
        questions=tuple(
            events.OpenedQuestion(
                text=question.text,
                fields=events.labels(question),
                asked=tuple(own),
                **counts._asdict(),
            )
            for question, own, counts in answered
        ),
        **counting.together(each.counts for each in answered)._asdict(),
    )


def _texts(state: SealedState, silent: tuple[PlayerId, ...]) -> EventData | None:
    texts = state.open.texts
    return events.TextsOpened(texts=texts, silent=silent) if texts or silent else None
