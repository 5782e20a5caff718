"""Makes tables and boards from the ranges that a host pastes, and checks their limits."""

from string import ascii_uppercase

from pydantic import ValidationError

from atua_engine import tables
from atua_engine.game import Board, Figure, Invalid, Table, in_quotes
from atua_engine.game.figures import MAX_SIDE, square_at
from atua_engine.games.sealed_orders import limits

# Chat apps trim the spaces around a text, so a typed board needs a sign for an empty square.
_EMPTY_SQUARES = ("", ".", "·")


def given(table: str | None, board: str | Board | None, *, hex: bool) -> list[Figure]:
    """Parses the table and the board that a host has pasted, and returns those that are there."""
    if hex and board is None:
        raise Invalid({"/hex": "must be left out, since there is no `board`"})
    figures: list[Figure] = [] if table is None else [_table(table)]
    if board is not None:
        drawn = _board(board) if isinstance(board, str) else board
        figures.append(drawn.but(hex=drawn.hex or hex))
    return figures


def fault_of(table: Table) -> str | None:
    """Returns why a table cannot be shown, as a phrase that follows its name."""
    rows = (table.columns, *table.rows)
    if len(table.rows) > limits.ROWS_OF_A_TABLE or len(table.columns) > limits.COLUMNS_OF_A_TABLE:
        return f"can have {limits.ROWS_OF_A_TABLE} rows of {limits.COLUMNS_OF_A_TABLE} cells"
    if not table.columns:
        return "must have a column"
    if any(len(row) != len(table.columns) for row in rows):
        return "must have a cell for each column in every row"
    if long := next((cell for row in rows for cell in row if len(cell) > limits.LONGEST_CELL), ""):
        start = in_quotes(f"{long[:20]}…")
        return f"can have {limits.LONGEST_CELL} characters in a cell, and {start} has more"
    return None


def characters_of(figure: Figure) -> int:
    """Returns what a figure counts as in a message: its texts, and a little for each of them."""
    if isinstance(figure, Table):
        return sum(len(cell) + 2 for row in (figure.columns, *figure.rows) for cell in row)
    texts = (*figure.marks.values(), *figure.shades.values(), *figure.holes)
    return 30 + sum(len(text) + 3 for text in texts)


def _table(pasted: str) -> Table:
    """Parses a pasted table, whose first row is the header. Drops empty rows and columns."""
    rows = [row for row in tables.cells_of(pasted) if any(row)]
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    header, *body = list(zip(*columns, strict=True)) or [()]
    table = Table(columns=header, rows=tuple(body))
    if fault := fault_of(table):
        raise Invalid({"/table": fault})
    return table


def _board(pasted: str) -> Board:
    rows = _without_coordinates(tables.cells_of(pasted, spaces_part_cells=True))
    if not rows or not 0 < len(rows[0]) <= MAX_SIDE or len(rows) > MAX_SIDE:
        raise Invalid({"/board": f"must have 1 to {MAX_SIDE} columns, and as many rows"})
    marks = {
        square_at(column, row): cell
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
        if cell not in _EMPTY_SQUARES
    }
    try:
        return Board(columns=len(rows[0]), rows=len(rows), marks=marks)
    except ValidationError as invalid:
        square = invalid.errors()[0]["loc"][1]
        fault = f"can have three characters or one emoji in a square, and {square} has more"
        raise Invalid({"/board": fault}) from None


def _without_coordinates(rows: list[list[str]]) -> list[list[str]]:
    """Takes off the letters above a board and the numbers beside it, if it has both."""
    if len(rows) < 2:
        return rows
    letters, numbers = [cell.upper() for cell in rows[0] if cell], [row[0] for row in rows[1:]]
    has_letters = letters == [*ascii_uppercase[: len(rows[0]) - 1]]
    has_numbers = numbers == [str(n) for n in range(1, len(rows))]
    return [row[1:] for row in rows[1:]] if letters and has_letters and has_numbers else rows
