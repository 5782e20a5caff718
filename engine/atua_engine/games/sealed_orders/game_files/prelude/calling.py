"""Makes one call of a game file, and returns what came of it as JSON."""

import json as _json
from typing import Any

from atua_engine.games.sealed_orders.game_files.prelude.keeping import (
    _kind_of,
    _line_of,
    _packed,
    _run,
    _slip,
    _unpacked,
)
from atua_engine.games.sealed_orders.game_files.prelude.playing import (
    _Answer,
    _Game,
    _Host,
    _Player,
)


def _serve(request: Any, namespace: dict[str, Any]) -> str:
    _run.top_level = {name: namespace[name] for name in request["top_level"] if name in namespace}
    if request["stage"] == "describe":
        return _as_json(_described(request["top_level"]))
    _run.stage, _run.values = request["stage"], request["value_names"]
    _run.attributes = request["attributes"]
    function = _run.top_level.get(request["function"])
    if _kind_of(function) != "function":
        raise _slip(f"The file needs a function `{request['function']}`, and has none.")
    run_it = _checked if _run.stage == "check" else _called
    return _as_json(run_it(request, function))


def _as_json(thing: Any) -> str:
    return _json.dumps(thing, ensure_ascii=False, separators=(",", ":"))


def _described(lines: dict[str, int]) -> dict[str, Any]:
    described: dict[str, Any] = {}
    for name in ("PLAYERS", "SETTINGS", "PUBLIC", "SECRET", "ORDER", "GARNETS", "GIFTS"):
        if name in _run.top_level:
            given = _run.top_level[name]
            described[name] = list(given[:99]) if isinstance(given, range) else given
            try:
                _as_json(described[name])
            except TypeError:
                fault = f"{name} can hold only numbers, texts and lists."
                raise _slip(fault, lines[name]) from None
    return described


def _called(request: Any, function: Any) -> dict[str, Any]:
    game = _game_of(request)
    players = list(game.players)
    fixed = {"game.players": game.players, "game.jury": game.jury, "game.settings": game.settings}
    fixed |= {
        n: each for n, each in _run.top_level.items() if isinstance(each, list | dict | set | tuple)
    }
    before = {name: repr(each) for name, each in fixed.items()}
    function(game)
    for name, each in fixed.items():
        if repr(each) != before[name]:
            raise _slip(
                f"{name} was changed, and the next round would not see that. Change a copy, as in"
                f" {_kind_of(each)}({name}), and keep it on `game` if you need it later.",
                request["changing_lines"].get(name) or request["top_level"].get(name),
            )
    seen: dict[int, str] = {}
    values = {player._id: _values_of(player, request, seen) for player in players}
    owners = [("game", "game", game), *[(player._id, "player", player) for player in players]]
    kept = {}
    for key, whose, owner in owners:
        _run.owner = key
        kept[key] = {
            name: _packed(getattr(owner, name, None), f"{whose}.{name}", seen)
            for name in _run.attributes[whose]
        }
    return {
        "effects": [_json.loads(each) for each in _run.effects],
        "values": values,
        "kept": _as_json({key: own for key, own in kept.items() if own}),
        "attributes": _run.attributes,
        "last_set": _run.last_set,
    }


def _values_of(player: Any, request: Any, seen: dict[int, str]) -> dict[str, Any]:
    values, _run.owner = {}, player._id
    for name, old in request["values"][player._id].items():
        new, kind = getattr(player, name), _kind_of(old)
        cards = new if _kind_of(new) == "list" else []
        if _kind_of(new) != kind or not all(isinstance(card, str) for card in cards):
            wanted = {
                "int": "a whole number. To divide, use // or round(…)",
                "str": 'a text, or "" for none',
                "list": 'a list of texts, such as ["7", "Ace"]',
            }
            raise _slip(f"player.{name} is {new!r}, and must be {wanted[kind]}.", _line_of(name))
        values[name] = _packed(new, f"player.{name}", seen)
    return values


def _checked(request: Any, check: Any) -> list[str | None]:
    """Calls a check on each candidate answer until one passes, and returns what it said."""
    verdicts = []
    for candidate in request["candidates"]:
        game = _game_of(request)
        who = _run.people.get(request["player"], game.host)
        verdict = check(game, who, _answer_of(candidate, request["field_names"]))
        if verdict is not None and not (isinstance(verdict, str) and verdict.strip()):
            raise _slip(
                f"The check returned {verdict!r}. It must return a sentence to refuse the answer,"
                " or nothing to take it.",
                request["top_level"][request["function"]],
            )
        verdicts.append(verdict)
        if verdict is None:
            break
    return verdicts


def _game_of(request: Any) -> Any:
    _run.people = {id: _Player(id, mark) for id, mark in request["players"].items()}
    kept, answers = _json.loads(request["kept"]), request["answers"]
    game: Any = _Game()
    game.players, game.round = list(_run.people.values()), request["round"]
    game.jury = [_run.people[id] for id in request["jury"]]
    game.settings, game.host = dict(request["settings"]), _Host()
    game.host.answer = _answer_of(answers.get("host", {}), request["field_names"])
    _restore(game, kept.get("game", {}), _run.attributes["game"])
    for id, player in _run.people.items():
        player.answer = _answer_of(answers.get(id, {}), request["field_names"])
        player.silent = id in request["silent"]
        _restore(player, kept.get(id, {}), _run.attributes["player"])
        _restore(player, request["values"][id], _run.values)
    return game


def _answer_of(packed: dict[str, Any], field_names: list[str]) -> _Answer:
    answer = _Answer()
    _restore(answer, packed, [*field_names, *packed])
    return answer


def _restore(owner: Any, packed: dict[str, Any], names: list[str]) -> None:
    for name in names:
        setattr(owner, name, _unpacked(packed.get(name)))
