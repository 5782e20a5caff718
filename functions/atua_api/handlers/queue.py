"""SQS: the workers. A message only names an item; the item says what there is to do."""

import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aws_lambda_powertools.utilities.data_classes import SQSEvent, SQSRecord
from aws_lambda_powertools.utilities.typing import LambdaContext

from atua_api.bootstrap import Wiring, wiring
from atua_api.delivery import sending
from atua_api.handlers.batches import Report, report, succeeds
from atua_api.service import deadlines, erasure, jobs, subscribers, sweep
from atua_api.store.store import UnknownFormat
from atua_api.store.table import Key, TableError
from atua_api.telemetry import logger, request_id
from atua_engine.errors import Code, Refusal


def handler(event: dict[str, Any], context: LambdaContext) -> Report:
    return _work_through(event, context, slow=False)


def slow_handler(event: dict[str, Any], context: LambdaContext) -> Report:
    """Handles the slow queue, whose jobs can wait without holding up anything urgent."""
    return _work_through(event, context, slow=True)


def _work_through(event: dict[str, Any], context: LambdaContext, *, slow: bool) -> Report:
    wired, records = wiring(), list(SQSEvent(event).records)

    def handled(record: SQSRecord) -> bool:
        request_id.set(context.aws_request_id)
        return succeeds(
            lambda: _work(wired, jobs.job_for(Key(*json.loads(record.body))), slow), job=record.body
        )

    # The jobs run side by side, so that a contended match or a hanging receiver delays no other.
    # The first runs on this thread, so that a batch of one starts no other.
    with ThreadPoolExecutor(len(records)) as pool:
        others = pool.map(handled, records[1:])
        outcomes = [handled(records[0]), *others]
    return report(r.message_id for r, ok in zip(records, outcomes, strict=True) if not ok)


def _work(wired: Wiring, job: jobs.Job, slow: bool) -> None:
    runtime = wired.runtime
    try:
        match job:
            case jobs.Tick():
                deadlines.tick(runtime, job)
            case jobs.Announce():
                subscribers.announce(runtime, wired.subscribers, job)
            case jobs.Erase():
                erasure.erase(runtime, job)
            case jobs.Deliver():
                sending.deliver(runtime, job, slow=slow)
            case jobs.HangUp():
                wired.board.hang_up(job)
    except Exception as error:
        game_is_missing = isinstance(error, Refusal) and error.code == Code.GAME_MISSING
        is_passing = isinstance(error, TableError) and not isinstance(error, UnknownFormat)
        if game_is_missing or (isinstance(job, jobs.Tick) and not is_passing):
            sweep.put_off(runtime, job)  # The next sweep would fail in the same way.
        if not game_is_missing:
            raise
        logger.warning("job waits for its game", extra={"stream": job.key.pk})
