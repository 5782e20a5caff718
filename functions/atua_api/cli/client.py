"""Bots that play through the public API, as any front end would."""

import json
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from atua_engine.bots import fill_in
from atua_engine.game import AnyGame, Scene
from atua_engine.match.forms import schema_of
from atua_engine.model import Json

# Method, path, headers and body, to status and body.
Transport = Callable[[str, str, dict[str, str], bytes], tuple[int, bytes]]


class ApiFailure(Exception):
    pass


@dataclass(frozen=True)
class Client:
    transport: Transport

    def call(
        self, method: str, path: str, bearer: str = "", body: Any = None, expect: int = 200
    ) -> Any:
        headers = {"Idempotency-Key": str(uuid.uuid4()), "Content-Type": "application/json"}
        if bearer:
            headers["Authorization"] = f"Bearer {bearer}"
        sent = b"" if body is None else json.dumps(body).encode()
        status, answer = self.transport(method, path, headers, sent)
        excerpt = " ".join(answer[:300].decode(errors="replace").split())
        if status != expect:
            raise ApiFailure(f"{method} {path} answered {status}, not {expect}: {excerpt}")
        try:
            return json.loads(answer or b"null")
        except ValueError:
            raise ApiFailure(f"{method} {path} did not answer with JSON: {excerpt}") from None


def first_action(game: AnyGame, view: Json, rng: Random) -> Any:
    """Fills in the form of the view's first offer."""
    shapes, offered = game.shapes, view["legal_actions"][0]
    model = next(
        (m for m in shapes.offer if m.model_fields["type"].default == offered["type"]),
        shapes.offer[0],
    )
    offer, action = model.model_validate(offered), shapes.action_types[offered["type"]]
    names = {player["id"]: player["name"] for player in view["players"]}
    scene = Scene(shapes.settings.model_validate(view["settings"]), view["round"], names)
    return fill_in(schema_of(game.words.form(scene, offer, action), action, offer.type, scene), rng)


class BotMatch:
    def __init__(
        self,
        client: Client,
        key: str,
        game: AnyGame,
        rng: Random,
        party: int = 4,
        **options: Any,
    ) -> None:
        self.client, self.key, self.game, self.rng = client, key, game, rng
        seats = game.seats(game.shapes.settings.model_validate(options.get("settings", {})))
        count = party if party in seats else min(seats)
        players = [{"name": f"Bot {number}"} for number in range(1, count + 1)]
        created = client.call(
            "POST", "/v1/matches", key, {"game": game.id, "players": players, **options}, 201
        )
        self.path = f"/v1/matches/{created['match']['id']}"
        self.tokens = {seat["player_id"]: seat["token"] for seat in created["seats"]}
        self._cursor = ""

    def host(self, method: str, path: str = "", body: Any = None, expect: int = 200) -> Any:
        return self.client.call(method, self.path + path, self.key, body, expect)

    def play_round(self) -> Json:
        """Everybody who is awaited acts, the round is closed, and this gives the host's view."""
        view: Json = self.host("GET")
        round = view["round"]
        while view["status"] == "active" and view["round"] == round:
            if not view["waiting_for"]:
                self.host("POST", "/close-round", {"round": round})
            for player in view["waiting_for"]:
                token = self.tokens[player]
                action = first_action(
                    self.game, self.client.call("GET", self.path, token), self.rng
                )
                self.client.call("POST", f"{self.path}/actions", token, action)
            view = self.host("GET")
        return view

    def news(self) -> Iterator[Json]:
        """The host's events since the last call."""
        more = True
        while more:
            page = self.host("GET", f"/events?after={self._cursor}")
            yield from page["data"]
            self._cursor, more = page["next_cursor"], page["has_more"]
