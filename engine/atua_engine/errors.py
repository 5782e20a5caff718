"""The ways to say no. A refused request changes nothing."""

from typing import Self


class Refusal(Exception):
    """Has a stable `code` for programs and a `detail` for the person who asked."""

    def __init__(
        self, code: str, reason: str, *, hint: str = "", retry_after: int | None = None
    ) -> None:
        """`reason` is one sentence, and `hint` says what would help."""
        # The detail may hold a secret, so only the code can reach a traceback.
        super().__init__(code)
        self.code = code
        self.reason, self.hint = reason, hint
        self.retry_after = retry_after

    @property
    def detail(self) -> str:
        return f"{self.reason} {self.hint}".rstrip()

    def so(self, consequence: str) -> Self:
        """Also says what did not happen."""
        self.reason = f"{self.reason.removesuffix('.')}, so {consequence}."
        return self


class Invalid(Refusal):
    """The request has the wrong shape. `faults` maps each JSON pointer to what is wrong there."""

    def __init__(self, faults: dict[str, str]) -> None:
        pointer, detail = next(iter(faults.items()))
        super().__init__("invalid_request", f"{pointer or 'The body'}: {detail}")
        self.faults = faults

    def so(self, consequence: str) -> Self:
        return self
