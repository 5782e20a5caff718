"""Keeps the commands of one stream in line, so that they do not race while they wait for a sync."""

import asyncio
from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from atua_api.local.turns import Turns

# The line only saves work. After this long a command goes ahead anyway, and may lose a race.
_PATIENCE = 1


class Lines:
    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._lines: dict[Hashable, deque[asyncio.Future[None]]] = {}

    @contextmanager
    def one_at_a_time(self, name: Hashable) -> Iterator[bool]:
        """Waits for those who are ahead in the line of this name. Yields whether there were any."""
        loop = asyncio.get_running_loop()
        line, turn = self._lines.setdefault(name, deque()), loop.create_future()
        line.append(turn)
        try:
            if must_wait := len(line) > 1:
                loop.call_later(_PATIENCE, _let_go, turn)
                self._turns.wait_for(turn)
            yield must_wait
        finally:
            was_first = line[0] is turn
            line.remove(turn)
            if not line:
                del self._lines[name]
            elif was_first:
                _let_go(line[0])


def _let_go(turn: "asyncio.Future[None]") -> None:
    if not turn.done():
        turn.set_result(None)
