"""Clients for AWS, and the queue on SQS."""

import json
import os
from collections.abc import Sequence
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import boto3
from botocore.config import Config

from atua_api.service.jobs import Announce, Deliver, Erase, HangUp, Job, Tick

_BATCH = 10
_SEND_ATTEMPTS = 3


class NotQueued(Exception):
    """SQS kept refusing some messages."""


def region() -> str | None:
    """Returns AWS_REGION, which the AWS CLI prefers to other settings and boto3 does not read."""
    return os.environ.get("AWS_REGION") or None


def new_client(service: str, endpoint: str | None = None) -> Any:
    # The store retries by itself, since it must know when a write's outcome is in doubt.
    # A push is not retried either, since the stream's other records wait for it.
    is_push = service == "apigatewaymanagementapi"
    attempts = 1 if service == "dynamodb" or is_push else 3
    config = Config(
        connect_timeout=1,
        read_timeout=1 if is_push else 3,
        retries={"mode": "standard", "total_max_attempts": attempts},
        tcp_keepalive=True,
        # DynamoDB checks each request itself, and the usual user agent is rebuilt for every call.
        parameter_validation=os.environ.get("ATUA_VALIDATE_AWS_CALLS") == "true",
        user_agent="atua",
    )
    client = boto3.client(service, region(), endpoint_url=endpoint, config=config)  # type: ignore[call-overload]
    if service == "dynamodb":
        # botocore then keeps to the region's endpoint, and does not work it out for every call.
        client._ruleset_resolver = None
    return client


def live_url() -> str | None:
    """Returns the WebSocket API's URL. An emulator serves it under a path, not a host name."""
    url, emulator = os.environ.get("ATUA_LIVE_URL"), os.environ.get("AWS_ENDPOINT_URL")
    if url and emulator:
        parts = urlsplit(url)
        api_id = parts.netloc.split(".")[0]
        return f"ws{emulator.removeprefix('http')}/_aws/execute-api/{api_id}{parts.path}"
    return url


def sockets_client(live_url: str | None) -> Any:
    assert live_url is not None, "this function was not given ATUA_LIVE_URL"
    return new_client("apigatewaymanagementapi", "http" + live_url.removeprefix("ws"))


def read_secret(secret_id: str) -> bytes:
    answer = new_client("secretsmanager").get_secret_value(SecretId=secret_id)
    return str(answer["SecretString"]).encode()


class SqsQueue:
    """Rounds, webhooks and slow work each have a queue, so that none can hold up another."""

    def __init__(
        self, rounds_url: str | None, webhooks_url: str | None, slow_url: str | None
    ) -> None:
        self._rounds_url, self._webhooks_url, self._slow_url = rounds_url, webhooks_url, slow_url
        self._client = cache(lambda: new_client("sqs"))

    def send(self, jobs: Sequence[Job], delay: int = 0, *, slow: bool = False) -> None:
        by_queue: dict[str | None, list[dict[str, Any]]] = {}
        for number, job in enumerate(jobs):
            entry = {"Id": str(number), "MessageBody": json.dumps(job.key), "DelaySeconds": delay}
            match job:
                case Deliver():
                    url = self._slow_url if slow else self._webhooks_url
                    # A fair queue: one endpoint's backlog goes behind the others' messages.
                    entry["MessageGroupId"] = job.subscription_id
                case Announce():
                    url = self._webhooks_url
                case Erase() | HangUp():
                    url = self._slow_url
                case Tick():
                    url = self._rounds_url
            by_queue.setdefault(url, []).append(entry)
        for url, entries in by_queue.items():
            for start in range(0, len(entries), _BATCH):
                self._send_batch(url, entries[start : start + _BATCH])

    def _send_batch(self, url: str | None, entries: list[dict[str, Any]]) -> None:
        for _ in range(_SEND_ATTEMPTS):
            # The call succeeds even when some of its messages do not.
            answer = self._client().send_message_batch(QueueUrl=url, Entries=entries)
            failed = {failure["Id"] for failure in answer.get("Failed", ())}
            entries = [entry for entry in entries if entry["Id"] in failed]
            if not entries:
                return
        raise NotQueued
