"""Draws tables and boards for Discord, which has neither.

A code block is monospaced, but wraps at about 35 characters on a phone. So each block is narrow,
and what cannot be narrow is drawn in another way.
"""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_letters, ascii_uppercase

import regex

from atua_client import Json
from atua_discord import text

_PHONE_WIDTH, _EMOJI_IN_A_LINE = 34, 11
_COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "brown", "black", "white")
_SHADES = dict(zip(_COLOURS, "🟥🟧🟨🟩🟦🟪🟫⬛⬜", strict=True))
_AS_EMOJI = "\N{VARIATION SELECTOR-16}"
_ONE_EMOJI = regex.compile(rf"(?=\p{{Emoji_Presentation}}|.{_AS_EMOJI})\X")
_EMPTY_AS_EMOJI = f"\N{WHITE SMALL SQUARE}{_AS_EMOJI}"


def of_event(event: Json) -> list[str]:
    """Returns what an event says, as Discord's Markdown."""
    said = event.get("caption", event["text"])
    figures = (line for figure in event.get("figures", ()) for line in drawn(figure))
    return [*([text.plain(said, event.get("links", ()))] if said else []), *figures]


def of_section(section: Json, links: Sequence[str]) -> list[str]:
    lines = (text.plain(line, links) for line in section["lines"])
    body = drawn(section["figure"]) if "figure" in section else lines
    return [text.heading(section["title"]), *body]


def drawn(figure: Json) -> list[str]:
    return _board(figure) if figure["type"] == "board" else _table(figure)


def _table(table: Json) -> list[str]:
    header, rows = list(table["columns"]), table["rows"]
    if header[0] == "Place":
        header[0] = "#"
    widths = [max(map(_width, column)) for column in zip(header, *rows, strict=True)]
    gap = "  " if sum(widths) + 2 * (len(widths) - 1) <= _PHONE_WIDTH else " "
    if rows and sum(widths) + len(widths) - 1 > _PHONE_WIDTH:
        return [_as_a_sentence(table["columns"], row) for row in rows]
    are_numbers = [all(_is_number(row[n]) for row in rows) for n in range(len(header))]

    def line(cells: Sequence[str]) -> str:
        return gap.join(map(_padded, cells, widths, are_numbers)).rstrip()

    return text.blocks(line(header), list(map(line, rows)))


def _as_a_sentence(columns: Sequence[str], row: Sequence[str]) -> str:
    """Draws a row of a wide table as a line that can wrap, with each cell under its header."""
    naming = 2 if columns[0] == "Place" else 1
    name = ". ".join(filter(None, row[:naming]))
    pairs = zip(columns[naming:], row[naming:], strict=True)
    said = [f"{header}: {cell}" if header else cell for header, cell in pairs if cell]
    return " · ".join([text.heading(name or "-"), *map(text.plain, said)])


def _board(board: Json) -> list[str]:
    marks, shades = board["marks"], board["shades"]
    # Colour alone does not tell the shades apart, so they are listed too.
    legend = [
        f"{_SHADES[shade]} {shade}: {' '.join(s for s in shades if shades[s] == shade)}"
        for shade in dict.fromkeys(shades.values())
    ]
    is_plain_grid = not board["hex"] and not board["holes"]
    fits_emoji = is_plain_grid and board["columns"] < _EMOJI_IN_A_LINE and board["rows"] <= 10
    if fits_emoji and (marks or shades) and all(map(_is_emoji, marks.values())):
        return [*_emoji_rows(board), *legend]
    # An emoji is wider than a letter, and would bend the grid. So a letter stands for it.
    free = (letter for letter in ascii_letters if letter not in marks.values())
    stand_ins = dict(zip(filter(_is_emoji, dict.fromkeys(marks.values())), free, strict=False))
    key = " · ".join(f"{letter} is {mark}" for mark, letter in stand_ins.items())
    signs = {square: stand_ins.get(mark, mark) for square, mark in marks.items()}
    return [*_text_rows(board, signs), *([text.plain(key)] if key else []), *legend]


def _emoji_rows(board: Json) -> Iterator[str]:
    letters = ascii_uppercase[: board["columns"]]
    # Two of these letters side by side would make a flag, so spaces part all the squares.
    yield " ".join(["🔲", *(chr(ord("🇦") + n) for n in range(len(letters)))])
    for row in range(1, board["rows"] + 1):
        number = "🔟" if row == 10 else f"{row}{_AS_EMOJI}\N{COMBINING ENCLOSING KEYCAP}"
        signs = (
            board["marks"].get(square) or _SHADES.get(board["shades"].get(square), _EMPTY_AS_EMOJI)
            for square in (f"{letter}{row}" for letter in letters)
        )
        yield " ".join([number, *map(text.plain, signs)])


def _text_rows(board: Json, marks: Mapping[str, str]) -> Iterator[str]:
    """Draws a board as blocks. One that is too wide comes in bands of columns."""
    width = max(map(_width, [*marks.values(), " "]))
    width += board["hex"] and (width + 1) % 2  # Half a square must be a whole number of spaces.
    shift = " " * ((width + 1) // 2) * board["hex"]
    in_a_band = (_PHONE_WIDTH - 2 - len(shift)) // (width + 1)
    signs = dict.fromkeys(board["shades"], "▒") | dict.fromkeys(board["holes"], " ") | {**marks}

    def line(label: object, cells: Sequence[str], indent: str = "") -> str:
        return f"{label:>2} {indent}{' '.join(_padded(cell, width) for cell in cells)}".rstrip()

    for first in range(0, board["columns"], in_a_band):
        letters = ascii_uppercase[: board["columns"]][first : first + in_a_band]
        rows = [
            line(row, [signs.get(f"{c}{row}", "·") for c in letters], "" if row % 2 else shift)
            for row in range(1, board["rows"] + 1)
        ]
        yield from text.blocks(line("", letters), rows)


def _is_number(cell: str) -> bool:
    return not cell or cell.lstrip("+-").replace(",", "").replace(".", "").isdecimal()


def _is_emoji(mark: str) -> bool:
    return bool(_ONE_EMOJI.fullmatch(mark))


def _width(cell: str) -> int:
    """Returns how many columns of a monospaced font a text takes."""
    shown = (char for char in cell if unicodedata.category(char) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(char) in ("W", "F") else 1 for char in shown)


def _padded(cell: str, width: int, at_the_right: bool = False) -> str:
    space = " " * (width - _width(cell))
    if {"R", "AL", "AN"} & set(map(unicodedata.bidirectional, cell)):
        # Right-to-left writing would otherwise take the cells beside it along.
        cell = f"\N{FIRST STRONG ISOLATE}{cell}\N{POP DIRECTIONAL ISOLATE}"
    return space + cell if at_the_right else cell + space
