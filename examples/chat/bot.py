"""A chat bot that runs whatever games Atua has, and knows none of them."""

import json
import uuid
from typing import Any
from urllib.parse import quote

import httpx

from chat import Chat, fill_in

HOSTS_COMMANDS = ("start", "close", "resume", "desk", "reveal", "settle", "rematch")


class Bot:
    def __init__(self, api: httpx.Client, chat: Chat) -> None:
        self.api, self.chat = api, chat
        self.match = self.host = self.cursor = ""
        self.players: set[str] = set()

    def call(self, method: str, path: str, body: Any = None, person: str = "") -> Any:
        """As the API key, or as the player who is this person."""
        headers = {"Idempotency-Key": str(uuid.uuid4())}
        if person:
            headers["Atua-Player"] = f"external:{quote(person)}"
        answer = self.api.request(method, path, json=body, headers=headers)
        if answer.is_error:
            raise ValueError(answer.json()["detail"])
        return answer.json()

    def hear(self, person: str, message: str) -> None:
        command, *words = message.split(maxsplit=2) or [""]
        try:
            if command == "new" and words:
                wanted = {"game": words[0], "settings": json.loads("".join(words[1:]) or "{}")}
                self.open(self.call("POST", "/v1/matches", wanted), person)
            elif command == "join" and self.match:
                self.call("POST", f"{self.match}/players", {"name": person, "external_id": person})
                self.players.add(person)
            elif command in HOSTS_COMMANDS and person == self.host:
                self.run(command)
            elif command in ("look", "act") and person in (self.host, *self.players):
                self.brief(person, acting=command == "act")
            else:
                games = ", ".join(game["id"] for game in self.call("GET", "/v1/games")["data"])
                self.chat.whisper(person, f"Say: new GAME, join, start, look, act. Games: {games}")
        except ValueError as refusal:
            self.chat.whisper(person, str(refusal))

    def open(self, created: Any, host: str) -> None:
        self.match, self.host, self.cursor = f"/v1/matches/{created['match']['id']}", host, ""
        self.players = {player["external_id"] for player in created["match"]["players"]}

    def run(self, command: str) -> None:
        if command == "desk":
            return self.brief(self.host, acting=True, at_desk=True)
        view = self.call("GET", self.match)
        bodies = {"start": {"seats": len(view["players"])}, "close": {"round": view["round"]}}
        path = "close-round" if command == "close" else command
        answer = self.call("POST", f"{self.match}/{path}", bodies.get(command))
        return self.open(answer, self.host) if command == "rematch" else None

    def brief(self, person: str, acting: bool, at_desk: bool = False) -> None:
        seat = person if person in self.players and not at_desk else ""
        briefing = self.call("GET", f"{self.match}/briefing", person=seat)
        if acting and briefing["actions"]:
            choices = [{"title": each["label"], "const": each} for each in briefing["actions"]]
            action = fill_in(self.chat, person, {"title": briefing["headline"], "oneOf": choices})
            body = fill_in(self.chat, person, action["schema"])
            self.call("POST", f"{self.match}/{action['path']}", body, seat)
            return
        parts = ["\n".join([f"{part['title']}:", *part["lines"]]) for part in briefing["sections"]]
        self.chat.whisper(
            person, "\n".join([briefing["headline"], *parts, *briefing["unavailable"]])
        )

    def catch_up(self) -> None:
        page = self.call("GET", f"{self.match}/events?after={self.cursor}")
        self.relay(page["data"], page["next_cursor"])
        if page["has_more"]:
            self.catch_up()

    def relay(self, events: list[Any], cursor: str) -> None:
        for event in events:
            if event["audience"]["public"]:
                self.chat.say(event["text"])
                continue
            people = {player["external_id"] for player in event["audience"]["players"]}
            for person in people | ({self.host} - self.players):
                self.chat.whisper(person, event["text"])
        self.cursor = cursor
