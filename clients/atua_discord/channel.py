"""What a channel is told of a match or season: a spectator's feed, and so nothing secret.

Each message's Play button says how far that feed has been told. So after a restart the channel
itself is the bot's store, and nothing is posted twice.

The newest post is edited as things change. Its live part is taken off when the next post comes, and
words that a veto can take back are only ever there. `posts` says what a post holds.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import discord

from atua_client import AsyncAtua, AsyncViewer, position
from atua_discord import naming, posts, screens, text
from atua_discord.asking import Memory, Recent
from atua_discord.live_parts import Standing, standing_of
from atua_discord.naming import Tap, Viewpoint
from atua_discord.posts import Step
from atua_discord.screens import Item, button

# `text` escapes this at the start of a line, so nobody's words can pass for the live part.
_LIVE = "\n### "
_THREAD_IS_ARCHIVED = 50083
_UNDONE = "*This told of a close that a host has undone.*"
_MESSAGES_SEARCHED, _EVENTS_SEARCHED = 1000, 200


class Mark(NamedTuple):
    """What a message's Play button says of it."""

    cursor: str = ""
    """The feed has been told up to here. Only a post's last message moves it on."""
    part: int = 0
    """The message's place in its post, from 1, or 0 if it is the last."""
    closed_round: int = 0
    """The round whose close the post reports, or 0."""
    first_step: int = 0
    """The number of the post's first step, or 0 in a message from before version 0.4."""
    after: str = ""
    """The cursor before that step."""


@dataclass
class _Post:
    after: str = ""
    steps: list[Step] = field(default_factory=list)
    messages: list[discord.Message] = field(default_factory=list)
    standing: Standing = field(default_factory=Standing)


@dataclass
class _Told:
    """What one channel has of one match or season."""

    channel: discord.PartialMessageable
    viewpoint: Viewpoint
    cursor: str = ""
    in_turns: bool = False
    post: _Post = field(default_factory=_Post)
    unfinished: list[discord.Message] = field(default_factory=list)
    """The first messages of a post whose last has yet to be sent."""


