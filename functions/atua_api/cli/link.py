"""`atua link`"""

import os
from pathlib import Path

import click
from click.core import ParameterSource

from atua_api.cli import remote
from atua_api.cli.stores import opened, secret_of, store_options
from atua_api.local import server
from atua_api.operations import links
from atua_api.service import access
from atua_api.service.visits import Ticket
from atua_api.store.items import ApiKey
from atua_engine.errors import Refusal
from atua_engine.model import StreamId


@click.command()
@click.argument("id")
@click.option("--player", help="A player's or member's id, external:<id>, or spectator.")
@click.option("--host", help="A named host's id, or external:<id>.")
@click.option("--url", envvar="ATUA_URL", default=remote.USUAL_URL, show_default=True)
@store_options
@click.pass_context
def link(
    context: click.Context,
    id: str,
    player: str | None,
    host: str | None,
    url: str,
    data: Path,
    table: str | None,
) -> None:
    """Print the link that opens the match or season ID in /play, as its host or as somebody else.

    With ATUA_API_KEY it asks the Atua at ATUA_URL. Otherwise it reads the store itself.
    """
    if player is not None and host is not None:
        raise click.UsageError("Give --player or --host, but not both.")
    names_a_store = table or context.get_parameter_source("data") is not ParameterSource.DEFAULT
    if os.environ.get("ATUA_API_KEY") and not names_a_store:
        with remote.reached(url) as atua:
            stream = atua.stream(id.strip())
            viewer = stream.as_key() if host is None else stream.as_host(host)
            click.echo((viewer if player is None else stream.as_player(player)).link()["url"])
        return
    with opened(data, table, must_exist=True) as store:
        runtime = server.wire(store, secret_of(data, table))
        stream_id = StreamId(id.strip())
        head = runtime.streams.load(stream_id) if stream_id.startswith(("m_", "s_")) else None
        if head is None:
            raise click.ClickException("There is no match or season with this id.")
        owners_key = ApiKey(id="", owner=head.owner, created_at=runtime.now(), daily_limit=None)
        try:
            visit = access.admit(runtime, Ticket(owners_key, head.id, player, host))
        except Refusal as refusal:
            raise click.ClickException(refusal.detail) from None
        click.echo(links.link(visit, url.rstrip("/")))
