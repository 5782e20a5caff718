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
- for the bar, also `body`, which is None while a briefing asks whether to offer the operation;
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
    """In an annotation, this stands for `MatchView` or `SeasonView`, whichever the path is for."""


class Request(NamedTuple):
    """The parts of an HTTP request that a handler may need, with the runtime."""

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
    """A query's handler returns the answer. A command's returns a step or adds steps to `work`, and
    stores nothing. The handler's docstring is the contract's summary and description."""
    permit: Callable[..., object] | None = None
    """Raises a refusal if the caller may not do this despite their role, such as a blind host."""
    bar: Callable[..., object] | None = None
    """Raises a refusal if the stream's state rules the operation out. It runs before the handler,
    and a briefing offers the operation only if it passes."""
    offered: Callable[..., object] | None = None
    """Returns whether a briefing offers the operation. Use it if refusals depend on the body."""
    group: ControlGroup | None = None
    """The group that a front end shows its controls in."""
    form: Form | Callable[..., Form | Iterable[Form]] | None = None
    """The form of the command's control, or a function that returns one or several forms."""
    targets: Callable[[Visit], Mapping[Any, str]] | None = None
    """Returns a label for each id that the path can name. The default is the stream's people."""
    answer: Callable[[Done], Model | None] = view_after
    """Makes a command's answer from its outcome. Returning None gives a 204."""
    body_for: Callable[[Visit, object], Callable[[object], Input]] | None = None
    """Returns the validator for a body whose shape depends on the match."""

    status: int = 200
    refusals: tuple[Code, ...] = ()
    """The error codes that the contract lists for this operation, besides the common ones."""
    media_types: tuple[str, ...] = ()
    """The media types of the response, if the handler builds one itself."""
    only_reads: bool = False
    """Marks a POST as a query."""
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
            known_to[function] = of_stream | ({"body"} if function is self.bar else set())
        for function, known in known_to.items():
            if unknown := set(_parameters(function)) - known:
                raise TypeError(f"{self.name} has an unknown parameter: {', '.join(unknown)}")

    @cached_property
    def parent(self) -> str | None:
        """`MATCH` or `SEASON` if the path is within one, or else None."""
        return next((parent for parent in _NOUNS if self.path.startswith(parent)), None)

    @property
    def noun(self) -> str | None:
        return _NOUNS.get(self.parent or "")

    @cached_property
    def target(self) -> str | None:
        """The path parameter after the stream's id, such as `player_id`, if there is one."""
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
    """Calls a handler, permit, bar or form with the arguments that its parameters name."""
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
        """Returns a decorator that declares an operation. `name` defaults to the handler's."""
        method, _, path = route.partition(" ")

        def declare(handler: Handler) -> Handler:
            labels = tag or self.tag, name or handler.__name__
            self.operations.append(Operation(method, path, who, *labels, handler, **details))
            return handler

        return declare
