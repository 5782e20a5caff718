"""A private panel: somebody's briefing and news, with a button for each thing that they can do."""

import asyncio
import json
from collections.abc import Sequence

from atua_client import Json
from atua_discord import figures, naming, rooms, screens, text
from atua_discord.asking import Asker
from atua_discord.naming import Role, Viewpoint
from atua_discord.screens import Item, Screen, aside, button

_LATEST_NEWS, _LONGEST_NEWS = 6, 700
# Not every event is news, so a panel looks at more than it shows.
_EVENTS_LOOKED_AT = 30
_NOTHING_HERE = (
    "Nothing is played in this channel. Open a lobby with /atua new, or a season with /atua season."
)
_ABOUT_DIRECT_MESSAGES = (
    "-# Your news also comes by direct message. If none arrive, allow direct messages in this"
    " server's Privacy Settings."
)
# Players wait for these, so they come first on a desk.
_URGENT = ("resume_match", "start_match")
# What can be had as a file, by its operation.
_RECORDS = {
    "export_round": ("round.csv", "Last round (CSV)"),
    "export_standings": ("export.csv", "Standings (CSV)"),
    "export_ledger": ("ledger.csv", "Ledger (CSV)"),
    "export_match": ("export", "Whole record (JSON)"),
}
_FILES = _RECORDS | {"get_game_file": ("game-file", "Download the game file")}


async def open_play(asker: Asker) -> Screen:
    """Shows the asker's panel for what is played in this channel, or else a spectator's."""
    if own := await rooms.played_as(asker, "player"):
        return await panel(asker, Viewpoint(own[0].id, "player"))
    played = await rooms.played_in(asker.atua, asker.room)
    return await play(asker, Viewpoint(played[0].id, "player")) if played else aside(_NOTHING_HERE)


async def open_desk(asker: Asker) -> Screen:
    if hosted := await rooms.played_as(asker, "host"):
        return await panel(asker, Viewpoint(hosted[0].id, "host"))
    return aside("Only a host has a desk, and you host nothing in this channel. Try /atua play.")


async def first_viewpoint(asker: Asker, stream_id: str, *roles: Role) -> Viewpoint:
    for role in roles:
        if await rooms.has_role(asker, Viewpoint(stream_id, role)):
            return Viewpoint(stream_id, role)
    return Viewpoint(stream_id, "spectator")


async def play(asker: Asker, viewpoint: Viewpoint, *_: str) -> Screen:
    """Shows the panel for the button Play: a player's, else a host's, else a spectator's."""
    return await panel(asker, await first_viewpoint(asker, viewpoint.stream_id, "player", "host"))


async def switch(asker: Asker, viewpoint: Viewpoint, stream_id: str) -> Screen:
    return await panel(asker, Viewpoint(stream_id, viewpoint.role))


async def panel(asker: Asker, viewpoint: Viewpoint, *said_first: str) -> Screen:
    viewer = asker.viewer(viewpoint)
    briefing, news, others = await asyncio.gather(
        viewer.briefing(), _latest_news(asker, viewpoint), _others(asker, viewpoint)
    )
    lines = [*map(text.plain, said_first), *headline(briefing)]
    for section in briefing["sections"]:
        lines += ["", *figures.of_section(section, briefing.get("links", ()))]
    lines += ["", *map(text.plain, briefing["unavailable"])] if briefing["unavailable"] else []
    if news:
        lines += ["", "**Latest news**", *news]
    if viewpoint.role != "spectator":
        lines.append(_ABOUT_DIRECT_MESSAGES)
    usual = [
        button("Refresh", viewpoint.button_id("refresh")),
        button("All news", viewpoint.button_id("news")),
    ]
    if viewpoint.role == "spectator" and (await asker.as_key(viewpoint).view()).get("join_code"):
        as_player = Viewpoint(viewpoint.stream_id, "player")
        usual.insert(0, button("Join", as_player.button_id("join"), goes_on=True))
    files = [
        button(_FILES[name][1], viewpoint.button_id("file", name))
        for name in _RECORDS
        if name in briefing["can"]
    ]
    return Screen(lines, [*_offer_rows(asker, viewpoint, briefing), others, [*usual, *files]])


def headline(briefing: Json) -> list[str]:
    deadline = briefing["deadline"]
    return [
        f"### {text.plain(briefing['headline'])}",
        *([f"Deadline: {text.moment(deadline)}"] if deadline else []),
    ]


