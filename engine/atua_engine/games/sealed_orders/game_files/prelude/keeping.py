"""The state of one call, and the packing of what is kept from one call to the next."""

import collections as _collections
import sys as _sys
from typing import Any


class _Run:
    def __init__(self) -> None:
        self.stage = "top"
        """It is "top" until a function is called, and then "start", "close" or "check"."""
        self.line = 0
        """The line of the latest call of a method such as `ask` or `tell`."""
        self.effects: list[str] = []
        self.people: dict[str, Any] = {}
        self.top_level: dict[str, Any] = {}
        self.values: list[str] = []
        self.attributes: dict[str, list[str]] = {"game": [], "player": []}
        self.last_set: dict[str, int] = {}
        """The line that last set each attribute, by a key such as "p2.points"."""
        self.owner = "game"
        """The id of the player whose attributes are being packed."""
        self.lines_run: set[int] = set()
        self.laps = 0


_run = _Run()


def _slip(message: str, line: int | None = None) -> Exception:
    """Returns an error for the file's author. Give `line` if no line of the file is running."""
    if line:
        print(line, file=_sys.stderr)
    return RuntimeError(message)


def _kind_of(thing: Any) -> str:
    return str(type(thing).__name__)


def _is_player(thing: Any) -> bool:
    return _kind_of(thing) == "_Player"


def _packed(thing: Any, name: str, seen: dict[int, str]) -> Any:
    """Converts a value to JSON data, to keep until the next round. `name` is for errors.

    `seen` maps each list or dictionary packed so far to its attribute, to refuse one that is
    shared.
    """
    kind = _kind_of(thing)
    if kind == "float" and thing - thing != 0:
        raise _slip(f"{name} holds {thing}, which cannot be kept.", _line_of(name))
    if thing is None or kind in ("bool", "int", "float", "str"):
        return thing
    if kind == "_Player":
        return {"p": thing._id}
    if kind in ("list", "set", "dict", "Counter"):
        if id(thing) in seen:
            raise _slip(
                f"The same {kind} is kept twice, in {seen[id(thing)]} and in {name}. They would be"
                f" apart in the next round. Give each a copy of its own, with {kind}(…).",
                _line_of(name),
            )
        seen[id(thing)] = name
    if kind == "dict" and all(_kind_of(key) == "str" for key in thing):
        return {"o": {key: _packed(each, name, seen) for key, each in thing.items()}}
    if kind in ("dict", "Counter"):
        pairs = [[_packed(k, name, seen), _packed(v, name, seen)] for k, v in thing.items()]
        return {"d" if kind == "dict" else "c": pairs}
    if kind in ("list", "tuple", "set", "frozenset"):
        items = [_packed(each, name, seen) for each in thing]
        return items if kind == "list" else {kind[0]: items}
    raise _slip(
        f"{name} holds a {kind.lstrip('_')}, which cannot be kept until the next round. Keep"
        " numbers, texts, players, and plain lists, tuples, sets and dictionaries of those.",
        _line_of(name),
    )


def _unpacked(packed: Any) -> Any:
    if isinstance(packed, list):
        return [_unpacked(each) for each in packed]
    if not isinstance(packed, dict):
        return packed
    [(tag, inner)] = list(packed.items())
    if tag == "p":
        return _run.people[inner]
    if tag == "o":
        return {key: _unpacked(each) for key, each in inner.items()}
    if tag in "dc":
        pairs = {_unpacked(key): _unpacked(each) for key, each in inner}
        return pairs if tag == "d" else _collections.Counter(pairs)
    items = _unpacked(inner)
    return tuple(items) if tag == "t" else set(items) if tag == "s" else frozenset(items)


def _line_of(name: str) -> int | None:
    return _run.last_set.get(f"{_run.owner}.{name.split('.')[-1]}")
