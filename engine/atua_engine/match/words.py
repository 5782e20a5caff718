"""What all games share, in words: the events of a match, and its small print for guests."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from atua_engine.assets import amount_of
from atua_engine.events import CommonEvent, EventData
from atua_engine.game import (
    AnyGame,
    DailySchedule,
    IntervalSchedule,
    Part,
    Scene,
    Traits,
    Words,
    as_name,
    banking,
    counted,
    in_quotes,
    lines,
    quoted,
    sentences,
)
from atua_engine.game.placeholders import with_names
from atua_engine.game.purse import PurseChanged, PurseCorrected
from atua_engine.game.schedule import Schedule
from atua_engine.game.shapes import NamesLosers
from atua_engine.game.wording import Wording, links_in
from atua_engine.game.words import action_in_words, facts
from atua_engine.match import events
from atua_engine.match.records import ActionsOpened, PlayedAction
from atua_engine.match.state import Match, Options
from atua_engine.model import Input, Model, PlayerId
from atua_engine.remembering import remember_last


def named(rules: AnyGame, scene: Scene[Input], data: EventData) -> EventData:
    """Returns an event with a name for each placeholder that a game file wrote."""
    # The other shared events hold people's own names, which must never be taken for placeholders.
    may_have_any = isinstance(data, events.RoundOpened) or type(data) not in events.SHARED.values()
    if may_have_any and rules.traits(scene.settings).judges_itself:
        return with_names(data, scene.plain_names)
    return data


def wording(rules: AnyGame, scene: Scene[Input], data: EventData) -> Wording:
    """Returns what an event says, which is the same for everybody who may see it."""
    data = named(rules, scene, data)
    parts = (
        _of_people(scene, data)
        or _of_play(rules, scene, data)
        or _of_time(rules, scene, data)
        or _of_secrets(rules, scene, data)
        or rules.words.event(scene, data)
    )
    changed = data.settings if isinstance(data, events.MatchChanged) else None
    return Wording.of(parts, rules.words.hosts_texts(changed or data))


def scene_of(
    match: Match, round: int | None = None, names: Mapping[PlayerId, str] | None = None
) -> Scene[Input]:
    """Returns the scene now, or that of an earlier `round`, in which players had `names`."""
    plain = match.roster.plain_names if names is None else names
    return Scene(
        match.public_settings,
        match.round if round is None else round,
        {player: as_name(name) for player, name in plain.items()},
        plain_names=plain,
        rules_version=match.rules_version,
    )


def links(match: Match, state: Model | None = None) -> list[str]:
    """Returns the web addresses in the host's rules, and in a viewer's `state` of the game."""
    texts_in = match.rules.words.hosts_texts
    return links_in([*texts_in(match.public_settings), *(texts_in(state) if state else ())])


def round_in_words(rules: AnyGame, scene: Scene[Any], title: str | None) -> str:
    """Returns the name of a round, with its own title if it has one."""
    number = rules.words.round_title(scene)
    return f"{number} ({as_name(title)})" if title else number


def small_print(match: Match) -> list[str]:
    """Returns what a guest should know before joining. The contract calls these `notices`."""
    usual = _small_print(match.rules, match.public_settings, match.options)
    return [*usual, match.hosts.in_words] if match.hosts.named else usual


def actions(scene: Scene[Input], played: Iterable[PlayedAction]) -> list[str]:
    return [action_in_words(scene, p.player_id, p.action) for p in played if p.player_id]


def what_closing_does(match: Match) -> str:
    """Returns the warning before a close. It uses only public facts, as a host may be blind."""
    too_soon = (
        "The match is waiting for you, so its time has not begun. Whoever has not acted is"
        " silent, with all that this costs them. Resume to let them play."
    )
    own = match.rules.words.what_closing_does(scene_of(match))
    return sentences(match.awaits_host and too_soon, own)


def ending(rules: AnyGame, scene: Scene[Any], result: Any, *, by_host: bool) -> list[Part]:
    """Returns a result's lines. Losers and prizes are added unless the game overrides `ended`."""
    said = list(rules.words.ended(scene, result, by_host=by_host))
    if type(rules.words).ended is not Words.ended:
        return said
    losers = result.losers if isinstance(result, NamesLosers) else ()
    prizes = (
        f"{scene.name(player)} earns {amount_of(asset, amount)}."
        for player, won in rules.prizes(result).items()
        for asset, amount in won.items()
        if amount
    )
    return [*said, *lines(scene.who(losers, "loses.", "lose."), *prizes)]