class Channels:
    def __init__(self, client: discord.Client, atua: AsyncAtua, memory: Memory) -> None:
        self._client, self._atua, self._memory = client, atua, memory
        self._told: Recent[tuple[int, str], _Told] = Recent()
        self._turns: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def catch_up(
        self, stream_id: str, channel_id: int, first: int = 1, last: int | None = None
    ) -> None:
        """Posts the public steps numbered `first` to `last` that the channel has not had."""
        watcher = self._atua.stream(stream_id).as_spectator()
        async with self._turns[channel_id]:
            key = channel_id, stream_id
            told = self._told.get(key) or await self._recall(channel_id, watcher)
            self._told[key] = told
            for message in told.unfinished[:1]:  # Its steps may have been acknowledged.
                first = min(first, (_mark_of(message, stream_id) or Mark()).first_step or first)
            events = [e async for e in watcher.events(told.cursor) if posts.number_of(e) >= first]
            steps = posts.steps_in(events)
            for step in (s for s in steps if last is None or posts.number_of(s[0]) <= last):
                # How things stand now would not fit an older step.
                is_newest = step is steps[-1]
                now = await standing_of(self._atua, self._memory, stream_id) if is_newest else None
                await self._tell(told, step, now)
                told.cursor = step[-1]["id"]
                if (leaves_a_turn := posts.leaves_a_turn(step)) is not None:
                    told.in_turns = leaves_a_turn

    async def _tell(self, told: _Told, step: Step, now: Standing | None) -> None:
        old = told.post
        if not old.steps or not posts.takes(old.steps, step, in_turns=told.in_turns):
            is_tidy = await self._tidy(told, step)
            new = _Post(told.cursor, [step], told.unfinished, now or Standing())
            await _write(told, new)
            if not is_tidy:  # The new post has woken the thread.
                await self._tidy(told, step)
        else:
            steps = posts.extended(old.steps, step)
            new = _Post(old.after, steps, old.messages, now or old.standing)
            # An edit alerts nobody, so the post is made anew when its round begins.
            if posts.ends_the_judging(old.steps, step) or not await _rewrite(told, new):
                new.messages = told.unfinished
                await _write(told, new, is_a_copy=True)
                await _delete(old.messages)
        told.post, told.unfinished = new, []

    async def _tidy(self, told: _Told, step: Step) -> bool:
        """Edits the messages that a step outdates. Returns False if the thread is archived."""
        try:
            is_next_round = bool(posts.types_of(step) & {"round_closed", "match_started"})
            await _retire(told, keeps_its_sections=is_next_round)
            for event in step:
                if event["type"] == "round_reopened":
                    await self._take_back(told, event["round"])
        except discord.HTTPException as error:
            if error.code != _THREAD_IS_ARCHIVED:
                raise
            return False
        return True

    async def _take_back(self, told: _Told, round: int) -> None:
        """Blanks the messages about a reopened round's close, whose words may yet be vetoed."""
        async for message, mark in self._earlier(told):
            if mark.closed_round == round:
                await message.edit(content=_UNDONE)
            elif 0 < mark.closed_round < round:
                return

    async def _recall(self, channel_id: int, watcher: AsyncViewer) -> _Told:
        """Finds the newest post in the channel, and its steps in the feed."""
        channel = self._client.get_partial_messageable(channel_id)
        told, last = _Told(channel, Viewpoint(watcher.id, "player")), None
        replaced: list[discord.Message] = []
        async for message, mark in self._earlier(told):
            if last is None and mark.part:
                told.unfinished.insert(0, message)
            elif last is None:
                last, told.post.messages = mark, [message]
            elif not last.first_step or mark.first_step != last.first_step:
                break
            elif mark.part and not replaced:
                told.post.messages.insert(0, message)
            else:  # The bot stopped between making this post anew and deleting the old one.
                replaced.append(message)
        await _delete(replaced)
        if last is None:
            return told
        told.cursor, told.post.after = last.cursor, last.after
        until = position(last.cursor)[0]
        if last.first_step:
            for step in posts.steps_in([event async for event in watcher.events(last.after)]):
                if last.first_step <= posts.number_of(step[0]) <= until:
                    told.post.steps = posts.extended(told.post.steps, step)
        latest = (await watcher.call("GET", "events", latest=_EVENTS_SEARCHED))["data"]
        already_told = [event for event in latest if posts.number_of(event) <= until]
        told.in_turns = bool(posts.leaves_a_turn(already_told))
        return told

    async def _earlier(self, told: _Told) -> AsyncIterator[tuple[discord.Message, Mark]]:
        """Yields the bot's messages about a match or season, the newest first."""
        async for message in told.channel.history(limit=_MESSAGES_SEARCHED):
            is_ours = message.author == self._client.user
            if is_ours and (mark := _mark_of(message, told.viewpoint.stream_id)):
                yield message, mark


def _mark_of(message: discord.Message, stream_id: str) -> Mark | None:
    for each in _components_of(message):
        match Tap.of(each.custom_id or ""):
            case Tap("play", Viewpoint(id), [cursor, part, closed, *rest]) if id == stream_id:
                first_step, after = rest or ("0", "")
                return Mark(cursor, int(part), int(closed), int(first_step), after)
    return None


def _components_of(message: discord.Message) -> list[Any]:
    return [each for row in message.components for each in getattr(row, "children", ())]


def _contents(post: _Post) -> list[str]:
    """Returns the text of each message that a post needs."""
    standing, news = post.standing, list(posts.news(post.steps))
    # The news may have shown a figure already, as that of the end does.
    fresh = (lines for lines in standing.sections if not lines[1:] or {*lines[1:]} - {*news})
    contents = text.split([*standing.title, *news, *(line for each in fresh for line in each)])
    if contents and text.size(f"{contents[-1]}\n{standing.live}") <= text.LONGEST_MESSAGE:
        return [*contents[:-1], f"{contents[-1]}\n{standing.live}".strip()]
    return [*contents, standing.live] if standing.live else contents


