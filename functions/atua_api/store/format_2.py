"""Reading what version 0.2 stored. A head is written in the current format at its next commit.

Format 2 kept the commits that told only secrets among the public ones. They stay there, and the
feed passes over those that its viewer may not see.
"""

from atua_engine.model import Json

# A match's fields were flat. This is the group that each is in now.
_GROUPS = {
    "options": ("name", "schedule", "close_early", "blind_host", "metadata", "remind_before"),
    "roster": ("players", "players_ever", "former_names", "dismissed"),
    "clock": ("paused", "paused_by", "countdown", "left_at_pause"),
    "so_far": ("actions_taken", "played", "outgoing_schedule", "extended", "reopenings"),
    "ending": ("ended_by", "revealed", "made_final", "settles_at", "next_match_id"),
    "usage": ("edits", "interventions"),
}
_RENAMED = {"players_ever": "ids_given", "ended_by": "by"}


def upgraded_head(head: Json) -> Json:
    allowance: Json | None = {} if head.get("from_publishable_key") else None
    if "season" in head:
        return head | {"season": head["season"] | {"allowance": allowance}}
    match = head["match"]
    for group, names in _GROUPS.items():
        match[group] = {_RENAMED.get(old, old): match.pop(old) for old in names if old in match}
    match["usage"]["allowance"] = allowance
    # Nothing says who seated these players, so it may have been the host.
    return head | {"host_had_a_token": bool(match["roster"]["players"])}
