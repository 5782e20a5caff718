"""The host's say over people: who sits where, and who holds which credential."""

from pydantic import SerializeAsAny

from atua_api.service import access
from atua_api.service.commands.base import MatchCommand, MatchVisit
from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_engine.game import Entry
from atua_engine.match import lobby
from atua_engine.match.state import Step
from atua_engine.model import PlayerId
from atua_engine.people import Person


class AddPlayer(MatchCommand):
    entry: SerializeAsAny[Entry]

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        access.require_trusted_ids(visit, self.entry)
        return lobby.add_player(visit.head.match, self.entry)


class RemovePlayer(MatchCommand):
    player_id: PlayerId

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        return lobby.remove_player(visit.head.match, self.player_id, visit.authority, visit.now)


class Substitute(MatchCommand):
    player_id: PlayerId
    person: Person

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        access.require_trusted_ids(visit, self.person)
        return lobby.substitute(visit.head.match, self.player_id, self.person)

    def replaces(self) -> str:
        return self.player_id


class ReplacePlayerToken(MatchCommand):
    player_id: PlayerId

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        return lobby.replace_token(visit.head.match, self.player_id)

    def replaces(self) -> str:
        return self.player_id


class ReplaceSharedCredential(MatchCommand):
    holder: str

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        if self.holder == items.GUESTS:
            visit.head.match.require("lobby")
        return Step(visit.head.match)

    def replaces(self) -> str:
        return self.holder