def _offer_rows(asker: Asker, viewpoint: Viewpoint, briefing: Json) -> list[Sequence[Item]]:
    """Returns rows with a button for each of the first offers, and menus for the others."""
    ordered = sorted(naming.offers_in(briefing), key=lambda o: o.get("operation") not in _URGENT)
    offers = {naming.key_of(offer): offer for offer in ordered}
    form_id = asker.interaction.id
    for key, offer in offers.items():
        asker.memory.offers[asker.user_id, viewpoint.button_id("do", key, form_id)] = offer
    verbs = [(f"do|{key}|{form_id}", offer["label"]) for key, offer in offers.items()]
    if "get_game_file" in briefing["can"]:
        verbs.append(("file|get_game_file", _FILES["get_game_file"][1]))
        verbs += [("practise", "Practise it against bots")] * (viewpoint.role == "host")
    if viewpoint.role == "host":
        verbs.append(("vacate", "Take this out of the channel"))
    with_buttons = screens.BUTTONS_IN_A_ROW * (1 if viewpoint.role == "host" else 3)
    buttons = [
        button(label, viewpoint.button_id(*verb.split("|")), goes_on=briefing["awaited"] and n == 0)
        for n, (verb, label) in enumerate(verbs[:with_buttons])
    ]
    batches = screens.in_batches(verbs[with_buttons:], screens.OPTIONS_IN_A_MENU)
    menus = [
        [screens.menu("More…", viewpoint.button_id("pick", n), b)] for n, b in enumerate(batches)
    ]
    return [*screens.in_batches(buttons, screens.BUTTONS_IN_A_ROW), *menus][:3]


async def _others(asker: Asker, viewpoint: Viewpoint) -> list[Item]:
    """Returns a menu of the room's matches and seasons, if the asker has this role in others."""
    room = (await asker.as_key(viewpoint).view()).get("room")
    own = await rooms.played_as(asker, viewpoint.role, room) if room else []
    if all(each.id == viewpoint.stream_id for each in own):
        return []
    options = [(f"switch|{each.id}", each.title) for each in own]
    id = viewpoint.button_id("pick", "place")
    return [screens.menu("Go to another match, or the season", id, options)]


async def _latest_news(asker: Asker, viewpoint: Viewpoint) -> list[str]:
    """Returns the lines of the viewer's newest events, leaving older ones out once it is long."""
    page = await asker.viewer(viewpoint).call("GET", "events", latest=_EVENTS_LOOKED_AT)
    lines: list[str] = []
    for event in [each for each in reversed(page["data"]) if each["notable"]][:_LATEST_NEWS]:
        lines[:0] = figures.of_event(event)
        if sum(map(len, lines)) > _LONGEST_NEWS:
            break
    return lines


async def all_news(asker: Asker, viewpoint: Viewpoint) -> Screen:
    events = [event async for event in asker.viewer(viewpoint).events() if event["notable"]]
    news = [line for event in events for line in figures.of_event(event)]
    return Screen(["**All your news**", *(news or ["There is none yet."])], is_aside=True)


async def file(asker: Asker, viewpoint: Viewpoint, operation: str) -> Screen:
    path, label = _FILES[operation]
    answer = await asker.viewer(viewpoint).call("GET", path)
    if path == "export":
        files = {"export.json": json.dumps(answer, ensure_ascii=False)}
    else:
        files = {"game.py" if path == "game-file" else path: answer["text"]}
    return Screen([label], files=files, is_aside=True)


async def practise(asker: Asker, viewpoint: Viewpoint) -> Screen:
    """Leads a host to the browser, since the bots of a practice run in its page."""
    url = (await asker.viewer(viewpoint).link())["url"]
    said = f"Open <{url}>, and tap **Practise it against bots**. Keep that link to yourself."
    return Screen([said], is_aside=True)


async def link(asker: Asker) -> Screen:
    lines = []
    for role in ("player", "host"):
        for played in await rooms.played_as(asker, role):
            url = (await asker.viewer(Viewpoint(played.id, role)).link())["url"]
            lines.append(f"{text.plain(played.title)}, as a {role}: <{url}>")
    if not lines:
        return aside("You neither play nor host in this channel, so you have no link here.")
    warning = "Whoever has one of these links can see and act as you, so keep them to yourself."
    return Screen([*lines, warning])


async def help(asker: Asker) -> Screen:
    lines = [
        "**Atua referees games with secrets and deadlines.**",
        "`/atua play` shows your private panel, with your news and all that you can do.",
        "`/atua link` gives you a link, to play in a browser too.",
        "`/atua new` opens a lobby that you host, and `/atua season` a season.",
        "`/atua desk` shows a host's private panel.",
        _ABOUT_DIRECT_MESSAGES,
    ]
    played = await rooms.played_in(asker.atua, asker.room)
    for match in [each for each in played if not naming.is_season(each.id)][:1]:
        watcher = asker.viewer(Viewpoint(match.id, "spectator"))
        game = await asker.atua.call("GET", f"/v1/games/{(await watcher.view())['game']}")
        briefing = await watcher.briefing()
        notices = (text.plain(each, briefing.get("links", ())) for each in briefing["notices"])
        heading = text.heading(f"How to play {game['title']}")
        lines += ["", heading, *map(text.plain, game["how_to_play"])]
        lines += ["", "**About this match**", *notices]
    return Screen(lines)
