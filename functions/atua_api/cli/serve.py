"""`atua serve`"""

import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path

import click

from atua_api import aws
from atua_api.cli.stores import opened, store_options
from atua_api.local import folder, server
from atua_api.service import keys
from atua_api.service.runtime import Runtime
from atua_engine.catalogue import GAMES

FIRST_OWNER = "local"
_EVERY_INTERFACE = ("0.0.0.0", "::")


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@store_options
@click.option(
    "--allow-private-webhooks", is_flag=True, help="Permit http:// and private addresses."
)
def serve(
    host: str, port: int, data: Path, table: str | None, allow_private_webhooks: bool
) -> None:
    """Serve the API and run the schedule."""
    # The port comes first, so that a key is made only when it will also be printed.
    try:
        listener = server.listen(host, port)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown address"
        raise click.ClickException(
            f"Cannot listen on {host}:{port}: {cause}. Try another --port or --host."
        ) from None
    with opened(data, table) as store:
        secret_id = os.environ.get("ATUA_SECRET_ID") if table else None
        secret = aws.read_secret(secret_id) if secret_id else folder.read_secret(data)
        runtime = server.wire(store, secret, allow_private_webhooks=allow_private_webhooks)
        where = f"--table {table}" if table else f"--data {shlex.quote(str(data))}"
        greeting = _greeting(runtime, host, listener.getsockname()[1], where)
    click.echo(greeting)
    with suppress(KeyboardInterrupt):
        server.serve(runtime, listener)


def _own_command() -> str:
    """As it was called, since `make serve` leaves it off the PATH."""
    as_module = Path(sys.argv[0]).name == "__main__.py"
    return shlex.join([sys.executable, "-m", "atua_api.cli"] if as_module else sys.argv[:1])


def _greeting(runtime: Runtime, host: str, port: int, where: str) -> str:
    name = "127.0.0.1" if host in _EVERY_INTERFACE else f"[{host}]" if ":" in host else host
    url = f"http://{name}:{port}"
    lines = [f"Atua is serving at {url}", "", f"Docs:    {url}/docs"]
    if any(not key.publishable for key in keys.list_all(runtime.store)):
        example = f"curl {url}/v1/games"
        lines.append(f"API key: {_own_command()} keys create --name {FIRST_OWNER} {where}")
    else:
        key = keys.create(runtime.store, FIRST_OWNER, runtime.rng, runtime.now())
        body = f'{{"game": "{next(iter(GAMES))}"}}'
        example = f"curl {url}/v1/matches -H 'Authorization: Bearer {key}' -d '{body}'"
        lines.append(f"API key: {key} (shown only this once)")
    publishable = keys.for_the_web_client(runtime.store, runtime.vault, FIRST_OWNER, runtime.now())
    phones = "" if host in _EVERY_INTERFACE else "start with --host 0.0.0.0, and "
    return "\n".join(
        [
            *lines,
            f"Play:    {url}/play#key={publishable}",
            "",
            f"To let phones on the same network in, {phones}open the Play link",
            "by this computer's network address: the join link and QR code then carry it.",
            "",
            "Try:",
            f"  {example}",
            "",
        ]
    )
