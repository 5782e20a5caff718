"""The end of a match, and what follows it: the reveal, the records and a rematch."""

from functools import partial
from typing import Annotated

from aws_lambda_powertools.event_handler import Response
from pydantic import Field

from atua_api.delivery.push import registry
from atua_api.operations.declaring import MATCH, Routes
from atua_api.operations.downloads import csv_download, download
from atua_api.operations.matches import CreatedMatch, created
from atua_api.operations.paging import InJson
from atua_api.service import cycle, history, keys
from atua_api.service.credentials import holder_of
from atua_api.service.cycle import Done
from atua_api.service.vault import Token
from atua_api.service.visits import Ticket, Visit, Who, no_such
from atua_api.service.work import Work
from atua_api.store import items, matches
from atua_engine.callers import Caller
from atua_engine.controls import of_match as forms
from atua_engine.errors import Code, Refusal
from atua_engine.match import ending, replay, rounds, sheets, views
from atua_engine.match.replay import Export
from atua_engine.match.state import Match
from atua_engine.match.step import Step
from atua_engine.match.views import MatchView
from atua_engine.model import Input, MatchId, Model

routes = Routes("Hosting")


@routes.add(
    f"POST {MATCH}/finish",
    Who.HOST,
    bar=lambda match: match.require("active"),
    form=forms.finish,
    group="ending",
    refusals=(Code.WRONG_STATUS,),
)
def finish_match(match: Match) -> Step:
    """End the match as it stands

    What was handed in for the open round is dropped, uncharged. This cannot be undone.
    """
    return rounds.finish(match)


@routes.add(
    f"POST {MATCH}/settle",
    Who.HOST,
    bar=ending.check_settling,
    form=forms.settle,
    refusals=(Code.WRONG_STATUS,),
)
def settle_match(match: Match) -> Step:
    """Make the result final

    It works after the end, and forbids reopening. `finish`, `reveal` and `rematch` settle too.
    """
    return ending.settle(match)


def _view_after_all_is_told(done: Done) -> MatchView:
    assert done.visit.ticket
    view: MatchView = cycle.enter(done.visit.runtime, done.visit.ticket).view()
    return view


@routes.add(
    f"POST {MATCH}/reveal",
    Who.HOST,
    bar=replay.check_reveal,
    form=forms.reveal,
    answer=_view_after_all_is_told,
    refusals=(Code.WRONG_STATUS, Code.NOT_ALLOWED),
)
def reveal_secrets(visit: Visit, work: Work) -> Step:
    """Open the secrets to everybody in the match

    It works after the end, and cannot be undone. The secrets come in the view and as new events.
    """
    whole = replay.reveal(visit.match, list(history.closed_rounds(visit)))
    first = matches.fitting_one_commit(whole.notices)
    work.note(untold=len(whole.notices) - len(first))  # Whoever enters next tells the rest.
    return whole._replace(notices=first)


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
    holders = (items.SPECTATOR, items.GUESTS, holder_of(visit.caller), *seats)
    first_generations = dict.fromkeys(holders, 0)
    return created(cycle.done_with(visit.seeing(head), first_generations))


@routes.add(
    f"POST {MATCH}/rematch",
    Who.HOST,
    tag="Matches",
    bar=ending.check_rematch,
    form=forms.rematch,
    group="rematch",
    answer=_created_rematch,
    status=201,
    refusals=(Code.WRONG_STATUS, Code.NOT_ALLOWED, Code.RATE_LIMITED),
)
def make_rematch(visit: Visit, work: Work) -> Step:
    """Play again

    It settles a finished match, and opens a lobby with the same game, settings and people,
    less those who left or were removed. A blind host gets no player's token, and a named host gets
    their own as the `host_token`.
    """
    old, caller, runtime = visit.match_head, visit.caller, visit.runtime
    ended, lobby = ending.rematch(old.match, runtime.new_match_id(), visit.now)
    holders = {items.HOST, items.SPECTATOR, *old.host_ids, *lobby.match.names}
    holders -= set(old.taken_by_blind_host)
    work.note(moving_on={holder: old.generations.get(holder, 0) for holder in sorted(holders)})
    # The join code leads to the rematch from now on, so that is where a seat must be claimed.
    work.note(claims=tuple(claim for claim in old.claims if claim.approved_at))
    # A host who had a token of this match can follow it to the same seat in the next.
    had_a_token = old.host_had_a_token or not (caller.blind or caller.has_key)
    work.make_match(lobby, expires_when_idle=old.from_publishable_key, host_had_a_token=had_a_token)
    work.also += keys.charge_quota(runtime.store, old, visit.now, by_key=caller.has_key)
    work.also += registry.carried_over(runtime, old, lobby.match.id, holders)
    return ended


class NextPlace(Model):
    match: MatchView
    token: str


def _in_person(visit: Visit) -> None:
    if visit.caller.entered_by:
        raise Refusal(Code.FORBIDDEN, "Each player has to ask for their own place.")


def _no_place() -> Refusal:
    lost = "This token leads to no place in the rematch."
    return Refusal(Code.NOT_FOUND, lost, hint="Ask the host for a link.")


def _check_moving_on(visit: Visit) -> None:
    old, holder = visit.match_head, holder_of(visit.caller)
    _next_match_id(visit)
    if not visit.caller.has_key and old.moving_on.get(holder) != old.generation(holder):
        raise _no_place()


@routes.add(f"GET {MATCH}/next", Who.ANYONE, tag="Matches", permit=_in_person, bar=_check_moving_on)
def get_next_place(visit: Visit) -> NextPlace:
    """Find your place in the rematch

    It does not work with a token that was issued after the rematch was made, nor once the new
    place's token has been replaced.
    """
    runtime, holder = visit.runtime, holder_of(visit.caller)
    token = Token(_next_match_id(visit), holder, 0)
    new = runtime.streams.load(token.stream_id)
    if new is None or new.generation(holder) != 0:
        raise _no_place()
    there = cycle.enter(runtime, Ticket(token, token.stream_id))
    return NextPlace(match=there.view(), token=runtime.vault.write_token(token))


@routes.add(
    f"GET {MATCH}/export",
    Who.ANYONE,
    permit=views.check_reading_records,
    bar=lambda match: match.require("finished"),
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
    permit=views.check_reading_records,
    bar=lambda match: match.require("finished"),
    refusals=(Code.WRONG_STATUS,),
    media_types=("text/csv",),
)
def export_standings(match: Match, caller: Caller) -> Response[str]:
    """Export the standings for a spreadsheet"""
    return csv_download(sheets.standings(match, for_host=caller.is_host), match.id)


class WhichRound(Input):
    round: int | None = Field(
        None,
        ge=1,
        le=1_000_000,
        description="It defaults to the last that was played, or the first.",
    )


@routes.add(
    f"GET {MATCH}/round.csv",
    Who.HOST,
    permit=views.check_sight,
    bar=sheets.check_round_sheet,
    refusals=(Code.WRONG_STATUS, Code.WRONG_ROUND, Code.NOT_ALLOWED),
    media_types=("text/csv",),
)
def export_round(visit: Visit, query: WhichRound) -> Response[str]:
    """Export what was handed in for a round, for a spreadsheet

    It works in games that the host judges, and in those that keep every action.
    """
    match, round = visit.match, query.round or history.last_played(visit)
    rows = sheets.of_round(match, round, partial(history.record_of_round, visit))
    return csv_download(rows, f"{match.id}-round-{round}")
