"""Upgrades events from store format 1, using the other events of the same commit."""

from atua_engine.games.romancing_the_stone.judgement import WINNERS_PRIZE
from atua_engine.model import Json


def upgrade(events: list[Json]) -> None:
    by_type = {event["type"]: event["data"] for event in events}
    steps = by_type.get("round_explained", {}).get("steps", ())
    missed = {step["player_id"] for step in steps if step["order"] is None}
    for type, data in ((event["type"], event["data"]) for event in events):
        if type == "round_explained":
            _name_shields(data["steps"])
        elif type == "charms_told":
            data["reason"] = "reopening" if "round_reopened" in by_type else "close"
            data["missed_today"] = data["player_id"] in missed
        elif type == "garnets_changed" and data["reason"] == "winnings":
            won = data["player_id"] in by_type["match_finished"]["result"]["winners"]
            data["for_winning"] = WINNERS_PRIZE * won


def _name_shields(steps: list[Json]) -> None:
    for step in (step for step in steps if step["effect"] == "shielded"):
        target = step["order"]["target"]
        attackers = (
            other["player_id"]
            for other in steps
            if other["effect"] == "destroyed" and other["order"].get("target") == target
        )
        step["shielded_by"] = target if step["ruling"] == "R3" else next(attackers)
