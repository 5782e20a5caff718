"""The functions that `rewriting` puts into a game file. Most catch a slip at its own line."""

import sys as _sys
from typing import Any

from atua_engine.games.sealed_orders.game_files.prelude.keeping import _kind_of, _run, _slip

_OWN_NAMES = {
    "_Game": "players jury round settings host ask turn wait tell show title then time close_early"
    " end",
    "_Player": "answer silent ask tell show",
}


def _setting(owner: Any, name: str, line: int) -> Any:
    """Raises an error unless the file may set this attribute of `owner`. Returns `owner`."""
    kind = _kind_of(owner)
    if _run.stage == "top" or (_run.stage == "check" and kind != "_Answer"):
        return owner
    if kind in ("_Answer", "_Host"):
        raise _slip("An answer cannot be changed. Copy it into a variable, and change that.")
    if kind not in _OWN_NAMES:
        if any(owner is each for each in _run.top_level.values()):
            raise _slip("The next round would not see this change. Keep it on `game` instead.")
        return owner
    whose = "game" if kind == "_Game" else "player"
    if name in _OWN_NAMES[kind].split() or name in ("_id", "_placeholder"):
        raise _slip(f"{whose}.{name} is Atua's own, and cannot be set. Choose another name.")
    is_a_value = whose == "player" and name in _run.values
    if not is_a_value and name not in _run.attributes[whose]:
        if _run.stage != "start":
            raise AttributeError(f"'{kind}' object takes no new attribute '{name}'")
        _run.attributes[whose].append(name)
    _run.last_set[f"{getattr(owner, '_id', 'game')}.{name}"] = line
    return owner


def _setattr(line: int, owner: Any, name: str, value: Any) -> None:
    setattr(_setting(owner, name, line), name, value)


def _at_line(owner: Any, line: int) -> Any:
    """Notes the file's line for the effect that a method of `owner` will have. Returns `owner`."""
    _run.line = line
    return owner


def _drawing(source: Any) -> Any:
    """Raises an error if the file may not use `random` now. Otherwise returns `source`."""
    if _run.stage == "top":
        raise _slip("A draw at the top level would be made anew in each round. Draw in `start`.")
    if _run.stage == "check":
        raise _slip("A check cannot draw, since a player could try until it passes.")
    return source


def _member(owner: Any, name: str, call: Any) -> Any:
    """Returns an attribute. The sandbox can only call a built-in's method, so `call` does that."""
    if any(owner is kind for kind in (str, list, dict, set, tuple)):
        return call
    if _kind_of(owner) in ("str", "list", "dict", "set", "tuple", "Counter", "defaultdict"):
        return lambda *arguments, **options: call(owner, *arguments, **options)
    return getattr(owner, name)


def _lap(line: int) -> None:
    """Reports a loop's line ever more rarely, so that a loop that never ends can be named."""
    _run.laps += 1
    if _run.laps >= 64 and _run.laps & (_run.laps - 1) == 0:
        print(line, file=_sys.stderr)


def _reached(line: int) -> None:
    if line not in _run.lines_run:
        _run.lines_run.add(line)
        print(line, file=_sys.stderr)
