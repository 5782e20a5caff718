"""Upgrades events from store format 1, using the other events of the same commit."""

from atua_engine.model import Json


def upgrade(events: list[Json]) -> None:
    left = [event["data"]["player_id"] for event in events if event["type"] == "player_left"]
    for event in events:
        if event["type"] == "round_closed" and event["data"]["summary"]:
            event["data"]["summary"]["left"] = left
