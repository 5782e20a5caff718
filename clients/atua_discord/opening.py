"""Opening a lobby or a season in a channel, and its buttons Join, Leave and Start."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple

import discord
from discord import ui

from atua_client import Json, Problem
from atua_discord import filling, naming, panels, rooms, screens
from atua_discord.asking import Asker
from atua_discord.naming import Viewpoint
from atua_discord.screens import Screen, aside, button

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,
)
_LONGEST_NAME = 40
# Given a stream's id and a channel's, an `Announce` posts the news that the channel lacks.
Announce = Callable[[str, int], Awaitable[None]]


class Wanted(NamedTuple):
    """The options of `/atua new`. A recipe or a file is enough to tell the game."""

    game: str | None
    recipe: str | None
    file: str | None


async def new_match(asker: Asker, wanted: Wanted, announce: Announce) -> Screen:
    games, given = (await asker.atua.games())["data"], dict[str, Any]()
    fitting = [g for g in games if not wanted.game or _is_called(wanted.game, g["id"], g["title"])]
    if not fitting or wanted == (None, None, None):
        ids = ", ".join(game["id"] for game in games)
        lacking = "There is no such game." if wanted.game else "Give a game, a recipe or a file."
        return aside(f"{lacking} Choose one of {ids}.")
    if wanted.recipe and wanted.file is not None:
        return aside("Give a recipe or a file, and not both.")
    if wanted.file is not None:
        fitting = [g for g in fitting if "file" in g["settings_schema"].get("properties", ())]
        given = {"settings": {"file": wanted.file}}
    if wanted.recipe:
        recipes = {each["name"]: g for g in fitting for each in g.get("recipes", ())}
        name = next((each for each in recipes if _is_called(wanted.recipe, each)), None)
        if name is None:
            return aside(f"There is no such recipe. Choose one of: {', '.join(recipes) or 'none'}.")
        fitting, given = [recipes[name]], {"recipe": name}
    if not fitting:
        return aside("That game takes no file. Leave the game out.")
    create = partial(asker.atua.create_match, fitting[0]["id"], **given)
    return await _open(asker, "match", create, announce)


def _is_called(typed: str, *names: str) -> bool:
    return " ".join(typed.casefold().split()) in map(str.casefold, names)


async def season(asker: Asker, name: str | None, open_holdings: bool, announce: Announce) -> Screen:
    """Opens a season, or shows the asker's panel in the one that the channel has."""
    for played in await rooms.played_in(asker.atua, asker.room):
        if naming.is_season(played.id) and (played.is_under_way or not name):
            return await panels.play(asker, Viewpoint(played.id, "player"))
    called = name or getattr(asker.interaction.channel, "name", "Our season")[:_LONGEST_NAME]
    create = partial(asker.atua.create_season, called, open_holdings=open_holdings)
    return await _open(asker, "season", create, announce)


async def _open(
    asker: Asker, noun: str, create: Callable[..., Awaitable[Json]], announce: Announce
) -> Screen:
    if lacking := _lacking_permissions(asker.interaction):
        return aside(
            f"The bot lacks these permissions in this channel: {lacking}. Ask an administrator"
            " to give them, and try again."
        )
    if await _is_shut_out(asker.interaction):
        return aside("The bot is not in this private thread. Mention it here, and try again.")
    async with asker.memory.opening[asker.room]:
        if played := await rooms.under_way(asker.atua, asker.room):
            as_host = Viewpoint(played.id, "host")
            freeing = button("Take it out of the channel", as_host.button_id("vacate"))
            return aside(
                f"{played.title} is under way here. Its host can go on with /atua desk, or you"
                " can use another channel.",
                *([freeing] if asker.interaction.permissions.manage_channels else []),
            )
        try:
            created = await create(room=asker.room, hosts=[asker.person()])
        except Problem as problem:
            if not any(error["pointer"].startswith("/hosts") for error in problem.errors):
                raise
            by_username = asker.person(asker.interaction.user.name)
            created = await create(room=asker.room, hosts=[by_username])
    await announce(created[noun]["id"], asker.interaction.channel_id or 0)
    said = "You are the host. This is your desk, which /atua desk brings back."
    return await panels.panel(asker, Viewpoint(created[noun]["id"], "host"), said)


