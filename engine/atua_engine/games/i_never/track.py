"""One player's coins on the six tiles, and the one-coin rule (N5)."""

from typing import Literal, get_args

Tile = Literal["null", "two", "three", "four", "five", "ace"]
TILES: tuple[Tile, ...] = get_args(Tile)

# The number of coins on each tile, from null to ace.
Track = tuple[int, ...]


def starting_track(coins: int) -> Track:
    return (coins, 0, 0, 0, 0, 0)


def movable(track: Track) -> list[Tile]:
    """Returns the tiles whose coin has room to move on, in the order of the track."""
    return [
        tile
        for index, tile in enumerate(TILES[:-1])
        if track[index] and (TILES[index + 1] == "ace" or not track[index + 1])
    ]


def next_tile(tile: Tile) -> Tile:
    return TILES[TILES.index(tile) + 1]


def advance(track: Track, tile: Tile) -> Track:
    index = TILES.index(tile)
    return (*track[:index], track[index] - 1, track[index + 1] + 1, *track[index + 2 :])


def moves_made(track: Track) -> int:
    return sum(steps * coins for steps, coins in enumerate(track))


def all_on_ace(track: Track) -> bool:
    return not any(track[:-1])
