"""Passing the inbox's events on: what is public to the channel, and what is secret to its people.

Each room has a task of its own, so a fault in one holds up no other. An event is acknowledged only
once it has been told.
"""

import asyncio
import heapq
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import count, groupby, product
from typing import NoReturn

import discord

from atua_client import AsyncAtua, AsyncInbox, Json, Problem, Unreachable, stream_of
from atua_discord import figures, naming, screens, text
from atua_discord.channel import Channels
from atua_discord.naming import Viewpoint
from atua_discord.posts import number_of

logger = logging.getLogger(__name__)
# The inbox is fetched this often even if no socket says that it has events.
_QUIET_SECONDS = 30
_SECONDS_BETWEEN_TRIES = (0.5, 1, 2, 5, 15, 30)
_TRIES_BEFORE_HOSTS_ARE_TOLD = 3
_TOO_MANY_DMS = 40003  # Discord says this with a 400, but it passes as a rate limit does.
_CANNOT_POST = (
    "The bot cannot post in <#{}>. The channel may be gone, or the bot may lack View Channel, Send"
    " Messages or Read Message History there. Play goes on, and everybody's panel has the news."
)
_DELAYED = (
    "Discord is refusing the bot's messages for <#{}> just now. They are kept, and will follow."
)
_HAS_LEFT = "<@{}> has left the server. Your desk can give their place to a substitute."
_TAKES_NO_MESSAGES = "<@{}> takes no direct messages. Their panel has their news."


