"""Calls straight into the handler, so that a measurement holds no HTTP client's time."""

import json
import uuid
from collections.abc import Callable
from typing import Any

from atua_api.cli.bots import NAMES
from atua_api.handlers import http
from atua_api.local import gateway

# A transport takes a method, a path, headers and a body, and gives a status and a body.
Transport = Callable[[str, str, dict[str, str], bytes], tuple[int, bytes]]


def in_process(method: str, url: str, headers: dict[str, str], body: bytes) -> tuple[int, bytes]:
    path, _, query = url.partition("?")
    event = gateway.event(method, path, query, headers, body)
    answer = http.handler(event, gateway.LocalContext())
    return answer["statusCode"], answer["body"].encode()


class Client:
    def __init__(self, transport: Transport = in_process) -> None:
        self.transport = transport

    def call(self, method: str, path: str, bearer: str, body: Any = None, expect: int = 200) -> Any:
        headers = {"Idempotency-Key": str(uuid.uuid4()), "Authorization": f"Bearer {bearer}"}
        sent = b"" if body is None else json.dumps(body, ensure_ascii=False).encode()
        status, answer = self.transport(method, path, headers, sent)
        assert status == expect, answer
        return json.loads(answer or b"null")


class Started:
    """A running match, with each player's token. A game for a fixed number is filled."""

    def __init__(self, client: Client, key: str, game: str, party: int, **options: Any) -> None:
        created = client.call("POST", "/v1/matches", key, {"game": game, **options}, 201)
        self.client, self.key, self.path = client, key, f"/v1/matches/{created['match']['id']}"
        self.tokens: dict[str, str] = {}
        free = client.call("GET", f"/v1/invitations/{created['join_code']}", key)["free_seats"]
        for number in range(free if free <= len(NAMES) else party):
            name = NAMES[number] if number < len(NAMES) else f"Bot {number + 1}"
            seated = self.host("POST", "/players", {"name": name}, 201)
            self.tokens[seated["player_id"]] = seated["token"]
        self.host("POST", "/start")

    def host(self, method: str, path: str = "", body: Any = None, expect: int = 200) -> Any:
        return self.client.call(method, self.path + path, self.key, body, expect)
