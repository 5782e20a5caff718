"""The Discord client, which routes each command and tap to its handler and shows the result."""

import logging
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from discord import app_commands, ui

from atua_client import AsyncAtua, AtuaError, Json, Problem, Unreachable
from atua_discord import filling, opening, panels, screens, submissions, text, vacating
from atua_discord.asking import Asker, Memory
from atua_discord.channel import Channels
from atua_discord.filling import Form
from atua_discord.naming import Tap
from atua_discord.relay import Relay
from atua_discord.screens import Screen, aside
from atua_discord.servers import Served, Servers

logger = logging.getLogger(__name__)
# The handlers of each button's verb. Those in _OF_A_FORM are given the form that it belongs to.
_SCREENS: dict[str, Callable[..., Awaitable[Screen]]] = {
    "play": panels.play,
    "refresh": panels.panel,
    "switch": panels.switch,
    "news": panels.all_news,
    "file": panels.file,
    "practise": panels.practise,
    "join": opening.join,
    "leave": opening.leave,
    "start": opening.start,
    "vacate": vacating.ask,
    "vacated": vacating.vacate,
}
_OF_A_FORM: dict[str, Callable[..., Awaitable[Screen]]] = {
    "do": filling.begin,
    "choose": filling.choose,
    "enter": filling.enter,
    "page": filling.lost,
    "fill": filling.lost,
    "edit": filling.edit,
    "turn": filling.turn,
    "send": filling.send,
}
_Choices = list[app_commands.Choice[str]]
_NOT_SERVED = "This bot is private, and does not serve this server."
_NOT_INVITED = (
    "You have added this app to your own account, but it must be a member of the server. Ask an"
    " administrator to invite it."
)
_NO_ANSWER = "Atua is not answering. Try again in a moment: a second try sends nothing twice."
_BROKEN = "Something went wrong in the bot. Look at /atua play before you try again."


class Bot(discord.Client):
    def __init__(self, url: str, key: str, servers: Served) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self.atua = AsyncAtua(url, key, patience=20, most_tries=3)
        self.tree = app_commands.CommandTree(self)
        self.tree.add_command(_Commands(self))
        self.games: list[Json] = []
        self.memory, self.servers = Memory(), Servers(self, servers)
        self.channels = Channels(self, self.atua, self.memory)

    @property
    def inbox_name(self) -> str:
        return f"discord-{self.application_id}"

    async def setup_hook(self) -> None:
        await self.tree.sync()
        with suppress(AtuaError):  # The relay tries again.
            await self.atua.inbox(self.inbox_name).open()
            self.games = (await self.atua.games())["data"]

    async def relay(self) -> None:
        """Passes events on until it is cancelled."""
        await self.wait_until_ready()
        await Relay(self, self.atua, self.atua.inbox(self.inbox_name), self.channels).run()

    async def close(self) -> None:
        await super().close()
        await self.atua.close()

    async def announce(self, stream_id: str, channel_id: int) -> None:
        """Posts a new lobby or season at once. If Discord refuses, the relay tries again later."""
        with suppress(discord.HTTPException):
            await self.channels.catch_up(stream_id, channel_id)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data: Any = interaction.data or {}
        if (tap := Tap.of(data.get("custom_id", ""))) is None:
            return
        if is_from_a_menu := tap.verb == "pick":  # Each of its options stands for a button.
            verb, *details = data["values"][0].split("|")
            tap = Tap(verb, tap.viewpoint, details)
        asker = Asker(self.atua, self.memory, interaction)
        if modal := _modal_for(tap, asker):
            await interaction.response.send_modal(modal)
            if is_from_a_menu:
                await screens.reset_menus(interaction)
        else:
            await self.answer(interaction, partial(_tapped, tap))

    async def answer(
        self, interaction: discord.Interaction, work: Callable[[Asker], Awaitable[Screen]]
    ) -> None:
        await screens.acknowledge(interaction)
        try:
            if _is_a_users_install(interaction):
                screen = aside(_NOT_INVITED)
            elif await self.servers.serves(interaction):
                screen = await work(Asker(self.atua, self.memory, interaction))
            else:
                screen = aside(_NOT_SERVED)
        except Problem as problem:
            screen = aside(screens.explained(problem))
        except submissions.BadFile as bad:
            screen = aside(str(bad))
        except Unreachable:
            screen = aside(_NO_ANSWER)
        except Exception as error:
            _log(error)
            screen = aside(_BROKEN)
        await screens.show(interaction, screen)


