"""Runs game files in pydantic-monty: a subset of Python, in worker processes of its own.

A program there can reach no file, network or environment. Only a match with a file imports this.
"""

import atexit
import os
import sys
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from pydantic_monty import (
    CollectStreams,
    Monty,
    MontyCrashedError,
    MontyError,
    MontyRuntimeError,
    MontySyntaxError,
    OSPolicy,
    ResourceLimits,
)

from atua_engine.game.sandbox import (
    MOST_BYTES,
    MOST_NESTED_CALLS,
    MOST_PRINTED,
    Files,
    Program,
    Ran,
    Stop,
)

MOST_WORKERS = 8
# A call has 2 seconds of its own running. On a busy machine that may take this long by the clock.
_SECONDS_BY_THE_CLOCK = 10
_NEVER = datetime(2000, 1, 1, tzinfo=UTC)
_NAME_OF_THE_CODE = "<python-input-1>"
_IN_THE_BUNDLE = Path(__file__).parents[1] / "bin/monty"
_starting = threading.Lock()


def files() -> Files:
    """Returns the means to run game files, for a command that has no store."""
    return Files(run, clock=time.monotonic)


def run(program: Program) -> Ran:
    """Runs a program in a fresh session, so that nothing of an earlier one is left in it."""
    limits = ResourceLimits(
        max_feed_duration_secs=program.seconds,
        max_memory=MOST_BYTES,
        # The prelude's own calls stand between the file's.
        max_recursion_depth=MOST_NESTED_CALLS + 10,
    )
    policy = OSPolicy(datetime=_NEVER, sleep="zero", random_start={"seed": program.seed})
    streams, output, stop = CollectStreams(max_bytes=MOST_PRINTED), None, None
    try:
        with _starting:
            pool = _pool(max(_SECONDS_BY_THE_CLOCK, 5 * program.seconds))
            prepared = _prepared(pool, program.prelude)
        with pool.checkout(limits=limits, os_policy=policy) as session:
            _lower_priority(session.worker_pid)
            session.load_session(prepared)
            output = session.feed_run(program.code, inputs=program.inputs, print_callback=streams)
    except MontyError as error:
        stop = _stop_of(error)
    printed = "".join(text for stream, text in streams.output if stream == "stdout")
    reported = "".join(text for stream, text in streams.output if stream == "stderr").split()
    return Ran(output, printed, [int(n) for n in reported if n.isdecimal() and len(n) < 6], stop)


@cache
def _pool(seconds_by_the_clock: float) -> Monty:
    pool = Monty(
        binary_path=_IN_THE_BUNDLE if _IN_THE_BUNDLE.is_file() else None,
        min_processes=0,
        max_processes=MOST_WORKERS,
        request_timeout=seconds_by_the_clock,
        execution_clock="cpu" if sys.platform == "linux" else "wall",
    ).__enter__()
    atexit.register(pool.__exit__)
    return pool


@cache
def _prepared(pool: Monty, prelude: str) -> bytes:
    """Returns the saved state of a sandbox session that has run the prelude, to start from."""
    # A session that loads it keeps the lower of these limits and its own.
    limits = ResourceLimits(max_recursion_depth=10 * MOST_NESTED_CALLS)
    with pool.checkout(limits=limits) as session:
        session.feed_run(prelude)
        return session.dump()


def _lower_priority(worker: int | None) -> None:
    """Gives a worker process the lowest priority, so that the server's own work goes first."""
    if worker and sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, worker, 19)


def _stop_of(error: MontyError) -> Stop:
    if not isinstance(error, MontyRuntimeError | MontySyntaxError):
        has_timed_out = isinstance(error, MontyCrashedError) and error.timed_out
        return Stop("time" if has_timed_out else "lost worker")
    name, message = type(error.exception()).__name__, error.display("msg")
    lines = [frame.line for frame in error.traceback() if frame.filename == _NAME_OF_THE_CODE]
    is_time_up = name == "TimeoutError" and "time limit exceeded" in message
    return Stop("time" if is_time_up else "error", name, message, lines[-1] if lines else None)
