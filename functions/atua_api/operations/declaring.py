"""Declaring an operation. The router, the contract, `can` and `controls` all read this.

An operation that reads is a query. One that changes a stream is a command:

    @routes.add(f"POST {MATCH}/pause", Who.HOST, bar=clock.check_pause, form=Form("Pause"))
    def pause_match(match: Match, now: datetime) -> Step:
        return clock.pause(match, now)

The handler, the permit, the bar and the form are each given what their parameters name, as a test
is given its fixtures. So the engine's own functions can be named here. The names are:

- `visit`, and any attribute of it, such as `match`, `season`, `caller`, `blind` or `now`;
- `player_id` or `member`, for the person whom the path names;
- for the handler, also `body`, `query`, `request` and `work`;
- outside a stream, `request`, `api_key`, `body`, `query` and each part of the path.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

from atua_api.service.cycle import Done
from atua_api.service.runtime import Runtime
from atua_api.service.visits import Visit, Who
from atua_engine.briefings import ControlGroup
from atua_engine.errors import Code
from atua_engine.game import Form
from atua_engine.model import Input, Model

Handler = TypeVar("Handler", bound=Callable[..., object])

MATCH, SEASON = "/v1/matches/{match_id}", "/v1/seasons/{season_id}"
PARAMETER = re.compile(r"\{(\w+)\}")
_NOUNS = {MATCH: "match", SEASON: "season"}
_OF_A_VISIT = {"visit", *dir(Visit), *(each.name for each in fields(Visit))}


class View(Model):
    """In an annotation, this stands for the view of the stream's own kind."""


class Request(NamedTuple):
    """What a handler outside any stream may need."""

    runtime: Runtime
    headers: Mapping[str, str]
    idempotency_key: str | None
    bearer: str | None
    address: str
    """Where the request came from, as `parsing.address_of` gives it."""


def view_after(done: Done) -> View:
    view: View = done.visit.view()
    return view


def no_answer(_: Done) -> None:
    return None


@dataclass(eq=False, repr=False)
class Operation:
    method: str
    path: str
    who: Who
    tag: str
    name: str
    handler: Callable[..., Any]
    """Its docstring is the summary and the description. A query gives its answer. A command gives
    a step, or hands its steps to `work`, and stores nothing itself."""
    permit: Callable[..., object] | None = None
    """It refuses a caller whose role is right, but who may not do this, as a blind host may not."""
    bar: Callable[..., object] | None = None
    """Raises a refusal if the stream's state rules the operation out. It runs before the handler,
    and a briefing offers the operation only if it passes."""
    offered: Callable[..., object] | None = None
    """Returns whether a briefing offers the operation, if the refusals depend on the body."""
    group: ControlGroup | None = None
    """The group that a front end shows its controls in."""
    form: Form | Callable[..., Form | Iterable[Form]] | None = None
    """It is or gives the form of each control by which a front end offers this command."""
    targets: Callable[[Visit], Mapping[Any, str]] | None = None
    """It gives the label of each id that its path can name, if those are not the stream's people.
    """
    answer: Callable[[Done], Model | None] = view_after
    """It makes a command's answer. None is answered with 204."""
    body_for: Callable[[Visit, object], Callable[[object], Input]] | None = None
    """It chooses how to validate a body whose shape depends on the match."""

    status: int = 200
    refusals: tuple[Code, ...] = ()
    """The codes that are particular to it."""
    media_types: tuple[str, ...] = ()
    """What it answers with, if it builds a response of its own."""
    only_reads: bool = False
    """It is a query, though it has a body."""
    has_etag: bool = False
    has_dry_run: bool = False
    has_minimal_answer: bool = False
    needs_game: bool = True
    documented: bool = True

    def __post_init__(self) -> None:
        """Checks each function's parameters, so that a wrong name fails at import."""
        in_path = set(PARAMETER.findall(self.path))
        of_stream = _OF_A_VISIT | in_path | ({"member"} if "member_id" in in_path else set())
        of_handler = of_stream | {"work"} if self.parent else in_path | {"api_key"}
        known_to = {self.handler: of_handler | {"body", "query", "request"}}
        for function in filter(callable, (self.permit, self.bar, self.offered, self.form)):
            known_to[function] = of_stream
        for function, known in known_to.items():
            if unknown := set(_parameters(function)) - known:
                raise TypeError(f"{self.name} has an unknown parameter: {', '.join(unknown)}")

    @cached_property
    def parent(self) -> str | None:
        """The path of the stream that it works in, if it works in one."""
        return next((parent for parent in _NOUNS if self.path.startswith(parent)), None)

    @property
    def noun(self) -> str | None:
        return _NOUNS.get(self.parent or "")

    @cached_property
    def target(self) -> str | None:
        """The part of its path that names somebody or something in the stream, if it has one."""
        names = PARAMETER.findall(self.path)
        return names[1] if self.parent and names[1:] else None

    @property
    def is_command(self) -> bool:
        return self.parent is not None and self.method != "GET" and not self.only_reads

    @property
    def has_body(self) -> bool:
        return self.method in ("POST", "PUT", "PATCH")

    @cached_property
    def parameters(self) -> Mapping[str, Any]:
        """The annotation of each of the handler's parameters."""
        return {k: v for k, v in inspect.get_annotations(self.handler).items() if k != "return"}

    def check_caller(self, visit: Visit) -> None:
        if self.permit:
            call(self.permit, visit)


def call(function: Callable[..., Any], visit: Visit | None, given: Mapping[str, Any] = {}) -> Any:
    """Calls one of an operation's functions with what its parameters name."""
    return function(**{name: _argument(name, visit, given) for name in _parameters(function)})


@cache
def _parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)


def _argument(name: str, visit: Visit | None, given: Mapping[str, Any]) -> object:
    if visit and name == "player_id":
        return visit.seat_named(given[name])
    if visit and name == "member":
        return visit.season.member(given["member_id"])
    if name in given:
        return given[name]
    return visit if name == "visit" else getattr(visit, name)


@dataclass
class Routes:
    tag: str
    operations: list[Operation] = field(default_factory=list)

    def add(
        self, route: str, who: Who, name: str = "", tag: str = "", **details: Any
    ) -> Callable[[Handler], Handler]:
        """The operation's id is its function's name. A function that serves two needs a `name`."""
        method, _, path = route.partition(" ")

        def declare(handler: Handler) -> Handler:
            labels = tag or self.tag, name or handler.__name__
            self.operations.append(Operation(method, path, who, *labels, handler, **details))
            return handler

        return declare
