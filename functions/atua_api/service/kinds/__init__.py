"""A stream is a match or a season. Its kind supplies whatever differs between the two."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache
from importlib import import_module
from typing import Any, Generic, NamedTuple, TypeVar

from atua_api.store.heads import Commit, Head, LoggedEvent
from atua_api.store.store import Store
from atua_api.store.streams import Change, Stamp
from atua_engine.briefings import Briefing
from atua_engine.callers import Caller
from atua_engine.events import EventData
from atua_engine.game.wording import Wording
from atua_engine.model import Model, PersonId

H = TypeVar("H", bound=Head)
V = TypeVar("V", bound=Model)
S = TypeVar("S")

NOUNS = {"m": "match", "s": "season"}


class Told(NamedTuple):
    """A logged event, with its words."""

    data: EventData
    wording: Wording
    notable: bool


class Kind(ABC, Generic[H, V, S]):
    """The type parameters are the kind's head, its view and its step."""

    view_model: type[V]

    # Who is calling

    @abstractmethod
    def host(self, head: H) -> Caller:
        """Returns the caller who comes with the host's token."""

    def aliases(self, head: H) -> Mapping[str, PersonId]:
        """Maps the member ids of a match's season to the match's player ids."""
        return {}

    @abstractmethod
    def names(self, head: H) -> Mapping[Any, str]:
        """Returns the name of everybody on the roster, by their id."""

    @abstractmethod
    def plain_names(self, head: H) -> Mapping[Any, str]:
        """Returns the same names as they were typed, with no quotation marks."""

    @abstractmethod
    def shut_out(self, head: H, person: str) -> str:
        """Returns the reason why a person's old token no longer works."""

    # What they are shown

    @abstractmethod
    def title(self, head: H) -> str: ...

    @abstractmethod
    def view(self, head: H, caller: Caller, join_code: str | None) -> V: ...

    @abstractmethod
    def briefing(self, head: H, caller: Caller, view: V) -> Briefing: ...

    def is_awaited(self, head: H, caller: Caller) -> bool:
        return False

    @abstractmethod
    def tell(self, head: H, commit: Commit, event: LoggedEvent) -> Told: ...

    # Joining

    @abstractmethod
    def check_open(self, head: H) -> None:
        """Refuses unless the join code works now."""

    @abstractmethod
    def invitation(self, head: H) -> Model:
        """Returns what a guest is shown before joining."""

    @abstractmethod
    def admit_guest(self, head: H, name: str) -> S: ...

    @abstractmethod
    def hand_over(self, head: H, person: Any, new_name: str | None) -> S:
        """Returns the step that gives a seat a new token. `new_name` also seats a substitute."""

    def is_slow(self, head: H, now: datetime) -> bool:
        """Returns whether people may be away for hours, and so miss a claim on their seat (H3)."""
        return True

    def must_wait_to_approve(self, head: H, host: Caller) -> bool:
        """Returns whether this host has to give a seat time to refuse a claim."""
        return False

    # Changing

    @abstractmethod
    def empty_step(self, head: H) -> S: ...

    def rehearsed(self, head: H) -> H:
        """Returns the head for a dry run to work on."""
        return head

    def is_overdue(self, head: H, now: datetime) -> bool:
        """Returns whether something has to be done before anybody may see the stream."""
        return False

    def after_granting(self, head: H, caller: Caller, people: Sequence[str]) -> H:
        """Returns the head with a note that the caller has been given these people's tokens."""
        return head

    @abstractmethod
    def change(self, store: Store, before: H, head: H, step: S, stamp: Stamp) -> Change[H]:
        """Returns a step's writes. `head` is `before` with the changes made outside the step."""


AnyKind = Kind[Any, Any, Any]


def kind_of(head: Head) -> AnyKind:
    return kind_named(NOUNS[head.prefix])


@cache
def kind_named(noun: str) -> AnyKind:
    """Returns a kind, which is imported on first use, since most cold starts need only one."""
    kind: AnyKind = import_module(f"{__name__}.{noun}").KIND
    return kind
