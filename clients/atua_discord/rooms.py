"""What is played in a channel, and which roles somebody has there."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from atua_client import AsyncAtua, Json, Problem
from atua_discord.asking import Asker
from atua_discord.naming import Role, Viewpoint

_MATCHES_LOOKED_AT = 20


class Played(NamedTuple):
    """A match or a season."""

    id: str
    title: str
    is_under_way: bool


async def played_in(atua: AsyncAtua, room: str) -> list[Played]:
    """Returns a room's current and latest matches and season, with the most relevant first."""
    listed, seasons, games = await asyncio.gather(
        atua.call("GET", "/v1/matches", room=room, limit=_MATCHES_LOOKED_AT),
        atua.call("GET", "/v1/seasons", room=room, limit=1),
        atua.games(),
    )
    matches, titles = listed["data"], {game["id"]: game["title"] for game in games["data"]}
    season, unsettled = [], set()
    for row in seasons["data"]:
        view = await atua.stream(row["id"]).as_spectator().view()
        unsettled = {match["id"] for match in view["matches"] if not match["settled"]}
        is_won = any(member["place"] == 1 for member in view["members"])
        is_followed = matches and matches[0]["created_at"] >= row["created_at"]
        is_superseded = is_won and is_followed and not matches[0].get("season_id")
        if not is_superseded:
            season.append(Played(row["id"], f"The season {view['name']}", not is_won))

    def title_of(match: Json) -> str:
        return str(match["name"] or titles.get(match["game"], match["game"]))

    def with_status(status: str, note: str, among: Sequence[Json] = matches) -> list[Played]:
        found = (match for match in among if match["status"] == status)
        return [Played(m["id"], f"{title_of(m)} ({note})", status != "finished") for m in found]

    recent = [match for match in matches if match is matches[0] or match["id"] in unsettled]
    return [
        *with_status("active", "under way"),
        *with_status("lobby", "in the lobby"),
        *season,
        *with_status("finished", "over", recent),
    ]


async def under_way(atua: AsyncAtua, room: str) -> Played | None:
    """Returns what occupies a room, if anything does. A season is preferred to its matches."""
    running = [each for each in await played_in(atua, room) if each.is_under_way]
    return running[-1] if running else None


async def has_role(asker: Asker, viewpoint: Viewpoint) -> bool:
    try:
        await asker.viewer(viewpoint).view()
    except Problem as problem:
        if problem.status not in (403, 404):
            raise
        return False
    return True


async def played_as(asker: Asker, role: Role, room: str | None = None) -> list[Played]:
    """Returns those of a room's matches and seasons in which the asker has this role."""
    played = await played_in(asker.atua, room or asker.room)
    held = await asyncio.gather(*(has_role(asker, Viewpoint(each.id, role)) for each in played))
    return [each for each, is_held in zip(played, held, strict=True) if is_held]
