"""Reading a match's past rounds. A read raises `LostRace` if the match changes meanwhile."""

from collections.abc import Iterator

from atua_api.service.visits import Snapshot
from atua_api.store import items
from atua_api.store.store import LostRace
from atua_engine.errors import Code, Refusal
from atua_engine.match.parts import read_stored
from atua_engine.match.records import Intervention, RoundRecord, outcome_model, record_model
from atua_engine.match.step import BeforeClose
from atua_engine.model import Model


def before_last_close(stream: Snapshot) -> BeforeClose | None:
    head, close = stream.head, stream.match.undoable
    where = items.undo_key(head.id, unplayed=bool(close and close.unplayed))
    before = stream.runtime.store.get(where, BeforeClose, head.rules)
    _require_unchanged(stream)
    return before


def last_played(stream: Snapshot) -> int:
    """Returns the last round that closed and was played, or else the first."""
    match = stream.match
    round = max(1, match.round - (match.ending.by != "rules"))
    record, _ = record_of_round(stream, round)
    return round if match.rules.words.was_played(record) else round - 1


def record_of_round(stream: Snapshot, round: int) -> tuple[Model, Model | None]:
    """Returns the record of a round, and its outcome unless it is still open."""
    match, rules = stream.match, stream.match.rules
    if stored := stream.runtime.store.get(items.round_key(match.id, round), RoundRecord):
        outcome = read_stored(rules, outcome_model(rules), stored.outcome)
        return read_stored(rules, record_model(rules), stored.record), outcome
    _require_unchanged(stream)
    if round != match.round:
        word = match.rules.words.round_name.capitalize()
        raise Refusal(Code.WRONG_ROUND, f"{word} {round} has not begun.")
    return match.open_round, None


def interventions(stream: Snapshot) -> list[Intervention]:
    return list(stream.runtime.store.under(stream.head.id, items.INTERVENTION, Intervention))


def closed_rounds(stream: Snapshot) -> Iterator[RoundRecord]:
    match, count = stream.match, 0
    match.require("finished")
    for record in stream.runtime.store.under(match.id, items.ROUND, RoundRecord):
        count += 1
        yield record
    _require_unchanged(stream)
    if count != match.round - (match.ending.by == "host"):
        raise LostRace  # The last commit is still landing.


def _require_unchanged(stream: Snapshot) -> None:
    stored = stream.runtime.store.item(stream.head.key)
    if stored is None or stored.version != stream.head.version:
        raise LostRace
