"""DynamoDB Streams: a log entry, a new follower or a deletion wakes that stream's subscribers."""

from functools import partial
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from atua_api.bootstrap import wiring
from atua_api.handlers.batches import Report, report, succeeds
from atua_api.service import subscribers
from atua_api.telemetry import request_id
from atua_engine.model import StreamId


def handler(event: dict[str, Any], context: LambdaContext) -> Report:
    request_id.set(context.aws_request_id)
    wake = partial(subscribers.wake, wiring().runtime, wiring().subscribers)
    first_record: dict[str, str] = {}
    for change in (record["dynamodb"] for record in event["Records"]):
        first_record.setdefault(change["Keys"]["pk"]["S"], change["SequenceNumber"])
    return report(
        sequence_number
        for stream_id, sequence_number in first_record.items()
        if not succeeds(partial(wake, StreamId(stream_id)), job=stream_id)
    )
