"""Sharing the server's memory: past a limit, whoever holds the most loses a connection."""

from typing import Protocol

from atua_api.local.turns import Account

MOST_FOR_A_CALLER, MOST_IN_ALL = 32 * 2**20, 128 * 2**20


class Holder(Protocol):
    def abort(self) -> None: ...


class Memory:
    """Counts the bytes that each connection holds: its unread input and its unsent answers."""

    def __init__(self) -> None:
        self._held: dict[Account, dict[Holder, int]] = {}
        self._sums: dict[Account, int] = {}
        self._callers: dict[Holder, Account] = {}
        self._total = 0

    def note(self, connection: Holder, caller: Account, held: int) -> None:
        self.forget(connection)
        self._callers[connection] = caller
        self._held.setdefault(caller, {})[connection] = held
        self._sums[caller] = self._sums.get(caller, 0) + held
        self._total += held
        while self._sums.get(caller, 0) > MOST_FOR_A_CALLER:
            self._cut_largest_of(caller)
        while self._total > MOST_IN_ALL:
            self._cut_largest_of(max(self._sums, key=self._sums.__getitem__))

    def forget(self, connection: Holder) -> None:
        if connection not in self._callers:
            return
        caller = self._callers.pop(connection)
        held = self._held[caller].pop(connection)
        self._sums[caller] -= held
        self._total -= held
        if not self._held[caller]:
            del self._held[caller], self._sums[caller]

    def _cut_largest_of(self, caller: Account) -> None:
        connections = self._held[caller]
        largest = max(connections, key=connections.__getitem__)
        self.forget(largest)
        largest.abort()
