from collections.abc import Iterable
from typing import Literal

from pydantic import Field, StrictInt

from atua_engine import game
from atua_engine.model import Model, PlayerId


class Pick(game.RoundAction):
    type: Literal["pick"]
    number: StrictInt = Field(title="Your number", ge=1, le=9)


class Picks(Model):
    picks: dict[PlayerId, int | None]


class YourPick(Model):
    your_pick: int | None


class LonerWords(game.Words[game.NoSettings]):
    how_to_play = ("Pick a number in secret.", "The lowest that nobody else picked wins.")


Round = game.Position[game.NoSettings, Picks]


class Loner(game.Game[game.NoSettings, Picks]):
    id, title, designer = "loner", "Loner", "Traditional"
    summary = "The lowest number that nobody else picked wins."
    shapes = game.Shapes(state=Picks, view=YourPick, action=(Pick,))
    words, players = LonerWords(), range(3, 10)

    def begin(self, settings: Model, roster: Iterable[PlayerId], opening: Model) -> Picks:
        return Picks(picks=dict.fromkeys(roster))

    def waiting_for(self, state: Picks) -> list[PlayerId]:
        return [player for player, number in state.picks.items() if number is None]

    def act(self, at: Round, player: PlayerId, action: Pick, by: object) -> game.Move[Picks]:
        state = Picks(picks=at.state.picks | {player: action.number})
        return game.Move(state, closes_round=not self.waiting_for(state))

    def close(self, at: Round, cause: str) -> game.Closing[Picks]:
        return game.Closing(at.state, ends_match=True)

    def judge(self, at: Round) -> game.Verdict[Picks]:
        numbers = list(at.state.picks.values())
        lone = sorted((n, p) for p, n in at.state.picks.items() if n and numbers.count(n) == 1)
        return game.Verdict(at.state, game.Result(winners=tuple(p for _, p in lone[:1])))

    def view(self, state: Picks, player: PlayerId | None, **_: bool) -> YourPick:
        return YourPick(your_pick=state.picks[player] if player else None)
