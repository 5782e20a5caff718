"""Reading a match's past, which belongs with a head only if that has not moved meanwhile."""

from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_api.store.matches import MatchHead
from atua_api.store.store import LostRace
from atua_api.store.table import Key
from atua_engine.errors import Refusal
from atua_engine.match import replay
from atua_engine.match.records import RoundRecord, record_model
from atua_engine.match.replay import Export, Intervention
from atua_engine.match.state import BeforeClose
from atua_engine.model import Model


def before_last_close(runtime: Runtime, head: MatchHead) -> BeforeClose | None:
    before = runtime.store.get(Key(head.id, items.UNDO), BeforeClose, head.rules)
    _require_unchanged(runtime, head)
    return before


def closed_rounds(runtime: Runtime, head: MatchHead) -> list[RoundRecord]:
    match = head.match
    match.require("finished")
    records = list(runtime.store.under(match.id, items.ROUND, RoundRecord))
    _require_unchanged(runtime, head)
    if len(records) != match.round - (match.ended_by == "host"):
        raise LostRace  # The last commit is still landing.
    return records


def what_stood(runtime: Runtime, head: MatchHead, round: int) -> Model:
    """The record of a closed round, or of the open one."""
    match = head.match
    if stored := runtime.store.get(items.round_key(head.id, round), RoundRecord):
        return record_model(match.rules).model_validate(stored.stood)
    _require_unchanged(runtime, head)
    if round != match.round:
        raise Refusal(
            "wrong_round", f"{match.rules.words.round_name.capitalize()} {round} has not begun."
        )
    return match.open_round


def export(runtime: Runtime, head: MatchHead) -> Export:
    notes = list(runtime.store.under(head.id, items.INTERVENTION, Intervention))
    return replay.export(head.match, closed_rounds(runtime, head), notes)


def _require_unchanged(runtime: Runtime, head: MatchHead) -> None:
    stored = runtime.store.item(head.key)
    if stored is None or stored.version != head.version:
        raise LostRace
