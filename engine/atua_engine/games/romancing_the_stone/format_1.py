"""The facts that this game's events lacked in store format 1, from the others of their commit."""

from atua_engine.model import Json


def upgrade(events: list[Json]) -> None:
    for event in events:
        if event["type"] == "round_explained":
            _name_shields(event["data"]["steps"])


def _name_shields(steps: list[Json]) -> None:
    for step in (step for step in steps if step["effect"] == "shielded"):
        target = step["order"]["target"]
        attackers = (
            other["player_id"]
            for other in steps
            if other["effect"] == "destroyed" and other["order"].get("target") == target
        )
        step["shielded_by"] = target if step["ruling"] == "R3" else next(attackers)
