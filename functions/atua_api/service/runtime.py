"""All that the service needs from the world. `bootstrap` wires it, and tests replace parts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from random import Random, SystemRandom
from typing import Protocol

from atua_api.service.vault import Vault
from atua_api.store.matches import Matches
from atua_api.store.store import Store
from atua_api.store.table import Key


class Queue(Protocol):
    def send(self, jobs: Sequence[Key], delay: int = 0, *, slow: bool = False) -> None:
        """Has a worker look at each of these items, at least once. Slow work holds up no other."""


def utc_now() -> datetime:
    return datetime.now(UTC)


@dataclass
class Runtime:
    store: Store
    vault: Vault
    queue: Queue
    streamed: bool
    """Whether the table's stream announces new log entries."""
    allow_private_webhooks: bool = False
    now: Callable[[], datetime] = utc_now
    rng: Random = field(default_factory=SystemRandom)

    @cached_property
    def matches(self) -> Matches:
        return Matches(self.store, streamed=self.streamed)

    def new_id(self, prefix: str) -> str:
        return f"{prefix}_{self.rng.getrandbits(96):024x}"
