"""I Never, by Leo M. Lalande. N1 to N15 are the rulings in docs/rules.md."""

from collections.abc import Mapping, Sequence
from random import Random

from atua_engine.game import Closing, Entry, Game, Move, Offer, Shapes, Verdict
from atua_engine.games.i_never import (
    actions,
    closing,
    events,
    format_1,
    starting_draw,
    turns,
    views,
)
from atua_engine.games.i_never.repairs import NeverRecorder, NeverRepairs
from atua_engine.games.i_never.settings import MAX_PLAYERS, NeverSettings
from atua_engine.games.i_never.state import (
    NeverIntroduction,
    NeverOpening,
    NeverOutcome,
    NeverState,
    NeverSummary,
)
from atua_engine.games.i_never.track import all_on_ace, starting_track
from atua_engine.games.i_never.turns import Round
from atua_engine.games.i_never.words import NeverWords
from atua_engine.model import CloseCause, Json, Model, PlayerId, Proxy


class INever(Game[NeverSettings, NeverState, actions.NeverAction]):
    id = "i-never"
    title = "I Never"
    designer = "Leo M. Lalande"
    summary = "Say what you have never done. Whoever has done it moves a coin. Last one in wins."
    shapes = Shapes(
        settings=NeverSettings,
        opening=NeverOpening,
        state=NeverState,
        view=views.NeverView,
        action=(
            actions.Announce,
            actions.Answer,
            actions.Veto,
            actions.Skip,
            actions.Leave,
            actions.Return,
        ),
        offer=(
            actions.AnnounceOffer,
            actions.AnswerOffer,
            actions.VetoOffer,
            actions.SkipOffer,
            actions.LeaveOffer,
            actions.ReturnOffer,
        ),
        host_action=(actions.HostVeto,),
        outcome=NeverOutcome,
        result=closing.NeverResult,
        introduction=NeverIntroduction,
        summary=NeverSummary,
        events=(
            events.StatementAnnounced,
            events.AnswerGiven,
            events.AnswerChanged,
            events.TurnSkipped,
            events.PlayerLeft,
            events.PlayerReturned,
        ),
    )
    words, repairs, recorder = NeverWords(), NeverRepairs(), NeverRecorder()
    hosting = turns.NeverHosting()
    # In version 1, no number of vetoes passed the turn. Before version 3, nobody was ever away.
    # Before version 4, silence cost nothing in the ranking, and resuming never ended the game.
    version, earlier_versions = 4, (1, 2, 3)
    opening_is_public = True
    players = range(2, MAX_PLAYERS + 1)
    host_is_always_blind = True
    waiting_is_public = True
    seats_hold_secrets = keeps_secrets = False
    refusals = {
        "not_your_turn": "It is not for this player to announce, skip or answer now.",
        "illegal_move": "No coin can move from that tile.",
    }
    public_actions = ("announce", "veto", "skip", "leave", "return")
    open_actions = ("announce", "answer", "veto", "skip")
    unlimited_actions = ("veto", "leave")  # N7

    def draw(self, settings: NeverSettings, players: Sequence[PlayerId], rng: Random) -> Model:
        return NeverOpening(starting_draw=starting_draw.draw(_contenders(settings, players), rng))

    def begin(
        self, settings: NeverSettings, roster: Mapping[PlayerId, Entry], opening: NeverOpening
    ) -> NeverState:
        draws = opening.starting_draw
        return NeverState(
            starting_draw=draws,
            tracks=dict.fromkeys(roster, starting_track(settings.coins)),
            announcer=starting_draw.starter(_contenders(settings, list(roster)), draws),
        )

    def act(
        self, at: Round, player: PlayerId, action: actions.NeverAction, by: Proxy | None
    ) -> Move[NeverState]:
        return turns.act(at, player, action, by)

    def close(self, at: Round, cause: CloseCause) -> Closing[NeverState]:
        return closing.close(at, cause)

    def judge(self, at: Round) -> Verdict[NeverState]:
        return Verdict(at.state, closing.rank(at.state))

    def waiting_for(self, state: NeverState) -> list[PlayerId]:
        return state.awaited

    def offers(self, at: Round, player: PlayerId) -> list[Offer]:
        return turns.offers(at, player)

    def view(
        self, state: NeverState, player: PlayerId | None, *, secrets: bool, over: bool
    ) -> Model:
        return views.view(state, player, over)

    def introduce(self, state: NeverState) -> NeverIntroduction:
        return NeverIntroduction(announcer=state.announcer)

    def upgrade_events(self, stored_format: int, events: list[Json]) -> None:
        format_1.upgrade(events)

    def is_in(self, state: NeverState, player: PlayerId) -> bool:
        return player not in state.places

    def has_left(self, state: NeverState, player: PlayerId) -> bool:
        return player in state.places and not all_on_ace(state.tracks[player])


def _contenders(settings: NeverSettings, players: Sequence[PlayerId]) -> Sequence[PlayerId]:
    return players[:1] if settings.order == "listed" else players
