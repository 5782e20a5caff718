"""The Lambda entry points. `atua serve` calls the same ones."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pauses garbage collection for imports, which make no garbage, to speed up a cold start."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # All that they made stays, so no later collection need search it.
        gc.enable()
