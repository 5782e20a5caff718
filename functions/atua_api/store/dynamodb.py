"""The table on DynamoDB.

An item holds 400 KB, which the limits of one match can pass together. So a long body is compressed,
and one that is still too long is written beforehand, in parts. Its item then only names them.
"""

import secrets
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from botocore.exceptions import BotoCoreError, ClientError, HTTPClientError
from botocore.exceptions import ConnectionError as ConnectionFailed

from atua_api.store.table import (
    ABSENT,
    Broken,
    ConditionFailed,
    Contended,
    Item,
    Key,
    NoAnswer,
    Put,
    TableError,
    Write,
)

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

DUE_INDEX = "due"
_COMPRESS_ABOVE = 16_000
# A transaction holds 4 MB, and can have a season with ten matches in it.
_PART_BYTES = 340_000
# This sorts after every other kind of item, so an erasure removes an item before its parts.
_PARTS = "z-parts#"
_THROTTLED = {
    "ProvisionedThroughputExceededException",
    "RequestLimitExceeded",
    "ThrottlingException",
}
_PASSING_REASONS = {"TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded"}


class DynamoTable:
    """The client must not retry, so that each error describes exactly one attempt."""

    def __init__(self, client: "DynamoDBClient", name: str) -> None:
        self._client = client
        self._name = name

    def get(self, key: Key) -> Item | None:
        found = _call(
            self._client.get_item, TableName=self._name, Key=_key(key), ConsistentRead=True
        )
        return self._item(found["Item"]) if "Item" in found else None

    def query(
        self, pk: str, first: str, last: str, *, limit: int, reverse: bool = False
    ) -> list[Item]:
        rows = self._range(pk, first, last, ScanIndexForward=not reverse, Limit=limit)
        return [self._item(row) for _, row in zip(range(limit), rows, strict=False)]

    def due(self, shard: int, until: int) -> Iterator[Key]:
        rows = self._rows(
            IndexName=DUE_INDEX,
            KeyConditionExpression="due_shard = :shard AND due_at <= :until",
            ExpressionAttributeValues={":shard": {"N": str(shard)}, ":until": {"N": str(until)}},
            Limit=1000,
        )
        return (Key(row["pk"]["S"], row["sk"]["S"]) for row in rows)

    def transact(self, writes: Sequence[Write]) -> None:
        rows = {write.key: attributes(write.item) for write in writes if isinstance(write, Put)}
        parts = [part for row in rows.values() for part in _split_off(row)]
        for part in parts:
            _call(self._client.put_item, TableName=self._name, Item=part)
        actions = [self._action(write, rows.get(write.key)) for write in writes]
        try:
            _call(self._client.transact_write_items, TransactItems=actions)
        except (ConditionFailed, Contended):
            self._discard(parts)
            raise
        for write in writes:
            # A body that has just shrunk below the limit has left parts behind too.
            if write.expect and isinstance(write, Put) and len(write.item.body) > _PART_BYTES // 8:
                self._discard(self._earlier_parts(write.item))

    def _earlier_parts(self, item: Item) -> Iterator[dict[str, Any]]:
        first, last = (_parts_of(item.key.sk, version) for version in (0, item.version))
        return self._range(item.key.pk, first, last, ProjectionExpression="pk, sk")

    def _discard(self, parts: Iterable[dict[str, Any]]) -> None:
        with suppress(TableError):  # Any that stay are erased with their stream.
            for part in parts:
                key = {"pk": part["pk"], "sk": part["sk"]}
                _call(self._client.delete_item, TableName=self._name, Key=key)

    def _item(self, row: dict[str, Any]) -> Item:
        key, body = Key(row["pk"]["S"], row["sk"]["S"]), row["body"]
        if "parts" in row:
            parts = list(self._range(key.pk, body["S"], f"{body['S']}~"))
            if len(parts) < int(row["parts"]["N"]):
                raise Contended("an item was replaced while its parts were being read")
            body = {"B": b"".join(part["part"]["B"] for part in parts)}
        return Item(
            key,
            body["S"] if "S" in body else zlib.decompress(body["B"]).decode(),
            version=int(row["version"]["N"]),
            due=int(row["due_at"]["N"]) if "due_at" in row else None,
            expires=int(row["expires"]["N"]) if "expires" in row else None,
            format=int(row["format"]["N"]),
        )

    def _range(self, pk: str, first: str, last: str, **more: Any) -> Iterator[dict[str, Any]]:
        return self._rows(
            KeyConditionExpression="pk = :pk AND sk BETWEEN :first AND :last",
            ExpressionAttributeValues={
                ":pk": {"S": pk},
                ":first": {"S": first},
                ":last": {"S": last},
            },
            ConsistentRead=True,
            **more,
        )

    def _rows(self, **query: Any) -> Iterator[dict[str, Any]]:
        while True:
            page = _call(self._client.query, TableName=self._name, **query)
            yield from page["Items"]
            if "LastEvaluatedKey" not in page:
                return
            query["ExclusiveStartKey"] = page["LastEvaluatedKey"]

    def _action(self, write: Write, row: dict[str, Any] | None) -> dict[str, Any]:
        action: dict[str, Any] = {"TableName": self._name}
        if write.expect == ABSENT:
            action["ConditionExpression"] = "attribute_not_exists(pk)"
        elif write.expect is not None:
            action["ConditionExpression"] = "version = :version"
            action["ExpressionAttributeValues"] = {":version": {"N": str(write.expect)}}
        if row is None:
            return {"Delete": action | {"Key": _key(write.key)}}
        return {"Put": action | {"Item": row}}


