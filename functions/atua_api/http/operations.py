"""Declaring a route. The dispatcher and the contract both read these declarations."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from atua_api.service.access import Who

Handler = TypeVar("Handler", bound=Callable[..., Any])
# Outside a match: no credential, an API key, or an API key that may also be a publishable one.
Caller = Who | Literal["public", "owner", "creator"]


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    who: Caller
    tag: str
    handler: Callable[..., Any]
    """Its name is the operation id, and its docstring the summary and description. Its
    annotations give the models of `body`, `query` and the answer."""
    status: int = 200
    refusals: tuple[str, ...] = ()
    """The error codes that are particular to it."""
    media_types: tuple[str, ...] = ()
    """What it answers with, if it builds a response of its own."""
    has_etag: bool = False
    may_be_empty: bool = False
    """It answers 204 to some callers."""
    documented: bool = True
    admits_itself: bool = False
    """Its function gets a claim that is yet to be checked, and must check it."""

    @property
    def has_body(self) -> bool:
        return self.method in ("POST", "PUT", "PATCH")

    def takes(self, parameter: str) -> Any:
        return self.handler.__annotations__.get(parameter)


@dataclass
class Routes:
    tag: str
    prefix: str = ""
    operations: list[Operation] = field(default_factory=list)

    def add(self, route: str, who: Caller, **details: Any) -> Callable[[Handler], Handler]:
        method, _, path = route.partition(" ")

        def declare(handler: Handler) -> Handler:
            self.operations.append(
                Operation(method, self.prefix + path, who, self.tag, handler, **details)
            )
            return handler

        return declare
