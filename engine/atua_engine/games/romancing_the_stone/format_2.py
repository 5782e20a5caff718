"""Upgrades a state from store format 2 or earlier, in which each seat held its own garnets."""

from typing import Any


def upgraded_state(state: Any) -> Any:
    if not isinstance(state, dict) or "purse" in state:
        return state
    balances = {player: seat["garnets"] for player, seat in state["seats"].items()}
    return state | {"purse": {"balances": balances, "gifts": state.get("transfers", {})}}
