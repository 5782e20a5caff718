"""Taking a match or a season out of its channel, so that something else can be played there."""

from contextlib import suppress

import discord

from atua_discord import rooms, text
from atua_discord.asking import Asker
from atua_discord.naming import Viewpoint
from atua_discord.screens import Screen, aside, button


async def ask(asker: Asker, viewpoint: Viewpoint) -> Screen:
    question = (
        "Take this out of the channel, so that something else can be played here? Nothing is"
        " deleted, but nobody can reach it through Discord again. The channel is told."
    )
    confirm = button("Take it out", viewpoint.button_id("vacated"), goes_on=True)
    return await _refusal(asker, viewpoint) or aside(question, confirm)


async def vacate(asker: Asker, viewpoint: Viewpoint) -> Screen:
    if refusal := await _refusal(asker, viewpoint):
        return refusal
    lines = ["It is no longer played in this channel."]
    if await rooms.has_role(asker, viewpoint):
        lines.append(f"You can still host it at <{(await asker.viewer(viewpoint).link())['url']}>")
    await asker.as_key(viewpoint).call("PATCH", "", {"room": "nowhere"})
    channel = asker.interaction.client.get_partial_messageable(asker.interaction.channel_id or 0)
    name = text.plain(asker.interaction.user.display_name)
    with suppress(discord.HTTPException):
        await channel.send(f"{name} has taken what was played here out of this channel.")
    return Screen(lines)


async def _refusal(asker: Asker, viewpoint: Viewpoint) -> Screen | None:
    """Returns a refusal unless the asker may take the match or season out of this channel.

    A host may, unless a match is under way. Whoever manages the channel always may.
    """
    view = await asker.as_key(viewpoint).view()
    if view.get("room") != asker.room:
        return aside("That is not played in this channel.")
    if asker.interaction.permissions.manage_channels:
        return None
    if not await rooms.has_role(asker, viewpoint):
        return aside("Only a host can do this, or somebody who manages the channel.")
    if any(match.get("status") == "active" for match in (view, *view.get("matches", ()))):
        return aside("A match is under way, and its players would be stranded. End it first.")
    return None
