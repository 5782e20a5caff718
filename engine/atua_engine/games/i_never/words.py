"""I Never in words."""

from collections.abc import Collection, Mapping

from atua_engine.game import (
    Action,
    EventData,
    Form,
    Offer,
    Result,
    Scene,
    Section,
    Sight,
    Words,
    as_name,
    counted,
    lines,
    ordinal,
    quoted,
    remember_last,
    sentences,
)
from atua_engine.game.fields import Choice, Fixed, Text
from atua_engine.games.i_never import actions, events, ideas
from atua_engine.games.i_never.closing import NeverResult
from atua_engine.games.i_never.settings import (
    MAX_ROUNDS,
    MAX_VETOES,
    MISSES_UNTIL_AWAY,
    NeverSettings,
)
from atua_engine.games.i_never.state import NeverIntroduction, NeverOpening, NeverSummary
from atua_engine.games.i_never.track import TILES, moves_made
from atua_engine.games.i_never.views import NeverView
from atua_engine.model import CloseCause, Json, PlayerId

NeverScene = Scene[NeverSettings]
NeverSight = Sight[NeverSettings, NeverView]

_RATINGS = {
    "family": "This match is rated family: keep statements fit for children.",
    "teen": "This match is rated teen: statements may be cheeky, but not for adults only.",
    "adult": "This match is rated adult: statements may be about anything.",
}
_DRINKS = {
    "none": "There is no drinking.",
    "off_null": "You drink whenever one of your coins leaves the first tile.",
    "on_ace": "You drink whenever one of your coins reaches the last tile.",
    "both": "You drink whenever one of your coins leaves the first tile or reaches the last.",
}
_NOT_DONE = {
    "announce": "your statement was not announced",
    "answer": "this answer was not taken",
    "veto": "nothing was vetoed",
    "skip": "no turn was passed",
    "leave": "there was nothing to leave",
    "return": "there was nothing to return to",
}


