"""The commands that need a match's past."""

from atua_api.service.access import Visit
from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_api.store.items import Undo
from atua_api.store.store import LostRace
from atua_api.store.table import Key
from atua_engine import replay, rounds
from atua_engine.match import RoundRecord, Step
from atua_engine.replay import Export, Intervention


def reopen(runtime: Runtime, visit: Visit, round: int, reason: str) -> Step:
    undo = runtime.store.get(Key(visit.match.id, items.UNDO), Undo)
    _require_unchanged(runtime, visit)
    before = undo and undo.state
    return rounds.reopen(visit.match, round, reason, before, visit.now, blind=visit.viewer.blind)


def reveal(runtime: Runtime, visit: Visit) -> Step:
    return replay.reveal(visit.match, _records(runtime, visit))


def export(runtime: Runtime, visit: Visit) -> Export:
    notes = list(runtime.store.under(visit.match.id, items.INTERVENTION, Intervention))
    return replay.export(visit.match, _records(runtime, visit), notes)


def _records(runtime: Runtime, visit: Visit) -> list[RoundRecord]:
    match = visit.match
    match.require("finished")
    records = list(runtime.store.under(match.id, items.ROUND, RoundRecord))
    _require_unchanged(runtime, visit)
    if len(records) != match.round - (match.ended_by == "host"):
        raise LostRace  # The last commit is still landing.
    return records


def _require_unchanged(runtime: Runtime, visit: Visit) -> None:
    """What was read after the head belongs with it only if the head has not moved since."""
    head = runtime.store.item(visit.head.key)
    if head is None or head.version != visit.head.version:
        raise LostRace
