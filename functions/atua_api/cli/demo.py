"""`atua demo`"""

import logging
import secrets
import tempfile
from pathlib import Path
from random import Random

import click
import httpx

from atua_api.cli.bots import NAMES, BotMatch, Hosted
from atua_api.cli.stores import opened
from atua_api.handlers import http
from atua_api.local import gateway, server
from atua_api.service import keys
from atua_api.telemetry import logger
from atua_client import Atua
from atua_engine.catalogue import GAMES

_STARTING_A_PART = ("round_opened", "match_finished", "season_match_created")


@click.command()
@click.option("--game", metavar="ID", help="One of the installed games. Without it, the first.")
@click.option("--seed", type=int, help="Play the same match each time.")
@click.option("--season", is_flag=True, help="Play a short season, through every game.")
def demo(game: str | None, seed: int | None, season: bool) -> None:
    """Watch bots play a whole match or season through the API. Nothing is kept."""
    logger.setLevel(logging.ERROR)
    if game is not None and game not in GAMES:
        raise click.BadParameter(f"must be one of {', '.join(GAMES)}.", param_hint="--game")
    rules = GAMES[game or next(iter(GAMES))]
    with tempfile.TemporaryDirectory() as scratch, opened(Path(scratch), None) as store:
        runtime = server.wire(store, secrets.token_bytes())
        runtime.rng = Random(seed)
        key = keys.create(store, "demo", runtime.rng, runtime.now())
        atua = Atua("http://atua.invalid", key, transport=httpx.MockTransport(_in_process))
        if season:
            return _play_season(atua, runtime.rng, [game] if game else list(GAMES))
        # A game with recipes is nothing much without one, and its short match has one.
        settings = dict(rules.words.short_match) if rules.recipes else {}
        match = BotMatch.create(atua, rules.id, runtime.rng, settings=settings)
        view = match.host.call("POST", "start")
        click.echo(f"{rules.title}, by {rules.designer}, with {len(view['players'])} bots")
        _narrate(match)
        while view["status"] == "active":
            view = match.play_round()
            _narrate(match)
    return None


def _in_process(request: httpx.Request) -> httpx.Response:
    """Answers one request with no server in between."""
    url = request.url
    event = gateway.event(
        request.method, url.path, url.query.decode(), request.headers, request.content
    )
    answer = http.handler(event, gateway.LocalContext())
    return httpx.Response(answer["statusCode"], headers=answer["headers"], text=answer["body"])


def _play_season(atua: Atua, rng: Random, games: list[str]) -> None:
    """Plays a season. After each match a bot makes a gift, and one who did not win goes out."""
    members = [{"name": name, "garnets": 3} for name in NAMES[: max(5, len(games) + 2)]]
    created = atua.create_season("Bots' season", members=members, open_holdings=True)
    season = Hosted(atua, created["season"]["id"], rng)
    for number, left in enumerate(range(len(members), 1, -1)):
        fitting = [game for game in games if left in GAMES[game].players]
        if not fitting:
            return
        game = fitting[number % len(fitting)]
        wanted = {"game": game, "settings": GAMES[game].words.short_match}
        match = BotMatch(atua, season.host.call("POST", "matches", wanted)["match"]["id"], rng)
        seats = season.host.view()["matches"][-1]["seats"]
        view = match.host.call("POST", "start")
        while view["status"] == "active":
            view = match.play_round()
        match.host.call("POST", "settle")
        season.act(season.stream.as_player(rng.choice(list(seats.values()))))
        winners = view["result"]["winners"]
        *_, heir, loser = sorted(seats, key=lambda seat: (seat not in winners, rng.random()))
        season.host.call("POST", f"members/{seats[loser]}/eliminate", {"heir": seats[heir]})
        _narrate(season)


def _narrate(match: Hosted) -> None:
    """Prints what everybody is told, and what only the host is."""
    for event in match.news():
        if not event["audience"]["players"]:
            gap = "\n" if event["type"] in _STARTING_A_PART else ""
            click.echo(gap + event["text"].replace("\n", "\n  "))
