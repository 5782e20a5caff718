"""Reading what somebody has entered in a modal, or chosen in a menu."""

from collections.abc import Iterator, Sequence
from typing import Any

import discord

from atua_client import Json
from atua_discord.inputs import Entered, Member

_LARGEST_FILE = 64 * 1024


class BadFile(Exception):
    pass


async def entered(interaction: discord.Interaction) -> Entered:
    data: Any = interaction.data
    parts = {part["custom_id"].rpartition("|")[2]: part for part in _parts(data)}
    resolved = data.get("resolved", {})
    return {id: await _values(interaction, part, resolved) for id, part in parts.items()}


def _parts(component: Json) -> Iterator[Json]:
    if "components" not in component and "custom_id" in component:
        yield component
    for inner in (*component.get("components", ()), *filter(None, [component.get("component")])):
        yield from _parts(inner)


async def _values(interaction: discord.Interaction, part: Json, resolved: Json) -> Sequence[Any]:
    state, values = interaction._state, part.get("values") or []
    if "value" in part:
        return [part["value"] or ""]
    if part.get("type") == discord.ComponentType.user_select.value:
        members = resolved.get("members", {})
        return [_member(resolved["users"][id], members.get(id, {})) for id in values]
    if part.get("type") == discord.ComponentType.file_upload.value:
        files = (discord.Attachment(data=resolved["attachments"][id], state=state) for id in values)
        return [await text_of(file) for file in files]
    return values


def _member(user: Json, on_the_server: Json) -> Member:
    name = on_the_server.get("nick") or user.get("global_name") or user["username"]
    return Member(int(user["id"]), name, user.get("bot", False))


async def text_of(file: discord.Attachment) -> str:
    if file.size > _LARGEST_FILE:
        raise BadFile(f"A file can have {_LARGEST_FILE // 1024} KiB.")
    try:
        return (await file.read()).decode("utf-8-sig")
    except UnicodeDecodeError:
        hint = "Save it as UTF-8, or a sheet as CSV UTF-8."
        raise BadFile(f"That file is not text in UTF-8. {hint}") from None