class NeverWords(Words[NeverSettings, NeverView]):
    how_to_play = (
        "Take turns to announce something that you have never done.",
        "Everybody else answers in secret. When the last answer is in, all are shown.",
        "If you have done it, one of your coins moves one tile on: null, two, three, four,"
        " five, ace.",
        "With all your coins on the ace, you are out. The last one in wins.",
        "Anybody can veto a statement, and nobody learns who did.",
        "If the host ends the match early, each statement that you left unanswered is a move.",
        f"If you miss {MISSES_UNTIL_AWAY} rounds in a row, the game goes on without you until you"
        " return.",
    )
    short_match = {"coins": 1}
    list_position = 2
    sheet_columns = ("place", "moves")

    def notices(self, settings: NeverSettings) -> list[str]:
        length = (
            f"You have {counted(settings.coins, 'coin')},"
            f" and are out after {_way_out(settings)} moves."
        )
        late = settings.late_joining and "A latecomer starts level with whoever has moved the most."
        return lines(_RATINGS[settings.rating], _DRINKS[settings.drinks], length, late)

    def started(self, scene: NeverScene, opening: NeverOpening) -> str:
        if not opening.starting_draw:
            return ""
        flips = opening.starting_draw[-1]
        starter = scene.name(min(flips, key=flips.__getitem__))
        return f"{starter} turned over the lowest coin, and starts."

    def opened(self, scene: NeverScene, introduction: NeverIntroduction) -> str:
        return f"It is {scene.name(introduction.announcer)}'s turn to announce."

    def closed(self, scene: NeverScene, cause: CloseCause, summary: NeverSummary | None) -> str:
        if summary is None:
            return f"Round {scene.round} closed. It was reopened later, and its statement vetoed."
        if summary.resumed_alone:
            return sentences(*_outcome(scene, summary))
        cut_short = {"deadline": "Time is up.", "host": "The host has closed the round."}.get(cause)
        return sentences(cut_short, *_outcome(scene, summary))

    def ended(self, scene: NeverScene, result: NeverResult, *, by_host: bool) -> list[str]:
        some_are_away = any(row.away and row.place > 1 for row in result.standings)
        how = "with the fewest moves" + (" of those who are here" if some_are_away else "")
        if any(row.silences for row in result.standings):
            how += ", counting each unanswered statement as a move"
        if by_host:
            why = "The host has ended the match."
        elif scene.round >= MAX_ROUNDS:
            why = f"The match has reached its limit of {MAX_ROUNDS:,} rounds."
        else:
            still_in = "still in and not away" if some_are_away else "still in"
            why, how = f"Only one player is {still_in}, which ends the match.", ""
        won = sentences(scene.who(result.winners, "wins", "win"), how)
        places = (
            f"{ordinal(row.place)} place: {scene.name(row.player_id)},"
            f" {'away ' if row.away else ''}after {counted(row.moves, 'move')}"
            + (f" and {counted(row.silences, 'unanswered statement')}." if row.silences else ".")
            for row in result.standings
        )
        return [why, f"{won}.", *places]

    def event(self, scene: NeverScene, data: EventData) -> str:
        assert isinstance(data, events.PlayerActed)
        name = scene.name(data.player_id)
        match data:
            case events.StatementAnnounced():
                return f"{name} has announced something, and the others are to answer."
            case events.AnswerGiven():
                return f"{name} has answered."
            case events.AnswerChanged():
                return f"{name} has changed their answer."
            case events.PlayerLeft():
                return f"{name} has left the game, in {ordinal(data.place)} place."
            case events.PlayerReturned(caught_up=0):
                return f"{name} is back."
            case events.PlayerReturned():
                return f"{name} is back, and catches up by {counted(data.caught_up, 'move')}."
        return f"{name} passes."

    def is_notable(self, data: EventData) -> bool:
        return not isinstance(data, events.AnswerGiven | events.AnswerChanged | events.TurnSkipped)

    def headline(self, sight: NeverSight) -> str:
        view = sight.view
        assert view.announcer is not None
        if sight.me in view.away:
            return "You are away. Return to play on."
        if view.announcer in view.away:
            return "Everybody is away."
        if view.statement is None:
            whose = "your" if sight.me == view.announcer else f"{sight.name(view.announcer)}'s"
            return f"It is {whose} turn to announce."
        said = f"{_author(sight, view.announcer, view.statement_by)} says: {quoted(view.statement)}"
        return sentences(sight.awaited and "Your answer is awaited.", said)

    def sections(self, sight: NeverSight) -> list[Section]:
        view = sight.view
        given = view.you and view.you.answer
        answer = lines(
            given and f"You have answered that you have {'' if given.have else 'never '}done it.",
            given and "Nobody else sees that, and you can change it, until the last answer is in.",
        )
        return [
            Section(title="Your answer", lines=answer),
            _last_round(sight.last_close, view.last_round),
            _the_track(
                sight.settings, sight.names, view.tracks, view.places, view.away, sight.result
            ),
        ]

    def unavailable(self, sight: NeverSight) -> list[str]:
        view = sight.view
        if sight.me in view.places:
            return ["You are out, so you can only watch."]
        if sight.me in view.away:
            return ["While you are away, you neither announce nor answer."]
        if not view.statement or sight.me in view.waiting_for or (view.you and view.you.answer):
            return []
        if sight.me == view.announcer:
            return ["The announcer does not answer."]
        return ["You came after this statement, and answer from the next one on."]

    def form(self, sight: NeverSight, offer: Offer, action: type[Action]) -> Form:
        match offer:
            case actions.AnnounceOffer():
                examples = ideas.for_round(sight.settings.rating, sight.seed, sight.round)
                statement = Text("Something that you have never done", offer.max_length, examples)
                return Form("Announce", {"statement": statement})
            case actions.AnswerOffer():
                return _answer_form(sight, offer)
            case actions.VetoOffer():
                return _veto_form(offer.statement)
            case actions.SkipOffer():
                return Form("Skip my turn")
            case actions.ReturnOffer():
                catch_up = "If you are behind, you catch up with whoever has moved the most."
                return Form("Return to the game", description=catch_up)
        return Form("Leave the game", confirm="Leave the game for good?")

    def sheet(self, view: NeverView, result: Result) -> list[Json]:
        assert isinstance(result, NeverResult)
        return [row.model_dump(exclude={"away", "silences"}) for row in result.standings]

    def host_form(self, sight: NeverSight, type: str, action: object) -> Form:
        return _veto_form(sight.view.statement or "")

    def what_closing_does(self, scene: NeverScene) -> str:
        return "Whoever is awaited misses it. Any answers are shown, and may end the game."

    def what_resuming_does(self, scene: NeverScene, view: NeverView) -> str:
        [present] = set(view.tracks) - {*view.out, *view.away}
        return f"Only {scene.name(present)} is here, so that ends the match, and they win."

    def not_done(self, action: Action) -> str:
        return _NOT_DONE[action.type]


