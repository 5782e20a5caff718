"""What a channel is told of a match or season: a spectator's feed, and so nothing secret.

Each message's Play button says how far that feed has been told. So after a restart the channel
itself is the bot's store, and nothing is posted twice.

The newest message ends with a live part, which shows how things stand. It is edited as they change,
and taken off when the next message comes. Words that a veto can take back are only ever there.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import NamedTuple

import discord

from atua_client import AsyncAtua, Json, position
from atua_discord import naming, panels, screens, text
from atua_discord.asking import Memory, Recent
from atua_discord.drafts import Draft
from atua_discord.inputs import Menu
from atua_discord.naming import IN_THE_CHANNEL, Tap, Viewpoint
from atua_discord.screens import Item, button

# `text.plain` escapes this at the start of a line, so nobody's text can pass for the live part.
_LIVE = "\n### "
_THREAD_IS_ARCHIVED = 50083
_FIRST_EVENTS = ("match_created", "season_created")
_UNDONE = "*This told of a close that a host has undone.*"
_MESSAGES_SEARCHED, _LONGEST_LIVE_PART = 1000, 1900


class Mark(NamedTuple):
    """How much of a feed has been posted to a channel."""

    cursor: str = ""
    parts: int = 0
    """How many messages of the step after the cursor have been sent."""
    closed_round: int = 0
    """The round whose close the message reports, or 0."""


@dataclass
class _Told:
    mark: Mark
    message: discord.Message | None


class Channels:
    def __init__(self, client: discord.Client, atua: AsyncAtua, memory: Memory) -> None:
        self._client, self._atua, self._memory = client, atua, memory
        self._told: Recent[tuple[int, str], _Told] = Recent()
        self._turns: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def catch_up(
        self, stream_id: str, channel_id: int, first: int = 1, last: int | None = None
    ) -> None:
        """Posts the public steps numbered `first` to `last` that the channel has not had."""
        channel = self._client.get_partial_messageable(channel_id)
        async with self._turns[channel_id]:
            told = self._told.get((channel_id, stream_id)) or await self._recall(channel, stream_id)
            self._told[channel_id, stream_id] = told
            watcher = self._atua.stream(stream_id).as_spectator()
            events = [
                event async for event in watcher.events(told.mark.cursor) if _step(event) >= first
            ]
            steps = [list(step) for _, step in groupby(events, _step)]
            due = [step for step in steps if last is None or _step(step[0]) <= last]
            for step in due:
                await self._tell(channel, stream_id, told, step, is_newest=step is steps[-1])

    async def _tell(
        self,
        channel: discord.PartialMessageable,
        stream_id: str,
        told: _Told,
        events: Sequence[Json],
        *,
        is_newest: bool,
    ) -> None:
        """Posts the events of one step, such as a round's close with the next one's opening."""
        viewpoint = Viewpoint(stream_id, "player")
        news = text.split(
            text.plain(e["text"]) for e in events if e["notable"] or e["type"] in _FIRST_EVENTS
        )
        live, rows = await self._live_part(stream_id) if is_newest else ("", [])
        if not news and (not live or await _edit_live_part(viewpoint, told, live, rows)):
            told.mark = Mark(events[-1]["id"], 0, told.mark.closed_round)
            return
        tidy = partial(self._tidy, channel, stream_id, told.message, events)
        is_tidy = await tidy()
        closed = next((event["round"] for event in events if event["type"] == "round_closed"), 0)
        if live and news and text.size(news[-1] + live) <= text.LONGEST_MESSAGE:
            news[-1] += live
        elif live:
            news.append(live)
        for number, content in list(enumerate(news, start=1))[told.mark.parts :]:
            is_last = number == len(news)
            mark = (
                Mark(events[-1]["id"], 0, closed)
                if is_last
                else Mark(told.mark.cursor, number, closed)
            )
            await _post(channel, viewpoint, told, mark, content, rows if is_last else [])
        told.mark = told.mark._replace(cursor=events[-1]["id"], parts=0)
        if not is_tidy:
            await tidy()

    async def _tidy(
        self,
        channel: discord.PartialMessageable,
        stream_id: str,
        last: discord.Message | None,
        events: Sequence[Json],
    ) -> bool:
        """Edits the messages that `events` outdate. Returns False if the thread is archived."""
        try:
            await _retire(last)
            for event in events:
                if event["type"] == "round_reopened":
                    await self._take_back(channel, stream_id, event["round"])
        except discord.HTTPException as error:
            if error.code != _THREAD_IS_ARCHIVED:
                raise
            return False
        return True

    async def _live_part(self, stream_id: str) -> tuple[str, list[Sequence[Item]]]:
        stream, viewpoint = self._atua.stream(stream_id), Viewpoint(stream_id, "player")
        view, briefing = await asyncio.gather(
            stream.as_spectator().view(), stream.as_spectator().briefing()
        )
        lines, buttons = panels.headline(briefing), list(self._open_buttons(viewpoint, briefing))
        is_gathering = view.get("status") == "lobby" or view.get("matches") == []
        for section in briefing["sections"] if is_gathering else ():
            are_sentences = all(line.endswith((".", "”")) for line in section["lines"])
            said = (" " if are_sentences else " · ").join(section["lines"])
            lines.append(f"{text.heading(section['title'] + ':')} {text.plain(said)}")
        if awaited := [
            p["name"] for p in view.get("players", ()) if p["id"] in (view["waiting_for"] or ())
        ]:
            lines.append(f"Waiting for: {text.plain(' · '.join(awaited))}")
        if (await stream.as_key().view()).get("join_code"):
            buttons.append(button("Join", viewpoint.button_id("join"), goes_on=is_gathering))
        if view.get("status") == "lobby":
            buttons += (
                [] if view.get("season_id") else [button("Leave", viewpoint.button_id("leave"))]
            )
            buttons.append(button("Start", Viewpoint(stream_id, "host").button_id("start")))
        rows = screens.in_batches(buttons, screens.BUTTONS_IN_A_ROW)[:4]
        return f"\n{text.split(lines, _LONGEST_LIVE_PART)[0]}", rows

    def _open_buttons(self, viewpoint: Viewpoint, briefing: Json) -> Iterator[Item]:
        """Yields a button for each open action, or for each answer if it is one short choice."""
        for offer in briefing.get("open_actions", ()):
            key = naming.key_of(offer)
            match Draft(viewpoint, offer).required:
                case [Menu(options=options)] if (
                    len(options) <= screens.BUTTONS_IN_A_ROW and "confirm" not in offer
                ):
                    for number, (_, label) in enumerate(options):
                        yield button(
                            label,
                            viewpoint.button_id("choose", key, IN_THE_CHANNEL, number),
                            goes_on=True,
                        )
                case _:
                    self._memory.offers[viewpoint.button_id("do", key, IN_THE_CHANNEL)] = offer
                    yield button(offer["label"], viewpoint.button_id("do", key, IN_THE_CHANNEL))

    async def _recall(self, channel: discord.PartialMessageable, stream_id: str) -> _Told:
        async for message, mark in self._earlier(channel, stream_id):
            return _Told(mark, message)
        return _Told(Mark(), None)

    async def _take_back(
        self, channel: discord.PartialMessageable, stream_id: str, round: int
    ) -> None:
        """Blanks the messages about a reopened round's close, whose words may yet be vetoed."""
        async for message, mark in self._earlier(channel, stream_id):
            if mark.closed_round == round:
                await message.edit(content=_UNDONE)
            elif 0 < mark.closed_round < round:
                return

    async def _earlier(
        self, channel: discord.PartialMessageable, stream_id: str
    ) -> AsyncIterator[tuple[discord.Message, Mark]]:
        """Yields the bot's messages about a match or season, the newest first."""
        async for message in channel.history(limit=_MESSAGES_SEARCHED):
            mark = _mark_of(message, stream_id) if message.author == self._client.user else None
            if mark:
                yield message, mark


