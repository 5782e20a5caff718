"""Bots that play through the public API, as any front end would."""

from collections.abc import Iterator
from itertools import chain, count, islice
from random import Random
from typing import Any, Self

from atua_client import Atua, Json, Viewer
from atua_engine.bots import fill_in
from atua_engine.catalogue import GAMES

_ROUNDS_BEFORE_JUDGING = 3
NAMES = ("Ana", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hana", "Ivo")


class Hosted:
    """A match or a season, as its owner's key runs it."""

    def __init__(self, atua: Atua, id: str, rng: Random) -> None:
        self.stream, self.rng = atua.stream(id), rng
        self.host, self._cursor = self.stream.as_key(), ""

    def news(self) -> Iterator[Json]:
        """Yields the host's events since the last call."""
        for event in self.host.events(self._cursor):
            self._cursor = event["id"]
            yield event

    def act(self, player: Viewer) -> None:
        """Takes the first action that a player is offered, if there is one."""
        for action in player.briefing()["actions"][:1]:
            player.send(action, fill_in(action["schema"], self.rng))


class BotMatch(Hosted):
    """A match of any game, which bots play from their briefings alone."""

    @classmethod
    def create(cls, atua: Atua, game: str, rng: Random, party: int = 4, **options: Any) -> Self:
        """Creates a match with a bot in every seat, or with `party` bots if it has many seats."""
        created = atua.create_match(game, **options)
        match = cls(atua, created["match"]["id"], rng)
        free = atua.call("GET", f"/v1/invitations/{created['join_code']}")["free_seats"]
        fewest = GAMES[game].players[0] if game in GAMES else 0
        names = chain(NAMES, (f"Bot {number}" for number in count(len(NAMES) + 1)))
        for name in islice(names, free if free <= len(NAMES) else max(party, fewest)):
            match.host.call("POST", "players", {"name": name})
        return match

    def play_round(self) -> Json:
        """Lets each awaited player act until the round closes, and returns the host's view."""
        view = self.host.view()
        round = view["round"]
        while view["status"] == "active" and view["round"] == round:
            if view["waiting_for"]:
                self.act(self.stream.as_player(view["waiting_for"][0]))
            elif round < _ROUNDS_BEFORE_JUDGING or not self._judge(view):
                self.host.call("POST", "close-round", {"round": round})
            view = self.host.view()
        return view

    def _judge(self, view: Json) -> bool:
        """Ends the match with a random verdict if the host can, and returns whether it did."""
        for action in self.host.briefing()["actions"]:
            if action.get("ends_match"):
                filled = fill_in(action["schema"], self.rng)
                body = {name: filled[name] for name in action["schema"]["required"]}
                lists = (name for name, value in body.items() if isinstance(value, list))
                drawn = self.rng.sample(view["players"], len(view["players"]))
                body |= {name: [player["id"]] for name, player in zip(lists, drawn, strict=False)}
                self.host.send(action, body)
                return True
        return False
