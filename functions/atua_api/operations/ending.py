"""The end of a match, and what follows it: the reveal, the records and a rematch."""

from dataclasses import replace
from typing import Annotated

from aws_lambda_powertools.event_handler import Response
from pydantic import Field

from atua_api.operations.declaring import MATCH, Routes
from atua_api.operations.hosting import sees_secrets
from atua_api.operations.matches import CreatedMatch, created
from atua_api.operations.paging import InJson
from atua_api.operations.spreadsheet import csv_download, download, for_each_player, standings
from atua_api.service import cycle, history, keys
from atua_api.service.cycle import Done
from atua_api.service.vault import Token
from atua_api.service.visits import Ticket, Visit, Who, no_such
from atua_api.service.work import Work
from atua_api.store import items, matches
from atua_engine.errors import Code, Refusal
from atua_engine.game import Form
from atua_engine.match import ending, replay, rounds, views
from atua_engine.match.replay import Export
from atua_engine.match.step import Step
from atua_engine.match.views import MatchView
from atua_engine.model import Input, MatchId, Model

routes = Routes("Hosting")


def _warning(visit: Visit, question: str) -> str:
    """Adds to a question that the command also settles the match, unless it is settled."""
    if visit.match.settled:
        return question
    pays = ", and the season pays it out" if visit.match.season else ""
    return f"{question} The result is then final{pays}."


@routes.add(
    f"POST {MATCH}/finish",
    Who.HOST,
    bar=lambda visit: visit.match.require("active"),
    form=lambda visit: Form(
        "End the match now",
        confirm=_warning(visit, "End the match now? What is handed in but not closed is dropped."),
    ),
    refusals=(Code.WRONG_STATUS,),
)
def finish_match(visit: Visit) -> Step:
    """End the match as it stands

    What was handed in for the open round is dropped, uncharged. This cannot be undone.
    """
    return rounds.finish(visit.match)


@routes.add(
    f"POST {MATCH}/settle",
    Who.HOST,
    bar=lambda visit: ending.check_settling(visit.match),
    form=lambda visit: Form(
        "Make the result final", confirm=_warning(visit, "Give up the right to reopen the match?")
    ),
    refusals=(Code.WRONG_STATUS,),
)
def settle_match(visit: Visit) -> Step:
    """Make the result final

    After the end. It cannot be reopened then. `finish`, `reveal` and `rematch` settle too.
    """
    return ending.settle(visit.match)


def _view_after_all_is_told(done: Done) -> MatchView:
    assert done.visit.ticket
    view: MatchView = cycle.enter(done.visit.runtime, done.visit.ticket).view()
    return view


@routes.add(
    f"POST {MATCH}/reveal",
    Who.HOST,
    bar=lambda visit: replay.check_reveal(visit.match),
    form=lambda visit: Form(
        "Reveal the secrets", confirm=_warning(visit, "Show everybody the secrets, for good?")
    ),
    answer=_view_after_all_is_told,
    refusals=(Code.WRONG_STATUS, Code.NOT_ALLOWED),
)
def reveal_secrets(visit: Visit, work: Work) -> Step:
    """Open the secrets to everybody in the match

    After the end. They come in the view and as new events. This cannot be undone.
    """
    whole = replay.reveal(visit.match, list(history.closed_rounds(visit)))
    first = matches.fitting_one_commit(whole.notices)
    work.note(untold=len(whole.notices) - len(first))  # Whoever enters next tells the rest.
    return replace(whole, notices=first)


def _next_match_id(visit: Visit) -> MatchId:
    if next_id := visit.match.ending.next_match_id:
        return next_id
    raise Refusal(Code.NOT_FOUND, "This match has no rematch.")


def _created_rematch(done: Done) -> CreatedMatch:
    visit = done.visit
    head = visit.runtime.streams.load(_next_match_id(visit))
    if head is None:
        raise no_such("match")
    # A blind host's players fetch their own tokens, since any token would show the next secret.
    seats = [] if visit.caller.blind else [player.id for player in visit.match.staying]
    first_generations = dict.fromkeys((*items.SHARED_HOLDERS, *seats), 0)
    return created(cycle.done_with(visit.seeing(head), first_generations))


