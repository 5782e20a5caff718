"""The host's say over the match: the start, the clock, mistakes and the end."""

from typing import Annotated, Literal

from aws_lambda_powertools.event_handler import Response
from pydantic import Field

from atua_api.http.calls import MatchCall
from atua_api.http.dispatch import json_response
from atua_api.http.operations import Routes
from atua_api.http.spreadsheet import as_download, csv_download, for_each_player, standings
from atua_api.service import cycle, history, queries
from atua_api.service.commands.hosting import (
    ChangeMatch,
    CloseRound,
    Finish,
    HostAct,
    MoveDeadline,
    Pause,
    Reopen,
    Resume,
    Reveal,
    Settle,
    Start,
)
from atua_engine.errors import Refusal
from atua_engine.events import EventData
from atua_engine.game.shapes import HostAction
from atua_engine.match import rounds
from atua_engine.match.options import MatchChanges
from atua_engine.match.replay import Export
from atua_engine.match.views import MatchView
from atua_engine.model import Input

routes = Routes("Hosting", "/v1/matches/{match_id}")


class ExportFormat(Input):
    format: Literal["json", "csv"] = Field(
        "json",
        description="`csv` is `export_standings`, which a generated client should call instead.",
    )


class WhichRound(Input):
    round: int | None = Field(
        None, ge=1, le=1_000_000, description="Without it, the last that was played, or the first."
    )


@routes.add("PATCH", "host", refusals=("wrong_status", "not_allowed"))
def change_match(call: MatchCall, body: MatchChanges) -> MatchView:
    """Change the name, the metadata, the reminders or the schedule"""
    return call.view_after(ChangeMatch(changes=body))


@routes.add(
    "POST /start",
    "host",
    refusals=("wrong_status", "not_enough_players", "not_allowed", "garnets_in_play"),
)
def start_match(call: MatchCall, body: Start) -> MatchView:
    """Start the match"""
    return call.view_after(body)


@routes.add("POST /close-round", "host", refusals=("wrong_status", "wrong_round"))
def close_round(call: MatchCall, body: CloseRound) -> MatchView:
    """Close the round now"""
    return call.view_after(body)


@routes.add(
    "POST /host-actions",
    "host",
    refusals=("wrong_status", "wrong_round", "not_allowed", "invalid_target"),
)
def act_as_host(call: MatchCall, body: HostAction) -> MatchView:
    """Take one of the game's host actions

    The host's briefing has a form for each.
    """
    return call.view_after(HostAct(action=body))


@routes.add("POST /pause", "host", refusals=("wrong_status", "not_allowed"))
def pause_match(call: MatchCall) -> MatchView:
    """Stop the clock

    There is no deadline while the match is paused. Players can still act.
    """
    return call.view_after(Pause())


@routes.add("POST /resume", "host", refusals=("wrong_status",))
def resume_match(call: MatchCall) -> MatchView:
    """Start the clock again

    The paused deadline stands if an hour remains, or half of what was left at the pause.
    Otherwise the schedule gives a fresh one.
    """
    return call.view_after(Resume())


@routes.add("PUT /deadline", "host", refusals=("wrong_status", "wrong_round", "not_allowed"))
def move_deadline(call: MatchCall, body: MoveDeadline) -> MatchView:
    """Move the round's deadline

    This also ends a pause.
    """
    return call.view_after(body)


@routes.add("GET /preview", "sighted_host", refusals=("wrong_status", "not_allowed"))
def preview_round(call: MatchCall) -> EventData:
    """See what closing the round now would give

    Nothing changes. Only for games that explain their rounds.
    """
    return rounds.preview(call.visit.head.match)


@routes.add("POST /reopen", "host", refusals=("wrong_status", "wrong_round", "not_allowed"))
def reopen_round(call: MatchCall, body: Reopen) -> MatchView:
    """Undo the last close

    Also if it ended the match. What players did since is void, while substitutions, departures
    and new tokens stay. Everybody sees the reason. A blind host cannot undo the close that
    showed them the secrets.
    """
    return call.view_after(body)


@routes.add("POST /finish", "host", refusals=("wrong_status",))
def finish_match(call: MatchCall) -> MatchView:
    """End the match as it stands

    What was handed in for the open round is dropped, uncharged. This cannot be undone.
    """
    return call.view_after(Finish())


@routes.add("POST /settle", "host", refusals=("wrong_status",))
def settle_match(call: MatchCall) -> MatchView:
    """Make the result final

    After the end. It cannot be reopened then. `finish`, `reveal` and `rematch` settle too.
    """
    return call.view_after(Settle())


@routes.add("POST /reveal", "host", refusals=("wrong_status", "not_allowed"))
def reveal_secrets(call: MatchCall) -> MatchView:
    """Open the secrets to everybody in the match

    After the end. They come in the view and as new events. This cannot be undone.
    """
    claim = call.execute(Reveal()).visit.claim
    assert claim is not None
    return queries.view(call.runtime, cycle.enter(call.runtime, claim))  # Entering tells the rest.


@routes.add(
    "GET /export", "reader_of_secrets", refusals=("wrong_status",), media_types=("text/csv",)
)
def export_match(call: MatchCall, query: ExportFormat) -> Annotated[Response[str], Export]:
    """Export the finished match

    `atua verify` replays it. Players and spectators get it too once no secret is left, without
    `external_id` and `metadata`.
    """
    if query.format == "csv":
        return export_standings(call)
    return as_download(
        json_response(queries.export(call.runtime, call.visit)), f"{call.visit.head.id}.json"
    )


@routes.add(
    "GET /export.csv", "reader_of_secrets", refusals=("wrong_status",), media_types=("text/csv",)
)
def export_standings(call: MatchCall) -> Response[str]:
    """Export the standings for a spreadsheet"""
    match = call.visit.head.match
    return csv_download(standings(match, for_host=call.visit.viewer.role == "host"), match.id)


@routes.add(
    "GET /round.csv",
    "sighted_host",
    refusals=("wrong_status", "wrong_round", "not_allowed"),
    media_types=("text/csv",),
)
def export_round(call: MatchCall, query: WhichRound) -> Response[str]:
    """Export what was handed in for a round, for a spreadsheet

    Only for games that the host judges by it.
    """
    match = call.visit.head.match
    match.require("active", "finished")
    if not match.rules.words.has_round_sheet:
        raise Refusal("not_allowed", "This game has no spreadsheet of a round.")
    round = query.round or cycle.read(
        call.runtime, call.visit, lambda v: history.last_played(call.runtime, v.head)
    )
    record = cycle.read(
        call.runtime, call.visit, lambda v: history.what_stood(call.runtime, v.head, round)
    )
    rows = for_each_player(match, match.rules.words.round_sheet(record), for_host=True)
    return csv_download(rows, f"{match.id}-round-{round}")