def what_resuming_does(match: Match) -> str | None:
    """Returns a warning if resuming will end the match or may close the round, or else None."""
    rules = match.rules
    if rules.repairs.resume(match.position) is None:
        return what_running_does(match)
    view = rules.view(match.state, None, secrets=False, over=False)
    return rules.words.what_resuming_does(scene_of(match), view)


def what_running_does(match: Match) -> str | None:
    """Returns a warning if ending the pause may close the round at once, or else None."""
    closes_early = match.options.close_early or match.rules.asks_to_close_early(match.state)
    if match.paused and closes_early and not match.so_far.reopenings:
        return f"If everybody has acted, the {match.rules.words.round_name} closes at once."
    return None


@remember_last
def _small_print(rules: AnyGame, settings: Input, options: Options) -> list[str]:
    early = options.close_early and "It closes sooner once everybody has acted."
    return [
        *rules.words.notices(settings),
        sentences(_pace(rules.words.round_name, options.schedule), early),
        _hosts_sight(rules.traits(settings), blind=options.blind_host),
    ]


def _hosts_sight(traits: Traits, *, blind: bool) -> str:
    if not blind:
        return "The host sees every secret."
    if traits.keeps_secrets:
        return "The host may play too, and sees no secrets until the end."
    return "The host sees no secrets."


def shut_out(match: Match, player: PlayerId) -> str:
    """Returns the reason why a seat's old token no longer works."""
    if player in match.roster.dismissed:
        return "The host has taken you out of this match, or you left and a latecomer came."
    if player not in match.names:
        return "You have left this lobby, or the host has removed you from it."
    return "The host has given this seat to somebody else, or made a new link for it."


