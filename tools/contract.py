"""Writes openapi.yaml: `make contract`. Its examples come from a real match."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import Any

from atua_api.bootstrap import Wiring
from atua_api.contract.document import Example, render
from atua_api.delivery import fan_out
from atua_api.delivery.sending import deliver
from atua_api.delivery.webhooks.sender import Sender
from atua_api.http.routes import OPERATIONS
from atua_api.local import gateway
from atua_api.service import keys
from atua_api.service.runtime import Runtime
from atua_api.service.vault import Vault
from atua_api.store.retries import Timer
from atua_api.store.sqlite import SqliteTable
from atua_api.store.store import Store
from atua_engine.bots import fill_in
from atua_engine.catalogue import GAMES, is_built_in
from atua_engine.model import StreamId


class _Recorder:
    def __init__(self) -> None:
        self.examples: dict[str, Example] = {}
        self.path: dict[str, str] = {}
        self.jobs: list[Any] = []
        now = datetime(2027, 1, 4, 20, tzinfo=UTC)
        store = Store(SqliteTable(Path(":memory:")), Timer())
        vault = Vault(lambda: b"for the examples only")
        self.runtime = Runtime(
            store, vault, self, table_announces=True, now=lambda: now, rng=Random(1)
        )
        self._key = keys.create(store, "examples", self.runtime.rng, now)
        wiring = Wiring(self.runtime)
        wiring.sender, self._api = _Receiver(False, examples=self.examples), wiring.api

    def send(self, jobs: Any, delay: int = 0, *, slow: bool = False) -> None:
        self.jobs += jobs

    def __call__(
        self, name: str, body: Any = None, query: str = "", player: str = "", bearer: str = ""
    ) -> Any:
        operation = next(op for op in OPERATIONS if op.name == name)
        headers = {"authorization": f"Bearer {bearer or self._key}", "host": "127.0.0.1:8000"}
        if player:
            headers["atua-player"] = player
        sent = b"" if body is None else json.dumps(body).encode()
        path = operation.path.format_map(self.path)
        event = gateway.event(operation.method, path, query, headers, sent)
        response = self._api.resolve(event, gateway.LocalContext())
        if response["statusCode"] != operation.status:
            raise RuntimeError(f"The example of {name} failed: {response['body']}")
        is_json = response["headers"].get("Content-Type") == "application/json"
        answer = json.loads(response["body"]) if is_json else response["body"][:15] + "…"
        self.examples[name] = Example(body, answer)
        return answer


@dataclass(frozen=True)
class _Receiver(Sender):
    examples: Any = None

    def post(self, url: str, headers: dict[str, str], body: bytes, seconds: float = 0) -> int:
        self.examples["receive_event"] = Example(json.loads(body), None)
        return 204


def _ways_back_in(call: _Recorder, noun: str) -> None:
    """Records the claims and the reminders of the match or the season whose code is in the path."""
    of = "season_" if noun == "season" else ""
    call("get_claimable")
    for answer in ("refuse", "approve"):
        claim = call("make_claim", {"name": "Ana"})
        call.path["claim_id"] = claim["claim_id"]
        call(f"{answer}_{of}claim")
        call("get_claim", bearer=claim["secret"])
    call("withdraw_claim", bearer=claim["secret"])
    keys = {"p256dh": call("get_push_key")["key"], "auth": "A" * 22}
    wanted = {"endpoint": "https://fcm.googleapis.com/fcm/send/abc", "keys": keys}
    call.path["subscription_id"] = call(f"subscribe_to_{noun}", wanted)["id"]
    call(f"unsubscribe_from_{noun}")


def record() -> dict[str, Example]:
    call = _Recorder()
    game = next(game for game in GAMES.values() if game.shapes.explanation)
    call.path["game"] = game.id
    for name in ("get_health", "get_docs", "get_web_client", "get_live", "get_game"):
        call(name)
    call.examples["get_contract"] = Example(None, "openapi: 3.1.0…")
    call("get_first_deadline", query="at=20:00&time_zone=Europe/Paris")
    call("list_games", query="limit=1")
    call.path["webhook_id"] = call("create_webhook", {"url": "https://example.com/atua"})["id"]

    call.path["name"] = "my-bot"
    call("make_inbox", {"scope": "all"})
    players = [{"name": "Ana", "external_id": "chat-81"}, {"name": "Bo"}]
    wanted = {
        "game": game.id,
        "name": "Season 3",
        "settings": game.words.short_match,
        "players": players,
    }
    call.path["match_id"] = call("create_match", wanted)["match"]["id"]
    call.path["code"] = call("replace_join_code")["join_code"]
    call("get_invitation")
    call("get_invitation_qr", query="page=https://example.com/play")
    # The roster ends as it was created, so that a reader can also go straight on to the start.
    for name, guest in (("join", "Cy"), ("add_player", "Eve")):
        call.path["player_id"] = call(name, {"name": guest})["player_id"]
        call("remove_player")
    call.path["host_id"] = call("add_host", {"name": "Kim", "external_id": "chat-7"})["host_id"]
    call("remove_host")
    call("get_link", player="p1")
    _ways_back_in(call, "match")
    call("show_players_forms", {})
    call("get_settings")
    call("create_practice", {"game": game.id})
    call("start_match", {"seats": 2})

    call.path["player_id"] = "p2"
    call("get_match", player="p1")
    form = call("get_briefing", player="p1")["actions"][0]["schema"]
    call("act", fill_in(form, Random(1)), player="p1")
    call("rename_player", {"name": "Bob"})
    call("change_match", {"metadata": {"channel": "games"}, "remind_before": [3600]})
    for name in (
        "pause_match",
        "resume_match",
        "preview_round",
        "list_matches",
        "get_spectator_token",
    ):
        call(name)
    call("move_deadline", {"round": 1, "deadline": "2027-01-06T21:00:00+01:00"})
    call("substitute_player", {"name": "Dee"})
    for name in ("replace_player_token", "replace_spectator_token", "replace_host_token"):
        call(name)
    call("close_round", {"round": 1})
    call("reopen_round", {"round": 1, "reason": "Closed too soon"})
    call("list_events", query="limit=2")
    fan_out.wake(call.runtime, StreamId(call.path["match_id"]))
    deliver(call.runtime, call.jobs[0], slow=True)
    [first] = call("fetch_inbox", query="limit=1")["data"]
    call("acknowledge_inbox", {"through": {first["match_id"]: first["id"]}})
    call("list_inboxes")
    call("delete_inbox")

    call("close_round", {"round": 1})
    for name in (
        "finish_match",
        "reveal_secrets",
        "export_match",
        "export_standings",
        "make_rematch",
        "get_next_place",
        "delete_match",
    ):
        call(name)
    _record_judging(call)
    _record_season(call, game.id)
    call("list_webhooks")
    call("delete_webhook")
    return call.examples


def _record_judging(call: _Recorder) -> None:
    game = next(game for game in GAMES.values() if game.is_judged_by_host)
    kept = dict(call.examples)
    players = [{"name": "Ana"}, {"name": "Bo"}]
    call.path["match_id"] = call("create_match", {"game": game.id, "players": players})["match"][
        "id"
    ]
    call("start_match")
    call("export_round")
    call("act_as_host", {"type": "judge", "round": 1, "winners": ["p1"], "garnets": {"p1": 3}})
    call("settle_match")
    recipe = next(recipe for recipe in game.recipes if recipe.judges_itself)
    made = call("create_match", {"game": game.id, "recipe": recipe.name})
    call.path["match_id"] = made["match"]["id"]
    call("get_game_file")
    call.examples |= kept


def _record_season(call: _Recorder, game: str) -> None:
    members = [{"name": "Ana", "garnets": 5}, {"name": "Bo"}, {"name": "Cy"}]
    call.path["season_id"] = call("create_season", {"name": "Season 3", "members": members})[
        "season"
    ]["id"]
    call.path["code"] = call("get_season")["join_code"]
    _ways_back_in(call, "season")
    call.path["member_id"] = call("add_member", {"name": "Dee"})["member_id"]
    call("remove_member")
    call.path["member_id"] = "u3"
    call(
        "add_entry",
        {"member_id": "u2", "asset": "token of life", "amount": 1, "reason": "Won week 1"},
    )
    call("give", {"to": "u2", "asset": "garnets", "amount": 2}, player="u1")
    call("create_season_match", {"game": game, "name": "Week 2"})
    call("rename_member", {"name": "Cyd", "label": "Immune"})
    call.path["host_id"] = call("add_season_host", {"name": "Kim"})["host_id"]
    call("remove_season_host")
    call("get_season_link", player="u2")
    call("change_season", {"name": "Season three"})
    call("announce", {"text": "Week 2 starts on Monday."})
    call("paste_table", {"table": "Name\tGarnets\nBo\t4\nFay\t1", "new_members": True})
    call("substitute_member", {"name": "Eve"})
    call("eliminate_member", {"heir": "u1"})
    call("get_season", player="u2")
    call("get_season_briefing", player="u2")
    call("list_season_events", query="limit=2")
    for name in (
        *(
            "reinstate_member",
            "replace_member_token",
            "get_ledger",
            "export_ledger",
            "list_seasons",
        ),
        *("get_season_spectator_token", "replace_season_spectator_token"),
        *("replace_season_host_token", "replace_season_join_code", "delete_season"),
    ):
        call(name)


def contract() -> str:
    return render(list(filter(is_built_in, GAMES.values())), record(), version("atua"))


if __name__ == "__main__":
    Path("openapi.yaml").write_text(contract(), encoding="utf-8")