def _modal_for(tap: Tap, asker: Asker) -> ui.Modal | None:
    """Returns the modal with which a tap is answered, or None if it is answered with a screen."""
    if tap.verb == "do":
        return filling.first_modal(Form(asker, tap.viewpoint, *tap.details))
    if tap.verb in ("page", "fill"):
        key, id, page = tap.details
        form = Form(asker, tap.viewpoint, key, id)
        return form.modal(form.draft, int(page)) if form.draft else None
    return opening.name_modal(tap.viewpoint) if tap.verb == "rename" else None


async def _tapped(tap: Tap, asker: Asker) -> Screen:
    if tap.verb in _OF_A_FORM:
        key, id, *details = tap.details
        return await _OF_A_FORM[tap.verb](Form(asker, tap.viewpoint, key, id), *details)
    if asker.interaction.type is discord.InteractionType.modal_submit:
        entered = await submissions.entered(asker.interaction)
        return await opening.join(asker, tap.viewpoint, entered["name"][0])
    return await _SCREENS[tap.verb](asker, tap.viewpoint, *tap.details)


def _is_a_users_install(interaction: discord.Interaction) -> bool:
    is_on_a_server = interaction.guild_id is not None
    is_only_theirs = interaction.is_user_integration() and not interaction.is_guild_integration()
    return is_on_a_server and is_only_theirs


def _log(error: Exception) -> None:
    """Logs an error's type and traceback, but not its message, which may hold a secret."""
    stack = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s in\n%s", type(error).__name__, stack)


class _Commands(app_commands.Group):
    def __init__(self, bot: Bot) -> None:
        super().__init__(
            name="atua", description="Games with secrets and deadlines", guild_only=True
        )
        self.bot = bot

    @app_commands.command(description="Open a lobby in this channel, as its host")
    @app_commands.describe(
        game="The game to play",
        recipe="A ready-made game, in place of a game",
        file="A game file of your own, in place of a game",
    )
    async def new(
        self,
        interaction: discord.Interaction,
        game: str | None = None,
        recipe: str | None = None,
        file: discord.Attachment | None = None,
    ) -> None:
        async def work(asker: Asker) -> Screen:
            wanted = opening.Wanted(game, recipe, await submissions.text_of(file) if file else None)
            return await opening.new_match(asker, wanted, self.bot.announce)

        await self.bot.answer(interaction, work)

    @new.autocomplete("game")
    async def _games(self, interaction: discord.Interaction, typed: str) -> _Choices:
        titles = {game["id"]: game["title"] for game in self.bot.games}
        return await self._suggestions(interaction, typed, titles)

    @new.autocomplete("recipe")
    async def _recipes(self, interaction: discord.Interaction, typed: str) -> _Choices:
        recipes = (each for game in self.bot.games for each in game.get("recipes", ()))
        titles = {each["name"]: f"{each['name']}: {each['summary']}" for each in recipes}
        return await self._suggestions(interaction, typed, titles)

    async def _suggestions(
        self, interaction: discord.Interaction, typed: str, titles: dict[str, str]
    ) -> _Choices:
        if not await self.bot.servers.serves(interaction):
            return []
        return [
            app_commands.Choice(name=text.cut(title, 100), value=value)
            for value, title in titles.items()
            if typed.casefold() in f"{value} {title}".casefold()
        ][: screens.OPTIONS_IN_A_MENU]

    @app_commands.command(description="Open a season in this channel, or see your place in it")
    @app_commands.describe(
        name="What a new season is called",
        open_holdings="Whether everybody in a new season sees what everybody holds",
    )
    async def season(
        self, interaction: discord.Interaction, name: str | None = None, open_holdings: bool = False
    ) -> None:
        await self.bot.answer(
            interaction, lambda asker: opening.season(asker, name, open_holdings, self.bot.announce)
        )

    @app_commands.command(description="Your private panel: your news, and what you can do")
    async def play(self, interaction: discord.Interaction) -> None:
        await self.bot.answer(interaction, panels.open_play)

    @app_commands.command(description="A host's private panel")
    async def desk(self, interaction: discord.Interaction) -> None:
        await self.bot.answer(interaction, panels.open_desk)

    @app_commands.command(description="Your own link, to play in a browser")
    async def link(self, interaction: discord.Interaction) -> None:
        await self.bot.answer(interaction, panels.link)

    @app_commands.command(description="How to play")
    async def help(self, interaction: discord.Interaction) -> None:
        await self.bot.answer(interaction, panels.help)


def create_bot(url: str, key: str, servers: Served = "any") -> Bot:
    """Returns the bot for the Atua at `url`. Run `relay()` beside it."""
    return Bot(url, key, servers)
