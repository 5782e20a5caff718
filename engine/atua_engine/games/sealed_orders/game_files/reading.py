"""Turns the top of a game file into a match's settings."""

import ast
import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictBool, StrictInt, TypeAdapter

from atua_engine.game import GARNETS, Invalid, Name, Sentence, in_quotes, validated
from atua_engine.game.file_judging import MAX_OPTION, Options
from atua_engine.game.sandbox import FileFailure, Files, hash_of
from atua_engine.games.sealed_orders import limits
from atua_engine.games.sealed_orders.game_files import lacks, running, source
from atua_engine.games.sealed_orders.game_files.source import Source
from atua_engine.games.sealed_orders.settings import FileFacts, SealedSettings
from atua_engine.model import Input, Json

_ANY_JSON = TypeAdapter(Json)
_LONGEST_TITLE, _MOST_OPTIONS = 80, 20
_TEXT = TypeAdapter(Sentence)


class _Top(Input):
    PLAYERS: Annotated[
        list[Annotated[StrictInt, Field(ge=1, le=limits.MAX_PLAYERS)]],
        BeforeValidator(lambda given: [given] if isinstance(given, int) else given),
    ] = Field(list(range(2, limits.MAX_PLAYERS + 1)), min_length=1)
    SETTINGS: dict[Name, Any] = Field({}, max_length=_MOST_OPTIONS)
    PUBLIC: dict[str, Any] = {}
    SECRET: dict[str, Any] = {}
    ORDER: dict[str, Literal["most", "fewest", "none"]] = {}
    GARNETS: StrictBool = False
    GIFTS: StrictBool = False


_HOW_TO_WRITE = {
    "PLAYERS": f"a number from 1 to {limits.MAX_PLAYERS}, or a range such as range(3, 21)",
    "SETTINGS": f'a dictionary of up to {_MOST_OPTIONS} settings, such as {{"rounds": 5}}',
    "PUBLIC": 'a dictionary such as {"points": 0}',
    "SECRET": 'a dictionary such as {"hand": ["1", "2"]}',
    "ORDER": 'a dictionary such as {"strikes": "fewest"}',
    "GARNETS": "True or False",
    "GIFTS": "True or False",
}


def read(given: SealedSettings, files: Files, *, drops_unknown: bool) -> tuple[SealedSettings, str]:
    for name in ("rules", "values", "deals", "questions", "takes_garnets", "garnet_transfers"):
        if getattr(given, name):
            raise Invalid({f"/settings/{name}": "must be left out, since the file gives that"})
    file = Source(source.cleaned(given.file or ""))
    lacks.refuse_any(file)
    title, rules = _title_and_rules(file)
    _require_its_names(file)
    top = _top_of(file, running.call(files, file, {"stage": "describe"}).parsed(_ANY_JSON))
    defaults = _defaults(top.SETTINGS, file.top_level.get("SETTINGS"))
    starts = top.PUBLIC | top.SECRET
    facts = FileFacts(
        seats=_seats(top.PLAYERS, file.top_level.get("PLAYERS")),
        single_cards=tuple(name for name, start in starts.items() if isinstance(start, str)),
        uses_the_host=file.uses_the_host,
    )
    settings = _with_values(file, top, rules).but(
        title=title,
        file_hash=hash_of(file.text),
        options=defaults | _chosen(given.options, defaults, drops_unknown=drops_unknown),
        default_options=defaults,
        untried_lines=file.lines_in_functions,
        facts=facts,
        wait_for_host=given.wait_for_host,
    )
    return settings, file.text


def _title_and_rules(file: Source) -> tuple[str, str | None]:
    title, _, rules = (ast.get_docstring(file.tree) or "").strip().partition("\n")
    if not title.strip() or len(title) > _LONGEST_TITLE or not title.isprintable():
        how = 'Begin the file with a short title and then the rules, between """ and """.'
        raise FileFailure(how, 1)
    # An editor's line breaks would look ragged on a phone. Those between paragraphs and items stay.
    flowing = re.sub(r"(?<=\S)\n *(?![-*•]|\d+[.)] )(?=\S)", " ", rules.strip())
    return title.strip(), flowing or None