def _key(key: Key) -> dict[str, Any]:
    return {"pk": {"S": key.pk}, "sk": {"S": key.sk}}


def attributes(item: Item) -> dict[str, Any]:
    long = len(item.body) > _COMPRESS_ABOVE
    row = _key(item.key) | {
        "body": {"B": zlib.compress(item.body.encode())} if long else {"S": item.body},
        "version": {"N": str(item.version)},
        "format": {"N": str(item.format)},
    }
    if item.due is not None:
        row |= {"due_shard": {"N": str(item.key.shard)}, "due_at": {"N": str(item.due)}}
    if item.expires is not None:
        row["expires"] = {"N": str(item.expires)}
    return row


def _split_off(row: dict[str, Any]) -> list[dict[str, Any]]:
    """Moves a body that is too long out of its row, and returns the rows of its parts."""
    body = row["body"].get("B", b"")
    if len(body) <= _PART_BYTES:
        return []
    # The random name keeps apart the parts of writers who race, and of attempts that are repeated.
    name = f"{_parts_of(row['sk']['S'], int(row['version']['N']))}{secrets.token_hex(8)}#"
    parts = [
        attributes(Item(Key(row["pk"]["S"], f"{name}{number:03}"), "{}"))
        | {"part": {"B": body[start : start + _PART_BYTES]}}
        for number, start in enumerate(range(0, len(body), _PART_BYTES))
    ]
    row |= {"body": {"S": name}, "parts": {"N": str(len(parts))}}
    return parts


def _parts_of(sort_key: str, version: int) -> str:
    return f"{_PARTS}{sort_key}#{version:015}#"


def _call(operation: Callable[..., Any], **parameters: Any) -> Any:
    try:
        return operation(**parameters)
    except ClientError as error:
        raise _translated(error.response) from None
    except (ConnectionFailed, HTTPClientError) as error:
        raise NoAnswer(f"DynamoDB did not answer ({type(error).__name__})") from None
    except BotoCoreError as error:
        raise Broken(f"DynamoDB cannot be used ({type(error).__name__})") from None


def _translated(response: Any) -> TableError:
    code = response["Error"]["Code"]
    reasons = {reason["Code"] for reason in response.get("CancellationReasons", ())} - {"None"}
    message = f"DynamoDB answered {' '.join([code, *sorted(reasons)])}"
    if "ConditionalCheckFailed" in reasons:
        return ConditionFailed(message)
    if code in _THROTTLED or (reasons and reasons <= _PASSING_REASONS):
        return Contended(message)
    status = response.get("ResponseMetadata", {}).get("HTTPStatusCode", 400)
    if status >= 500 or code == "TransactionInProgressException":
        return NoAnswer(message)
    return Broken(message)
