"""All that a caller can ask for. Each operation is declared in one place: see `declaring`."""

from functools import cache
from importlib import import_module

from atua_api.operations.declaring import Operation

# The contract lists operations in this order, and a briefing its controls.
_MODULES = (
    *("play", "hosting", "ending", "seats", "seasons", "members", "hosts", "tokens", "matches"),
    *("links", "invitations", "claims", "practice", "push", "games", "webhooks", "inboxes"),
)


@cache
def every() -> list[Operation]:
    """Returns all operations. They are imported late, since most cold starts need only `play`."""
    return [operation for name in _MODULES for operation in declared_in(name)]


def declared_in(module: str) -> list[Operation]:
    operations: list[Operation] = import_module(f"{__name__}.{module}").routes.operations
    return operations