def reminder(match: Match, now: datetime) -> str:
    """Returns a reminder that a lock screen can show: which match, and how long is left."""
    minutes = max(1, round(((match.deadline or now) - now).total_seconds() / 60))
    left = counted(minutes, "minute") if minutes < 120 else counted(minutes // 60, "hour")
    which = f"{match.rules.words.round_name.capitalize()} {match.round}"
    return f"{which} of {in_quotes(match.title)} closes in {left}."


def no_deadline(round: str) -> str:
    return f"There is no deadline, so only the host can close a {round} that is still waiting."


def paused(round: str, by: str | None) -> str:
    if by == "inactivity":
        why = "The match is paused, because too few players are taking part."
    elif by == "judging":
        return f"The host is judging, and the {round}'s time begins when they resume."
    elif by == "failure":
        return f"The match is paused before the {round}'s close, and the host is looking into it."
    elif by == "host":
        why = "The host has paused the match."
    else:
        why = "The match is paused."
    return (
        f"{why} Players can still act, and no deadline closes the {round} until the host resumes."
    )


def _pace(round: str, schedule: Schedule) -> str:
    if isinstance(schedule, DailySchedule):
        days = schedule.every_days or 1
        often = "a day" if days == 1 else f"every {days} days"
        return f"There is one deadline {often}, always at the same time."
    if isinstance(schedule, IntervalSchedule):
        units = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
        unit, seconds = next(unit for unit in units if schedule.seconds % unit[1] == 0)
        return f"Each {round} closes after {counted(schedule.seconds // seconds, unit)}."
    return no_deadline(round)


def _of_people(scene: Scene[Input], data: EventData) -> str | None:
    match data:
        case CommonEvent():
            return data.text()
        case events.PlayerJoined():
            return f"{as_name(data.name)} has joined."
        case events.PlayerRemoved(by_choice=True):
            return f"{scene.name(data.player_id)} has left the lobby."
        case events.PlayerRemoved():
            return f"The host has removed {scene.name(data.player_id)} from the lobby."
        case events.PlayerDismissed():
            return f"The host has taken {scene.name(data.player_id)} out of the match."
        case events.PlayerSubstituted():
            return f"{as_name(data.name)} has taken over {as_name(data.previous_name)}'s seat."
        case events.PlayerRenamed():
            return f"{as_name(data.previous_name)} is now called {as_name(data.name)}."
        case events.TokenReplaced():
            name = scene.name(data.player_id)
            return f"The host has given {name} a new link. The old one no longer works."
    return None


def _of_play(rules: AnyGame, scene: Scene[Input], data: EventData) -> str | list[Part] | None:
    words, round = rules.words, rules.words.round_name
    match data:
        case events.MatchCreated():
            called = f", {in_quotes(data.name)}," if data.name and data.name != rules.title else ""
            return f"A match of {rules.title}{called} is open for players."
        case events.MatchChanged():
            return sentences(
                data.name and f"The host has renamed the match {in_quotes(data.name)}.",
                data.schedule and f"The host has changed the schedule, from the next {round} on.",
                data.schedule and _pace(round, data.schedule),
                data.settings and "The host has changed the settings.",
                *(words.notices(data.settings) if data.settings else ()),
                data.starts_at == "never" and "The match no longer starts by itself.",
                isinstance(data.starts_at, datetime) and "The host has set a time for the start.",
                data.late_joining and "Latecomers can now join.",
                data.late_joining is False and "Latecomers can no longer join.",
                data.blind_host is not None
                and _hosts_sight(rules.traits(scene.settings), blind=data.blind_host),
            )
        case events.MatchStarted():
            said = data.opening is not None and words.started(scene, data.opening)
            return sentences("The match has begun.", said)
        case events.StartFailed():
            return f"The match could not start by itself, and is still a lobby. {data.reason}"
        case events.CloseFailed():
            return (
                f"The game's code failed to close {round} {scene.round}. All that was handed in"
                " stands, and the server's log has the error. You can try the close again, reopen"
                f" the {round} before, or end the match."
            )
        case events.OpeningDrawn():
            said = words.started(scene, data.opening) or sentences(*facts(scene, data.opening))
            return sentences("This was drawn in secret at the start.", said)
        case events.RoundOpened():
            begins = "begins when the host resumes" if data.awaits_host else "has begun"
            return sentences(
                f"{round_in_words(rules, scene, data.title)} {begins}.",
                data.turn and f"It is {scene.name(data.turn)}'s turn.",
                data.summary and words.opened(scene, data.summary),
                scene.round == 1 and data.deadline is None and no_deadline(round),
            )
        case events.RoundClosed():
            return words.closed(scene, data.closed_by, data.summary)
        case events.RoundReopened():
            return (
                f"The host has reopened {round} {scene.round}, which undoes its close and all that"
                f" was done since. The reason: {quoted(data.reason)}"
            )
        case events.ActionsVoided():
            return (
                f"What {scene.name(data.player_id)} did during {round} {data.voided_round} no"
                f" longer counts, because {round} {scene.round} was reopened."
            )
        case events.MatchFinished():
            return ending(rules, scene, data.result, by_host=data.ended_by == "host")
        case events.MatchSettled():
            return "The result is settled."
        case events.RematchMade():
            return "The host has opened a rematch."
        case events.SecretsRevealed():
            return "The host has opened the secrets to everybody."
    return None


def _of_secrets(rules: AnyGame, scene: Scene[Input], data: EventData) -> str | None:
    match data:
        case PurseChanged():
            return banking.told(scene, data)
        case PurseCorrected():
            return "The host has made a correction."
        case ActionsOpened():
            title = f"What was handed in for {rules.words.round_name} {scene.round}:"
            return "\n".join([title, *(actions(scene, data.actions) or ["Nothing."])])
    return None


def _of_time(rules: AnyGame, scene: Scene[Input], data: EventData) -> str | None:
    word = rules.words.round_name
    round = f"{word} {scene.round}"
    match data:
        case events.DeadlineNear():
            name = scene.name(data.player_id)
            return f"{round.capitalize()} closes soon, and {name} has yet to act."
        case events.DeadlineMoved():
            return f"The host has moved the deadline of {round}."
        case events.DeadlineExtended():
            gets = (
                "has a fresh deadline" if data.deadline else "stays open until the host closes it"
            )
            return f"The referee was away for a while, so {round} {gets}."
        case events.ClockRestarted():
            return f"The clock of {round} starts afresh."
        case events.MatchPaused():
            return paused(word, data.paused_by)
        case events.MatchResumed():
            return "The host has resumed the match."
    return None
