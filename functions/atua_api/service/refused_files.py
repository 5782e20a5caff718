"""A daily limit on game files that are refused, since each takes a trial and stores nothing."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from atua_api.service import allowances
from atua_api.service.runtime import Runtime
from atua_api.store.store import LostRace
from atua_api.store.table import Put
from atua_engine.game.sandbox import BadGameFile

REFUSED_IN_A_DAY = 200


def brings_a_file(body: object) -> bool:
    """Returns whether a request's body has a game file or its options, and so starts a trial."""
    if not isinstance(body, dict):
        return False
    inner = (body.get("settings"), body.get("action"))
    return "file" in body or "options" in body or any(map(brings_a_file, inner))


@contextmanager
def counting(runtime: Runtime, *caller: str) -> Iterator[None]:
    """Refuses a caller who is at the limit, and else counts their file if it is refused."""
    counted = f"refused files#{runtime.vault.keyed_hash('refused files', *caller)}"

    refusal = f"{REFUSED_IN_A_DAY} of your game files were refused today. Use `atua try` meanwhile."

    def one_more() -> Put:
        return allowances.use_one(runtime.store, counted, REFUSED_IN_A_DAY, runtime.now(), refusal)

    one_more()
    try:
        yield
    except BadGameFile:
        with suppress(LostRace):
            runtime.store.commit([one_more()])
        raise
