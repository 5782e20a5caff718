"""The texts of this game's events."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from atua_engine import tables
from atua_engine.game import (
    GARNETS,
    EventData,
    Scene,
    amount_of,
    as_name,
    as_value,
    in_quotes,
    lines,
    listed,
    ordinal,
    quoted,
    sentences,
)
from atua_engine.games.sealed_orders import events
from atua_engine.games.sealed_orders.field_kinds import KINDS, QuestionField
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.games.sealed_orders.settings import SealedSettings
from atua_engine.games.sealed_orders.state import SealedText
from atua_engine.games.sealed_orders.values import Amount, without_cards
from atua_engine.model import Json, PlayerId

SealedScene = Scene[SealedSettings]
_CAUSES = {
    "close": "The close has taken what was spent.",
    "deal": "",
    "gift": "A gift has been made.",
    "update": "The host has made an update.",
    "reopening": "The reopening has undone some changes.",
}
_VOIDED_BECAUSE = {"question": "the question has changed", "values": "they lack what it needs"}


def of(scene: SealedScene, data: EventData) -> str:
    match data:
        case events.TextSubmitted():
            return _handed_in(scene, data, in_quotes(data.text))
        case events.AnswerSubmitted():
            return _handed_in(scene, data, answer(scene, data.fields, data.answers))
        case events.DefaultsGiven():
            given = answer(scene, data.fields, data.answers)
            return f"{scene.name(data.player_id)} was silent, and so this counts: {given}"
        case events.AnswerVoided():
            why = _VOIDED_BECAUSE[data.reason]
            return f"What {scene.name(data.player_id)} handed in no longer counts, because {why}."
        case events.HostTold():
            whom = f"{scene.listed(data.to)}, in private" if data.to else "everybody"
            return f"The host tells {whom}: {in_quotes(data.text)}"
        case events.QuestionAsked(text=None):
            what = "a free text" if data.takes_text else "nothing"
            return f"{scene.name(data.player_id)} is now asked for {what}."
        case events.QuestionAsked():
            return f"{scene.name(data.player_id)} is asked: {quoted(data.text or '')}"
        case events.QuestionsPublished():
            asked = [asking(scene, question) for question in data.questions]
            return "\n".join(asked) or "The host has withdrawn the public questions."
        case events.RulesChanged(rules=None):
            return "The host's rules are withdrawn."
        case events.RulesChanged():
            return f"The host's rules are now: {quoted(data.rules or '')}"
        case events.CardsDealt():
            return f"The cards of {in_quotes(data.value)} have been shuffled and dealt."
        case events.ValuesChanged():
            changes = (_change(scene, change) for change in data.changes)
            return "\n".join(lines(_CAUSES[data.reason], *changes))
        case events.AnswersShown():
            return "\n".join(_shown(scene, data))
        case events.AnswersOpened():
            return "\n".join(_opened(scene, data))
        case tables.TableRead():
            return data.text()
    assert isinstance(data, events.TextsOpened)
    silent = scene.who(data.silent, "was silent.", "were silent.")
    title = f"The texts of round {scene.round}:"
    return "\n".join(lines(title, *signed(scene, data.texts), silent))


def signed(scene: SealedScene, texts: dict[PlayerId, SealedText]) -> list[str]:
    return [f"{scene.name(player)}: {in_quotes(given.text)}" for player, given in texts.items()]


def asking(scene: SealedScene, question: Question) -> str:
    match question.of:
        case tuple(players):
            whom = scene.listed(player for player in players if player in scene.names)
        case dict(holders):
            [(value, card)] = holders.items()
            whom = f"whoever holds {as_value(card)} in {as_value(value)}"
        case "jury" | "finalists":
            whom = f"the {question.of}"
        case _:
            return f"The host asks: {quoted(question.text)}"
    return f"The host asks {whom}: {quoted(question.text)}"


def answer(scene: SealedScene, fields: Sequence[events.Label], answers: Json) -> str:
    parts = (
        f"{as_name(field.label)}: {_said(scene, field, answers[field.name])}"
        for field in fields
        if field.name in answers
    )
    return f"{'; '.join(parts) or 'nothing'}."


def holding(name: str, amount: Amount) -> str:
    if isinstance(amount, int):
        return amount_of(name, amount) if name == GARNETS else f"{amount:,} {as_value(name)}"
    return f"{_cards(amount)} in {as_value(name)}"


def _cards(cards: Sequence[str]) -> str:
    return listed(map(as_value, cards)) if cards else "no cards"


def _handed_in(
    scene: SealedScene, data: events.TextSubmitted | events.AnswerSubmitted, what: str
) -> str:
    if data.entered_by == "host":
        return f"This was entered for {scene.name(data.player_id)}: {what}"
    return f"{scene.name(data.player_id)} has handed in: {what}"


def _said(scene: SealedScene, field: events.Label, given: Any) -> str:
    kind = KINDS.get(field.kind or "", QuestionField)
    return kind.in_words(given, scene.name if field.of_players else as_value)


def _change(scene: SealedScene, change: events.ValueChange) -> str:
    old, new = change.before, change.after
    now = f"{scene.name(change.player_id)} now has {holding(change.name, new)}"
    if isinstance(old, int) and isinstance(new, int):
        return f"{now}, which is {abs(new - old):,} {'more' if new > old else 'fewer'}."
    assert isinstance(old, tuple) and isinstance(new, tuple)
    gained, lost = without_cards(new, old), without_cards(old, new)
    return sentences(
        f"{now}.", old and gained and f"New: {_cards(gained)}.", lost and f"Gone: {_cards(lost)}."
    )


def _counts(
    scene: SealedScene, counted: events.AnswersShown | events.OpenedQuestion
) -> Iterator[str]:
    """Yields a line for each field that has totals or places."""
    for field in counted.fields:
        option: Callable[[Any], str] = scene.name if field.of_players else as_value
        if field.name in counted.totals:
            each = [f"{option(key)} ({n:,})" for key, n in counted.totals[field.name].items()]
            yield f"Totals for {as_name(field.label)}: {', '.join(each) or 'nothing'}."
        if field.name in counted.places:
            each = [
                f"{option(key)} ({_places(n)})" for key, n in counted.places[field.name].items()
            ]
            yield f"Places for {as_name(field.label)}: {', '.join(each) or 'nothing'}."


def _places(times: Sequence[int]) -> str:
    """Turns [2, 0, 1] into "1st twice and 3rd once"."""
    often = {1: "once", 2: "twice"}
    return listed(
        f"{ordinal(place)} {often.get(n, f'{n} times')}" for place, n in enumerate(times, 1) if n
    )


def _shown(scene: SealedScene, shown: events.AnswersShown) -> Iterator[str]:
    yield f"In round {scene.round} the host asked: {quoted(shown.text)}"
    for player, given in (shown.answers or {}).items():
        yield f"{scene.name(player)} answered: {answer(scene, shown.fields, given)}"
    yield from _counts(scene, shown)


def _opened(scene: SealedScene, opened: events.AnswersOpened) -> Iterator[str]:
    yield f"The answers of round {scene.round}:"
    for question in opened.questions:
        yield f"The host asked: {quoted(question.text)}"
        for player in filter(opened.answers.__contains__, question.asked):
            how = "was given" if player in opened.silent else "answered"
            given = answer(scene, question.fields, opened.answers[player])
            yield f"{scene.name(player)} {how}: {given}"
        yield from _counts(scene, question)
    yield from lines(scene.who(opened.silent, "was silent.", "were silent."))
