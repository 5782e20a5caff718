"""Opens a closed round's answers: to the host, and to the players as far as it `shows` (S9)."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from atua_engine.game import EventData, Notice, public, secret
from atua_engine.games.sealed_orders import counting, events, limits, play
from atua_engine.games.sealed_orders.questions import Label, Question
from atua_engine.games.sealed_orders.state import EarlierAnswer, Round, SealedAnswer, SealedState
from atua_engine.model import Json, PlayerId

# The answer of each player who was asked. A silent player's has their defaults.
Given = dict[PlayerId, SealedAnswer]

_FREE_TEXT: tuple[Label, ...] = (Label(name="text", label="Text", kind="text"),)
_LONGEST_EARLIER_TEXT = 80


class _Answered(NamedTuple):
    """A question, with the answer of each player who was asked it."""

    question: Question
    answers: dict[PlayerId, Json]
    counts: counting.Counts


def to_the_host(at: Round, given: Given, silent: tuple[PlayerId, ...]) -> EventData | None:
    state = at.state
    if not state.questions or state.open.unplayed:
        texts = state.open.texts
        return events.TextsOpened(texts=texts, silent=silent) if texts or silent else None
    answered = list(_by_question(at, given))
    first = state.questions[0]
    is_told = first.shows == "answers" and _is_for_all(state, first)
    return events.AnswersOpened(
        answers={player: each.answers for player, each in given.items() if each.answers},
        silent=silent,
        questions=tuple(
            events.OpenedQuestion(
                text=question.text, fields=question.labels, asked=tuple(own), **counts._asdict()
            )
            for question, own, counts in answered
        ),
        is_routine=first.turns and (is_told or state.file is not None) and not state.has_failed,
        **counting.together(each.counts for each in answered)._asdict(),
    )


def as_they_stand(at: Round) -> list[Notice]:
    """Returns the notice that shows hosts the answers of a round whose close has failed."""
    opened = to_the_host(at, at.state.open.answers, tuple(play.awaited(at.state)))
    return [secret(opened)] if opened else []


def to_the_players(at: Round, given: Given, silent: Iterable[PlayerId]) -> Iterator[Notice]:
    state = at.state
    for player in (each for each in silent if each in given and given[each].answers):
        fields = state.questions[given[player].question].labels
        told = events.DefaultsGiven(player_id=player, fields=fields, answers=given[player].answers)
        yield secret(told, player)
    is_any_shown = any(question.shows != "nothing" for question in state.questions)
    for question, own, counts in _by_question(at, given) if is_any_shown else ():
        if question.shows == "nothing":
            continue
        not_empty = {player: each for player, each in own.items() if each}
        shown = events.AnswersShown(
            text=question.text,
            fields=question.labels,
            answers=not_empty if question.shows == "answers" else None,
            of_a_turn=question.turns,
            **counts._asdict(),
        )
        audience = state.taking_turns or own
        yield public(shown) if _is_for_all(state, question) else secret(shown, *audience)


def remembered(
    at: Round, given: Given, silent: tuple[PlayerId, ...]
) -> dict[PlayerId, tuple[EarlierAnswer, ...]]:
    """Returns each player's latest answers, the newest first, with this round's among them."""
    state, kept = at.state, dict(at.state.earlier_answers)
    labels = [question.labels for question in state.questions]
    said = {p: (_FREE_TEXT, {"text": each.text}) for p, each in state.open.texts.items()}
    said |= {p: (labels[each.question], each.answers) for p, each in given.items() if each.answers}
    for player, (fields, answers) in said.items():
        new = EarlierAnswer(
            round=at.round,
            fields=tuple(field for field in fields if field.name in answers),
            answers={name: _shortened(answer) for name, answer in answers.items()},
            was_silent=player in silent,
        )
        own = (new, *kept.get(player, ()))[: limits.EARLIER_ANSWERS]
        while len(own) > 1 and limits.bytes_of(*own) > limits.BYTES_OF_EARLIER_ANSWERS:
            own = own[:-1]
        kept[player] = own
    return kept


def _shortened(answer: object) -> object:
    if isinstance(answer, dict):
        return {option: share for option, share in answer.items() if share}
    is_long = isinstance(answer, str) and len(answer) > _LONGEST_EARLIER_TEXT
    return f"{str(answer)[:_LONGEST_EARLIER_TEXT]}…" if is_long else answer


def _is_for_all(state: SealedState, question: Question) -> bool:
    return question.public or (len(state.questions) == 1 and question.of is None)


def _by_question(at: Round, given: Given) -> Iterator[_Answered]:
    for place, question in enumerate(at.state.questions):
        if own := {p: each.answers for p, each in given.items() if each.question == place}:
            seats = [play.seat_of(at, at.state, player) for player in own]
            yield _Answered(question, own, counting.of_question(question, [*own.values()], seats))
