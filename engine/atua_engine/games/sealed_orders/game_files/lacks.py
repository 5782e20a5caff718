"""What the sandbox lacks of Python. A file that uses any of it is refused, on whatever line.

tests/game_files/test_lacks.py compares these lists with the sandbox itself.
"""

import ast
import builtins
import importlib
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache

from atua_engine.game.sandbox import FileFailure
from atua_engine.games.sealed_orders.game_files import source
from atua_engine.games.sealed_orders.game_files.source import Source

BUILTINS = frozenset(
    """
    abs all any bin bool bytes chr dict divmod enumerate filter float format frozenset getattr
    hasattr hash hex id int isinstance issubclass iter len list map max min next object oct ord pow
    print range repr reversed round set setattr slice sorted str sum tuple type zip
    ArithmeticError AssertionError AttributeError Exception IndexError KeyError LookupError
    NotImplementedError RuntimeError StopIteration TypeError ValueError ZeroDivisionError
    """.split()  # noqa: SIM905
)
# Each module that a file can import, with the names that it lacks there.
MODULES = {
    "random": "SystemRandom",
    "math": "",
    "itertools": "",
    "collections": "ChainMap OrderedDict UserDict UserList UserString",
    "functools": "cached_property cmp_to_key partialmethod singledispatch singledispatchmethod"
    " total_ordering update_wrapper wraps WRAPPER_ASSIGNMENTS WRAPPER_UPDATES",
    "statistics": "NormalDist correlation covariance geometric_mean harmonic_mean"
    " linear_regression median_grouped",
    "re": "L LOCALE RegexFlag U UNICODE VERBOSE X purge subn template",
    "json": "JSONDecoder JSONEncoder",
    "copy": "Error",
    "bisect": "",
}
METHODS = {
    "translate": "Use `replace`.",
    "maketrans": "Use `replace`.",
    "format_map": "Use an f-string.",
    "difference_update": "Write `a -= b`.",
    "intersection_update": "Write `a &= b`.",
    "symmetric_difference_update": "Write `a ^= b`.",
}
SPECIAL_METHODS = frozenset(
    {"__init__", "__str__", "__repr__", "__eq__", "__hash__"}
    | {"__iter__", "__getitem__", "__contains__", "__call__", "__add__"}
)
_NO_CLOCK = "A file cannot read the clock, or wait. To give a round more time, use game.time(…)."
_INSTEAD_OF_A_MODULE = {
    "time": _NO_CLOCK,
    "datetime": _NO_CLOCK,
    "string": 'Write the letters out, as "ABCDEF".',
    "heapq": "Use sorted(…) or min(…).",
    "operator": "Use a lambda.",
    "enum": "Use texts.",
    "fractions": "Use whole numbers.",
    "dataclasses": "Use a dictionary, or a plain class.",
    "typing": "A game file needs no type annotations.",
}
_INSTEAD_OF_SYNTAX = {
    ast.Delete: "There is no `del` here. Use `pop` or `remove`.",
    ast.Yield: "There is no `yield` here. Build a list, and return it.",
    ast.YieldFrom: "There is no `yield` here. Build a list, and return it.",
    ast.Global: "The next round would not see a change to a top-level variable. Keep it on `game`.",
    ast.AsyncFunctionDef: "There is no `async` here. Write a plain `def`.",
    ast.With: "There is no `with` here, and a game file can open no other file.",
}


def refuse_any(file: Source) -> None:
    """Raises `FileFailure` for the first line that the sandbox could not run, or would misread."""
    faults = [*_of_names(file), *_of_imports(file), *_of_syntax(file)]
    if faults:
        line, message = min(faults, key=lambda fault: fault[0])
        raise FileFailure(message, line)


def suggestion(wrong: str, known: Iterable[str], likeness: float = 0.65) -> str:
    """Returns a sentence that suggests the closest of the `known` names, or nothing."""
    by_lower_case = {name.lower(): name for name in sorted(known) if name != wrong}
    close = get_close_matches(wrong.lower(), by_lower_case, 1, likeness)
    return f" Did you mean `{by_lower_case[close[0]]}`?" if close else ""


