"""Rewrites a game file for the sandbox. The functions that it calls are in `prelude.guards`."""

import ast
from functools import lru_cache
from typing import Any, NamedTuple

from atua_engine.games.sealed_orders.game_files import source
from atua_engine.games.sealed_orders.game_files.source import Source

_BUILT_IN_TYPES = {"str": str, "list": list, "dict": dict, "set": set}
_BUILT_IN_METHODS = {"most_common", *dir(str), *dir(list), *dir(dict), *dir(set)}


class Rewritten(NamedTuple):
    code: str
    lines: dict[int, int]
    """The file's own line for each line of `code`."""


@lru_cache(maxsize=32)
def rewritten(file: Source, reports_every_line: bool) -> Rewritten:
    tree = _Rewriter(file, reports_every_line).visit(source.parsed(file.text))
    code = ast.unparse(ast.fix_missing_locations(tree))
    lines: dict[int, int] = {}
    for old, new in zip(_statements(tree), _statements(ast.parse(code)), strict=True):
        lines |= dict.fromkeys(range(new.lineno, (new.end_lineno or 0) + 1), old.lineno)
    return Rewritten(f"{code}\n_serve(_request, locals())", lines)


def _statements(tree: ast.AST) -> list[ast.stmt]:
    """Returns the statements, each before those inside it."""
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]


def _call(function: str, *arguments: ast.expr | str | int) -> ast.Call:
    nodes = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
    return ast.Call(ast.Name(function, ast.Load()), nodes, [])


class _Rewriter(ast.NodeTransformer):
    def __init__(self, file: Source, reports_every_line: bool) -> None:
        self._reported = set(file.lines_in_functions if reports_every_line else ())
        self._random_names = {
            alias.asname or alias.name
            for node in file.nodes
            if isinstance(node, ast.Import | ast.ImportFrom)
            for alias in node.names
            if getattr(node, "module", alias.name) == "random"
        }

    def visit(self, node: ast.AST) -> Any:
        new = super().visit(node)
        if isinstance(node, ast.stmt) and node.lineno in self._reported:
            return [ast.copy_location(ast.Expr(_call("_reached", node.lineno)), node), new]
        return new

    def visit_While(self, node: ast.While) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(_call("_lap", node.lineno)), node))
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        is_a_draw = node.id in self._random_names and isinstance(node.ctx, ast.Load)
        return _call("_drawing", node) if is_a_draw else node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node  # A pattern can hold no call.

    def visit_Call(self, node: ast.Call) -> ast.AST:
        function = node.func
        if not isinstance(function, ast.Attribute) or _is_of_a_type(function):
            self.generic_visit(node)
        else:
            node.func = function.value
            self.generic_visit(node)
            has_effect = function.attr in source.GAMES_METHODS
            function.value = _call("_at_line", node.func, node.lineno) if has_effect else node.func
            node.func = function
        match node:
            case ast.Call(func=ast.Name(id="setattr")):
                return _call("_setattr", node.lineno, *node.args)
            case ast.Call(func=ast.Name(id="next"), args=[ast.Call() as first, *_]):
                node.args[0] = _call("iter", first)  # `enumerate` and its like give lists here.
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        self.generic_visit(node)
        return _call("iter", ast.ListComp(node.elt, node.generators))

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store):
            node.value = _call("_setting", node.value, node.attr, node.lineno)
        elif node.attr in _BUILT_IN_METHODS:
            calling = f"lambda owner, *given, **named: owner.{node.attr}(*given, **named)"
            return _call("_member", node.value, node.attr, ast.parse(calling, mode="eval").body)
        return node


def _is_of_a_type(method: ast.Attribute) -> bool:
    """Returns whether this is a call such as `str.lower(text)`."""
    return getattr(method.value, "id", "") in _BUILT_IN_TYPES and method.attr != "fromkeys"
