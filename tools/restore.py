"""Puts a stack's table back to an earlier moment: `make restore AT=2027-01-05T19:00:00Z`.

DynamoDB restores only into a new table, which the stack's functions, roles and stream do not know,
so that copy's items are written back. The stack is in maintenance meanwhile, and leaves it only
with a table that is whole: either untouched or restored. Running this again goes on from where an
interrupted run stopped.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from atua_api import aws
from atua_api.store.dynamodb import DynamoTable
from atua_api.store.items import ERASURE, HEAD, LOG, SEASON_MATCH, Pointer
from atua_api.store.matches import MatchHead
from atua_api.store.retries import Timer
from atua_api.store.seasons import SeasonHead
from atua_api.store.store import Store
from atua_api.store.table import Key
from tools.stack import FOR_A_DAY, Stack


class NotRestorable(Exception):
    """Found before anything was written."""


def restore(stack_name: str, moment: datetime) -> int:
    """Returns the number of items."""
    dynamodb: Any = boto3.resource("dynamodb", aws.region())
    stack = Stack(stack_name)
    table = dynamodb.Table(stack.outputs["TableName"])
    copy = dynamodb.Table(f"{table.name}-{moment.astimezone(UTC):%Y%m%dT%H%M%S}")
    # If it is, an earlier run may have written part of a copy, so only a whole restore ends that.
    was_in_maintenance = stack.in_maintenance
    stack.set_maintenance(True)
    try:
        _make_copy(table, copy, moment)
        kept = _whole(copy)
    except (NotRestorable, ClientError):
        with suppress(ClientError):
            copy.delete()
        stack.set_maintenance(was_in_maintenance)
        raise
    _write_back(copy, table, kept)
    stack.set_maintenance(False)
    copy.delete()
    return len(kept)


def _make_copy(table: Any, copy: Any, moment: datetime) -> None:
    client = table.meta.client
    print(f"Restoring into {copy.name}. This takes 20 minutes or more.", flush=True)
    errors = client.exceptions
    with suppress(errors.TableAlreadyExistsException, errors.TableInUseException):
        client.restore_table_to_point_in_time(
            SourceTableName=table.name, TargetTableName=copy.name, RestoreDateTime=moment
        )
    client.get_waiter("table_exists").wait(TableName=copy.name, WaiterConfig=FOR_A_DAY)


def _whole(copy: Any) -> set[Key]:
    """The copy's keys. A restore to a point in time can cut a transaction in two."""
    keys, heads, logged = set(), {}, Counter[str]()
    for item in _items(copy, ProjectionExpression="pk, sk, version"):
        keys.add(Key(item["pk"], item["sk"]))
        if item["sk"] == HEAD:
            heads[item["pk"]] = item["version"]
        elif item["sk"].startswith(LOG):
            logged[item["pk"]] += 1
    if not keys:
        raise NotRestorable("The table was empty at that moment.")
    for match_id in heads.keys() | logged.keys():
        being_erased = Key(match_id, ERASURE) in keys and match_id not in heads
        if heads.get(match_id) != logged[match_id] and not being_erased:
            raise NotRestorable(f"That moment is in the middle of a write to {match_id}.")
    _require_seasons_to_agree(copy.name, set(heads))
    return keys


def _require_seasons_to_agree(table_name: str, streams: set[str]) -> None:
    """With their matches, which they change together with. Otherwise one might pay twice."""
    store = Store(DynamoTable(aws.new_client("dynamodb"), table_name), Timer())
    for season_id in (id for id in streams if id.startswith(SeasonHead.prefix)):
        season = store.get(Key(season_id, HEAD), SeasonHead)
        listed = {m.id: (m.status, m.settled) for m in season.season.matches} if season else {}
        pointers = store.under(season_id, SEASON_MATCH, Pointer)
        heads = (store.get(Key(pointer.stream_id, HEAD), MatchHead) for pointer in pointers)
        if listed != {head.id: (head.match.status, head.match.settled) for head in heads if head}:
            raise NotRestorable(f"That moment is in the middle of a write to {season_id}.")


def _write_back(copy: Any, table: Any, kept: set[Key]) -> None:
    # The batch writer sends again whatever a batch leaves unprocessed.
    with table.batch_writer() as writer:
        for item in _items(copy):
            writer.put_item(item)
    with table.batch_writer() as writer:
        for key in _items(table, ProjectionExpression="pk, sk"):
            if (key["pk"], key["sk"]) not in kept:
                writer.delete_item(key)


def _items(table: Any, **options: str) -> Iterator[dict[str, Any]]:
    scan = table.meta.client.get_paginator("scan")
    for page in scan.paginate(TableName=table.name, ConsistentRead=True, **options):
        yield from page["Items"]


def main(stack_name: str, typed: str = "") -> None:
    moment = None
    with suppress(ValueError):
        moment = datetime.fromisoformat(typed)
    if moment is None or moment.tzinfo is None:
        sys.exit("Give the moment with its offset: make restore AT=2027-01-05T19:00:00Z")
    try:
        print(f"Restored {restore(stack_name, moment)} items.")
    except NotRestorable as fault:
        sys.exit(f"{fault} Nothing was written. Choose another moment.")
    except (BotoCoreError, ClientError) as error:
        sys.exit(f"The restore is not done: {error}\nRun it again, and it goes on from there.")


if __name__ == "__main__":
    main(*sys.argv[1:])