def _require_its_names(file: Source) -> None:
    """Refuses a file without `start`, or with a name at the top that seems to be misspelt."""
    if "start" not in file.top_level:
        maybe = lacks.suggestion("start", file.top_level).replace("mean", "mean it by")
        raise FileFailure(f"The file needs a function `start(game)`, which opens round 1.{maybe}")
    used = {n.id for n in file.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    lacking = _HOW_TO_WRITE.keys() - file.top_level.keys()
    for name in (each for each in file.top_level if each not in {*used, *_HOW_TO_WRITE}):
        if name not in ("start", "close") and (maybe := lacks.suggestion(name, lacking, 0.8)):
            raise FileFailure(f"Nothing uses `{name}`.{maybe}", file.top_level[name])


def _top_of(file: Source, described: Json) -> _Top:
    try:
        return validated(_Top.model_validate, described)
    except Invalid as invalid:
        name = invalid.pointer.split("/")[1]
        fault = f"{name} must be {_HOW_TO_WRITE.get(name, 'left out')}."
        raise FileFailure(fault, file.top_level.get(name)) from None


def _seats(players: list[int], line: int | None) -> tuple[int, int, int]:
    step = players[1] - players[0] if len(players) > 1 else 1
    if step < 1 or players != list(range(players[0], players[-1] + 1, step)):
        raise FileFailure(f"PLAYERS must be {_HOW_TO_WRITE['PLAYERS']}.", line)
    return players[0], players[-1] + 1, step


def _defaults(settings: Json, line: int | None) -> Options:
    for name, usual in settings.items():
        if fault := _fault_of_option(usual, usual):
            raise FileFailure(f"The setting {in_quotes(name)} {fault}.", line)
    return settings


def _chosen(given: Options, defaults: Options, *, drops_unknown: bool) -> Options:
    chosen = {}
    for name, value in given.items():
        unknown = f"is none of the file's settings.{lacks.suggestion(name, defaults)}"
        fault = _fault_of_option(value, defaults[name]) if name in defaults else unknown
        if fault and not drops_unknown:
            raise Invalid({f"/settings/options/{name}": fault})
        if not fault:
            is_a_text = value and isinstance(value, str)
            chosen[name] = _TEXT.validate_python(value) if is_a_text else value
    return chosen


def _fault_of_option(value: object, usual: object) -> str | None:
    if isinstance(usual, bool):
        return None if isinstance(value, bool) else "must be true or false"
    if isinstance(usual, int):
        fits = type(value) is int and abs(value) <= MAX_OPTION
        return None if fits else f"must be a whole number within {MAX_OPTION:,} of zero"
    if isinstance(usual, str):
        try:
            if value != "":
                validated(_TEXT.validate_python, value)
        except Invalid:
            return "must be a short text"
        return None
    return "must be a whole number, a text, True or False"


def _with_values(file: Source, top: _Top, rules: str | None) -> SealedSettings:
    def failure(name: str, fault: str) -> FileFailure:
        line = file.top_level.get("PUBLIC" if name in top.PUBLIC else "SECRET")
        return FileFailure(f"The value {in_quotes(name)} {fault}.", line)

    values: Json = {}
    for name, start in (top.PUBLIC | top.SECRET).items():
        if name in top.PUBLIC and name in top.SECRET:
            raise failure(name, "cannot be both public and secret")
        if not name.isidentifier() or name in source.PLAYERS_OWN or name.startswith("_"):
            raise failure(name, "needs another name: one word, and none that a player has already")
        cards = running.as_cards(start)
        are_cards = isinstance(cards, list) and all(isinstance(card, str) for card in cards)
        if not are_cards and type(start) is not int:
            fault = 'must start as a whole number, a text, or a list of texts such as ["7"]'
            raise failure(name, fault)
        if name == GARNETS and not top.GARNETS:
            raise failure(name, "needs `GARNETS = True`")
        values[name] = {"start": cards, "public": name in top.PUBLIC, "order": top.ORDER.get(name)}
    if unknown := top.ORDER.keys() - top.PUBLIC.keys():
        fault = f"ORDER names {min(unknown)}, which PUBLIC lacks."
        raise FileFailure(fault, file.top_level["ORDER"])
    if top.GIFTS and not top.GARNETS:
        raise FileFailure("GIFTS needs `GARNETS = True`.", file.top_level["GIFTS"])
    given = {"rules": rules, "values": values}
    garnets = {"takes_garnets": top.GARNETS, "garnet_transfers": top.GIFTS}
    try:
        return validated(SealedSettings.model_validate, given | garnets)
    except Invalid as invalid:
        _, setting, *place = invalid.pointer.split("/")
        if place:
            raise failure(place[0], invalid.fault) from None
        line = 1 if setting == "rules" else file.top_level.get("PUBLIC") or file.top_level["SECRET"]
        raise FileFailure(f"The {setting} {invalid.fault}.", line) from None