async def _is_shut_out(interaction: discord.Interaction) -> bool:
    """Returns whether the command came from a private thread that the bot has not been added to."""
    thread = interaction.channel
    try:
        if isinstance(thread, discord.Thread) and thread.is_private():
            await anext(thread.history(limit=1), None)
    except discord.Forbidden:
        return True
    return False


def _lacking_permissions(interaction: discord.Interaction) -> str:
    in_a_thread = isinstance(interaction.channel, discord.Thread)
    needless = "send_messages" if in_a_thread else "send_messages_in_threads"
    # The chat of a voice channel cannot be read without Connect.
    has_voice = isinstance(interaction.channel, discord.VoiceChannel | discord.StageChannel)
    lacking = (PERMISSIONS | discord.Permissions(connect=has_voice)) & ~interaction.app_permissions
    names = (name for name, is_lacking in lacking if is_lacking and name != needless)
    as_shown = (name.replace("read_messages", "view_channel") for name in names)
    return ", ".join(as_shown).replace("_", " ").title()


async def join(asker: Asker, viewpoint: Viewpoint, name: str | None = None) -> Screen:
    as_key, is_season = asker.as_key(viewpoint), naming.is_season(viewpoint.stream_id)
    if await rooms.has_role(asker, viewpoint):
        return await panels.panel(asker, viewpoint, "You are in already.")
    view, said = await as_key.view(), ["You are in."]
    # The key could add anybody, so the bot lets in only those whom the join code would.
    if not view.get("join_code"):
        return aside("It is too late to join by yourself, or there is no seat left. Ask a host.")
    as_host = Viewpoint(viewpoint.stream_id, "host")
    if not is_season and not view["blind_host"] and await rooms.has_role(asker, as_host):
        try:
            await asker.viewer(as_host).call("PATCH", "", {"blind_host": True})
        except Problem as problem:
            reason = "A host can play only if the hosts are blind, which they cannot be here."
            return aside(f"{reason} {problem.detail}")
        said.append("Since you host too, the hosts are now blind: they see no secrets.")
    try:
        await as_key.call("POST", "members" if is_season else "players", asker.person(name))
    except Problem as problem:
        if not await rooms.has_role(asker, viewpoint):  # Otherwise this was a second tap.
            if problem.code not in ("name_taken", "invalid_request"):
                raise
            again = button("Give another name", viewpoint.button_id("rename"), goes_on=True)
            return aside(" ".join([problem.detail, *said[1:]]), again)
    return await panels.panel(asker, viewpoint, *said)


def name_modal(viewpoint: Viewpoint) -> ui.Modal:
    box: screens.Item = ui.TextInput(custom_id="name", max_length=_LONGEST_NAME)
    labelled: screens.Item = ui.Label(text="Your name", component=box)
    return screens.modal("Join", viewpoint.button_id("join"), [labelled])


async def leave(asker: Asker, viewpoint: Viewpoint) -> Screen:
    if not await rooms.has_role(asker, viewpoint):
        return aside("You have no seat here.")
    view = await asker.viewer(viewpoint).view()
    if view["status"] != "lobby":
        begun = "The match has begun. If you can still leave it, your panel says how."
        return await panels.panel(asker, viewpoint, begun)
    await asker.viewer(viewpoint).call("DELETE", f"players/{view['viewer']['player_id']}")
    return aside("You have left the lobby.")


async def start(asker: Asker, viewpoint: Viewpoint) -> Screen:
    if not await rooms.has_role(asker, viewpoint):
        return aside("Only a host can start the match.")
    host = asker.viewer(viewpoint)
    for control in (await host.briefing())["controls"]:
        if control["operation"] == "start_match":
            form = filling.Form(asker, viewpoint, naming.key_of(control), str(asker.interaction.id))
            return await filling.begin(form)
    await host.call("POST", "start")  # It is not on offer, and the refusal says why.
    return await panels.panel(asker, viewpoint)
