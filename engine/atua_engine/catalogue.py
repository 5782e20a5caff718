"""The installed games: each entry point in the group `atua.games`, loaded when first needed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points

from atua_engine.game import AnyGame, Game
from atua_engine.game.checks import faults

GROUP = "atua.games"


class BrokenGame(Exception):
    """A game cannot be loaded. The message names the game and the fault, and no match data."""


class Catalogue(Mapping[str, AnyGame]):
    def __init__(self) -> None:
        self._loaded: dict[str, AnyGame] = {}

    @cached_property
    def _entries(self) -> dict[str, list[EntryPoint]]:
        found: dict[str, list[EntryPoint]] = {}
        for entry in entry_points(group=GROUP):
            found.setdefault(entry.name, []).append(entry)
        return found

    def __getitem__(self, game_id: str) -> AnyGame:
        if game_id not in self._loaded:
            self._loaded[game_id] = _load(*self._entries[game_id])
        return self._loaded[game_id]

    def find(self, game_id: str) -> AnyGame | None:
        """Returns None if no such game is installed. Every use of a match's rules comes here."""
        return self._loaded.get(game_id) or (self[game_id] if game_id in self._entries else None)

    def __contains__(self, game_id: object) -> bool:
        return game_id in self._loaded or game_id in self._entries

    def __iter__(self) -> Iterator[str]:
        ids = {*self._entries, *self._loaded}
        return iter(sorted(ids, key=lambda id: (self[id].words.list_position, id)))

    def __len__(self) -> int:
        return len({*self._entries, *self._loaded})

    @contextmanager
    def including(self, game: AnyGame) -> Iterator[None]:
        """Adds a game for the length of a test, so that it need not be installed."""
        usual = self._loaded
        self._loaded = usual | {_checked(game, type(game).__name__).id: game}
        try:
            yield
        finally:
            self._loaded = usual


def is_built_in(game: AnyGame) -> bool:
    return type(game).__module__.startswith("atua_engine.")


def _load(entry: EntryPoint, *rivals: EntryPoint) -> AnyGame:
    name = f"{entry.name} ({entry.value})"
    if rivals:
        raise BrokenGame(f"The game {name} cannot be loaded: {rivals[0].value} has the same id.")
    try:
        made = entry.load()()
    except Exception as error:
        raise BrokenGame(f"The game {name} cannot be loaded: {error!r}") from error
    game = _checked(made, name)
    if game.id != entry.name:
        raise BrokenGame(f"The game {name} cannot be loaded: name its entry point {game.id}.")
    return game


def _checked(game: object, name: str) -> AnyGame:
    if not isinstance(game, Game):
        raise BrokenGame(f"The game {name} cannot be loaded: it must extend `Game`.")
    if fault := next(faults(game), None):
        raise BrokenGame(f"The game {name} cannot be loaded: {fault}.")
    return game


GAMES = Catalogue()
