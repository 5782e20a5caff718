"""A step is all that one command does to a match. It is saved whole or not at all."""

from collections.abc import Callable
from typing import NamedTuple

from atua_engine.errors import Refusal
from atua_engine.events import EventData, Notice, public
from atua_engine.match.limits import check_intervention
from atua_engine.match.parts import StoredState
from atua_engine.match.records import PlayedAction, RoundRecord
from atua_engine.match.state import Match
from atua_engine.model import Model, PlayerId


class BeforeClose(Model):
    """What a reopening goes back to."""

    state: StoredState
    played: tuple[PlayedAction, ...] = ()
    actions_taken: dict[PlayerId, int] = {}
    """Kept only for an unplayed round (see `Closing.unplayed`), whose actions still count."""


class Closed(NamedTuple):
    record: RoundRecord
    before: BeforeClose | None
    """None for a struck round (see `Closing.struck`), which cannot be reopened."""


class Step(NamedTuple):
    match: Match
    notices: tuple[Notice, ...] = ()
    closed: Closed | None = None
    reopened: int | None = None
    interventions: tuple[Notice, ...] = ()
    failure: Exception | None = None
    """An error in the game's code, for the log. It may quote a secret, so no event has it."""
    refusal: Refusal | None = None
    """The caller gets this once the step is stored."""
    if_refused: "Callable[[Refusal], Step] | None" = None
    """Returns the step to take instead, should the match's season refuse this one."""

    @property
    def stream(self) -> Match:
        return self.match

    def then(self, later: "Step") -> "Step":
        """Merges this step with a `later` one that began from its match, to be saved as one."""
        parts = ("closed", "reopened", "failure")
        kept = {part: own for part in parts if (own := getattr(self, part))}
        assert not any(getattr(later, part) for part in kept), "a commit holds only one of each"
        kept["notices"] = self.notices + later.notices
        return later._replace(interventions=self.interventions + later.interventions, **kept)

    def changing(self, **changes: object) -> "Step":
        return self._replace(match=self.match.but(**changes))

    def with_clock(self, **changes: object) -> "Step":
        return self.changing(clock=self.match.clock.but(**changes))

    def with_so_far(self, **changes: object) -> "Step":
        return self.changing(so_far=self.match.so_far.but(**changes))

    def with_roster(self, **changes: object) -> "Step":
        return self.changing(roster=self.match.roster.but(**changes))

    def with_options(self, **changes: object) -> "Step":
        return self.changing(options=self.match.options.but(**changes))

    def with_ending(self, **changes: object) -> "Step":
        return self.changing(ending=self.match.ending.but(**changes))

    def with_usage(self, **changes: object) -> "Step":
        return self.changing(usage=self.match.usage.but(**changes))

    def charging(self, who: str, request: Model) -> "Step":
        """Takes a request off its sender's allowance of bytes, if the match has one."""
        allowance = self.match.usage.allowance
        return self.with_usage(allowance=allowance.charged(who, request)) if allowance else self

    def telling(self, *notices: Notice) -> "Step":
        dated = (Notice(notice.data, notice.audience, self.match.round) for notice in notices)
        return self._replace(notices=(*self.notices, *dated))

    def intervening(self, data: EventData) -> "Step":
        """Tells everybody what the host did, notes it for the export, and counts it."""
        check_intervention(self.match)
        return self.with_usage(interventions=self.match.usage.interventions + 1).noting(data)

    def noting(self, data: EventData) -> "Step":
        """Does what `intervening` does, without counting it against the host's limit."""
        step = self.telling(public(data))
        return step._replace(interventions=(*step.interventions, step.notices[-1]))