@remember_last
def _last_round(scene: NeverScene, last: NeverSummary | None) -> Section:
    return Section(title="Last round", lines=_outcome(scene, last) if last else [])


@remember_last
def _the_track(
    settings: NeverSettings,
    names: Mapping[PlayerId, str],
    tracks: Mapping[PlayerId, Mapping[str, int]],
    places: Mapping[PlayerId, int],
    away: Collection[PlayerId],
    result: NeverResult | None,
) -> Section:
    def standing(player: PlayerId) -> str:
        if player in places:
            return f"{names[player]} is out, in {ordinal(places[player])} place."
        moves = moves_made(tuple(tracks[player].values()))
        return (
            f"{names[player]} {'is away, and ' if player in away else ''}has made"
            f" {moves} of the {_way_out(settings)} moves that put a player out."
        )

    return Section(title="The track", lines=[] if result else list(map(standing, tracks)))


def _veto_form(statement: str) -> Form:
    ask = "Strike this statement out? Nobody learns who did."
    return Form("Veto", {"statement": Fixed(statement)}, confirm=ask)


def _way_out(settings: NeverSettings) -> int:
    return settings.coins * (len(TILES) - 1)


def _author(scene: NeverScene, announcer: PlayerId, predecessor: str | None) -> str:
    return as_name(predecessor) if predecessor else scene.name(announcer)


def _outcome(scene: NeverScene, summary: NeverSummary) -> list[str]:
    missed = f"missed {MISSES_UNTIL_AWAY} rounds in a row"
    away = scene.who(
        summary.went_away, f"has {missed}, and is away.", f"have {missed}, and are away."
    )
    return lines(*_what_happened(scene, summary), away)


def _what_happened(scene: NeverScene, summary: NeverSummary) -> list[str]:
    announcer = scene.name(summary.announcer)
    if summary.resumed_alone:
        return ["The host resumed the match while only one player was here."]
    if summary.outcome == "vetoed":
        last = f"That makes {MAX_VETOES} in a row, so the turn passes."
        return [
            f"{announcer}'s statement was vetoed, and nobody moves.",
            last if summary.last_try else f"{announcer} tries again.",
        ]
    if summary.statement is None:
        if summary.left:
            return [f"{scene.listed(summary.left)} left during the round, and nobody moves."]
        return [f"{announcer} announced nothing, so nobody moves."]
    movers = [move.player_id for move in summary.moves]
    place = f", in {ordinal(summary.place)} place" if summary.place else ""
    return lines(
        f"{_author(scene, summary.announcer, summary.statement_by)} said:"
        f" {quoted(summary.statement)}",
        scene.who(
            movers, "has done it, and moves a coin.", "have done it, and each of them moves a coin."
        )
        or ("Nobody who answered has done it." if summary.unanswered else "Nobody has done it."),
        scene.who([move.player_id for move in summary.moves if move.drink], "drinks.", "drink."),
        scene.who(
            summary.unanswered,
            "gave no answer, and does not move.",
            "gave no answer, and do not move.",
        ),
        scene.who(summary.went_out, f"is out{place}.", f"are out{place}."),
    )


def _answer_form(sight: NeverSight, offer: actions.AnswerOffer) -> Form:
    given = sight.view.you and sight.view.you.answer
    answers = [(True, "I have"), (False, "Never")]
    fields = {
        "statement": Fixed(offer.statement),
        "have": Choice("Have you done it?", answers, default=given and given.have),
    }
    if len(offer.from_tiles) > 1:
        tile = (given and given.from_tile) or offer.from_tiles[-1]
        options = [(tile, tile) for tile in reversed(offer.from_tiles)]
        fields["from_tile"] = Choice("If you have, move the coin on", options, default=tile)
    return Form("Answer", fields, optional=["from_tile"])
