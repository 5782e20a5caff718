"""The options that choose a store, and its failures as one line each."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from botocore.exceptions import BotoCoreError, ClientError

from atua_api import aws
from atua_api.local import folder
from atua_api.store.dynamodb import DynamoTable
from atua_api.store.retries import Timer
from atua_api.store.store import Store
from atua_api.store.table import TableError


def store_options(command: Callable[..., Any]) -> Callable[..., Any]:
    data = click.option(
        "--data",
        type=click.Path(path_type=Path),
        default=".atua",
        show_default=True,
        metavar="DIR",
        help="The embedded store's folder.",
    )
    table = click.option(
        "--table", metavar="NAME", help="Use this DynamoDB table, with the usual AWS settings."
    )
    return data(table(command))


@contextmanager
def opened(data: Path, table: str | None, *, must_exist: bool = False) -> Iterator[Store]:
    try:
        if must_exist and not table and not folder.has_store(data):
            raise OSError("there is no store in it")
        if table:
            yield Store(DynamoTable(aws.new_client("dynamodb"), table), Timer())
        else:
            yield Store(folder.open_table(data), Timer())
    except OSError as error:
        raise click.ClickException(
            f"Cannot use the data folder {data}: {error.strerror or error}."
        ) from None
    except (TableError, BotoCoreError, ClientError) as error:
        place = f"table {table}" if table else f"data folder {data}"
        raise click.ClickException(f"Cannot use the {place}: {error}") from None


def secret_of(data: Path, table: str | None) -> bytes:
    """Returns the secret that the store's tokens come from."""
    secret_id = os.environ.get("ATUA_SECRET_ID") if table else None
    return aws.read_secret(secret_id) if secret_id else folder.read_secret(data)
