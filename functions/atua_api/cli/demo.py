"""`atua demo`"""

import logging
import secrets
import tempfile
from pathlib import Path
from random import Random

import click

from atua_api.cli.client import BotMatch, Client
from atua_api.cli.stores import opened
from atua_api.local import gateway, server
from atua_api.service import keys
from atua_api.telemetry import logger
from atua_engine.catalogue import GAMES


@click.command()
@click.option("--game", metavar="ID", help="One of the installed games. Without it, the first.")
@click.option("--seed", type=int, help="Play the same match each time.")
def demo(game: str | None, seed: int | None) -> None:
    """Watch bots play a whole match through the API. Nothing is kept."""
    logger.setLevel(logging.ERROR)
    if game is not None and game not in GAMES:
        raise click.BadParameter(f"must be one of {', '.join(GAMES)}.", param_hint="--game")
    rules = GAMES[game or next(iter(GAMES))]
    with tempfile.TemporaryDirectory() as scratch, opened(Path(scratch), None) as store:
        runtime = server.wire(store, secrets.token_bytes())
        runtime.rng = Random(seed)
        key = keys.create(store, "demo", runtime.rng, runtime.now())
        match = BotMatch(Client(gateway.in_process), key, rules.id, runtime.rng)
        view = match.host("POST", "/start")
        click.echo(f"{rules.title}, by {rules.designer}, with {len(view['players'])} bots")
        _narrate(match)
        while view["status"] == "active":
            view = match.play_round()
            _narrate(match)


def _narrate(match: BotMatch) -> None:
    """What everybody is told, and what only the host is."""
    for event in match.news():
        if not event["audience"]["players"]:
            starts_a_part = event["type"] in ("round_opened", "match_finished")
            click.echo("\n" * starts_a_part + event["text"].replace("\n", "\n  "))
