"""What a route's function is handed: a request that has passed the checks of its kind."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic

from atua_api.service import cycle, queries
from atua_api.service.access import Claim, H, Visit
from atua_api.service.commands.base import MatchCommand
from atua_api.service.cycle import Command, Done
from atua_api.service.runtime import Runtime
from atua_api.store.items import ApiKey
from atua_api.store.matches import MatchHead
from atua_api.store.seasons import SeasonHead
from atua_engine.match.views import MatchView


@dataclass
class Call:
    """From anybody."""

    runtime: Runtime
    path: dict[str, str]
    headers: Mapping[str, str]
    idempotency_key: str | None


@dataclass
class OwnerCall(Call):
    """From the holder of an API key."""

    api_key: ApiKey


@dataclass
class ClaimCall(Call):
    """From the holder of a credential, whose claim to the stream is yet to be checked."""

    claim: Claim


@dataclass
class StreamCall(Call, Generic[H]):
    """From somebody who has been let into the stream."""

    visit: Visit[H]

    def execute(self, command: Command) -> Done[H]:
        return cycle.execute(self.runtime, self.visit, command, self.idempotency_key)


SeasonCall = StreamCall[SeasonHead]


class MatchCall(StreamCall[MatchHead]):
    def view_after(self, command: MatchCommand) -> MatchView:
        return queries.view(self.runtime, self.execute(command).visit)
