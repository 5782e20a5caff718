"""The table made dependable: typed reads that retry, and commits whose outcome is known."""

import json
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from atua_api.store import format_2, items
from atua_api.store.format_1 import bodies
from atua_api.store.retries import PlaceInLine, Timer
from atua_api.store.table import (
    ABSENT,
    FORMAT,
    FULL_PAGE,
    Broken,
    ConditionFailed,
    Contended,
    Item,
    Key,
    NoAnswer,
    Put,
    Table,
    TableError,
    Write,
)
from atua_engine.game import AnyGame
from atua_engine.model import Model

M = TypeVar("M", bound=Model)
T = TypeVar("T")

# These sort before and after every character that a sort key holds.
START, END = "!", "~"
_PAGE = 200


class LostRace(Exception):
    """Somebody else wrote first, and nothing of ours was written. Read again and start over."""


class OutOfTime(TableError):
    """The table stayed busy or away for longer than a request can wait."""


class UnknownFormat(Broken):
    """A newer version of Atua wrote this item."""


class Versioned(NamedTuple, Generic[M]):
    value: M
    version: int


def milliseconds(moment: datetime | None) -> int | None:
    """Returns milliseconds since 1970, rounded up so that nothing is found due before its time."""
    return None if moment is None else -(-round(moment.timestamp() * 1e6) // 1000)


def parse(item: Item, model: type[M], rules: AnyGame | None = None) -> M:
    """Parses an item of any known format. `rules` is the game, if the item holds a game's data."""
    if item.format > FORMAT:
        raise UnknownFormat(
            f"the stored data has format {item.format}, and this version of Atua reads formats"
            f" up to {FORMAT}; upgrade Atua"
        )
    if item.format < 3 and item.key.sk == items.RECEIPT:  # Its fingerprint was made another way.
        return model.model_validate(json.loads(item.body) | {"fingerprint": None})
    if item.format == 1:
        return model.model_validate(bodies.upgraded(item, rules), context=rules)
    if item.format == 2 and item.key.sk == items.HEAD:
        return model.model_validate(format_2.upgraded_head(json.loads(item.body)))
    return model.model_validate_json(item.body, context=rules)


def put(key: Key, value: Model) -> Put:
    return Put(Item(key, value.stored()))


def replacing(key: Key, value: Model, version: int, due: datetime | None = None) -> Put:
    """Returns a write that needs the item to be still at `version`, which may be `ABSENT`."""
    return Put(Item(key, value.stored(), version + 1, milliseconds(due)), expect=version)


def at_once(key: Key, version: int = 1) -> Put:
    """Returns the write of an empty item that is due at once, whatever the clocks say."""
    return Put(Item(key, "{}", version, due=0))


class Store:
    def __init__(self, table: Table, timer: Timer) -> None:
        self.table = table
        self.timer = timer

    def item(self, key: Key) -> Item | None:
        self.timer.give_way()
        return self._retry_faults(partial(self.table.get, key))

    def get(self, key: Key, model: type[M], rules: AnyGame | None = None) -> M | None:
        item = self.item(key)
        return parse(item, model, rules) if item else None

    def versioned(self, key: Key, default: M) -> Versioned[M]:
        item = self.item(key)
        if item is None:
            return Versioned(default, ABSENT)
        return Versioned(parse(item, type(default)), item.version)

    def scan(
        self,
        pk: str,
        first: str = START,
        last: str = END,
        *,
        reverse: bool = False,
        expected: int = _PAGE,
    ) -> Iterator[Item]:
        """Yields a range of one partition, and reads it only as far as it is consumed.

        `expected` is how many items the caller will probably want.
        """
        seen, limit = None, min(max(expected, 2), _PAGE)
        while True:
            page = self._retry_faults(
                partial(self.table.query, pk, first, last, limit=limit, reverse=reverse)
            )
            for item in page:
                if item.key.sk != seen:
                    yield item
                    self.timer.give_way()
            is_full = len(page) > 1 and sum(len(item.body) for item in page) >= FULL_PAGE
            if len(page) < limit and not is_full:
                return
            seen, limit = page[-1].key.sk, min(4 * limit, _PAGE)
            first, last = (first, seen) if reverse else (seen, last)

    def under(self, pk: str, prefix: str, model: type[M]) -> Iterator[M]:
        return (parse(item, model) for item in self.scan(pk, prefix, prefix + END))

    def commit(self, writes: Sequence[Write], landed: Callable[[], bool] | None = None) -> None:
        """Returns once the writes have landed, or raises `LostRace` if they never can.

        After a lost answer the same writes are sent again. Their conditions let at most one
        attempt land, and `landed` tells whether it was ours that did.
        """
        in_doubt = False

        def send() -> None:
            nonlocal in_doubt
            try:
                self.table.transact(writes)
            except NoAnswer:
                in_doubt = True
                raise
            except Contended:
                # When in doubt, the obstacle may be our own earlier attempt: keep asking.
                if in_doubt:
                    raise
                raise LostRace from None
            except ConditionFailed:
                if not (in_doubt and landed and landed()):
                    raise LostRace from None

        self._retry_faults(send)

    def write(self, writes: Sequence[Write]) -> None:
        """Sends writes that have no conditions, and so are safe to repeat."""
        self._retry_faults(partial(self.table.transact, writes))

    def retry_races(self, attempt: Callable[[], T], place: PlaceInLine | None = None) -> T:
        """Runs a read, a decision and a commit, again and again until it loses no race."""
        return self._retry(attempt, self.timer.attempts(12, place), LostRace)

    def _retry_faults(self, call: Callable[[], T]) -> T:
        return self._retry(call, self.timer.attempts(4), Contended, NoAnswer)

    def _retry(
        self, attempt: Callable[[], T], attempts: Iterator[None], *passing: type[Exception]
    ) -> T:
        last = None
        for _ in attempts:
            try:
                return attempt()
            except passing as error:
                last = error
        raise OutOfTime(str(last) or "other writes kept coming first")
