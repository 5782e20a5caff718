"""The games on offer."""

from datetime import datetime
from functools import cache
from typing import Any, Literal

from pydantic import Field

from atua_api.operations.declaring import Request, Routes
from atua_api.operations.paging import Page, Paging, short_list
from atua_api.service.visits import Who
from atua_engine.catalogue import GAMES
from atua_engine.errors import Code, Refusal
from atua_engine.game import AnyGame
from atua_engine.game.schedule import DailySchedule, Schedule, fixed_at_start
from atua_engine.model import Model

routes = Routes("Games")


class GameInfo(Model):
    id: str
    title: str
    designer: str
    summary: str
    round_name: str = Field(description="The game's own word for a round, in lower case.")
    how_to_play: list[str]
    short_match: dict[str, Any] = Field(description="Settings for a match of a few rounds.")
    settings_schema: dict[str, Any] = Field(description="A JSON Schema, with the defaults.")
    default_schedule: Schedule
    settings_outside_seasons: list[str] = Field(description="Those that a season's match refuses.")
    host_is_always_blind: bool
    is_judged_by_host: bool = Field(description="If so, the host cannot be blind.")


class GameList(Page):
    data: list[GameInfo]


@routes.add("GET /v1/games", Who.PUBLIC)
def list_games(query: Paging) -> GameList:
    """List the games"""
    return short_list(GameList, {game.id: info_of(game) for game in GAMES.values()}, query)


@routes.add("GET /v1/games/{game}", Who.PUBLIC, refusals=(Code.NOT_FOUND,))
def get_game(game: str) -> GameInfo:
    """Describe one game"""
    return info_of(named_game(game))


class DailyClose(DailySchedule):
    type: Literal["daily"] = Field("daily", description="As in a match's `schedule`.")


class FirstDeadline(Model):
    deadline: datetime


@routes.add("GET /v1/first-deadline", Who.PUBLIC)
def get_first_deadline(request: Request, query: DailyClose) -> FirstDeadline:
    """See when a daily match that started now would first close"""
    now = request.runtime.now()
    return FirstDeadline.model_validate({"deadline": fixed_at_start(query, now).deadline(now)})


def named_game(game: str) -> AnyGame:
    if game not in GAMES:
        raise Refusal(Code.NOT_FOUND, f"There is no such game. There are {', '.join(GAMES)}.")
    return GAMES[game]


@cache
def info_of(game: AnyGame) -> GameInfo:
    return GameInfo(
        id=game.id,
        title=game.title,
        designer=game.designer,
        summary=game.summary,
        round_name=game.words.round_name,
        how_to_play=list(game.words.how_to_play or [game.summary]),
        short_match=dict(game.words.short_match),
        settings_schema=game.shapes.settings.model_json_schema(),
        default_schedule=game.default_schedule,
        settings_outside_seasons=list(game.settings_outside_seasons),
        is_judged_by_host=game.is_judged_by_host,
        host_is_always_blind=game.host_is_always_blind,
    )
