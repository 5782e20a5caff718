"""Trying again: with jitter, and bounded by time, not by count."""

import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

_SHORTEST_WINDOW = 0.02
_LONGEST_WINDOW = 2.0


@dataclass(frozen=True)
class Timer:
    """Tests replace it, so that waiting costs them nothing."""

    sleep: Callable[[float], None] = time.sleep
    monotonic: Callable[[], float] = time.monotonic

    def attempts(self, seconds: float) -> Iterator[None]:
        """Yields once for each attempt, until the time is up."""
        started = self.monotonic()
        yield
        # Rivals get through at one commit each, so the wait is measured in attempts. It widens
        # fast, because a whole room answers at once and each early return spoils another's try.
        window = max(_SHORTEST_WINDOW, min(self.monotonic() - started, 0.05) * 2)
        while (left := started + seconds - self.monotonic()) > 0:
            window = min(window * 4, _LONGEST_WINDOW)
            self.sleep(min(random.uniform(0, window), left))
            yield
