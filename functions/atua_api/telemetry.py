"""Logs and metrics. Neither ever holds a credential, a path, a body or an error's message."""

import traceback
from contextlib import nullcontext
from contextvars import ContextVar
from logging import WARNING, LogRecord, getLogger
from pathlib import PurePath

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

from atua_api.store.table import TableError
from atua_engine.catalogue import BrokenGame

logger = Logger(service="atua", log_record_order=["level", "message", "timestamp"], location=None)
# Lambda's JSON log format puts the root logger at INFO, where these write out URLs and requests.
for library in ("httpx", "httpcore", "urllib3", "botocore", "boto3", "websockets"):
    getLogger(library).setLevel(WARNING)

# Each handler sets it. It is in every log line, and in the problem that a failure is answered with.
request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def _with_request_id(record: LogRecord) -> bool:
    record.request_id = request_id.get()
    return True


logger.addFilter(_with_request_id)


def measure(name: str, value: float = 1, unit: MetricUnit = MetricUnit.Count) -> None:
    # Plain `Metrics` shares its values between instances, and so between threads.
    metrics = EphemeralMetrics(namespace="Atua")
    metrics.add_metric(name, unit, value)
    metrics.add_metadata("request_id", request_id.get())
    # Powertools prints the line and its end apart, so another thread could write in between.
    with logger.registered_handler.lock or nullcontext():
        metrics.flush_metrics()


def log_failure(message: str, error: BaseException, **context: str) -> None:
    """Logs an error's type and stack. Its message is left out if it could quote a secret."""
    stack = [
        f"{PurePath(frame.filename).name}:{frame.lineno} {frame.name}"
        for frame in traceback.extract_tb(error.__traceback__)
    ]
    cause = str(error) if isinstance(error, TableError | BrokenGame) else None
    logger.error(
        message, extra={"error": type(error).__name__, "cause": cause, "stack": stack, **context}
    )
