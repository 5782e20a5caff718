"""What a 14-day match of nine, each polling hourly, costs on AWS: counted use at list prices."""

import io
import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from atua_api.cli.client import Client
from atua_api.handlers import changes, queue, sweep
from atua_api.local import gateway
from atua_api.store import items
from atua_api.store.sqlite import SqliteTable
from atua_api.store.table import Item, Key, Put, Write
from atua_api.telemetry import logger
from tools.bench.rig import STONE, Figure, Rig, discard_logs

# US dollars in us-east-1, with no free tier.
PRICES = {
    "API requests": 1.00 / 1e6,
    "invocations": 0.20 / 1e6,
    "GB-seconds": 0.0000133334,
    "read units": 0.125 / 1e6,
    "write units": 0.625 / 1e6,
    "SQS requests": 0.40 / 1e6,
    "log bytes": 0.50 / 2**30,
}
# These cannot be counted without AWS, so they are assumed.
_MEMORY_GB = 0.5
_BILLED_SECONDS = {"invocation": 0.005, "read": 0.005, "commit": 0.02}
_LAMBDAS_OWN_LOG_BYTES, _ACCESS_LOG_BYTES = 350, 90


class _Metered(SqliteTable):
    """Counts capacity units by DynamoDB's rules."""

    def __init__(self, used: Counter[str]) -> None:
        super().__init__(Path(":memory:"))
        self.used: Any = used
        self.new_log_entries: list[Key] = []

    def _read(self, found: Sequence[Item | None]) -> None:
        self.used["read units"] += math.ceil(max(1, sum(map(_size, found))) / 4096)
        self.used["GB-seconds"] += _MEMORY_GB * _BILLED_SECONDS["read"]

    def get(self, key: Key) -> Item | None:
        self._read([item := super().get(key)])
        return item

    def query(self, *arguments: Any, **options: Any) -> list[Item]:
        self._read(found := super().query(*arguments, **options))
        return found

    def transact(self, writes: Sequence[Write]) -> None:
        self.used["GB-seconds"] += _MEMORY_GB * _BILLED_SECONDS["commit"]
        for write in writes:
            old, new = super().get(write.key), write.item if isinstance(write, Put) else None
            self.used["write units"] += 2 * math.ceil(max(1, _size(old), _size(new)) / 1024)
            dues = {item.due if item else None for item in (old, new)}
            self.used["write units"] += len(dues - {None}) if len(dues) > 1 else 0  # The index.
            if write.key.sk.startswith(items.LOG):
                self.new_log_entries.append(write.key)
        super().transact(writes)


def _size(item: Item | None) -> int:
    return len(item.body.encode()) + len("".join(item.key)) + 60 if item else 0


def measure(scratch: Path) -> Iterator[Figure]:
    for polled in ("", "/events"):
        used = _play(polled)
        cents = {what: 100 * used[what] * price for what, price in PRICES.items()}
        detail = ", ".join(f"{used[what]:,.0f} {what} {cents[what]:.2f}" for what in cents)
        name = f"A match on AWS, polling the {'feed' if polled else 'view'}"
        yield Figure(name, sum(cents.values()), "cents", detail, 1)


def _play(polled: str) -> Counter[str]:
    used: Counter[str] = Counter()
    rig, log, context = Rig(table := _Metered(used)), io.StringIO(), gateway.LocalContext()
    handler: Any = logger.registered_handler
    handler.setStream(log)

    def counted(*request: Any) -> tuple[int, bytes]:
        used.update({"API requests": 1, "invocations": 1, "log bytes": _ACCESS_LOG_BYTES})
        return gateway.in_process(*request)

    match = rig.started(STONE, 9)
    used.update({"API requests": 2, "invocations": 2})
    client, cursors, seats = Client(counted), dict.fromkeys(match.tokens, ""), list(match.tokens)
    for hour in range(14 * 24):
        day = hour // 24 + 1
        for player, neighbour in zip(seats, seats[1:] + seats[:1], strict=True):
            token = match.tokens[player]
            page = client.call("GET", f"{match.path}{polled}?after={cursors[player]}", token)
            cursors[player] = page.get("next_cursor", "")
            if hour % 24 == 2 * seats.index(player) + 4:
                swap = {"type": "swap", "target": neighbour}
                order = swap if day % 2 else {"type": "destroy_own", "prefer": "undesirable"}
                action = {"type": "submit_orders", "round": day, "orders": [order]}
                client.call("POST", f"{match.path}/actions", token, action)
        rig.now += timedelta(hours=1)
        sweep.handler({}, context)  # The sweep runs anyway, so it belongs to the idle cost.
        while rig.jobs:
            used.update({"invocations": 1, "SQS requests": 3})
            record = {"messageId": "1", "body": json.dumps(rig.jobs.pop().key)}
            queue.handler({"Records": [record]}, context)
        while table.new_log_entries:
            used["invocations"] += 1
            change = {"Keys": {"pk": {"S": table.new_log_entries.pop().pk}}, "SequenceNumber": "1"}
            changes.handler({"Records": [{"dynamodb": change}]}, context)
    final = match.host("GET")
    assert (final["status"], final["round"]) == ("finished", 14)
    discard_logs()
    table.used["GB-seconds"] += used["invocations"] * _MEMORY_GB * _BILLED_SECONDS["invocation"]
    used["log bytes"] += len(log.getvalue()) + used["invocations"] * _LAMBDAS_OWN_LOG_BYTES
    return used