class Relay:
    def __init__(
        self, client: discord.Client, atua: AsyncAtua, inbox: AsyncInbox, channels: Channels
    ) -> None:
        self._client, self._atua, self._inbox, self._channels = client, atua, inbox, channels
        self._wake, self._busy = asyncio.Event(), set[str | None]()
        self._hurrying = set[str | None]()
        self._warned: set[tuple[int, str]] = set()

    async def run(self) -> NoReturn:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._listen())
            while True:
                self._wake.clear()
                busy, page = set(self._busy), await self._fetch()
                for room, events in _by_room(page["data"]).items():
                    if room not in busy:  # Its events may have been told since they were fetched.
                        self._busy.add(room)
                        tasks.create_task(self._serve(room, events))
                    if room not in self._hurrying and any(_is_private(e) for e in events):
                        self._hurrying.add(room)
                        tasks.create_task(self._post_ahead(room, events))
                # Python 3.11's `wait_for` would lose a cancellation that came with a wake.
                with suppress(TimeoutError):
                    async with asyncio.timeout(1 if page["has_more"] else _QUIET_SECONDS):
                        await self._wake.wait()
        raise AssertionError("The relay ends only by being cancelled.")

    async def _listen(self) -> None:
        while True:
            with suppress(Problem):  # `_fetch` makes the inbox, or says why it cannot.
                async for _ in self._inbox.wakes():
                    self._wake.set()
            await asyncio.sleep(1)
            self._wake.set()

    async def _fetch(self) -> Json:
        try:
            return await self._inbox.fetch(200)
        except Unreachable:
            logger.warning("Atua does not answer.")
        except Problem as problem:
            if problem.status not in (404, 409):
                raise
            with suppress(Unreachable):
                if problem.status == 409:
                    logger.warning("The bot was away so long that its inbox was disabled.")
                    await self._inbox.delete()
                await self._inbox.open()
        return {"data": [], "has_more": True}

    async def _serve(self, room: str | None, events: Sequence[Json]) -> None:
        try:
            for _, together in groupby(events, _message_key):
                run = list(together)
                if channel_id := naming.in_discord(room):
                    await self._tell(channel_id, run)
                await self._inbox.ack(run[-1])
        except Exception as error:
            # The error's message might hold a secret. The events stay in the inbox for another try.
            logger.warning("Events for %s are put off: %s", room, type(error).__name__)
            await asyncio.sleep(5)
        finally:
            self._busy.discard(room)
            self._wake.set()

    async def _post_ahead(self, room: str | None, events: Sequence[Json]) -> None:
        """Posts the public events without waiting for the direct messages before them.

        `_serve` comes to them again, which posts nothing twice, and deals with any failure.
        """
        channel_id = naming.in_discord(room)
        steps = ((stream_of(each), number_of(each)) for each in events if not _is_private(each))
        with suppress(Exception):
            for stream_id, step in dict.fromkeys(steps) if channel_id else ():
                await self._channels.catch_up(stream_id, channel_id or 0, step, step)
        self._hurrying.discard(room)

    async def _tell(self, channel_id: int, run: Sequence[Json]) -> None:
        stream_id, audience = stream_of(run[0]), run[0]["audience"]
        if not audience["public"]:
            return await self._whisper(channel_id, run)
        step = number_of(run[0])
        posting = partial(self._channels.catch_up, stream_id, channel_id, step, step)
        try:
            is_posted = await self._insist(posting, channel_id, run[0])
        except Problem as problem:
            if problem.status != 404:  # A match that is deleted has nothing more to tell.
                raise
            return None
        if not is_posted or self._lacks_the_history(channel_id):
            await self._warn(run[0], _CANNOT_POST.format(channel_id))
        else:
            warnings = _CANNOT_POST.format(channel_id), _DELAYED.format(channel_id)
            self._warned -= set(product(_discord_ids(audience["hosts"]), warnings))
        return None

    async def _whisper(self, channel_id: int, run: Sequence[Json]) -> None:
        """Sends secret events by direct message to their players, or to the hosts if none."""
        first, news = run[0], [line for each in run if each["notable"] for line in _worded(each)]
        audience = first["audience"]
        for person in _discord_ids(audience["players"] or audience["hosts"]) if news else ():
            messages = text.split([f"-# From <#{channel_id}>", *news])
            reached = [
                await self._insist(partial(self._send, person, first, message), channel_id, first)
                for message in messages
            ]
            if await self._has_left(channel_id, person):
                await self._warn(first, _HAS_LEFT.format(person))
            elif not all(reached):
                await self._warn(first, _TAKES_NO_MESSAGES.format(person))

    async def _send(self, person: int, event: Json, content: str) -> None:
        direct = await self._client.create_dm(discord.Object(person))
        play = screens.button("Play", Viewpoint(stream_of(event), "player").button_id("play"))
        # An event's id counts others' secrets, so the nonce is made of what the receiver knows.
        nonce = naming.digest(person, stream_of(event), event["at"], content, size=24)
        await direct.send(content, view=screens.view([[play]]), suppress_embeds=True, nonce=nonce)

    def _lacks_the_history(self, channel_id: int) -> bool:
        """Returns whether the bot may not read a channel's history, of which no error tells."""
        channel = self._client.get_channel(channel_id)
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            return False
        return not channel.permissions_for(channel.guild.me).read_message_history

    async def _has_left(self, channel_id: int, person: int) -> bool:
        guild = getattr(self._client.get_channel(channel_id), "guild", None)
        try:
            return guild is not None and not await guild.fetch_member(person)
        except discord.HTTPException as error:
            return isinstance(error, discord.NotFound)

    async def _insist(
        self, attempt: Callable[[], Awaitable[None]], channel_id: int, event: Json
    ) -> bool:
        """Retries until Discord accepts, and returns True. Returns False on a lasting refusal."""
        for tries in count(1):
            try:
                await attempt()
                return True
            except discord.HTTPException as error:
                logger.warning(
                    "Discord answered %s (%s) for %s.", error.status, error.code, channel_id
                )
                if error.status < 500 and error.status != 429 and error.code != _TOO_MANY_DMS:
                    break
            except (discord.RateLimited, OSError):
                logger.warning("Discord cannot be reached for %s.", channel_id)
            if tries == _TRIES_BEFORE_HOSTS_ARE_TOLD:
                await self._warn(event, _DELAYED.format(channel_id))
            await asyncio.sleep(_SECONDS_BETWEEN_TRIES[:tries][-1])
        return False

    async def _warn(self, event: Json, warning: str) -> None:
        """Sends a warning about an event, once, to each host who may see that event."""
        for host in _discord_ids(event["audience"]["hosts"]):
            if (host, warning) not in self._warned:
                self._warned.add((host, warning))
                with suppress(discord.DiscordException, OSError):
                    await self._send(host, event, warning)


def _by_room(events: Iterable[Json]) -> dict[str | None, list[Json]]:
    """Groups events by room. A room's streams are merged by time, and each keeps its own order."""
    rooms: dict[str | None, dict[str, list[Json]]] = defaultdict(lambda: defaultdict(list))
    for event in events:
        rooms[event["room"]][stream_of(event)].append(event)
    return {room: list(heapq.merge(*each.values(), key=_time_of)) for room, each in rooms.items()}


def _time_of(event: Json) -> datetime:
    return datetime.fromisoformat(event["at"])


def _message_key(event: Json) -> object:
    """Returns a key that is equal for neighbouring events that belong in one message."""
    readers = event["audience"]["public"] or event["audience"]["players"]
    return stream_of(event), number_of(event), event["at"], readers


def _is_private(event: Json) -> bool:
    return not event["audience"]["public"]


def _discord_ids(people: Iterable[Json]) -> list[int]:
    return [id for each in people if (id := naming.in_discord(each.get("external_id")))]


def _worded(event: Json) -> list[str]:
    if event["type"] == "deadline_near":
        return [f"{text.plain(event['text'])} It is {text.moment(event['data']['deadline'])}."]
    return figures.of_event(event)
