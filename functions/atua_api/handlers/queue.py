"""SQS: the workers. A message only names an item; the item says what there is to do."""

import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aws_lambda_powertools.utilities.data_classes import SQSEvent, SQSRecord
from aws_lambda_powertools.utilities.typing import LambdaContext

from atua_api.bootstrap import wiring
from atua_api.handlers.batches import Report, report, succeeds
from atua_api.service.erasure import erase
from atua_api.service.schedule import attend
from atua_api.store import items
from atua_api.store.table import Key
from atua_api.webhooks import delivery, outbox


def handler(event: dict[str, Any], context: LambdaContext) -> Report:
    return _work_through(event, slow=False)


def slow_handler(event: dict[str, Any], context: LambdaContext) -> Report:
    """For workers whose waiting holds up nothing urgent."""
    return _work_through(event, slow=True)


def _work_through(event: dict[str, Any], *, slow: bool) -> Report:
    wired = wiring()
    records = list(SQSEvent(event).records)

    def work(job: Key) -> None:
        if job.sk == items.HEAD:
            attend(wired.runtime, job.pk)
        elif job.sk == items.OUTBOX:
            outbox.empty(wired.runtime, job)
        elif job.sk == items.ERASURE:
            erase(wired.runtime, job)
        else:
            delivery.deliver(wired.runtime, wired.sender, job, slow=slow)

    def handled(record: SQSRecord) -> bool:
        return succeeds(lambda: work(Key(*json.loads(record.body))), job=record.body)

    # Side by side, so that a contended match or a hanging receiver delays none of the others.
    # The first runs on this thread, so that a batch of one starts no other.
    with ThreadPoolExecutor(len(records)) as pool:
        others = pool.map(handled, records[1:])
        outcomes = [handled(records[0]), *others]
    return report(r.message_id for r, ok in zip(records, outcomes, strict=True) if not ok)
