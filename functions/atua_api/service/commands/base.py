"""What the commands on a match share."""

from abc import abstractmethod

from atua_api.service import credentials
from atua_api.service.access import Visit
from atua_api.service.cycle import Command, Plan
from atua_api.service.runtime import Runtime
from atua_api.store import matches
from atua_api.store.matches import MatchHead
from atua_engine.match.state import Step

MatchVisit = Visit[MatchHead]


class MatchCommand(Command):
    """One step of the engine."""

    @abstractmethod
    def step(self, runtime: Runtime, visit: MatchVisit) -> Step: ...

    def replaces(self) -> str | None:
        """The holder who gets a new credential."""
        return None

    def plan(self, runtime: Runtime, visit: MatchVisit) -> Plan:
        before = head = visit.head
        step = self.step(runtime, visit)
        granted: list[str] = [p.id for p in step.match.players[len(before.match.players) :]]
        if holder := self.replaces():
            head = credentials.replaced(runtime, head, holder)
            granted.append(holder)
        return Plan([matches.change(runtime.store, before, head, step, visit.now)], granted)
