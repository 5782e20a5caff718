"""Work in the engine gives way without asking, and other work is never interrupted."""

import asyncio
import signal
import time

import pytest

from atua_api.local.preemption import Preemption
from atua_api.local.turns import Turns
from tests.support import ROOT

WAIT = """
def wait_for(served, seconds):
    until = time.monotonic() + seconds
    while not served and time.monotonic() < until:
        pass
    return bool(served)

def call(function, *arguments):
    return function(*arguments)
"""


def module(name):
    names = {"__name__": name, "time": time}
    exec(WAIT, names)
    return names


def is_interrupted(work):
    """Gives whether a second caller is served while the first one's work is running."""
    usual, turns, served = signal.getsignal(signal.SIGALRM), Turns(), []
    turns.interrupt_after = Preemption(turns.give_way).after

    async def run():
        first = turns.take("first", lambda: work(served))
        await turns.take("second", lambda: served.append(True))
        return await first

    try:
        return asyncio.run(run())
    finally:
        signal.signal(signal.SIGALRM, usual)


def test_a_loop_in_the_engine_gives_way_by_itself():
    assert is_interrupted(lambda served: module("atua_engine.new")["wait_for"](served, 20))


@pytest.mark.parametrize(
    ("outer", "inner"),
    [("atua_engine.new", "atua_api.store.sqlite"), ("importlib._bootstrap", "atua_engine.new")],
)
def test_neither_the_store_nor_an_import_is_interrupted(outer, inner):
    call, wait_for = module(outer)["call"], module(inner)["wait_for"]
    assert not is_interrupted(lambda served: call(wait_for, served, 0.05))


WITH_A_LOCK = [
    ".".join(path.relative_to(ROOT / "functions").with_suffix("").parts)
    for path in sorted((ROOT / "functions").rglob("*.py"))
    if "Lock()" in path.read_text("utf-8") and "testing" not in path.parts
]


@pytest.mark.parametrize("outer", WITH_A_LOCK)
def test_nothing_is_interrupted_below_a_module_that_has_a_lock(outer):
    call, wait_for = module(outer)["call"], module("atua_engine.new")["wait_for"]
    assert not is_interrupted(lambda served: call(wait_for, served, 0.05))
