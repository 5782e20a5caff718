"""Sealed Orders: for any game that a host can judge. docs/rules.md has its rulings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from atua_engine import tables
from atua_engine.game import (
    GARNETS,
    Closing,
    Code,
    DailySchedule,
    Game,
    GarnetEntry,
    Move,
    Notice,
    Offer,
    Purse,
    Recipe,
    Refusal,
    Shapes,
    Traits,
    Verdict,
)
from atua_engine.game.file_judging import Mend
from atua_engine.game.sandbox import FileFailure
from atua_engine.games.sealed_orders import (
    actions,
    closing,
    dealing,
    events,
    gifts,
    hosting,
    limits,
    news,
    play,
    recipes,
    views,
)
from atua_engine.games.sealed_orders.file_judging import SealedFileJudging
from atua_engine.games.sealed_orders.repairs import SealedRecorder, SealedRepairs
from atua_engine.games.sealed_orders.settings import SealedSettings, unless_none
from atua_engine.games.sealed_orders.state import (
    FileState,
    Round,
    SealedOutcome,
    SealedResult,
    SealedState,
    SealedSummary,
)
from atua_engine.games.sealed_orders.words import SealedWords
from atua_engine.model import CloseCause, Model, PlayerId, Proxy


class SealedOrders(Game[SealedSettings, SealedState, actions.Submit]):
    id = "sealed-orders"
    title = "Sealed Orders"
    designer = "Atua"
    summary = "For a game of your own. Players answer your questions in secret, and you judge."
    shapes = Shapes(
        settings=SealedSettings,
        state=SealedState,
        view=views.SealedView,
        action=(actions.Submit,),
        host_action=(
            actions.Tell,
            actions.Show,
            actions.Ask,
            actions.DealCards,
            actions.Update,
            actions.Judge,
            actions.Answer,
            Mend,
        ),
        offer=(actions.SubmitOffer,),
        outcome=SealedOutcome,
        result=SealedResult,
        summary=SealedSummary,
        explanation=(events.TextsOpened, events.AnswersOpened),
        events=(*events.OTHER_THAN_EXPLANATIONS, tables.TableRead),
    )
    words, banking = SealedWords(), gifts.SealedBanking()
    repairs, recorder = SealedRepairs(), SealedRecorder()
    hosting, file_judging = hosting.SealedHosting(), SealedFileJudging()
    players = range(1, limits.MAX_PLAYERS + 1)
    default_schedule = DailySchedule.model_construct(type="daily")
    is_judged_by_host = opening_is_public = True
    # Version 1 had only free texts, and judging always played the open round.
    # Version 2 did not record the values that changed, and had 100 rounds.
    version, earlier_versions = 3, (1, 2)

    @property
    def recipes(self) -> Sequence[Recipe]:  # type: ignore[override]
        return recipes.every()

    def traits(self, settings: SealedSettings) -> Traits:  # F8
        facts = settings.facts
        needs_a_host = settings.title is None or bool(facts and facts.uses_the_host)
        return Traits(
            is_judged_by_host=needs_a_host,
            waiting_is_public=False,
            seats_hold_secrets=True,
            keeps_secrets=True,
            judges_itself=settings.title is not None,
        )

    def seats(self, settings: SealedSettings) -> range:
        return range(*settings.facts.seats) if settings.facts else self.players

    def begin(
        self, settings: SealedSettings, roster: Mapping[PlayerId, GarnetEntry], opening: Model
    ) -> SealedState:
        starts = {name: value.start for name, value in settings.all_values.items()}
        garnets = starts.pop(GARNETS, None)
        if garnets is None and any(entry.garnets for entry in roster.values()):
            hint = "Turn on the setting `takes_garnets`."
            raise Refusal(Code.NOT_ALLOWED, "This match takes no garnets in.", hint=hint)
        return SealedState(
            written=dict.fromkeys(roster, 0),
            values=dict.fromkeys(roster, starts) if starts else {},
            public_values=tuple(name for name, value in settings.values.items() if value.public),
            purse=Purse.opening(roster, garnets) if isinstance(garnets, int) else Purse(),
        )

    def set_up(self, at: Round) -> Move[SealedState]:
        state, notices = at.state.but(jury=at.jury), list[Notice]()
        if at.settings.facts:
            return _started_by_its_file(replace(at, state=state.but(file=FileState(), asked_in=1)))
        for deal in at.settings.deals:
            state = state.but(host_changes=state.host_changes + 1)
            move = dealing.deal(replace(at, state=state), deal)
            state, notices = move.state, [*notices, *move.notices]
        asked_in = 1 if at.rules_version >= 3 else None
        asking = state.but(questions=at.settings.questions, asked_in=asked_in)
        hosting.require_playable(at, asking, under="/settings")
        return Move(asking, [*notices, *news.of_questions(state, asking)])

    def shown_settings(
        self, settings: SealedSettings, state: SealedState | None, *, secrets: bool
    ) -> SealedSettings:
        if state is not None:
            settings = state.judged_by(settings)
            rules = unless_none(state.rules or settings.rules)
            settings = settings.but(questions=state.questions, rules=rules)
        if settings.facts:  # F7
            settings = settings.but(
                file_hash=None, facts=None, default_options={}, untried_lines=(), questions=()
            )
        return settings if secrets else settings.but(questions=(), deals=())

    def most_staked(self, settings: SealedSettings) -> int:
        return self.max_stake if settings.takes_garnets else 0

    def waiting_for(self, state: SealedState) -> list[PlayerId]:
        return [] if state.has_failed else play.awaited(state)

    def may_close_early(self, state: SealedState) -> bool:
        return state.may_close_early

    def asks_to_close_early(self, state: SealedState) -> bool:
        return bool(state.file and state.file.closes_early)

    def deadline(self, state: SealedState, scheduled: datetime, now: datetime) -> datetime | None:
        if self.hosting.is_awaited(state):
            return None
        minutes = state.file and state.file.minutes
        return now + timedelta(minutes=minutes) if minutes else scheduled

    def round_title(self, state: SealedState) -> str | None:
        return state.open.title

    def turn(self, state: SealedState) -> PlayerId | None:
        return state.turn

    def offers(self, at: Round, player: PlayerId) -> list[Offer]:
        return play.offers(at, player)

    def act(
        self, at: Round, player: PlayerId, action: actions.Submit, by: Proxy | None
    ) -> Move[SealedState]:
        return play.submit(at, player, action, by)

    def close(self, at: Round, cause: CloseCause) -> Closing[SealedState]:
        return closing.close(at, cause)

    def judge(self, at: Round) -> Verdict[SealedState]:
        return Verdict(at.state, at.state.verdict or SealedResult(winners=()))

    def view(
        self, state: SealedState, player: PlayerId | None, *, secrets: bool, over: bool
    ) -> Model:
        return views.view(state, player, secrets=secrets, over=over)

    def payout(self, state: SealedState) -> dict[PlayerId, int]:
        won = state.verdict.garnets if state.verdict else {}
        return {p: state.purse.balances.get(p, 0) + won.get(p, 0) for p in state.players}

    def prizes(self, result: SealedResult) -> dict[PlayerId, dict[str, int]]:
        return {
            player: {GARNETS: result.garnets.get(player, 0), **result.prizes.get(player, {})}
            for player in (*result.garnets, *result.prizes)
        }


def _started_by_its_file(at: Round) -> Move[SealedState]:
    from atua_engine.games.sealed_orders.game_files import calls, failures

    try:
        called = calls.start(at)
    except FileFailure as failure:
        raise failures.of_the_start(at, failure) from None
    assert called.state.file
    state = called.state.but(file=called.state.file.but(news_of_the_start=called.news))
    return Move(state, [*called.notices, *called.next_notices])
