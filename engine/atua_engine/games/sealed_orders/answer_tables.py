"""Answers, totals and places, in words and as tables."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from atua_engine.game import (
    Part,
    Scene,
    Section,
    Table,
    as_name,
    as_value,
    lines,
    listed,
    ordinal,
    quoted,
)
from atua_engine.games.sealed_orders import events
from atua_engine.games.sealed_orders.field_kinds import KINDS, QuestionField
from atua_engine.games.sealed_orders.questions import Label
from atua_engine.model import Json, PlayerId

AnyScene = Scene[Any]


def answer(scene: AnyScene, fields: Sequence[Label], answers: Json) -> str:
    """Returns one player's answer as a sentence."""
    parts = (
        f"{as_name(field.label)}: {_in_words(field, answers[field.name], _namer(scene, field))}"
        for field in fields
        if field.name in answers
    )
    return f"{'; '.join(parts) or 'nothing'}."


def asker(scene: AnyScene) -> str:
    return "game" if scene.settings.title else "host"


def shown(scene: AnyScene, data: events.AnswersShown) -> list[Part]:
    if data.of_a_turn and data.answers:
        return [*_answers(scene, data.fields, data.answers).lines]
    given = [_answers(scene, data.fields, data.answers)] if data.answers else []
    asked = f"In round {scene.round} the {asker(scene)} asked: {quoted(data.text)}"
    return [asked, *given, *_counts(scene, data)]


def opened(scene: AnyScene, data: events.AnswersOpened) -> list[Part]:
    parts: list[Part] = [f"The answers of round {scene.round}:"]
    for question in data.questions:
        parts.append(f"The {asker(scene)} asked: {quoted(question.text)}")
        if given := {p: data.answers[p] for p in question.asked if p in data.answers}:
            parts.append(_answers(scene, question.fields, given, data.silent))
        if not data.is_routine:
            parts += _counts(scene, question)
    asked = (player for question in data.questions for player in question.asked)
    blank = [p for p in asked if p not in data.answers and p not in data.silent]
    abstaining = scene.who(blank, "abstained.", "abstained.")
    return [*parts, *lines(abstaining, scene.who(data.silent, "was silent.", "were silent."))]


def _answers(
    scene: AnyScene,
    fields: Sequence[Label],
    given: Mapping[PlayerId, Json],
    silent: Collection[PlayerId] = (),
) -> Section:
    def cell(field: Label, own: Json) -> str:
        if field.name not in own:
            return ""
        return " ".join(_in_words(field, own[field.name], _cell_namer(scene, field)).split())

    rows = ((scene.cell(p), *(cell(field, own) for field in fields)) for p, own in given.items())
    table = Table(columns=("Player", *(field.label for field in fields)), rows=tuple(rows))
    said = [
        f"{scene.name(player)} {'was given' if player in silent else 'answered'}:"
        f" {answer(scene, fields, own)}"
        for player, own in given.items()
    ]
    return Section(title="Answers", lines=said, figure=table)


def _counts(
    scene: AnyScene, counted: events.AnswersShown | events.OpenedQuestion
) -> Iterator[Section]:
    """Yields a section for each field that has totals or places."""
    for field in counted.fields:
        if (totals := counted.totals.get(field.name)) is not None:
            in_words = {option: f"{number:,}" for option, number in totals.items()}
            numbers = {option: [number] for option, number in totals.items()}
            yield _counted(scene, field, "Totals", ["Total"], numbers, in_words)
        if (places := counted.places.get(field.name)) is not None:
            in_words = {option: _places(times) for option, times in places.items()}
            headers = [ordinal(n + 1) for n in range(max(map(len, places.values()), default=0))]
            yield _counted(scene, field, "Places", headers, places, in_words)


def _counted(
    scene: AnyScene,
    field: Label,
    title: str,
    headers: Sequence[str],
    numbers: Mapping[str, Sequence[int]],
    in_words: Mapping[str, str],
) -> Section:
    named, cell = _namer(scene, field), _cell_namer(scene, field)
    each = ", ".join(f"{named(option)} ({said})" for option, said in in_words.items())
    rows = tuple((cell(option), *map(str, own)) for option, own in numbers.items())
    return Section(
        title=title,
        lines=[f"{title} for {as_name(field.label)}: {each or 'nothing'}."],
        figure=Table(columns=(field.label, *headers), rows=rows) if rows else None,
    )


def _places(times: Sequence[int]) -> str:
    """Turns [2, 0, 1] into "1st twice and 3rd once"."""
    often = {1: "once", 2: "twice"}
    return listed(
        f"{ordinal(place)} {often.get(n, f'{n} times')}" for place, n in enumerate(times, 1) if n
    )


def _in_words(field: Label, given: Any, named: Callable[[Any], str]) -> str:
    return KINDS.get(field.kind or "", QuestionField).in_words(given, named)


def _namer(scene: AnyScene, field: Label) -> Callable[[Any], str]:
    """Returns the function that makes one of the field's options ready for a sentence."""
    return scene.name if field.of_players else as_value


def _cell_namer(scene: AnyScene, field: Label) -> Callable[[Any], str]:
    return scene.cell if field.of_players else str
