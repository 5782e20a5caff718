"""Checks the values, deals and questions that a host has written.

Each `of_…` function yields faults. A fault is the path to a bad input, with a message.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from atua_engine import tables
from atua_engine.game import GARNETS, Board, Faults, Invalid, faults_below, folded
from atua_engine.games.sealed_orders import answers, limits
from atua_engine.games.sealed_orders.field_kinds import QuestionField
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.games.sealed_orders.values import (
    Amount,
    Deal,
    Value,
    faults_of_group,
    faults_of_value_name,
)

if TYPE_CHECKING:
    from atua_engine.games.sealed_orders.state import Shown

Values = Mapping[str, Value]
# A spreadsheet has these columns besides those of the values.
OTHER_COLUMNS = (
    *(*tables.ROLES, "player_id", "external_id", "entered_by", "silent", "text", "who"),
    *("winner", "loser", "garnets_won", "prizes"),
)


def refuse(faults: Faults, under: str = "") -> None:
    """Raises `Invalid` if there is any fault. `under` prefixes each JSON pointer."""
    if found := {"/".join([under, *map(str, place)]): fault for place, fault in faults}:
        raise Invalid(found)


def cards_fit(amounts: Iterable[Amount]) -> bool:
    """Returns whether the cards among one player's values are within the limits."""
    hands = [amount for amount in amounts if isinstance(amount, tuple)]
    size = len(json.dumps(hands, ensure_ascii=False).encode())
    most = max(map(len, hands), default=0)
    return size <= limits.BYTES_OF_A_PLAYERS_CARDS and most <= limits.CARDS_IN_A_VALUE


def of_values(values: Values, *, takes_garnets: bool) -> Faults:
    for index, (name, value) in enumerate(values.items()):
        if folded(name).replace(" ", "_") in OTHER_COLUMNS:
            yield (name,), "must have another name, since a table's column has this one"
        elif folded(name) in map(folded, [*values][:index]):
            yield (name,), "must differ from the other values' names in more than case"
        elif folded(name) in (GARNETS, "garnet") and (name != GARNETS or not takes_garnets):
            yield (name,), "must be spelt garnets, and needs `takes_garnets`"
        elif name == GARNETS and (isinstance(value.start, tuple) or value.start < 0):
            yield (name, "start"), "must be a number that is not below zero"
        elif value.order and (value.has_cards or not value.public):
            yield (name, "order"), "must be left out, since this is not a public number"
    if not cards_fit(value.start for value in values.values()):
        yield (), f"must give a player at most {limits.BYTES_OF_A_PLAYERS_CARDS:,} bytes of cards"


def of_deal(deal: Deal, values: Values) -> Faults:
    yield from faults_below("value", faults_of_value_name(deal.value, values, cards=True))
    yield from faults_below("to", faults_of_group(deal.to, values))


def of_questions(asked: Sequence[Question], values: Values) -> Faults:
    if limits.bytes_of(*asked) > limits.BYTES_OF_QUESTIONS:
        yield (), f"must have at most {limits.BYTES_OF_QUESTIONS:,} bytes as JSON"
        return
    for index, question in enumerate(asked):
        yield from faults_below(index, of_question(question, values))
        if not question.fields:  # Only a game file's question can have none left.
            yield (index, "fields"), "must have at least 1 item(s)"
        if question.of is None and any(earlier.of is None for earlier in asked[:index]):
            yield (index, "of"), "is required, since an earlier question is for everybody else"
        if question.turns and len(asked) > 1:  # S17
            yield (index, "turns"), "must be left out, unless this is the only question"


def of_boards(asked: Sequence[Question], shown: Iterable["Shown"]) -> Faults:
    """Yields a fault for each field that names a board which is not being shown."""
    names = {folded(each.name): each.name for each in shown if isinstance(each.figure, Board)}
    known = f": {', '.join(names.values())}" if names else ". Show it first"
    for index, question in enumerate(asked):
        for place, field in enumerate(question.fields):
            if field.board_used and field.board_used not in names:
                yield (index, "fields", place, "board"), f"must name a board that is shown{known}"


def of_question(question: Question, values: Values) -> Faults:
    fields = question.fields
    yield from faults_below("of", faults_of_group(question.of, values, is_shown=question.turns))
    for index, field in enumerate(fields):
        earlier = fields[:index]
        if folded(field.name) in (folded(other.name) for other in earlier):
            yield ("fields", index, "name"), "must differ from the other fields' names"
        yield from faults_below(("fields", index), _of_condition(field, earlier))
        rivals = (other for other in earlier if not _exclude_each_other(field, other))
        if field.value_used and field.value_used in (other.value_used for other in rivals):
            yield ("fields", index, "from"), "must name a value that no other field is from"
        faults = list(field.faults(values)) or _of_default(field, values)
        yield from faults_below(("fields", index), faults)
    if limits.bytes_of(*fields) > limits.BYTES_OF_FIELDS:
        yield ("fields",), f"must have at most {limits.BYTES_OF_FIELDS:,} bytes as JSON"
    squares = sum((f.columns or 0) * (f.rows or 0) for f in fields if f.kind == "square")
    if squares > limits.SQUARES_IN_A_QUESTION:
        yield ("fields",), f"must have at most {limits.SQUARES_IN_A_QUESTION} squares in all"
    if sum(field.max_length or 1 for field in question.texts) > limits.MAX_TEXT:
        yield ("fields",), f"must take at most {limits.MAX_TEXT:,} characters of text in all"


def _of_condition(field: QuestionField, earlier: Sequence[QuestionField]) -> Faults:
    choices = {other.name: other for other in earlier if other.can_be_a_condition}
    for name, wanted in field.when.items():
        if name not in choices:
            yield ("when",), f"must name an earlier field with one choice, and {name} is none"
        elif unknown := [each for each in wanted if choices[name].as_condition(each) is None]:
            yield ("when", name), f"must list answers of that field, and {unknown[0]} is none"


def _exclude_each_other(one: QuestionField, other: QuestionField) -> bool:
    """Returns whether two fields' `when` conditions can never both be met."""

    def answers_for(field: QuestionField, name: str) -> set[str]:
        return {folded(str(each)) for each in field.when[name]}

    shared = one.when.keys() & other.when.keys()
    return any(answers_for(one, name).isdisjoint(answers_for(other, name)) for name in shared)


def _of_default(field: QuestionField, values: Values) -> Faults:
    if field.default is None:
        return
    try:
        answers.check_for_anybody([field], {field.name: field.default}, values)
    except Invalid as invalid:
        yield ("default",), invalid.fault.replace("is not a known field", "must be a legal answer")
