"""Which servers the bot serves."""

import time
from collections.abc import Collection
from contextlib import suppress
from typing import Literal

import discord

# Every server, those that the application's owner is in, or those with these ids.
Served = Literal["any", "owners"] | Collection[int]
_SECONDS_REMEMBERED = 600


class Servers:
    def __init__(self, client: discord.Client, served: Served) -> None:
        self._client, self._served = client, served
        self._owner_seen: dict[int, float] = {}

    async def serves(self, interaction: discord.Interaction) -> bool:
        guild, application = interaction.guild, self._client.application
        if guild is None:  # It is a button in one of the bot's own direct messages.
            return interaction.type is not discord.InteractionType.application_command
        if not isinstance(self._served, str):
            return guild.id in self._served
        if self._served == "any" or time.monotonic() < self._owner_seen.get(guild.id, 0):
            return True
        assert application is not None
        owner_id = (application.team and application.team.owner_id) or application.owner.id
        with suppress(discord.NotFound):
            await guild.fetch_member(owner_id)
            self._owner_seen[guild.id] = time.monotonic() + _SECONDS_REMEMBERED
            return True
        return False
