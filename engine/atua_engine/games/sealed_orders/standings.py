"""The players' values as tables: the public standings, and all that a host sees."""

from collections.abc import Iterable, Mapping
from typing import cast

from atua_engine.game import Section, Table, ordinal, places
from atua_engine.games.sealed_orders import story
from atua_engine.games.sealed_orders.host_forms import SealedSight
from atua_engine.games.sealed_orders.values import Amount, Value
from atua_engine.model import PlayerId


def of_public_values(sight: SealedSight) -> list[Section]:
    public = {name: value for name, value in sight.settings.all_values.items() if value.public}
    if not public:
        return []
    players, ranking = list(sight.names), _ranking(public)
    if ranking is None:
        return [_section(sight, "Standings", players, public).but(prominent=True)]
    name, sign = ranking
    scores = [sign * cast(int, sight.view.values[player][name]) for player in players]
    place_of = dict(zip(players, places(scores), strict=True))
    ranked = sorted(players, key=place_of.__getitem__)
    return [_section(sight, "Standings", ranked, public, place_of).but(prominent=True)]


def of_all_values(sight: SealedSight) -> list[Section]:
    """Returns a table of everybody's values, if the viewer may see others' secret ones."""
    values = sight.settings.all_values
    others = (own for player, own in sight.view.values.items() if player != sight.me)
    if all(values[name].public for own in others for name in own):
        return []
    return [_section(sight, "What everybody has", list(sight.names), values)]


def holdings(own: Mapping[str, Amount]) -> str:
    return "; ".join(story.holding(name, amount) for name, amount in own.items())


def _ranking(public: Mapping[str, Value]) -> tuple[str, int] | None:
    """Returns the value that the standings rank by, with -1 if the fewest come first, or else 1."""
    numbers = [n for n, value in public.items() if not value.has_cards and value.order != "none"]
    name = min(numbers, key=lambda each: public[each].order is None, default=None)
    return None if name is None else (name, -1 if public[name].order == "fewest" else 1)


def _section(
    sight: SealedSight,
    title: str,
    players: list[PlayerId],
    names: Iterable[str],
    place_of: Mapping[PlayerId, int] = {},
) -> Section:
    rows, said = [], []
    for player in players:
        own = {name: sight.view.values[player][name] for name in names}
        cells = (str(n) if isinstance(n, int) else ", ".join(n) for n in own.values())
        place = [place_of[player]] if place_of else []
        rows.append((*map(str, place), sight.cell(player), *cells))
        start = "".join(f"{ordinal(number)}: " for number in place)
        said.append(f"{start}{sight.name(player)} has {holdings(own)}.")
    columns = (*(["Place"] if place_of else []), "Player", *names)
    return Section(title=title, lines=said, figure=Table(columns=columns, rows=tuple(rows)))
