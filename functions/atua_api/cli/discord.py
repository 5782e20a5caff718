"""`atua discord`"""

import asyncio
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from random import SystemRandom

import click

from atua_api.cli import remote
from atua_api.cli.serve import FIRST_OWNER, serve
from atua_api.cli.stores import opened
from atua_api.service import keys
from atua_client import Problem

_WHERE_THE_TOKEN_IS = (
    "It is under Bot, Reset Token, at https://discord.com/developers/applications."
)


@click.command()
@click.option(
    "--server",
    "servers",
    type=int,
    multiple=True,
    metavar="ID",
    help="Serve this server. It can be repeated.",
)
@click.option("--url", envvar="ATUA_URL", default=remote.USUAL_URL, show_default=True)
@click.option(
    "--local", is_flag=True, help="Start `atua serve` too, with any options that follow --."
)
@click.argument("serve_options", nargs=-1)
def discord(
    servers: tuple[int, ...], url: str, local: bool, serve_options: tuple[str, ...]
) -> None:
    """Run the Discord bot with the token DISCORD_TOKEN, on the Atua at ATUA_URL with ATUA_API_KEY.

    Without --server, it serves the servers that the application's owner is in.
    """
    try:
        from atua_discord import running
    except ModuleNotFoundError:
        raise click.ClickException("The bot needs the extra atua[discord]. Install that.") from None
    if not (token := os.environ.get("DISCORD_TOKEN", "").strip()):
        raise click.ClickException(f"Set DISCORD_TOKEN to your bot's token. {_WHERE_THE_TOKEN_IS}")
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(name)s: %(message)s")
    with (
        _local_atua(serve_options) if local else nullcontext((url, remote.api_key())) as (url, key)
    ):
        _check(url, key)
        try:
            with suppress(KeyboardInterrupt):
                asyncio.run(running.run(url, key, token, servers or "owners", click.echo))
        except running.WrongToken:
            raise click.ClickException(
                f"Discord refuses DISCORD_TOKEN. {_WHERE_THE_TOKEN_IS}"
            ) from None
        except running.Stopped as stopped:
            raise click.ClickException(str(stopped)) from None


def _check(url: str, key: str) -> None:
    with remote.reached(url, key) as atua:
        try:
            atua.call("GET", "/v1/inboxes")
        except Problem as problem:
            if problem.status not in (401, 403):
                raise
            raise click.ClickException(
                f"The Atua at {url} refuses ATUA_API_KEY. Make a key with `atua keys create"
                " --name discord`."
            ) from None


@contextmanager
def _local_atua(options: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Starts `atua serve`, and yields its URL and a key that is revoked when it stops."""
    data = Path(serve.make_context("serve", list(options)).params["data"])
    command = [sys.executable, "-m", "atua_api.cli", "serve", *options]
    own = {name: value for name, value in os.environ.items() if name != "DISCORD_TOKEN"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=own) as server:
        assert server.stdout
        try:
            if not (greeting := server.stdout.readline()):
                raise click.Abort  # It has said why.
            click.echo(greeting, nl=False)
            threading.Thread(target=_pass_on, args=[server.stdout], daemon=True).start()
            with opened(data, None) as store:
                key = keys.create(store, FIRST_OWNER, SystemRandom(), datetime.now(UTC))
                try:
                    yield greeting.split()[-1], key
                finally:
                    keys.revoke(store, key)
        finally:
            server.terminate()


def _pass_on(output: Iterable[str]) -> None:
    """Prints the server's greeting and errors. Its other logs would bury the bot's invitation."""
    for line in output:
        if not line.startswith("{") or '"level":"ERROR"' in line:
            click.echo(line, nl=False)
