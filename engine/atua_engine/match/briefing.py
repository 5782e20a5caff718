"""A viewer's view in words and forms: all that a front end needs to run a game it has never met."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from pydantic import Field

from atua_engine import allowances
from atua_engine.errors import Refusal
from atua_engine.events import Viewer
from atua_engine.game import Action, Form, Scene, Section, Sight, counted, forms, lines, sentences
from atua_engine.match import host_actions, views, words
from atua_engine.match.rounds import within_allowance
from atua_engine.match.state import Match
from atua_engine.match.views import MatchView
from atua_engine.model import Json, Model, PlayerId, omitted_when_none
from atua_engine.quoting import as_name


class BriefingAction(Model):
    type: str
    label: str
    path: str = Field(description="Where to post it, under the briefing's own parent.")
    form: Json = Field(serialization_alias="schema", description="A JSON Schema of the whole body.")
    confirm: str | None = omitted_when_none("A question to ask first: this cannot be taken back.")
    ends_match: bool | None = omitted_when_none("True for a host's action that ends the match.")

    model_config = {"serialize_by_alias": True}


class Briefing(Model):
    headline: str
    awaited: bool = Field(description="If so, the first of `actions` is what is awaited.")
    deadline: datetime | None
    sections: list[Section]
    notices: list[str] = Field(description="What a guest was told before joining.")
    actions: list[BriefingAction]
    unavailable: list[str] = Field(description="Why something is not among the actions.")
    can: list[str] = Field(description="The operation ids that this caller may use here now.")


def briefing(
    match: Match, view: MatchView, can: Sequence[str] = (), *, blind: bool = False
) -> Briefing:
    """Of `match`, only what is public is used."""
    notices = words.notices(match)
    shared: Json = {"deadline": view.deadline, "notices": notices, "can": list(can)}
    if view.state is None:
        headline, sections = _lobby(view, notices)
        return Briefing(
            headline=headline,
            awaited=False,
            sections=sections,
            actions=[],
            unavailable=[],
            **shared,
        )

    game, sight = match.rules.words, _sight(match, view)
    if view.result:
        why, who, *more = game.ended(sight, view.result, by_host=match.ended_by == "host")
        headline = sentences(why, who)
        sections = [*game.sections(sight), Section(title="The result", lines=[who, *more])]
    else:
        headline = sentences(
            f"{game.round_title(sight)}.", view.paused and "Paused.", game.headline(sight)
        )
        sections = [
            *game.sections(sight),
            Section(title="Waiting", lines=_waiting(match, view, sight)),
        ]
    return Briefing(
        headline=headline,
        awaited=sight.awaited,
        sections=[section for section in sections if section.lines],
        actions=list(_actions(match, view, sight, blind)),
        unavailable=[] if view.result or not sight.me else _unavailable(match, sight),
        **shared,
    )


def require_headline(match: Match, viewer: Viewer, seen: str) -> None:
    now = briefing(match, views.view(match, viewer)).headline
    if now != seen:
        raise Refusal("wrong_round", "Things changed since you looked.", hint=now).so(
            "nothing was done"
        )


def is_awaited(match: Match, player: PlayerId | None) -> bool:
    """A player may always know this of themselves."""
    return match.status == "active" and player in match.rules.waiting_for(match.state)


def offered(form: Form, type: str, path: str, fixed: Json) -> BriefingAction:
    """`fixed` are the fields that the caller has no say in."""
    consts = {name: forms.fixed(value) for name, value in fixed.items()}
    more = {"description": form.description} if form.description else {}
    schema = forms.group(form.label, {**consts, **form.fields, **consts}, form.optional, **more)
    return BriefingAction(
        type=type,
        label=form.label,
        path=path,
        form=schema,
        confirm=form.confirm,
        ends_match=form.ends_match or None,
    )


def _lobby(view: MatchView, notices: list[str]) -> tuple[str, list[Section]]:
    wait = (
        "Start when everybody is in."
        if view.viewer.role == "host"
        else "Waiting for the host to start."
    )
    names = [as_name(player.name) for player in view.players]
    sections = [
        Section(title="Players", lines=names),
        Section(title="About this match", lines=notices),
    ]
    return f"{counted(len(names), 'player')} in the lobby. {wait}", sections[not names :]


def _sight(match: Match, view: MatchView) -> Sight[Any, Any]:
    me, closed = view.viewer.player_id, view.round - (view.result is None)
    awaited = bool(view.legal_actions) and is_awaited(match, me)
    last_close = Scene(view.settings, closed, match.names_at_close(closed))
    return Sight(
        view.settings,
        view.round,
        match.names,
        view.state,
        me,
        awaited,
        view.result,
        last_close,
        view.id,
    )


def _waiting(match: Match, view: MatchView, sight: Sight[Any, Any]) -> list[str]:
    round, waiting = match.rules.words.round_name, view.waiting_for
    return lines(
        waiting and f"Waiting for {sight.listed(waiting)}.",
        waiting == [] and "Everybody has acted.",
        view.paused and words.paused(round, match.paused_by),
        not view.paused and view.deadline is None and words.no_deadline(round),
    )


def _actions(
    match: Match, view: MatchView, sight: Sight[Any, Any], blind: bool
) -> Iterator[BriefingAction]:
    for type in host_actions.offers(match, blind=blind) if view.viewer.role == "host" else ():
        form = match.rules.words.host_form(sight, type, match.rules.shapes.host_action_types[type])
        yield offered(form, type, "host-actions", {"type": type, "round": view.round})
    for offer in view.legal_actions:
        action = match.rules.shapes.action_types[offer.type]
        form = match.rules.words.form(sight, offer, action)
        yield offered(form, offer.type, "actions", _fixed(action, offer.type, view.round))


def _fixed(action: type[Action], type: str, round: int) -> Json:
    return {"type": type, "round": round} if "round" in action.model_fields else {"type": type}


def _unavailable(match: Match, sight: Sight[Any, Any]) -> list[str]:
    assert sight.me is not None
    game = match.rules.words
    used_up = not within_allowance(match, sight.me, "")
    span = game.round_name if allowances.has_room(match.allowance, sight.me) else "match"
    return lines(
        *game.unavailable(sight),
        used_up and f"You have used up your actions for this {span}.",
    )
