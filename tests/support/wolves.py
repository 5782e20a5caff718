"""A game as the guide would have somebody write it, with roles that are dealt in secret."""

from typing import Literal

from atua_engine import game
from atua_engine.model import Model, PlayerId


class Roles(Model):
    roles: dict[PlayerId, str]


class Accuse(game.RoundAction):
    type: Literal["accuse"]
    suspect: game.PlayerRef


class Village(Roles):
    accusations: dict[PlayerId, PlayerId] = {}


class YourRole(Model):
    role: str | None


class WolvesWords(game.Words):
    def form(self, sight, offer, action):
        return game.Form("Accuse", {"suspect": game.fields.Choice("Who", sight.names.items())})


class Wolves(game.Game):
    id, title, designer, summary = "wolves", "Wolves", "Traditional", "Find the wolf."
    shapes = game.Shapes(state=Village, view=YourRole, action=(Accuse,), opening=Roles)
    words = WolvesWords()

    def draw(self, settings, players, rng):
        wolf = rng.choice(players)
        return Roles(roles={p: "Werewolf" if p == wolf else "Villager" for p in players})

    def begin(self, settings, roster, opening):
        return self.shapes.state(roles=opening.roles)

    def waiting_for(self, state):
        return [player for player in state.roles if player not in state.accusations]

    def act(self, at, player, action, by):
        return game.Move(at.state.but(accusations=at.state.accusations | {player: action.suspect}))

    def close(self, at, cause):
        return game.Closing(at.state, ends_match=True)

    def judge(self, at):
        return game.Verdict(at.state, game.Result(winners=()))

    def view(self, state, player, *, secrets, over):
        return YourRole(role=state.roles.get(player))