def _step(event: Json) -> int:
    return position(event["id"])[0]


def _mark_of(message: discord.Message, stream_id: str) -> Mark | None:
    for row in message.components:
        for each in getattr(row, "children", ()):
            match Tap.of(each.custom_id or ""):
                case Tap("play", viewpoint, [cursor, parts, closed]) if (
                    viewpoint.stream_id == stream_id
                ):
                    return Mark(cursor, int(parts), int(closed))
    return None


def _buttons(viewpoint: Viewpoint, mark: Mark, rows: Sequence[Sequence[Item]]) -> discord.ui.View:
    play = button("Play", viewpoint.button_id("play", *mark), goes_on=not rows)
    if rows and len(rows[-1]) < screens.BUTTONS_IN_A_ROW:
        return screens.view([*rows[:-1], [*rows[-1], play]])
    return screens.view([*rows, [play]])


def _without_live_part(message: discord.Message) -> str:
    return f"\n{message.content}".partition(_LIVE)[0].strip()


async def _post(
    channel: discord.PartialMessageable,
    viewpoint: Viewpoint,
    told: _Told,
    mark: Mark,
    content: str,
    rows: Sequence[Sequence[Item]],
) -> None:
    # If Discord's answer is lost, the nonce keeps the next try from posting a duplicate.
    nonce = naming.digest(viewpoint.stream_id, mark, content.partition(_LIVE)[0], size=24)
    told.message = await channel.send(
        content.strip(), view=_buttons(viewpoint, mark, rows), suppress_embeds=True, nonce=nonce
    )
    told.mark = mark


async def _edit_live_part(
    viewpoint: Viewpoint, told: _Told, live: str, rows: Sequence[Sequence[Item]]
) -> bool:
    if told.message is None:
        return False
    content = f"{_without_live_part(told.message)}{live}".strip()
    if text.size(content) > text.LONGEST_MESSAGE:
        return False
    try:
        told.message = await told.message.edit(
            content=content, view=_buttons(viewpoint, told.mark, rows)
        )
    except discord.HTTPException as error:
        if error.status != 404 and error.code != _THREAD_IS_ARCHIVED:
            raise
        return False
    return True


async def _retire(message: discord.Message | None) -> None:
    """Removes a message's live part, and those of its buttons that would go stale."""
    if message is None or _without_live_part(message) == message.content:
        return
    lasting = [
        button(each.label, each.custom_id)
        for row in message.components
        for each in getattr(row, "children", ())
        if each.custom_id.startswith(("play|", "join|", "leave|", "start|"))
    ]
    with suppress(discord.NotFound):
        if kept := _without_live_part(message):
            await message.edit(content=kept, view=screens.view([lasting]))
        else:
            await message.delete()
