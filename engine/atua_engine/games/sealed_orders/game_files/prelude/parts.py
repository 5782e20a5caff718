"""The names that a game file uses: fields, tables, boards and helpers."""

from typing import Any

from atua_engine.games.sealed_orders.game_files.prelude.keeping import (
    _is_player,
    _kind_of,
    _packed,
    _slip,
)

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_OF_ANY_FIELD = ["label", "optional", "default", "count", "when", "within", "spends"]


class _Random:
    pass


RANDOM = _Random()


class _Field:
    """A field as a host would write it. `spec` is None if there is nothing to choose from."""

    def __init__(self, spec: dict[str, Any], more: dict[str, Any], options: Any = ()) -> None:
        for name in more:
            if name not in _OF_ANY_FIELD:
                raise TypeError(f"a field got an unexpected keyword argument '{name}'")
        given = {name: each for name, each in more.items() if each is not None}
        if "within" in given and "spends" in given and given["within"] != given["spends"]:
            raise _slip("`within` and `spends` must name the same value.")
        for name in ("within", "spends"):
            if name in given:
                spec["from"] = given[name]
        spec["spends"] = "spends" in given or None
        spec["optional"] = bool(given.get("optional")) or None
        spec["label"] = str(given["label"]) if "label" in given else None
        if "count" in given:
            count = given["count"]
            spec["count"] = [count, count] if isinstance(count, int) else list(count)
        if "when" in given:
            spec["when"] = {name: _several(each) for name, each in dict(given["when"]).items()}
        if given.get("default") is RANDOM:
            spec["default_random"] = True
        elif "default" in given:
            spec["default"] = _as_answer(given["default"], spec)
        is_empty = spec.get("options") == [] or spec.get("among") == []
        is_empty = is_empty or spec.get("count") == [0, 0]
        self.spec = None if is_empty else {k: v for k, v in spec.items() if v is not None}
        self.options = [_packed(each, "An option", {}) for each in options]


def _is_collection(thing: Any) -> bool:
    return isinstance(thing, list | tuple | set | frozenset | range)


def _several(wanted: Any) -> list[Any]:
    every = wanted if _is_collection(wanted) else [wanted]
    return [each if isinstance(each, bool) else str(each) for each in every]


def _as_answer(default: Any, spec: dict[str, Any]) -> Any:
    if spec["kind"] in ("number", "yes_no", "text"):
        return default

    def one(pick: Any) -> Any:
        return pick._id if _is_player(pick) and "options" not in spec else str(pick)

    if isinstance(default, dict):
        return {one(option): amount for option, amount in default.items()}
    return [one(each) for each in default] if "count" in spec else one(default)


def _listed(things: Any, what: str) -> list[Any]:
    """Returns `things` as a list without repeats. Refuses a lone text or number."""
    if isinstance(things, str | int):
        raise _slip(f"{what} must be a list, in square brackets.")
    return list(dict.fromkeys(things))


def _ids(players: Any, what: str) -> list[str]:
    every = [players] if _is_player(players) else _listed(players, what)
    for each in every:
        if not _is_player(each):
            raise _slip(f"{what} must be players, and {each!r} is none.")
    return [each._id for each in every]


def Choice(options: Any = None, **more: Any) -> _Field:
    if options is None:
        return _Field({"kind": "choice"}, more)
    listed = _listed(options, "The options")
    return _Field({"kind": "choice", "options": [str(each) for each in listed]}, more, listed)


def YesNo(**more: Any) -> _Field:
    return _Field({"kind": "yes_no"}, more)


def Player(among: Any = None, oneself: bool = False, **more: Any) -> _Field:
    ids = None if among is None else _ids(among, "`among`")
    return _Field({"kind": "player", "among": ids, "self": bool(oneself)}, more)