@cache
def names_of_the_prelude() -> tuple[set[str], set[str]]:
    """Returns the names that a file is given, and those that it must not take for itself."""
    prelude = Source(source.prelude())
    given = {name for name in prelude.top_level if not name.startswith("_")}
    used = {node.id for node in prelude.nodes if isinstance(node, ast.Name)} & BUILTINS
    return given, (prelude.top_level.keys() - given) | used | {"locals", "_request"}


def _of_names(file: Source) -> Iterator[tuple[int, str]]:
    given, reserved = names_of_the_prelude()
    known = {name for node in file.nodes for name in source.names_bound_by(node)} | given | BUILTINS
    for name in file.top_level.keys() & reserved:
        line = file.top_level[name]
        yield line, f"The name `{name}` is needed by Python or Atua. Choose another."
    unknown = (n for n in file.nodes if isinstance(n, ast.Name) and n.id not in known)
    if node := min(unknown, key=lambda each: each.lineno, default=None):
        if node.id in MODULES:
            yield node.lineno, f"Write `import {node.id}` below the rules, to use `{node.id}`."
        elif hasattr(builtins, node.id):
            instead = "Use plain functions, lists and dictionaries."
            yield node.lineno, f"A game file has no `{node.id}`. {instead}"
        else:
            yield node.lineno, f"Nothing is called `{node.id}`.{suggestion(node.id, known)}"


def _of_imports(file: Source) -> Iterator[tuple[int, str]]:
    modules: dict[str, str] = {}
    for node in file.nodes:
        if isinstance(node, ast.Import):
            modules |= {alias.asname or alias.name: alias.name for alias in node.names}
            yield from ((node.lineno, why) for each in node.names if (why := _lacking(each.name)))
        elif isinstance(node, ast.ImportFrom):
            whys = (_lacking(node.module or ".", each.name) for each in node.names)
            yield from ((node.lineno, why) for why in whys if why)
    for node in file.nodes:
        match node:
            case ast.Attribute(value=ast.Name(id=name)) if name in modules:
                if why := _lacking(modules[name], node.attr):
                    yield node.lineno, why


def _lacking(module: str, name: str | None = None) -> str | None:
    if module not in MODULES:
        usual = f"It can import {', '.join(MODULES)}.{suggestion(module, MODULES)}"
        return f"A game file cannot import `{module}`. {_INSTEAD_OF_A_MODULE.get(module, usual)}"
    if name == "*":
        return f"Write `import {module}`, or name what you import."
    if module == "random" and name in ("seed", "setstate"):
        return "Leave this out. Atua seeds the draws, so that they are secret and can be checked."
    every = {*dir(importlib.import_module(module))} - {*MODULES[module].split()}
    if name and (name not in every or name.startswith("_")):
        return f"There is no `{module}.{name}` here.{suggestion(name, every)}"
    return None


def _of_syntax(file: Source) -> Iterator[tuple[int, str]]:
    classes = {node.name for node in file.nodes if isinstance(node, ast.ClassDef)}
    for node in file.nodes:
        if isinstance(node, ast.stmt | ast.expr) and type(node) in _INSTEAD_OF_SYNTAX:
            yield node.lineno, _INSTEAD_OF_SYNTAX[type(node)]
        match node:
            case ast.FunctionDef(name=name) if _is_special(name) and name not in SPECIAL_METHODS:
                instead = "Write a plain function instead."
                yield node.lineno, f"`{name}` would be ignored here. {instead}"
            case ast.Attribute(attr=name) if _is_special(name) and name not in SPECIAL_METHODS:
                yield node.lineno, f"There is no `{name}` here. Keep what you need in a dictionary."
            case ast.Attribute(attr=name) if name in METHODS and name not in file.attributes_set:
                yield node.lineno, f"There is no `{name}` here. {METHODS[name]}"
            case ast.ClassDef() if any(getattr(b, "id", "") not in classes for b in node.bases):
                instead = "Leave the brackets out."
                yield node.lineno, f"A class can extend only one of your own. {instead}"


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
