"""The web client as one page, with its modules, styles and boards inside.

On AWS each file would be a Lambda call, and a new account may run only ten at once. The page's own
script, `static/loader.js`, makes modules of the sources again.
"""

import json
import sys
from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from atua_engine.game import AnyGame
from atua_engine.game.description import info_of

_STATIC = files("atua_api.static")
_NOT_OF_THE_CLIENT = ("docs.js", "loader.js", "worker.js")
# The page names a recipe, and the server fills in its settings.
_UNUSED = {"recipes": {"__all__": {"settings"}}}


class Page(NamedTuple):
    html: str
    script_hash: str
    """The hash by which the Content-Security-Policy allows the page's script, and no other."""


@cache
def page(games: tuple[AnyGame, ...], live_url: str | None, public_url: str | None) -> Page:
    contents = {
        "files": {name: file.read_text("utf-8") for name, file in _files(games)},
        "games": [info_of(game).model_dump(mode="json", exclude=_UNUSED) for game in games],
        "liveUrl": live_url,
        "publicUrl": public_url,
    }
    # With no "<" in it, nothing in the JSON can end the element that holds it.
    data = json.dumps(contents, ensure_ascii=False).replace("<", "\\u003c")
    script = (_STATIC / "loader.js").read_text("utf-8")
    html = (_STATIC / "play.html").read_text("utf-8").format(contents=data, loader=script)
    return Page(html, "sha256-" + b64encode(sha256(script.encode()).digest()).decode())


def package_of(game: AnyGame) -> str:
    """Returns the package in which a game's board.js would be, or "" for a lone module."""
    return sys.modules[type(game).__module__].__package__ or ""


def _files(games: tuple[AnyGame, ...]) -> Iterator[tuple[str, Traversable]]:
    yield from _client_files(_STATIC)
    for game in filter(package_of, games):
        for name in ("board.js", "board.css"):
            if (file := files(package_of(game)) / name).is_file():
                yield f"{game.id}/{name}", file


def _client_files(folder: Traversable, path: str = "") -> Iterator[tuple[str, Traversable]]:
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        if file.is_dir():
            yield from _client_files(file, f"{path}{file.name}/")
        elif file.name.endswith((".js", ".css", ".svg")) and file.name not in _NOT_OF_THE_CLIENT:
            yield path + file.name, file