def Square(board: Any, among: Any = None, **more: Any) -> _Field:
    if _kind_of(board) not in ("Board", "str"):
        raise _slip("Square needs a Board, as in Square(Board(3, 3)).")
    squares = among if among is None or among == "empty" else _listed(among, "`among`")
    shown = board if isinstance(board, str) else board._as_data()
    return _Field({"kind": "square", "board": shown, "among": squares}, more)


def Number(least: Any = 0, most: Any = None, **more: Any) -> _Field:
    return _Field({"kind": "number", "min": least, "max": most}, more)


def Allocation(options: Any, total: Any = None, exact: bool = False, **more: Any) -> _Field:
    listed, spec = _listed(options, "The options"), {"kind": "allocation", "total": total}
    spec["exact"] = bool(exact)
    if all(_is_player(each) for each in listed):
        return _Field(spec | {"among": _ids(listed, "The options")}, more)
    return _Field(spec | {"options": [str(each) for each in listed]}, more, listed)


def Text(max_length: Any = 200, **more: Any) -> _Field:
    return _Field({"kind": "text", "max_length": max_length}, more)


class Table:
    def __init__(self, columns: Any, rows: Any) -> None:
        if isinstance(columns, str):
            raise _slip("A table's columns must be a list, in square brackets.")
        self.columns, self.rows = list(columns), list(rows)

    def _as_data(self) -> dict[str, Any]:
        if not all(_is_collection(row) for row in self.rows):
            raise _slip("Each row of a table must be a list of cells, in square brackets.")
        rows = [[_cell(each) for each in row] for row in self.rows]
        return {"type": "table", "columns": [_cell(each) for each in self.columns], "rows": rows}


def _cell(thing: Any) -> str:
    if _is_collection(thing):
        return ", ".join([_cell(each) for each in thing])
    if isinstance(thing, bool):
        return "yes" if thing else "no"
    return "" if thing is None else str(thing)


class Board:
    def __init__(
        self,
        columns: Any,
        rows: Any,
        marks: Any = None,
        shades: Any = None,
        holes: Any = (),
        hex: bool = False,
    ) -> None:
        self.columns, self.rows, self.hex = columns, rows, bool(hex)
        self.marks, self.shades, self.holes = dict(marks or {}), dict(shades or {}), list(holes)

    def _as_data(self) -> dict[str, Any]:
        for square in [*self.marks, *self.shades, *self.holes]:
            if not isinstance(square, str):
                raise _slip(f'{square!r} is no square. Write "C4", or square(2, 3).')
        return {
            "type": "board",
            "columns": self.columns,
            "rows": self.rows,
            "marks": {square: _cell(mark) for square, mark in self.marks.items()},
            "shades": {square: shade for square, shade in self.shades.items() if shade},
            "holes": self.holes,
            "hex": self.hex,
        }


def _sharing(things: Any, key: Any, best: Any) -> list[Any]:
    if key is None and isinstance(things, dict):
        scored = list(things.items())
    else:
        scored = [(each, each if key is None else key(each)) for each in things]
    top = best([score for _, score in scored]) if scored else None
    return [each for each, score in scored if score == top]


def most(things: Any, key: Any = None) -> list[Any]:
    return _sharing(things, key, max)


def fewest(things: Any, key: Any = None) -> list[Any]:
    return _sharing(things, key, min)


def names(things: Any) -> str:
    words = [str(each) for each in ([things] if _is_player(things) else things)] or ["nobody"]
    return ", ".join(words[:-1]) + " and " + words[-1] if len(words) > 1 else words[0]


def coordinates(square: Any) -> tuple[int, int]:
    is_one = isinstance(square, str) and square[1:].isdecimal() and square[0].upper() in _LETTERS
    if not is_one:
        raise _slip(f'{square!r} is no square, such as "C4".')
    return _LETTERS.index(square[0].upper()), int(square[1:]) - 1


def square(column: int, row: int) -> str:
    """Returns the name of the square at a column and a row, even one beyond the edges."""
    return f"{_LETTERS[column] if 0 <= column < len(_LETTERS) else '?'}{row + 1}"