async def _write(told: _Told, post: _Post, *, is_a_copy: bool = False) -> None:
    """Makes the channel show a post. It edits the messages that it has, and sends any more."""
    contents, [first, *_], standing = _contents(post), post.steps, post.standing
    mark = Mark(post.after, 0, posts.closed_round(first), posts.number_of(first[0]), post.after)
    users = [discord.Object(standing.mentioned)] if standing.mentioned else False
    mentions = discord.AllowedMentions(everyone=False, roles=False, users=users)
    cursor = post.steps[-1][-1]["id"]
    for number, content in enumerate(contents, start=1):
        is_last = number == len(contents)
        own = mark._replace(cursor=cursor) if is_last else mark._replace(part=number)
        view = _buttons(told.viewpoint, own, standing.rows if is_last else ())
        if number > len(post.messages):
            # If Discord's answer is lost, the nonce keeps the next try from posting a duplicate.
            nonce = naming.digest(told.viewpoint.stream_id, cursor, number, is_a_copy, size=24)
            sent = await told.channel.send(
                content, view=view, suppress_embeds=True, nonce=nonce, allowed_mentions=mentions
            )
            post.messages.append(sent)
        elif is_last or _differs(post.messages[number - 1], content, own, told):
            post.messages[number - 1] = await post.messages[number - 1].edit(
                content=content, view=view, allowed_mentions=mentions
            )
    await _delete(post.messages[len(contents) :])
    del post.messages[len(contents) :]


def _differs(message: discord.Message, content: str, mark: Mark, told: _Told) -> bool:
    return (message.content, _mark_of(message, told.viewpoint.stream_id)) != (content, mark)


async def _rewrite(told: _Told, post: _Post) -> bool:
    """Edits a post. Returns False if a message is gone, or its thread is archived."""
    try:
        await _write(told, post)
    except discord.HTTPException as error:
        if error.status != 404 and error.code != _THREAD_IS_ARCHIVED:
            raise
        return False
    return True


async def _retire(told: _Told, *, keeps_its_sections: bool) -> None:
    """Removes the live part and the short-lived buttons from the channel's newest post.

    With `keeps_its_sections`, its standings and boards stay, as the record of a round or lobby that
    is over. Otherwise they go too, since the next post shows them.
    """
    post = told.post
    with suppress(discord.NotFound):
        if post.messages and post.standing.live and not keeps_its_sections:
            post.standing = Standing(rows=_lasting_buttons(post.messages[-1]))
            await _write(told, post)
        elif post.messages and _LIVE in f"\n{post.messages[-1].content}":
            last = post.messages[-1]
            if kept := f"\n{last.content}".partition(_LIVE)[0].strip():
                mark = _mark_of(last, told.viewpoint.stream_id) or Mark()
                view = _buttons(told.viewpoint, mark, _lasting_buttons(last))
                post.messages[-1] = await last.edit(content=kept, view=view)
            else:
                await last.delete()


def _lasting_buttons(message: discord.Message) -> list[list[Item]]:
    every = _components_of(message)
    lasting = [each for each in every if each.custom_id.startswith(("join|", "leave|", "start|"))]
    return [[button(each.label, each.custom_id) for each in lasting]] if lasting else []


def _buttons(viewpoint: Viewpoint, mark: Mark, rows: Sequence[Sequence[Item]]) -> discord.ui.View:
    play = button("Play", viewpoint.button_id("play", *mark), goes_on=not rows)
    if rows and len(rows[-1]) < screens.BUTTONS_IN_A_ROW:
        return screens.view([*rows[:-1], [*rows[-1], play]])
    return screens.view([*rows, [play]])


async def _delete(messages: Sequence[discord.Message]) -> None:
    for message in messages:
        with suppress(discord.NotFound):
            await message.delete()
