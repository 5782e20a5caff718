"""What a file is told that it may use, against what the sandbox has."""

import ast
import importlib
from importlib.resources import files

import pytest

from atua_api import sandbox
from atua_engine.game.sandbox import Program
from atua_engine.games.sealed_orders.game_files import lacks, prelude, source


def runs(code):
    return sandbox.run(Program("", code, {}, 0, 2)).stop is None


def test_the_sandbox_has_every_built_in_that_a_file_may_use():
    assert [name for name in sorted(lacks.BUILTINS) if not runs(f"x = {name}")] == []


@pytest.mark.parametrize("module", lacks.MODULES)
def test_the_sandbox_has_every_name_of_a_module_that_a_file_may_use(module):
    real = importlib.import_module(module)
    public = getattr(real, "__all__", [name for name in dir(real) if name[0] != "_"])
    allowed = sorted(set(public) - set(lacks.MODULES[module].split()))
    assert [name for name in allowed if not runs(f"from {module} import {name}")] == []


@pytest.mark.parametrize("example", ["'a'", "[1]", "{1: 2}", "{1}", "(1,)"])
def test_the_sandbox_has_every_method_that_a_file_may_use(example):
    def is_missing(method):
        stop = sandbox.run(Program("", f"{example}.{method}()", {}, 0, 2)).stop
        return stop is not None and stop.error == "AttributeError"

    methods = {name for name in dir(ast.literal_eval(example)) if name[0] != "_"}
    assert sorted(filter(is_missing, methods - lacks.METHODS.keys())) == []


def test_an_editor_is_told_of_every_name_that_a_file_is_given():
    stubs = ast.parse((files("atua_api.cli") / "game_file.pyi").read_text("utf-8"))
    named = {getattr(node, "name", None) or node.target.id for node in stubs.body[1:] if
             isinstance(node, ast.FunctionDef | ast.ClassDef | ast.AnnAssign)}  # fmt: skip
    public = {name for name in named if name[0] != "_"}
    given, _ = lacks.names_of_the_prelude()
    assert public - {"Game", "Person"} == given


def test_the_prelude_guards_the_names_that_errors_suggest():
    # The prelude runs in the sandbox, where it can import neither list.
    guards = ast.parse((files(prelude) / "guards.py").read_text("utf-8"))
    [own] = (ast.literal_eval(node.value) for node in guards.body if isinstance(node, ast.Assign))
    assert own == {"_Game": " ".join(source.GAMES_OWN), "_Player": " ".join(source.PLAYERS_OWN)}
