"""What a call can raise."""

from typing import Any


class AtuaError(Exception):
    pass


class Problem(AtuaError):
    """Atua has refused, and nothing has changed. Branch on `code`, and show `detail`."""

    def __init__(self, problem: dict[str, Any], retry_after: float | None = None) -> None:
        # The detail may hold a secret, so only the code can reach a log.
        super().__init__(problem["code"])
        self.status: int = problem["status"]
        self.code: str = problem["code"]
        self.detail: str = problem["detail"]
        self.errors: list[dict[str, str]] = problem.get("errors", [])
        self.columns: dict[str, str] = problem.get("columns", {})
        self.retry_after = retry_after


class Unreachable(AtuaError):
    """Atua gave no answer in time. A change may or may not have been made."""
