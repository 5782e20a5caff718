"""What one person is shown in answer to a command or a tap. It is always private."""

import io
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import discord
from discord import ui

from atua_client import Problem
from atua_discord import text

Item = ui.Item[Any]
OPTIONS_IN_A_MENU, INPUTS_IN_A_MODAL, BUTTONS_IN_A_ROW = 25, 5, 5
_MOST_MESSAGES = 4


@dataclass
class Screen:
    lines: Sequence[str]
    """Discord's Markdown. Any text from Atua must have been escaped with `text.plain`."""
    rows: Sequence[Sequence[Item]] = ()
    files: dict[str, str] = field(default_factory=dict)
    is_aside: bool = False
    """An aside comes as a new message, and leaves the panel or form that was tapped as it is."""


def aside(said: str, *buttons: Item) -> Screen:
    return Screen([text.plain(said)], [buttons], is_aside=True)


def explained(problem: Problem) -> str:
    """Returns a refusal's text for a player, rewording those that speak of keys and headers."""
    if problem.status == 401:
        return "Atua refuses the bot's API key. Whoever runs the bot must give it another."
    if "Atua-Host" in problem.detail:
        return "Only a host can do this."
    if "Atua-Player" in problem.detail:
        return "You have no seat here. Tap Play to watch."
    return problem.detail


def button(label: str, id: str, *, goes_on: bool = False) -> Item:
    style = discord.ButtonStyle.primary if goes_on else discord.ButtonStyle.secondary
    return ui.Button(label=text.cut(label, 80), custom_id=id, style=style)


def menu(prompt: str, id: str, options: Iterable[tuple[str, str]]) -> Item:
    """Returns a select menu of `options`, which are (value, label) pairs."""
    listed = [discord.SelectOption(value=v, label=text.cut(label, 100)) for v, label in options]
    return ui.Select(placeholder=text.cut(prompt, 150), custom_id=id, options=listed)


def in_batches(things: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [things[start : start + size] for start in range(0, len(things), size)]


def view(rows: Iterable[Sequence[Item]]) -> ui.View:
    made = ui.View(timeout=None)
    for number, row in enumerate(filter(None, rows)):
        for item in row:
            item.row = number
            made.add_item(item)
    made.stop()  # The bot serves taps by their ids, so the library need not keep the view.
    return made


def modal(title: str, id: str, inputs: Iterable[Item]) -> ui.Modal:
    made = ui.Modal(title=text.cut(title, 45), custom_id=id)
    for each in inputs:
        made.add_item(each)
    made.stop()
    return made


def is_on_a_panel(interaction: discord.Interaction) -> bool:
    return interaction.message is not None and interaction.message.flags.ephemeral


async def acknowledge(interaction: discord.Interaction) -> None:
    """Defers the answer. Discord allows three seconds, so this comes before any call to Atua."""
    await interaction.response.defer(ephemeral=True, thinking=not is_on_a_panel(interaction))


async def reset_menus(interaction: discord.Interaction) -> None:
    """Draws a panel's menus afresh, since an option that shows as chosen cannot be chosen again."""
    if interaction.message:
        same = ui.View.from_message(interaction.message, timeout=None)
        same.stop()
        with suppress(discord.HTTPException):
            await interaction.followup.edit_message(interaction.message.id, view=same)


async def show(interaction: discord.Interaction, screen: Screen) -> None:
    """Shows a screen for an interaction that is acknowledged. Its last message has the buttons."""
    messages, files = text.split(screen.lines), screen.files
    if len(messages) > _MOST_MESSAGES:
        files = files | {"all.txt": "\n".join(map(text.unmarked, screen.lines))}
        messages[_MOST_MESSAGES - 1 :] = ["That is not all. The file has the whole text."]
    replaces = not (screen.is_aside and is_on_a_panel(interaction))
    data: Any = interaction.data or {}
    if not replaces and data.get("values"):
        await reset_menus(interaction)
    for number, content in enumerate(messages, start=1):
        is_last = number == len(messages)
        controls = view(screen.rows if is_last else ())
        attached = [
            discord.File(io.BytesIO(body.encode()), name) for name, body in files.items() if is_last
        ]
        if number == 1 and replaces:
            await interaction.edit_original_response(
                content=content, view=controls, attachments=attached
            )
        else:
            await interaction.followup.send(content, view=controls, files=attached, ephemeral=True)
