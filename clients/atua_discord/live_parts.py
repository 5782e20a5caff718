"""How a match or season stands now, for the newest post in its channel."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from atua_client import AsyncAtua, Json
from atua_discord import figures, naming, panels, screens, text
from atua_discord.asking import Memory
from atua_discord.drafts import Draft
from atua_discord.inputs import Menu
from atua_discord.naming import IN_THE_CHANNEL, Viewpoint
from atua_discord.screens import Item, button


class Standing(NamedTuple):
    title: Sequence[str] = ()
    sections: Sequence[Sequence[str]] = ()
    """The lines of each section, beginning with its heading."""
    live: str = ""
    """The lines that go stale, with which the post ends. They begin with a heading."""
    rows: Sequence[Sequence[Item]] = ()
    mentioned: int | None = None
    """The Discord id of the player whose turn it is."""


async def standing_of(atua: AsyncAtua, memory: Memory, stream_id: str) -> Standing:
    stream, viewpoint = atua.stream(stream_id), Viewpoint(stream_id, "player")
    watcher = stream.as_spectator()
    # The key's view has secrets. Only its join code and its Discord ids are used.
    view, briefing, keys_view = await asyncio.gather(
        watcher.view(), watcher.briefing(), stream.as_key().view()
    )
    lines, buttons = panels.headline(briefing), list(_open_buttons(memory, viewpoint, briefing))
    players = view.get("players", ())
    if awaited := [each["name"] for each in players if each["id"] in (view["waiting_for"] or ())]:
        lines.append(f"Waiting for: {text.plain(' · '.join(awaited))}")
    ids = {each["id"]: each.get("external_id") for each in keys_view.get("players", ())}
    if mentioned := naming.in_discord(ids.get(briefing.get("turn"))):
        lines.append(f"Your move, <@{mentioned}>.")
        own = await viewpoint.viewer(atua, mentioned).briefing()
        for offer in own["actions"][: own.get("turn") == briefing["turn"]]:
            id = viewpoint.button_id("do", naming.key_of(offer), naming.FOR_A_TURN)
            memory.offers[mentioned, id] = offer
            buttons.append(button("Take my turn", id, goes_on=True))
    is_gathering = view.get("status") == "lobby" or view.get("matches") == []
    if keys_view.get("join_code"):
        buttons.append(button("Join", viewpoint.button_id("join"), goes_on=is_gathering))
    if view.get("status") == "lobby":
        buttons += [] if view.get("season_id") else [button("Leave", viewpoint.button_id("leave"))]
        buttons.append(button("Start", Viewpoint(stream_id, "host").button_id("start")))
    is_titled = "round_title" in briefing
    return Standing(
        title=[f"## {text.plain(briefing['round_title'])}"] if is_titled else [],
        sections=list(_sections(briefing, is_gathering=is_gathering)),
        live=text.split(lines)[0],
        rows=screens.in_batches(buttons, screens.BUTTONS_IN_A_ROW)[:4],
        mentioned=mentioned,
    )


def _sections(briefing: Json, *, is_gathering: bool) -> Iterator[Sequence[str]]:
    links = briefing.get("links", ())
    for section in briefing["sections"]:
        if is_gathering and "figure" not in section:
            are_sentences = all(line.endswith((".", "”")) for line in section["lines"])
            said = (" " if are_sentences else " · ").join(section["lines"])
            yield [f"{text.heading(section['title'] + ':')} {text.plain(said, links)}"]
        elif is_gathering or section.get("prominent"):
            yield figures.of_section(section, links)


def _open_buttons(memory: Memory, viewpoint: Viewpoint, briefing: Json) -> Iterator[Item]:
    """Yields a button for each form that anybody may see, or for each option of a short choice."""
    for offer in briefing.get("open_actions", ()):
        key = naming.key_of(offer)
        match Draft(viewpoint, offer).required:
            case [Menu(options=options)] if (
                len(options) <= screens.BUTTONS_IN_A_ROW and "confirm" not in offer
            ):
                for number, (_, label) in enumerate(options):
                    id = viewpoint.button_id("choose", key, IN_THE_CHANNEL, number)
                    yield button(label, id, goes_on=True)
            case _:
                id = viewpoint.button_id("do", key, IN_THE_CHANNEL)
                memory.offers[None, id] = offer
                yield button(offer["label"], id)
