"""A finished match on record: exporting it, checking it by replay, and revealing it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from atua_engine.callers import HOST, Caller
from atua_engine.errors import Code, Refusal
from atua_engine.events import EventData, Notice, public
from atua_engine.game import AnyGame, Closing, Position, Stuck
from atua_engine.game.chance import SeedUnknown, seed_hash
from atua_engine.game.sandbox import NO_FILES, BadGameFile, Files, hash_of
from atua_engine.game.schedule import Schedule
from atua_engine.match import game_files, playing, records
from atua_engine.match.events import OpeningDrawn, SecretsRevealed, has_secret_opening
from atua_engine.match.lobby import entries
from atua_engine.match.parts import (
    GamePart,
    MatchResult,
    Opening,
    Settings,
    read_stored,
    rules_of,
    unreadable,
)
from atua_engine.match.records import Intervention, RoundRecord
from atua_engine.match.roster import Player
from atua_engine.match.state import Match
from atua_engine.match.step import Step
from atua_engine.match.suffixes import refusal_suffix
from atua_engine.model import Json, MatchId, Model, PlayerId, omitted_when_empty, omitted_when_none

# A replay gives a game file this many times its usual time, since the machine may be slower (F9).
PATIENCE = 10


class Export(Model):
    """All that is needed to replay a match. Closes that were undone are left out."""

    format: Literal[1] = 1
    id: MatchId
    game: str
    rules_version: int = Field(1, ge=1, description="The version of the game's rules.")
    name: str | None
    created_at: datetime
    settings: Settings
    schedule: Schedule
    players: tuple[Player, ...]
    jury: tuple[PlayerId, ...] = omitted_when_empty()
    seed_hash: str | None = omitted_when_none("As in the event `match_started`.")
    seed: str | None = omitted_when_none("It is here once the match is settled.")
    files: dict[str, str] = omitted_when_empty({}, description="Each game file, by its hash.")
    reader: PlayerId | Literal["spectator"] | None = omitted_when_none(
        "With a file: whose export this is, if not a host's. It lacks what others were told."
    )
    opening: Opening
    rounds: tuple[RoundRecord, ...]
    unfinished_round: Annotated[Model | Json, GamePart("record", parsed=False)] | None = Field(
        description="What stood in the open round when the host finished the match, if they did."
    )
    interventions: tuple[Intervention, ...]
    result: MatchResult
    metadata: dict[str, str] | None = omitted_when_none("Only the host gets it.")


class DrawsUnknown(Exception):
    """An export has no seed, so the replay stopped at the first draw. The message says where."""


class NotChecked(Exception):
    """A game file ran out of time, so the replay stopped. The message says where."""


class Discrepancy(Exception):
    """The record does not follow from the rules. The message names the first place."""


def export(
    match: Match,
    rounds: Iterable[RoundRecord],
    interventions: Sequence[Intervention],
    reader: Caller = HOST,
) -> Export:
    """Returns the whole record, or what a `reader` who is no host may have of it."""
    match.require("finished")
    assert match.rules_version and match.opening and match.result
    rules, outcome_model = match.rules, records.outcome_model(match.rules)
    is_whole, options, files = reader.is_host, match.options, game_files.every_text(match)
    whose: PlayerId | Literal["spectator"] | None = None
    if files and not is_whole:
        whose = reader.player_id or "spectator"

    def shown(record: Model | Json) -> Model | Json:
        return record if is_whole else records.shown_to(rules, record, reader.player_id)

    def exported(record: RoundRecord) -> RoundRecord:
        outcome = read_stored(rules, outcome_model, record.outcome)
        return record.but(record=shown(record.record), outcome=_as_read(rules, outcome, whose))

    return Export(
        id=match.id,
        game=match.game,
        rules_version=match.rules_version,
        name=options.name,
        created_at=match.created_at,
        settings=match.settings,
        schedule=options.schedule,
        players=tuple(p if is_whole else p.but(external_id=None) for p in match.players),
        jury=match.roster.jury,
        seed_hash=match.seed and seed_hash(match.seed),
        seed=match.seed if match.settled else None,
        files=files,
        reader=whose,
        opening=match.opening,
        rounds=tuple(map(exported, rounds)),
        unfinished_round=shown(match.open_round) if match.ending.by == "host" else None,
        interventions=tuple(interventions),
        result=match.result,
        metadata=options.metadata if is_whole and options.metadata else None,
    )


def _as_read(rules: AnyGame, outcome: Model, reader: str | None) -> Model:
    if reader is None or rules.file_judging is None:
        return outcome
    return rules.file_judging.outcome_shown_to(outcome, PlayerId(reader))


def verify(record: Export, files: Files = NO_FILES) -> list[Closing[Model]]:
    """Replays an export and returns its closings. `files` runs its game files, if it has any.

    Raises `Discrepancy`, `DrawsUnknown` or `NotChecked`.
    """

    def missing(_: str, file_hash: str) -> str:
        raise Discrepancy(f"the game file {file_hash} is missing")

    files = replace(files, load=missing, unsaved=record.files, patience=PATIENCE)
    with _checking("the game"):
        rules, settings = rules_of(record.game, record.rules_version), record.settings
    players = [player.id for player in record.players]
    with _checking("the opening"):
        if sum(not player.joined_late for player in record.players) not in rules.seats(settings):
            raise Discrepancy("the number of players does not fit the settings")
        if record.seed is not None and seed_hash(record.seed) != record.seed_hash:
            raise Discrepancy("the seed is not the one whose hash was published")
        if any(hash_of(text) != file_hash for file_hash, text in record.files.items()):
            raise Discrepancy("a game file is not the one that its hash names")
        state = rules.begin(settings, entries(rules, record.players), record.opening)
        at = Position(settings, 1, state, record.rules_version, seed=record.seed, jury=record.jury)
        at = replace(at, files=files)
        at = replace(at, state=rules.set_up(at).state)

    closings: list[Closing[Model]] = []
    over = False
    for recorded in record.rounds:
        with _checking(f"round {len(closings) + 1}"):
            if over:
                raise Discrepancy("the match was already over")
            if recorded.round != at.round:
                raise Discrepancy(f"round {recorded.round} stands in its place")
            played = records.replay(rules, at, players, recorded.record)
            closing = playing.close(rules, played, recorded.closed_by)
            outcome = records.outcome_model(rules).model_validate(recorded.outcome)
            _compare(outcome, _as_read(rules, records.outcome_of(closing), record.reader))
        closings.append(closing)
        over = closing.ends_match
        at = replace(at, round=at.round if over else at.round + 1, state=closing.state)

    with _checking(f"round {at.round}"):
        if over != (record.unfinished_round is None):
            raise Discrepancy("it ended the match" if over else "it is missing")
        if record.unfinished_round is not None:
            at = records.replay(rules, at, players, record.unfinished_round)
    with _checking("the result"):
        _compare(record.result, rules.judge(at).result)
    return closings


def is_the_hosts_word(record: Export, closings: Sequence[Closing[Model]]) -> bool:
    """Returns whether a host gave the result, so that a replay cannot tell if it is right."""
    rules = rules_of(record.game, record.rules_version)
    traits = rules.traits(record.settings)
    if rules.file_judging and traits.judges_itself:
        is_ended = bool(closings) and closings[-1].ends_match
        return not is_ended or rules.file_judging.has_hosts_verdict(record.rounds[-1].record)
    return traits.is_judged_by_host


def check_reveal(match: Match) -> None:
    match.require("finished")
    if not match.traits.keeps_secrets:
        raise Refusal(Code.NOT_ALLOWED, "This game keeps no secrets past the end of a round.")
    if match.ending.revealed:
        raise Refusal(Code.WRONG_STATUS, "The secrets are already revealed.")


@refusal_suffix("nothing was revealed")
def reveal(match: Match, rounds: Sequence[RoundRecord]) -> Step:
    check_reveal(match)
    step = Step(match).changing(undoable=None).with_ending(revealed=True)
    step = step.telling(public(SecretsRevealed()))
    return step._replace(notices=(*step.notices, *revelations(match, rounds)))


def revelations(match: Match, rounds: Sequence[RoundRecord]) -> list[Notice]:
    """Returns a reveal's notices: the secret opening, and then each round's explanation."""
    rules, explanations = match.rules, _explanations(match, rounds)
    if match.ending.by == "host":
        own = rules.repairs.explain_unfinished(match.state)
        if match.so_far.played:
            own = records.explanation(rules, own, match.open_round)
        explanations.append(own)
    told = []
    if has_secret_opening(rules) and match.opening:
        told.append(public(OpeningDrawn(opening=match.opening)))
    return told + [
        replace(public(explanation), round=round)
        for round, explanation in enumerate(explanations, start=1)
        if explanation
    ]


def _explanations(match: Match, rounds: Sequence[RoundRecord]) -> list[EventData | None]:
    rules = match.rules
    if rules.file_judging and match.traits.judges_itself:  # Only `verify` runs a file again.
        played = (read_stored(rules, records.record_model(rules), r.record) for r in rounds)
        outcomes = (read_stored(rules, records.outcome_model(rules), r.outcome) for r in rounds)
        first = rules.begin(match.settings, entries(rules, match.players), match.opening)
        at = replace(match.position, state=first)
        return rules.file_judging.explanations(at, zip(played, outcomes, strict=True))
    try:
        closings = verify(export(match, rounds, ()).but(seed=match.seed))
    except Discrepancy:  # The game's rules have changed, and its version has not.
        raise unreadable(match.game) from None
    return [
        None if closing.struck else records.explanation(rules, closing.explanation, round.record)
        for closing, round in zip(closings, rounds, strict=True)
    ]


@contextmanager
def _checking(place: str) -> Iterator[None]:
    try:
        yield
    except SeedUnknown:
        raise DrawsUnknown(place) from None
    except (Stuck, BadGameFile) as failed:
        if failed.failure and failed.failure.is_passing:
            raise NotChecked(place) from None
        why = failed.failure.in_words if failed.failure else "It cannot close the round."
        raise Discrepancy(f"{place}: the game file fails. {why}") from None
    except Refusal as refusal:
        raise Discrepancy(f"{place}: {refusal.detail}") from None
    except ValidationError as invalid:
        raise Discrepancy(f"{place}: {first_fault(invalid)}") from None
    except Discrepancy as discrepancy:
        raise Discrepancy(f"{place}: {discrepancy}") from None


def first_fault(invalid: ValidationError) -> str:
    error = invalid.errors()[0]
    return f"/{'/'.join(map(str, error['loc']))}: {error['msg']}"


def _compare(recorded: Model, replayed: Model) -> None:
    ours, theirs = (dict(_leaves(m.model_dump(round_trip=True))) for m in (replayed, recorded))
    for path in ours | theirs:
        if ours.get(path) != theirs.get(path):
            raise Discrepancy(
                f"{path} is recorded as {theirs.get(path)!r}, but the rules give {ours.get(path)!r}"
            )


def _leaves(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, dict | list | tuple):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, f"{path}/{key}")
    else:
        yield path, value
