"""Who is asking, and what the bot remembers between their taps."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from typing import TypeVar

import discord

from atua_client import AsyncAtua, AsyncViewer, Json
from atua_discord import naming
from atua_discord.drafts import Draft
from atua_discord.naming import Viewpoint

K = TypeVar("K")
V = TypeVar("V")


class Recent(dict[K, V]):
    """A dict that keeps only the 2,000 keys that were set last."""

    def __setitem__(self, key: K, value: V) -> None:
        self.pop(key, None)
        super().__setitem__(key, value)
        if len(self) > 2000:
            del self[next(iter(self))]


@dataclass
class Memory:
    """What the bot remembers. A restart loses it, which costs at most a half-filled form."""

    drafts: Recent[tuple[int, str], Draft] = field(default_factory=Recent)
    """The forms being filled in, by the person's id and the form's."""
    offers: Recent[tuple[int | None, str], Json] = field(default_factory=Recent)
    """The offers by whom they are for, which is None for anybody, and by button id.

    A modal must be a tap's first answer, so there is no time to ask Atua.
    """
    opening: dict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))
    """Each room's lock is held while something is opened there."""


@dataclass(frozen=True)
class Asker:
    """The person behind one interaction."""

    atua: AsyncAtua
    memory: Memory
    interaction: discord.Interaction

    @property
    def user_id(self) -> int:
        return self.interaction.user.id

    @property
    def room(self) -> str:
        return naming.in_atua(self.interaction.channel_id or 0)

    def person(self, name: str | None = None) -> Json:
        name = name or self.interaction.user.display_name
        return {"name": name, "external_id": naming.in_atua(self.user_id)}

    def viewer(self, viewpoint: Viewpoint) -> AsyncViewer:
        return viewpoint.viewer(self.atua, self.user_id)

    def as_key(self, viewpoint: Viewpoint) -> AsyncViewer:
        """Returns the bot's own viewer. It sees every secret, so show nobody what it gives."""
        return self.atua.stream(viewpoint.stream_id).as_key()
