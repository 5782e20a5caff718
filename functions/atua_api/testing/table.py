"""The DynamoDB table on moto."""

import os
import threading
from collections.abc import Collection, Iterator, Sequence

from moto import mock_aws

from atua_api import aws
from atua_api.store.dynamodb import DynamoTable
from atua_api.store.table import Item, Key, Put, Write

_NAME = "atua"
_NO_ACCOUNT = {
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}


class MotoTable(DynamoTable):
    """A table that takes one call at a time, as moto needs.

    The index of due times is kept here, since moto would read the whole table for each of its
    shards.
    """

    def __init__(self) -> None:
        os.environ.update(_NO_ACCOUNT)
        mock_aws(config={"core": {"service_whitelist": ["dynamodb"]}}).start()
        super().__init__(aws.new_client("dynamodb"), _NAME)
        self._lock, self._due = threading.Lock(), dict[Key, int]()
        self._create()

    def get(self, key: Key) -> Item | None:
        with self._lock:
            return super().get(key)

    def query(
        self, pk: str, first: str, last: str, *, limit: int, reverse: bool = False
    ) -> list[Item]:
        with self._lock:
            return super().query(pk, first, last, limit=limit, reverse=reverse)

    def transact(self, writes: Sequence[Write]) -> None:
        with self._lock:
            super().transact(writes)
            for write in writes:
                self._due.pop(write.key, None)
                if isinstance(write, Put) and write.item.due is not None:
                    self._due[write.key] = write.item.due

    def due(self, shard: int, until: int) -> Iterator[Key]:
        with self._lock:
            return iter(
                [key for key, at in self._due.items() if at <= until and key.shard == shard]
            )

    def has_due(self, until: int, but_for: Collection[object]) -> bool:
        with self._lock:
            return any(at <= until and key not in but_for for key, at in self._due.items())

    def next_due(self, after: int) -> int | None:
        with self._lock:
            return min((at for at in self._due.values() if at > after), default=None)

    def empty(self) -> None:
        with self._lock:
            self._client.delete_table(TableName=_NAME)
            self._create()
            self._due.clear()

    def _create(self) -> None:
        self._client.create_table(
            TableName=_NAME,
            BillingMode="PAY_PER_REQUEST",
            AttributeDefinitions=[
                {"AttributeName": key, "AttributeType": "S"} for key in ("pk", "sk")
            ],
            KeySchema=[
                {"AttributeName": "pk", "KeyType": "HASH"},
                {"AttributeName": "sk", "KeyType": "RANGE"},
            ],
        )
