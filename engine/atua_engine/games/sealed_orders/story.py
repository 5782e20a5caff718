"""The texts and figures of this game's events."""

from collections.abc import Sequence

from atua_engine import tables
from atua_engine.game import (
    GARNETS,
    EventData,
    Part,
    Scene,
    Section,
    Table,
    amount_of,
    as_block,
    as_value,
    in_quotes,
    lines,
    listed,
    quoted,
    sentences,
    singular,
)
from atua_engine.games.sealed_orders import answer_tables, events
from atua_engine.games.sealed_orders.answer_tables import answer
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.games.sealed_orders.settings import SealedSettings
from atua_engine.games.sealed_orders.state import SealedText
from atua_engine.games.sealed_orders.values import Amount, without_cards
from atua_engine.model import PlayerId

SealedScene = Scene[SealedSettings]
_CAUSES = {
    "close": "The close has taken what was spent.",
    "deal": "",
    "file": "",
    "gift": "A gift has been made.",
    "update": "The host has made an update.",
    "reopening": "The reopening has undone some changes.",
}
_VOIDED_BECAUSE = {"question": "the question has changed", "values": "they lack what it needs"}


def of(scene: SealedScene, data: EventData) -> str | Sequence[Part]:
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
        case events.HostTold(by_file=True):
            whom = data.to and f"For {scene.listed(data.to)}, in private:"
            return [*lines(whom, as_block(data.text)), *data.figures]
        case events.HostAsked():
            return f"The game file asks the host: {quoted(data.text)}"
        case events.FileFailed():
            where = f" at line {data.line}" if data.line else ""
            return lines(f"The game file has failed{where}.", as_block(data.message or ""))
        case events.FilePrinted():
            return f"The game file has printed:\n{as_block(data.text)}"
        case events.FileChanged(dropped=True):
            return "The host goes on by hand, without the game file."
        case events.FileChanged():
            return "The host has changed the game file."
        case events.HostTold():
            whom = f"{scene.listed(data.to)}, in private" if data.to else "everybody"
            said = sentences(f"The host tells {whom}:", data.text and in_quotes(data.text))
            return [said, *data.figures]
        case events.HostShowed():
            what = f"{in_quotes(data.name)}{', in private' if data.private else ''}"
            who = "The game" if data.by_file else "The host"
            if data.text is None and data.figure is None:
                return f"{who} no longer shows {what}."
            return [f"{who} shows {what}:", data.figure or in_quotes(data.text or "")]
        case events.RoundTitled():
            return f"The host calls round {scene.round} {quoted(data.title)}"
        case events.TurnChanged():
            return f"It is {scene.name(data.turn)}'s turn." if data.turn else "The turns are over."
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
            return [*lines(_CAUSES[data.reason]), _changes(scene, data.changes)]
        case events.AnswersShown():
            return answer_tables.shown(scene, data)
        case events.AnswersOpened():
            return answer_tables.opened(scene, data)
        case tables.TableRead():
            return data.text()
    assert isinstance(data, events.TextsOpened)
    silent = scene.who(data.silent, "was silent.", "were silent.")
    title = f"The texts of round {scene.round}:"
    return "\n".join(lines(title, *signed(scene, data.texts), silent))


def signed(scene: SealedScene, texts: dict[PlayerId, SealedText]) -> list[str]:
    return [f"{scene.name(player)}: {in_quotes(given.text)}" for player, given in texts.items()]


def asking(scene: SealedScene, question: Question) -> str:
    asks = f"The {answer_tables.asker(scene)} asks"
    asks += ", in turns," if question.turns and not scene.settings.title else ""
    match question.of:
        case tuple(players):
            whom = scene.listed(player for player in players if player in scene.names)
        case dict(holders):
            [(value, card)] = holders.items()
            whom = f"whoever holds {as_value(card)} in {as_value(value)}"
        case "jury" | "finalists":
            whom = f"the {question.of}"
        case _:
            return f"{asks.removesuffix(',')}: {quoted(question.text)}"
    return f"{asks} {whom}: {quoted(question.text)}"


def holding(name: str, amount: Amount) -> str:
    if isinstance(amount, int):
        noun = singular(name) if abs(amount) == 1 else name
        return amount_of(name, amount) if name == GARNETS else f"{amount:,} {as_value(noun)}"
    if len(amount) == 1 and not amount[0].isdecimal():
        return f"the {as_value(name)} {_cards(amount)}"
    return f"{_cards(amount)} in {as_value(name)}"


def _cards(cards: Sequence[str]) -> str:
    return listed(map(as_value, cards)) if cards else "no cards"


def _handed_in(
    scene: SealedScene, data: events.TextSubmitted | events.AnswerSubmitted, what: str
) -> str:
    if data.entered_by == "host":
        return f"This was entered for {scene.name(data.player_id)}: {what}"
    return f"{scene.name(data.player_id)} has handed in: {what}"


def _changes(scene: SealedScene, changes: Sequence[events.ValueChange]) -> Section:
    """Returns the changes in words, and as a table too if several players' numbers changed."""
    by_place = {
        (each.player_id, each.name): f"{each.after - each.before:+}"
        for each in changes
        if isinstance(each.before, int) and isinstance(each.after, int)
    }
    players = dict.fromkeys(change.player_id for change in changes)
    names = dict.fromkeys(change.name for change in changes)
    rows = ((scene.cell(p), *(by_place.get((p, name), "") for name in names)) for p in players)
    is_a_table = len(players) > 2 and len(by_place) == len(changes)
    return Section(
        title="Changes",
        lines=[_change(scene, change) for change in changes],
        figure=Table(columns=("Player", *names), rows=tuple(rows)) if is_a_table else None,
    )


def _change(scene: SealedScene, change: events.ValueChange) -> str:
    old, new = change.before, change.after
    now = f"{scene.name(change.player_id)} now has {holding(change.name, new)}"
    if isinstance(old, int) and isinstance(new, int):
        return f"{now}, which is {abs(new - old):,} {'more' if new > old else 'fewer'}."
    assert isinstance(old, tuple) and isinstance(new, tuple)
    gained, lost = without_cards(new, old), without_cards(old, new)
    what_is_new = old and gained and f"New: {_cards(gained)}."
    return sentences(f"{now}.", what_is_new, lost and f"Gone: {_cards(lost)}.")
