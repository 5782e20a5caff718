"""Turns a match's view into text and forms. Beyond the view, only public facts are used."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from atua_engine.briefings import Briefing, BriefingAction, offered
from atua_engine.callers import Caller
from atua_engine.errors import Code, Refusal
from atua_engine.game import Scene, Section, Sight, as_section, banking, counted, lines, sentences
from atua_engine.game.english import listed
from atua_engine.game.fields import Scalar
from atua_engine.game.purse import CorrectGarnets, TransferGarnetsOffer
from atua_engine.game.shapes import NamesLosers
from atua_engine.match import host_actions, limits, views, words
from atua_engine.match.state import Match
from atua_engine.match.views import MatchView
from atua_engine.model import Input, Model, PlayerId
from atua_engine.remembering import remember_last

AnySight = Sight[Input, Model]


class _Common(NamedTuple):
    """What is the same in every viewer's briefing, once a match has begun."""

    notices: list[str]
    round_title: str | None
    turn: PlayerId | None
    is_hosts_turn: bool
    last_close: Scene[Input]


@remember_last
def _common(match: Match) -> _Common:
    rules, is_active = match.rules, match.status == "active"
    closed = match.round if match.result else match.round - 1
    return _Common(
        notices=words.small_print(match),
        round_title=match.named(rules.round_title(match.state)) if is_active else None,
        turn=rules.turn(match.state) if is_active and not match.awaits_host else None,
        is_hosts_turn=is_active and rules.hosting.is_awaited(match.state),
        last_close=words.scene_of(match, closed, match.roster.names_at_close(closed)),
    )


def briefing(match: Match, view: MatchView, *, blind: bool = False) -> Briefing:
    if view.state is None:
        return _of_the_lobby(match, view)
    game, common, sight = match.rules.words, _common(match), _sight(match, view, view.state)
    if view.result:
        last = _result(match, sight)
        if view.viewer.role != "host":
            last.append(Section(title="The records", lines=lines(views.why_no_records(match))))
    else:
        last = [_waiting(match, view.waiting_for)]
    sections = (*game.sections(sight), *_shared_sections(view, sight), *last)
    return Briefing(
        headline=_headline(match, sight),
        awaited=sight.awaited,
        deadline=view.deadline,
        round_title=common.round_title,
        turn=common.turn,
        sections=[section for section in sections if section.lines],
        links=words.links(match, view.state),
        notices=common.notices,
        actions=list(_actions(match, view, sight, blind)),
        open_actions=_open_actions(match, view),
        unavailable=_unavailable(match, sight, sight.me) if sight.me and not view.result else [],
    )


def is_awaited(match: Match, player: PlayerId | None) -> bool:
    """Returns whether the round is waiting for this player, which they may always know."""
    return match.status == "active" and player in _awaited(match)


@remember_last
def _awaited(match: Match) -> Sequence[PlayerId]:
    return views.waiting_for(match)


def headline_for(match: Match, viewer: Caller) -> str:
    view = views.view(match, viewer)
    assert view.state is not None
    return _headline(match, _sight(match, view, view.state))


def situation(match: Match, viewer: Caller) -> str:
    """Returns a hash of the round and headline, to detect a change before a confirmed close."""
    seen = (match.id, match.round, match.so_far.reopenings, headline_for(match, viewer))
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:16]


def require_unchanged(
    match: Match, viewer: Caller, *, token: str | None, headline: str | None
) -> None:
    """Refuses a close that was confirmed for another situation than the present one."""
    if token is None and headline is None:
        return
    now = headline_for(match, viewer)
    if token not in (None, situation(match, viewer)) or headline not in (None, now):
        changed = Refusal(Code.WRONG_ROUND, "Things changed since you looked.", hint=now)
        raise changed.so("nothing was done")


def _of_the_lobby(match: Match, view: MatchView) -> Briefing:
    notices = words.small_print(match)
    if view.starts_at:
        lacking = min(match.rules.seats(match.settings)) - len(view.players)
        wait = sentences(
            "The match starts by itself, at the time that the host has set.",
            lacking > 0 and f"It needs {counted(lacking, 'more player')} by then, or it will not.",
        )
    elif view.viewer.role == "host":
        wait = "Start when everybody is in."
    else:
        wait = "Waiting for the host to start."
    parts = {"Players": list(match.names.values()), "About this match": notices}
    return Briefing(
        headline=f"{counted(len(view.players), 'player')} in the lobby. {wait}",
        awaited=False,
        deadline=view.starts_at,
        sections=[
            *_of_the_trial(view, prominent=True),
            *(Section(title=title, lines=said) for title, said in parts.items() if said),
        ],
        links=words.links(match),
        notices=notices,
        actions=[],
        unavailable=[],
    )


def _of_the_trial(view: MatchView, *, prominent: bool) -> Iterator[Section]:
    if view.untried_lines is not None:
        never = ", ".join(map(str, view.untried_lines))
        reached = f"They never reached these lines, so read them twice: {never}."
        said = ["Bots have played it, and nothing failed.", reached if never else "Every line ran."]
        yield Section(title="The game file", lines=said, prominent=prominent)


