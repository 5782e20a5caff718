"""Items that are brought up to date each time that they are read, and never written back."""

import json

from atua_api.store import items
from atua_api.store.table import Item
from atua_engine.game import AnyGame
from atua_engine.model import Json


def upgraded(item: Item, rules: AnyGame | None) -> Json:
    body: Json = json.loads(item.body)
    if item.key.sk.startswith(items.LOG):
        for audience in (event["audience"] for event in body["events"]):
            audience["even_a_blind_host"] = audience.pop("blind_host")
        if rules:
            rules.upgrade_events(1, body["events"])
    elif item.key.sk == "invitation":
        body["stream_id"] = body.pop("match_id")
    return body
