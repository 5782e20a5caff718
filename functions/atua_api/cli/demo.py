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
from atua_engine.model import Json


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
        match = BotMatch(Client(gateway.in_process), key, rules, runtime.rng)
        view = match.host("POST", "/start")
        click.echo(f"{rules.title}, by {rules.designer}, with {len(view['players'])} bots")
        while view["status"] == "active":
            click.echo(f"\nRound {view['round']}")
            view = match.play_round()
            for line in (line for event in match.news() for line in rules.words.narrate(event)):
                click.echo(f"  {line}")
    _print_result(view["result"])


def _print_result(result: Json) -> None:
    click.echo("\nResult")
    standings = result.get("standings", [])
    for row in [*(s.keys() for s in standings[:1]), *(s.values() for s in standings)]:
        click.echo("  " + "".join(f"{cell:>12}" for cell in row))
    click.echo(f"\nWinners: {', '.join(result['winners']) or 'nobody'}")