def _sight(match: Match, view: MatchView, state: Model) -> AnySight:
    me, common = view.viewer.player_id, _common(match)
    return Sight(
        settings=view.settings,
        round=view.round,
        names=match.names,
        plain_names=match.roster.plain_names,
        rules_version=match.rules_version,
        view=state,
        me=me,
        awaited=(view.viewer.role == "host" and common.is_hosts_turn)
        or (bool(view.legal_actions) and is_awaited(match, me)),
        result=view.result,
        last_close=common.last_close,
        seed=view.id,
        awaits_host=match.awaits_host,
    )


def _headline(match: Match, sight: AnySight) -> str:
    rules, common = match.rules, _common(match)
    if sight.result:
        why, who, *_ = rules.words.ended(sight, sight.result, by_host=match.ending.by == "host")
        has_lost = isinstance(sight.result, NamesLosers) and sight.me in sight.result.losers
        return sentences(why, who, has_lost and "You lose.")
    round, turn = words.round_in_words(rules, sight, common.round_title), common.turn
    pause = "The host is judging." if match.awaits_host else match.paused and "Paused."
    whose = turn and ("your" if turn == sight.me else f"{sight.name(turn)}'s")
    whose_turn = whose and f"It is {whose} turn."
    return sentences(f"{round}.", pause, whose_turn, rules.words.headline(sight))


def _result(match: Match, sight: AnySight) -> list[Section]:
    """Returns a section for each figure of the result, and then one with its lines."""
    _, *parts = words.ending(match.rules, sight, sight.result, by_host=match.ending.by == "host")
    figures = (as_section(part, "Final standings") for part in parts if not isinstance(part, str))
    in_words = Section(title="The result", lines=lines(*parts))
    return [*(each.but(prominent=True) for each in figures), in_words]


def _shared_sections(view: MatchView, sight: AnySight) -> Iterator[Section]:
    if view.garnets:
        whose = {p: "You have" if p == sight.me else f"{sight.name(p)} has" for p in view.garnets}
        held = [f"{whose[p]} {counted(n, 'garnet')}." for p, n in view.garnets.items()]
        yield Section(title="Garnets", lines=held)
    if view.handed_in:
        yield Section(title="Handed in", lines=words.actions(sight, view.handed_in))
    if view.untried_lines and not view.result:
        yield from _of_the_trial(view, prominent=False)
    if view.jury:
        jury = sight.who(view.jury, "sits as the jury, and wins", "sit as the jury, and win")
        yield Section(title="The jury", lines=[f"{jury} nothing."])


@remember_last
def _waiting(match: Match, waiting: list[PlayerId] | None) -> Section:
    """Returns what the round is waiting for. `waiting` is the view's `waiting_for`."""
    round, is_hosts_turn = match.rules.words.round_name, _common(match).is_hosts_turn
    is_held = match.awaits_host or is_hosts_turn or match.is_stuck
    has_no_deadline = not match.paused and not is_hosts_turn and match.deadline is None
    said = lines(
        waiting and f"Waiting for {listed(match.names[player] for player in waiting)}.",
        waiting == [] and not is_held and "Everybody has acted.",
        match.paused and words.paused(round, match.clock.paused_by),
        has_no_deadline and words.no_deadline(round),
    )
    return Section(title="Waiting", lines=said)


def _actions(
    match: Match, view: MatchView, sight: AnySight, blind: bool
) -> Iterator[BriefingAction]:
    rules = match.rules
    game, shapes = rules.words, rules.shapes
    if view.viewer.role == "host":
        for type in host_actions.offers(match, blind=blind):
            if (model := shapes.host_action_types[type]) is CorrectGarnets:
                form = banking.correction_form(sight)
            else:
                form = game.host_form(sight, type, model)
            yield offered(form, type, "host-actions", {"type": type, "round": view.round})
    for offer in view.legal_actions:
        action = shapes.action_types[offer.type]
        fixed: dict[str, Scalar] = {"type": offer.type}
        if "round" in action.__pydantic_fields__:
            fixed["round"] = view.round
        if isinstance(offer, TransferGarnetsOffer):
            form = banking.gift_form(sight, offer)
        else:
            form = game.form(sight, offer, action)
        yield offered(form, offer.type, "actions", fixed)


def _open_actions(match: Match, view: MatchView) -> list[BriefingAction]:
    if view.viewer.role != "spectator" or not view.waiting_for or not match.rules.open_actions:
        return []
    awaited = views.view(match, Caller("player", view.waiting_for[0]))
    assert awaited.state is not None
    offers = _actions(match, awaited, _sight(match, awaited, awaited.state), blind=False)
    return [offer for offer in offers if offer.type in match.rules.open_actions]


def _unavailable(match: Match, sight: AnySight, me: PlayerId) -> list[str]:
    game = match.rules.words
    used_up = None
    if not limits.has_bytes_left(match, me):
        used_up = "You have used up your actions for this match."
    elif not limits.has_room_in_round(match, me):
        used_up = f"You have used up your actions for this {game.round_name}."
    return lines(*game.unavailable(sight), used_up)
