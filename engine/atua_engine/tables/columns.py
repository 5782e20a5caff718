"""Decides what each column of a table means."""

from collections import Counter
from collections.abc import Collection

from atua_engine.errors import UnclearTable
from atua_engine.spreadsheets import as_typed
from atua_engine.tables import headers
from atua_engine.tables.cells import number_in, person_in
from atua_engine.tables.layout import Sheet
from atua_engine.tables.terms import IGNORE, NAME, ROLES, Expected, Pasted, shown
from atua_engine.text import MAX_NAME, folded

_CONFIRM = "Say what each column is, or delete what is not needed."


def meanings(sheet: Sheet, pasted: Pasted, expected: Expected) -> dict[str, str]:
    """Returns each column's meaning by its key, or raises `UnclearTable` with the best guesses."""
    known = _certain(sheet, expected) | _given(sheet, pasted, expected)
    if not sheet.has_header:
        known = _with_lone_column(sheet, known, expected)
    guesses = {key: known.get(key, "") for key in sheet.keys}
    for key in sheet.keys:
        guesses[key] = guesses[key] or _guess(sheet, key, guesses.values(), expected)
    if NAME not in guesses.values():
        guesses[_likeliest_names(sheet, known, expected)] = NAME
    if unknown := [key for key in sheet.keys if key not in known]:
        cells = sheet.column(sheet.keys.index(unknown[0]))
        sample = f", which has {shown(cells[0])}," if cells and unknown[0].isdecimal() else ""
        reason = f"It is not clear what the column {shown(unknown[0])}{sample} means here."
        raise UnclearTable(reason, _CONFIRM, guesses)
    if NAME not in known.values():
        raise UnclearTable("No column has the names.", _CONFIRM, guesses)
    counts = Counter(meaning for meaning in known.values() if meaning != IGNORE)
    if twice := [meaning for meaning, count in counts.items() if count > 1]:
        raise UnclearTable(f"Two columns could both be {shown(twice[0])}.", _CONFIRM, guesses)
    if pasted.add and sheet.is_own:
        raise UnclearTable(
            "This is one of Atua's own spreadsheets, and adding its amounts would double them.",
            "Paste it without `add`. If these are amounts to add, delete the column player_id.",
            guesses,
        )
    return guesses


def _certain(sheet: Sheet, expected: Expected) -> dict[str, str]:
    found = {
        key: headers.meaning_of(as_typed(key), expected, in_own_sheet=sheet.is_own)
        for key in sheet.keys
        if sheet.has_header and not key.isdecimal()
    }
    if sheet.stamps:
        found[sheet.keys[sheet.stamps]] = IGNORE
    first, names = sheet.keys[0], sheet.column(0)
    has_only_words = all(number_in(cell) is None for cell in names)
    is_plainly_names = has_only_words or all(person_in(cell, expected) for cell in names)
    if first.isdecimal() and NAME not in found.values():
        is_alone = len(sheet.keys) == 1
        if is_alone or (is_plainly_names and first == _likeliest_names(sheet, {}, expected)):
            found[first] = NAME
    return {key: meaning for key, meaning in found.items() if meaning}


def _given(sheet: Sheet, pasted: Pasted, expected: Expected) -> dict[str, str]:
    keys, given = {folded(key): key for key in sheet.keys}, {}
    for key, named in (pasted.columns or {}).items():
        exact = (each for each in (*ROLES, *expected.values) if folded(each) == folded(named))
        meaning = next(exact, None) or headers.meaning_of(named, expected)
        if folded(key) not in keys:
            raise UnclearTable(f"The table has no column {shown(key)}.")
        if meaning is None:
            choices = ", ".join(map(shown, (*ROLES, *expected.values)))
            raise UnclearTable(f"{shown(named)} means nothing here.", f"There are {choices}.")
        given[keys[folded(key)]] = meaning
    return given


def _with_lone_column(sheet: Sheet, known: dict[str, str], expected: Expected) -> dict[str, str]:
    """Returns `known`, with a lone column of numbers after the names read as `expected.usual`."""
    if len(sheet.keys) == 2 and known.get(sheet.keys[0]) == NAME and expected.usual:
        has_numbers = all(number_in(cell) is not None for cell in sheet.column(1))
        return ({sheet.keys[1]: expected.usual} if has_numbers else {}) | known
    return known


def _guess(sheet: Sheet, key: str, taken: Collection[str], expected: Expected) -> str:
    cells = sheet.column(sheet.keys.index(key))
    numbers = [number_in(cell) for cell in cells]
    is_numbering = numbers == list(range(1, len(sheet.lines) + 1)) and key == sheet.keys[0]
    if None in numbers or is_numbering:
        return IGNORE
    value = expected.usual if key.isdecimal() else headers.resembled_value(key, expected)
    if value and value not in taken:
        return value
    could_be_new = expected.takes_new_columns and not value and not key.isdecimal()
    return folded(key) if could_be_new and len(key) <= MAX_NAME else IGNORE


def _likeliest_names(sheet: Sheet, known: dict[str, str], expected: Expected) -> str:
    def likelihood(index: int) -> tuple[bool, int, int]:
        cells = sheet.column(index)
        plain = {c for c in cells if number_in(c) is None and not any(m in c for m in "@/:")}
        people = sum(bool(person_in(cell, expected)) for cell in cells[:5])
        return sheet.keys[index] not in known, people, len(plain)

    return sheet.keys[max(range(min(len(sheet.keys), 10)), key=likelihood)]
