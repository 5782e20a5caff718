"""Reporting failures record by record, so that one bad record holds back no other.

Powertools' BatchProcessor does that too, but one record after another, and it keeps its state on
the instance. Here the records run side by side on threads.
"""

from collections.abc import Callable, Iterable

from atua_api.telemetry import log_failure

Report = dict[str, list[dict[str, str]]]


def succeeds(work: Callable[[], None], *, job: str) -> bool:
    try:
        work()
    except Exception as error:
        log_failure("job failed", error, job=job)
        return False
    return True


def report(failed_ids: Iterable[str]) -> Report:
    return {"batchItemFailures": [{"itemIdentifier": failed} for failed in failed_ids]}
