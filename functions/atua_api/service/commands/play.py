"""What a player does."""

from pydantic import SerializeAsAny

from atua_api.service.commands.base import MatchCommand, MatchVisit, with_seats_named
from atua_api.service.runtime import Runtime
from atua_engine.game import Action
from atua_engine.match import rounds
from atua_engine.match.state import Step


class Act(MatchCommand):
    action: SerializeAsAny[Action]

    def step(self, runtime: Runtime, visit: MatchVisit) -> Step:
        player = visit.viewer.player_id
        assert player is not None
        action = with_seats_named(visit, self.action)
        return rounds.act(visit.head.match, player, action, visit.proxy, visit.now)
