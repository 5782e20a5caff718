"""What is kept of a round, so that it can be played again."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from typing import Annotated

from pydantic import ConfigDict, Field

from atua_engine.callers import NamedHost
from atua_engine.errors import Code, Refusal
from atua_engine.events import EventData
from atua_engine.game import AnyGame, Closing, Position, RoundAction
from atua_engine.match import playing
from atua_engine.match.parts import GamePart, read_stored
from atua_engine.model import CloseCause, Input, Json, Model, PlayerId, Proxy, omitted_when_none


class PlayedAction(Model):
    player_id: PlayerId | None
    """The player who acted, or None for an action of the host's."""
    action: Json
    entered_by: Proxy | None


class PlayedActions(Model):
    """Every action of the round, in order."""

    actions: tuple[PlayedAction, ...] = ()


class ActionsOpened(EventData):
    """These were a round's actions. The host sees this at its close, and all after a reveal.

    Only a game that does not explain its rounds in a way of its own has this event.
    """

    type = "actions_opened"
    actions: tuple[PlayedAction, ...]


class RoundRecord(Model):
    """What had been done in a round when it closed, and what followed."""

    model_config = ConfigDict(serialize_by_alias=True)

    round: int
    closed_at: datetime
    closed_by: CloseCause
    # A long match has thousands of these, so they are parsed only one by one, in a replay.
    record: Annotated[Model | Json, GamePart("record", parsed=False)] = Field(alias="stood")
    outcome: Annotated[Model | Json, GamePart("outcome", parsed=False)]


class Intervention(Model):
    """Something that the host did, as the event that told of it."""

    type: str
    at: datetime
    round: int
    data: Json
    by: NamedHost | None = omitted_when_none("The host who did it, if they have a name.")


def record_model(rules: AnyGame) -> type[Model]:
    return rules.recorder.model if rules.recorder else PlayedActions


def shows_actions(rules: AnyGame) -> bool:
    """Returns whether the host is shown the players' actions as they were handed in."""
    return rules.recorder is None and not rules.host_is_always_blind


def explanation_models(rules: AnyGame) -> tuple[type[EventData], ...]:
    return rules.shapes.explanations or ((ActionsOpened,) if shows_actions(rules) else ())


def players_actions(record: Model | Json) -> tuple[PlayedAction, ...]:
    return tuple(each for each in PlayedActions.model_validate(record).actions if each.player_id)


def explanation(rules: AnyGame, own: EventData | None, record: Model | Json) -> EventData | None:
    """Returns the game's `own` account of a round, or else its actions."""
    if ActionsOpened in explanation_models(rules):
        return ActionsOpened(actions=players_actions(record))
    return own


def outcome_model(rules: AnyGame) -> type[Model]:
    return rules.shapes.outcome or rules.shapes.state


def outcome_of(closing: Closing[Model]) -> Model:
    return closing.outcome or closing.state


def replay(
    rules: AnyGame, at: Position[Input, Model], players: Collection[PlayerId], record: Model | Json
) -> Position[Input, Model]:
    """Returns the position after replaying a round's record, from the round's start."""
    if rules.recorder:
        parsed = rules.recorder.model.model_validate(record)
        return replace(at, state=rules.recorder.replay(at, parsed))
    for played in PlayedActions.model_validate(record).actions:
        player, shapes = played.player_id, rules.shapes
        adapter = shapes.any_action if player else shapes.any_host_action
        action = adapter.validate_python(played.action)
        if player is not None and player not in players:
            raise Refusal(Code.NOT_FOUND, f"{played.player_id} has no seat.")
        if isinstance(action, RoundAction) and action.round != at.round:
            raise Refusal(Code.WRONG_ROUND, f"It holds an action of round {action.round}.")
        if player:
            move = playing.act(rules, at, player, action, played.entered_by)
        else:
            move = playing.act_as_host(rules, at, action)
        at = replace(at, state=move.state)
    return at


def shown_to(rules: AnyGame, record: Model | Json, player: PlayerId | None) -> Model | Json:
    recorder = rules.recorder
    if recorder is None:
        return record
    shown: Model = recorder.shown_to(read_stored(rules, recorder.model, record), player)
    return shown
