"""The rows of this game's spreadsheets: the standings, and each round's answers and values."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from atua_engine import tables
from atua_engine.game import GARNETS, RoundSheet, folded, passes
from atua_engine.games.sealed_orders import answers
from atua_engine.games.sealed_orders.faults import OTHER_COLUMNS
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.games.sealed_orders.settings import SealedSettings
from atua_engine.games.sealed_orders.state import SealedResult, SealedState
from atua_engine.games.sealed_orders.views import SealedView
from atua_engine.model import Json, PlayerId

OF_THE_STANDINGS = ("garnets_won", "loser", "prizes")
Sheet = RoundSheet[SealedSettings, SealedView]


def passed_over(state: SealedState, values: Collection[str]) -> set[str]:
    """Returns the headers that are ignored when one of our own sheets is pasted back."""
    asked = (field.name for question in state.questions for field in question.fields)
    fields = {name for name in (*state.last_fields, *asked) if not _is_reserved(name, values)}
    return {"text", *OF_THE_STANDINGS, *fields}


def standings(view: SealedView, result: SealedResult) -> list[Json]:
    rows = []
    named = [*result.winners, *result.garnets, *result.prizes, *result.losers, *view.values]
    for player in dict.fromkeys(named):
        won = result.garnets.get(player, 0)
        row: Json = {"player_id": player, "garnets_won": won, "loser": player in result.losers}
        if isinstance(held := view.values.get(player, {}).get(GARNETS), int):
            row["closing_garnets"] = held + won
        rows.append(row | ({"prizes": result.prizes[player]} if player in result.prizes else {}))
    return rows


def of_round(sheet: Sheet) -> Iterator[Json]:
    """Yields a row for each player, in seat order, with the values as they are now.

    The columns follow from the questions alone, so that a host's formulas work in every round.
    """
    questions, values = _questions_of(sheet), sheet.settings.all_values
    fields = [field for question in questions for field in question.fields]
    columns = [(field.name, end) for field in fields for end in field.cells(None, sheet.names)]
    headers = _headers(dict.fromkeys(columns), values)
    for player in sheet.names:
        text, answer = sheet.record.texts.get(player), sheet.record.answers.get(player)
        row: Json = {"player_id": player}
        if questions:
            cells = _cells(sheet, questions, player)
            row |= {header: cells.get(column) for column, header in headers.items()}
            row["silent"] = player in sheet.outcome.silent if sheet.outcome else None
        else:
            row["text"] = text and text.text
        given = text or answer  # A key passes on a player's own answer, so only a host is named.
        row["entered_by"] = "host" if given and given.entered_by == "host" else None
        held = sheet.view.values.get(player, {})
        yield tables.stamped(row | held, sheet.match_id, player, held)


def _questions_of(sheet: Sheet) -> Sequence[Question]:
    """Returns the round's questions: the last that the host asked, or else the settings' own."""
    if sheet.record.unplayed:
        return ()
    earlier = range(min(sheet.round - 1, sheet.record.asked_in or sheet.round), 0, -1)
    records = chain([sheet.record], map(sheet.record_of, earlier))
    asked = (record.questions for record in records if record.questions is not None)
    return next(asked, sheet.settings.questions)


def _headers(
    columns: Iterable[tuple[str, str]], values: Collection[str]
) -> dict[tuple[str, str], str]:
    """Names the answers' columns, so that none can be taken for a value or for another column."""
    headers, taken = {}, set()
    for name, end in columns:
        header = f"{name}{tables.ANSWER if _is_reserved(name, values) else ''}{end}"
        while _is_reserved(header, values) or folded(header) in taken:
            header += tables.ANSWER
        headers[name, end] = header
        taken.add(folded(header))
    return headers


def _is_reserved(header: str, values: Collection[str]) -> bool:
    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, folded(text))) or folded(text)

    return letters(header) in map(letters, (*values, *OTHER_COLUMNS, tables.STAMP))


def _cells(sheet: Sheet, questions: Sequence[Question], player: PlayerId) -> dict[object, object]:
    if given := sheet.record.answers.get(player):
        answer, question = given.answers, questions[given.question]
    elif answer := sheet.outcome and sheet.outcome.defaults.get(player):
        question = _question_of_the_silent(sheet, questions, player)
    else:
        return {}
    return {
        (field.name, end): cell
        for field in question.fields
        for end, cell in field.cells(answer.get(field.name), sheet.names).items()
    }


def _question_of_the_silent(
    sheet: Sheet, questions: Sequence[Question], player: PlayerId
) -> Question:
    """Finds a silent player's question from their defaults, since the record does not name it."""
    defaults, values = sheet.outcome.defaults[player], sheet.settings.all_values

    def fits(question: Question) -> bool:
        fields = [field for field in question.fields if field.is_drawn or field.default is not None]
        if isinstance(question.of, tuple) and player not in question.of:
            return False
        return passes(answers.check_for_anybody, fields, defaults, values, sheet.names)

    return min(filter(fits, questions), key=lambda question: question.of is None)