@routes.add(
    f"POST {MATCH}/rematch",
    Who.HOST,
    tag="Matches",
    bar=lambda visit: ending.check_rematch(visit.match),
    form=lambda visit: Form(
        "Play again", confirm=_warning(visit, "Move everybody to a new lobby?")
    ),
    answer=_created_rematch,
    status=201,
    refusals=(Code.WRONG_STATUS, Code.NOT_ALLOWED, Code.RATE_LIMITED),
)
def make_rematch(visit: Visit, work: Work) -> Step:
    """Play again

    After the end. It settles the match, and opens a lobby with the same game, settings and people,
    less those who left or were removed. A blind host gets no player's token.
    """
    old, caller, runtime = visit.match_head, visit.caller, visit.runtime
    ended, lobby = ending.rematch(old.match, runtime.new_match_id(), visit.now)
    holders = {items.HOST, items.SPECTATOR, *lobby.match.names} - set(old.taken_by_blind_host)
    work.note(moving_on={holder: old.generations.get(holder, 0) for holder in sorted(holders)})
    # A host who had a token of this match can follow it to the same seat in the next.
    had_a_token = old.host_had_a_token or not (caller.blind or caller.has_key)
    work.make_match(lobby, expires_when_idle=old.from_publishable_key, host_had_a_token=had_a_token)
    work.also += keys.charge_quota(runtime.store, old, visit.now, by_key=caller.has_key)
    return ended


class NextPlace(Model):
    match: MatchView
    token: str


def _in_person(visit: Visit) -> None:
    if visit.caller.entered_by:
        raise Refusal(Code.FORBIDDEN, "Each player has to ask for their own place.")


@routes.add(f"GET {MATCH}/next", Who.ANYONE, tag="Matches", permit=_in_person, bar=_next_match_id)
def get_next_place(visit: Visit) -> NextPlace:
    """Find your place in the rematch

    It does not work with a token that was issued after the rematch was made, nor once the new
    place's token has been replaced.
    """
    old, runtime, holder = visit.match_head, visit.runtime, visit.caller.person or visit.caller.role
    token = Token(_next_match_id(visit), holder, 0)
    new = runtime.streams.load(token.stream_id)
    moves_on = visit.caller.has_key or old.moving_on.get(holder) == old.generation(holder)
    if not moves_on or new is None or new.generation(holder) != 0:
        lost = "This token leads to no place in the rematch."
        raise Refusal(Code.NOT_FOUND, lost, hint="Ask the host for a link.")
    there = cycle.enter(runtime, Ticket(token, token.stream_id))
    return NextPlace(match=there.view(), token=runtime.vault.write_token(token))


def _may_read_records(visit: Visit) -> None:
    views.check_reading_records(visit.match, visit.caller)


@routes.add(
    f"GET {MATCH}/export",
    Who.ANYONE,
    permit=_may_read_records,
    bar=lambda visit: visit.match.require("finished"),
    refusals=(Code.WRONG_STATUS,),
)
def export_match(visit: Visit, query: InJson) -> Annotated[Response[str], Export]:
    """Export the finished match

    `atua verify` replays it. Players and spectators get it too once no secret is left, without
    `external_id` and `metadata`.
    """
    notes = history.interventions(visit)
    export = replay.export(visit.match, history.closed_rounds(visit), notes, visit.caller)
    return download(f"{visit.head.id}.json", "application/json", export.model_dump_json())


@routes.add(
    f"GET {MATCH}/export.csv",
    Who.ANYONE,
    permit=_may_read_records,
    bar=lambda visit: visit.match.require("finished"),
    refusals=(Code.WRONG_STATUS,),
    media_types=("text/csv",),
)
def export_standings(visit: Visit) -> Response[str]:
    """Export the standings for a spreadsheet"""
    return csv_download(standings(visit.match, for_host=visit.caller.is_host), visit.head.id)


class WhichRound(Input):
    round: int | None = Field(
        None, ge=1, le=1_000_000, description="Without it, the last that was played, or the first."
    )


def _check_round_sheet(visit: Visit) -> None:
    visit.match.require("active", "finished")
    if not visit.match.rules.words.has_round_sheet:
        raise Refusal(Code.NOT_ALLOWED, "This game has no spreadsheet of a round.")


@routes.add(
    f"GET {MATCH}/round.csv",
    Who.HOST,
    permit=sees_secrets,
    bar=_check_round_sheet,
    refusals=(Code.WRONG_STATUS, Code.WRONG_ROUND, Code.NOT_ALLOWED),
    media_types=("text/csv",),
)
def export_round(visit: Visit, query: WhichRound) -> Response[str]:
    """Export what was handed in for a round, for a spreadsheet

    It works only in games that the host judges by it.
    """
    match, round = visit.match, query.round or history.last_played(visit)
    sheet = match.rules.words.round_sheet(history.record_of_round(visit, round))
    return csv_download(for_each_player(match, sheet, for_host=True), f"{match.id}-round-{round}")
