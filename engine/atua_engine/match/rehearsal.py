"""Previews of the forms that players would get, for a host. Nothing is stored."""

from datetime import datetime
from itertools import count
from random import Random

from pydantic import Field

from atua_engine.briefings import BriefingAction
from atua_engine.callers import Caller
from atua_engine.game import RoundAction
from atua_engine.look_alikes import look_alike
from atua_engine.match import briefing, clock, host_actions, lobby, options, seats, views
from atua_engine.match.state import Match
from atua_engine.model import Json, Model

_FEWEST_TO_SHOW = 3


class PlayersForm(Model):
    players: list[str] = Field(description="The names of those who would be asked this.")
    action: BriefingAction = Field(description="The form, as the first of them would get it.")


def of_lobby(match: Match, settings: Json | None, now: datetime) -> list[PlayersForm]:
    """Returns the players' first forms if the lobby started now, with stand-ins as needed."""
    changes = options.MatchChanges.model_validate({"settings": settings})
    match = options.change(match, changes, now).match
    names = (f"Stand-in {number}" for number in count(1))
    while seats.free_seats(match) > 0 and (
        len(match.players) < _FEWEST_TO_SHOW
        or not seats.can_seat(match.rules, match.settings, len(match.players))
    ):
        name = next(names)
        if not any(look_alike(name, player.name) for player in match.players):
            match = seats.add_player(match, match.rules.shapes.entry(name=name)).match
    return _first_forms(lobby.start(match, len(match.players), Random(0), now).match)


def of_play(match: Match, action: RoundAction | None, now: datetime) -> list[PlayersForm]:
    match.require("active")
    match = match.rehearsed.but(options=match.options.but(close_early=False))
    if action:
        step = host_actions.act(match, action, now)
        if step.closed:
            return []  # What a close would bring is for the preview to show, where there is one.
        match = step.match
    return _first_forms(clock.resume(match, now).match if match.awaits_host else match)


def _first_forms(match: Match) -> list[PlayersForm]:
    """Returns one form for each different question."""
    forms: dict[object, PlayersForm] = {}
    for player in match.players if match.status == "active" else ():
        view = views.view(match, Caller("player", player.id))
        for action in briefing.briefing(match, view).actions[:1]:
            asked = action.type, action.form.get("description")
            form = forms.setdefault(asked, PlayersForm(players=[], action=action))
            form.players.append(player.name)
    return list(forms.values())
