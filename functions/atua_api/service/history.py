"""Reading a match's past, which belongs with a head only if that has not moved meanwhile."""

from collections.abc import Iterator

from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_api.store.matches import MatchHead
from atua_api.store.store import LostRace
from atua_api.store.table import Key
from atua_engine.errors import Refusal
from atua_engine.events import Viewer
from atua_engine.match import replay
from atua_engine.match.parts import read_stored
from atua_engine.match.records import RoundRecord, record_model
from atua_engine.match.replay import Export, Intervention
from atua_engine.match.state import BeforeClose
from atua_engine.model import Model


def before_last_close(runtime: Runtime, head: MatchHead) -> BeforeClose | None:
    before = runtime.store.get(Key(head.id, items.UNDO), BeforeClose, head.rules)
    _require_unchanged(runtime, head)
    return before


def closed_rounds(runtime: Runtime, head: MatchHead) -> list[RoundRecord]:
    return list(_closed_rounds(runtime, head))


def last_played(runtime: Runtime, head: MatchHead) -> int:
    """Gives the last round that closed and was played, or else the first."""
    match = head.match
    round = max(1, match.round - (match.ended_by != "rules"))
    return round if match.rules.words.was_played(what_stood(runtime, head, round)) else round - 1


def what_stood(runtime: Runtime, head: MatchHead, round: int) -> Model:
    """The record of a closed round, or of the open one."""
    match = head.match
    if stored := runtime.store.get(items.round_key(head.id, round), RoundRecord):
        return read_stored(match.rules, record_model(match.rules), stored.stood)
    _require_unchanged(runtime, head)
    if round != match.round:
        raise Refusal(
            "wrong_round", f"{match.rules.words.round_name.capitalize()} {round} has not begun."
        )
    return match.open_round


def export(runtime: Runtime, head: MatchHead, reader: Viewer) -> Export:
    notes = list(runtime.store.under(head.id, items.INTERVENTION, Intervention))
    return replay.export(head.match, _closed_rounds(runtime, head), notes, reader)


def _closed_rounds(runtime: Runtime, head: MatchHead) -> Iterator[RoundRecord]:
    match, count = head.match, 0
    match.require("finished")
    for record in runtime.store.under(match.id, items.ROUND, RoundRecord):
        count += 1
        yield record
    _require_unchanged(runtime, head)
    if count != match.round - (match.ended_by == "host"):
        raise LostRace  # The last commit is still landing.


def _require_unchanged(runtime: Runtime, head: MatchHead) -> None:
    stored = runtime.store.item(head.key)
    if stored is None or stored.version != head.version:
        raise LostRace
