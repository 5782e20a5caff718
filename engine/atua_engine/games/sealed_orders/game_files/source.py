"""A game file's text: cleaning it, parsing it, and what can be told of it without running it."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from importlib.resources import files

from atua_engine.game.file_judging import MAX_FILE
from atua_engine.game.sandbox import FileFailure

# What Atua gives to the game and to a player. The prelude's `guards` keeps a file off these.
GAMES_METHODS = "ask turn wait tell show title then time close_early end".split()  # noqa: SIM905
GAMES_OWN = ("players", "jury", "round", "settings", "host", *GAMES_METHODS)
PLAYERS_OWN = ("answer", "silent", "ask", "tell", "show")
_MOST_NESTING = 100
_PRELUDE = ("keeping", "parts", "playing", "guards", "calling")
_IN_A_FENCE = re.compile(r"\A\s*```\w*[^\S\n]*\n(.*?)\s*```\s*\Z", re.DOTALL)
_INDENTATION = re.compile(r"^[ \t\N{NO-BREAK SPACE}]+", re.MULTILINE)
_CURLY_QUOTES = re.compile("[\u2018\u2019\u201c\u201d\u201e]")
_CHANGING_METHODS = frozenset(
    {"append", "extend", "insert", "pop", "remove", "sort", "reverse", "clear", "update"}
    | {"add", "discard", "setdefault", "popitem"}
)


def cleaned(pasted: str) -> str:
    """Undoes what editors and chats do to a file: a byte order mark, CRLF, a code fence, tabs."""
    if len(pasted.encode()) > MAX_FILE:
        raise FileFailure(f"A game file can have {MAX_FILE:,} bytes, and this has more.")
    text = pasted.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _INDENTATION.sub(
        lambda found: found[0].replace("\N{NO-BREAK SPACE}", " ").expandtabs(4),
        _IN_A_FENCE.sub(r"\1\n", text),
    )


def parsed(text: str) -> ast.Module:
    too_deep = "This is nested too deeply. Split it into several lines or functions."
    try:
        with warnings.catch_warnings(action="ignore"):  # A warning would quote the file in our log.
            tree = ast.parse(text)
    except SyntaxError as error:
        raise _syntax_failure(error, text) from None
    except ValueError:
        raise FileFailure("The file has a character that is no text. Save it as UTF-8.") from None
    except (RecursionError, MemoryError):
        lines = text.split("\n")
        raise FileFailure(too_deep, lines.index(max(lines, key=len)) + 1) from None
    level: list[ast.AST] = [tree]
    for _ in range(_MOST_NESTING):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if deep := [node for node in level if isinstance(node, ast.expr | ast.stmt)]:
        raise FileFailure(too_deep, deep[0].lineno)
    return tree


def _syntax_failure(error: SyntaxError, text: str) -> FileFailure:
    culprit = (error.text or "") if "unterminated" in error.msg else error.msg
    if _CURLY_QUOTES.search(culprit):
        advice = "This has curly quotes, as a word processor makes them."
        advice += " Type straight ones: \" or '."
    elif isinstance(error, IndentationError):
        advice = f"The indentation is wrong: {error.msg}. Indent each level by four spaces."
    else:
        advice = f"Python cannot read this: {error.msg.rstrip('.')}."
    return FileFailure(advice, error.lineno)


@cache
def prelude() -> str:
    """Returns the prelude's modules as one program, without what only a reader needs."""
    folder, statements = files(f"{__package__}.prelude"), list[ast.stmt]()
    for name in _PRELUDE:
        tree = ast.parse((folder / f"{name}.py").read_text("utf-8"))
        statements += (each for each in tree.body if not isinstance(each, ast.ImportFrom))
    module = ast.Module(statements, [])
    for node in ast.walk(module):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [each for each in node.body if not is_docstring(each)]
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.AnnAssign):
            node.annotation = ast.Constant(0)
    return ast.unparse(module)


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def names_bound_by(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(ctx=ast.Store()):
            yield node.id
        case ast.FunctionDef() | ast.ClassDef():
            yield node.name
        case ast.arg():
            yield node.arg
        case ast.alias():
            yield node.asname or node.name.partition(".")[0]
        case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
            yield name
        case ast.MatchStar(name=str(name)) | ast.MatchMapping(rest=str(name)):
            yield name


class Source:
    """A parsed file. Each fact is worked out when it is first needed."""

    def __init__(self, text: str) -> None:
        self.text, self.tree = text, parsed(text)
        self.nodes = list(ast.walk(self.tree))

    @cached_property
    def top_level(self) -> dict[str, int]:
        """The line of each name that the file's top level binds."""
        found, waiting = dict[str, int](), list[ast.AST](self.tree.body)
        for node in waiting:
            for name in names_bound_by(node):
                found.setdefault(name, getattr(node, "lineno", 1))
            is_a_scope = isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda)
            if not is_a_scope and not isinstance(node, ast.comprehension):
                waiting += ast.iter_child_nodes(node)
        return found

    @cached_property
    def field_names(self) -> list[str]:
        """The names of the fields that the file may ask. With `**fields`, any word in it may be."""
        keywords = [
            keyword.arg
            for node in self.nodes
            if isinstance(node, ast.Call) and _last_name(node.func) in ("ask", "turn")
            for keyword in node.keywords
        ]
        if None in keywords:
            keywords += (node.arg for node in self.nodes if isinstance(node, ast.keyword))
            texts = (node.value for node in self.nodes if isinstance(node, ast.Constant))
            keywords += (each for each in texts if isinstance(each, str) and each.isidentifier())
        return sorted({name for name in keywords if name} - {"of", "check", "final"})

    @cached_property
    def attributes_set(self) -> set[str]:
        nodes = (node for node in self.nodes if isinstance(node, ast.Attribute))
        return {node.attr for node in nodes if isinstance(node.ctx, ast.Store)}

    @cached_property
    def changing_lines(self) -> dict[str, int]:
        """For each name, the first line in a function that looks as if it changes that thing."""
        found: dict[str, int] = {}
        functions = (each for each in self.tree.body if isinstance(each, ast.FunctionDef))
        for node in (inner for function in functions for inner in ast.walk(function)):
            changed = _changed_by(node)
            while isinstance(changed, ast.Subscript):
                changed = changed.value
            if changed and (name := _last_name(changed)):
                key = name if isinstance(changed, ast.Name) else f"game.{name}"
                found[key] = min(changed.lineno, found.get(key, changed.lineno))
        return found

    @cached_property
    def uses_the_host(self) -> bool:
        return any(isinstance(node, ast.Attribute) and node.attr == "host" for node in self.nodes)

    @cached_property
    def lines_in_functions(self) -> tuple[int, ...]:
        """The line of each statement that a call can run."""
        functions = (node for node in self.nodes if isinstance(node, ast.FunctionDef))
        inner = (node for each in functions for part in each.body for node in ast.walk(part))
        statements = (node for node in inner if isinstance(node, ast.stmt))
        return tuple(sorted({each.lineno for each in statements if not is_docstring(each)}))


@lru_cache(maxsize=16)
def of(match_id: str, text: str) -> Source:
    """Parses a file, with a cache for each match, so that timing betrays no other match's file."""
    return Source(text)


def _changed_by(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Subscript(ctx=ast.Store()):
            return node.value
        case ast.Call(func=function, args=[first, *_]) if _last_name(function) == "shuffle":
            return first
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in _CHANGING_METHODS:
            return owner
    return None


def _last_name(node: ast.expr) -> str | None:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", None)
