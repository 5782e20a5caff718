"""Romancing the Stone, by Chargestone96. R1 to R18 are the rulings in docs/rules.md."""

from collections.abc import Mapping, Sequence
from random import Random

from atua_engine.game import (
    GARNETS,
    Closing,
    Code,
    DailySchedule,
    Game,
    Move,
    Notice,
    Offer,
    Purse,
    Refusal,
    Shapes,
    Verdict,
)
from atua_engine.games.romancing_the_stone import (
    actions,
    events,
    format_1,
    judgement,
    nightfall,
    orders,
    views,
)
from atua_engine.games.romancing_the_stone.corrections import StoneHosting
from atua_engine.games.romancing_the_stone.orders import Day
from atua_engine.games.romancing_the_stone.outcome import StoneOutcome
from atua_engine.games.romancing_the_stone.repairs import StoneRecorder, StoneRepairs
from atua_engine.games.romancing_the_stone.settings import StoneEntry, StoneSettings
from atua_engine.games.romancing_the_stone.state import (
    Charms,
    Seat,
    StoneIntroduction,
    StoneOpening,
    StoneState,
)
from atua_engine.games.romancing_the_stone.words import StoneWords
from atua_engine.model import CloseCause, Json, Model, PlayerId, Proxy


class RomancingTheStone(Game[StoneSettings, StoneState, actions.SubmitOrders]):
    id = "romancing-the-stone"
    title = "Romancing the Stone"
    designer = "Chargestone96"
    summary = "Nine players destroy and swap charms by secret daily orders. The best hand wins."
    shapes = Shapes(
        settings=StoneSettings,
        entry=StoneEntry,
        opening=StoneOpening,
        state=StoneState,
        view=views.StoneView,
        action=(actions.SubmitOrders,),
        offer=(actions.SubmitOrdersOffer,),
        host_action=(actions.Correct,),
        outcome=StoneOutcome,
        result=judgement.StoneResult,
        introduction=StoneIntroduction,
        explanation=events.RoundExplained,
        events=(
            events.OrdersSubmitted,
            events.CharmsTold,
            events.GarnetsChanged,
            events.CorrectionMade,
            events.SeatCorrected,
        ),
    )
    words, repairs, recorder = StoneWords(), StoneRepairs(), StoneRecorder()
    hosting, banking = StoneHosting(), orders.StoneBanking()
    opening_is_public = True
    settings_outside_seasons = ("starting_garnets",)
    default_schedule = DailySchedule.model_construct(type="daily")
    refusals = {"swap_on_cooldown": "This player ordered a swap yesterday."}

    def seats(self, settings: StoneSettings) -> range:
        return range(settings.seats, settings.seats + 1)

    def with_seats(self, settings: StoneSettings, seats: int) -> StoneSettings:
        return settings.but(seats=seats)

    def draw(self, settings: StoneSettings, players: Sequence[PlayerId], rng: Random) -> Model:
        order = players if settings.order == "listed" else rng.sample(players, len(players))
        return StoneOpening(order=tuple(order))

    def begin(
        self, settings: StoneSettings, roster: Mapping[PlayerId, StoneEntry], opening: StoneOpening
    ) -> StoneState:
        arrange = list if settings.order == "listed" else sorted
        if arrange(opening.order) != arrange(roster):
            raise Refusal(Code.NOT_ALLOWED, "The first day's order does not fit the roster.")
        hand = Charms(desirable=settings.desirable, undesirable=settings.undesirable)
        return StoneState(
            order=opening.order,
            seats=dict.fromkeys(roster, Seat(charms=hand)),
            destroyed=Charms(desirable=0, undesirable=0),
            purse=Purse.opening(roster, settings.starting_garnets),
        )

    def deal(self, state: StoneState) -> list[Notice]:
        return events.charms_told(state, "start")

    def introduce(self, state: StoneState) -> StoneIntroduction:
        return StoneIntroduction(order=state.order)

    def act(
        self, at: Day, player: PlayerId, action: actions.SubmitOrders, by: Proxy | None
    ) -> Move[StoneState]:
        return orders.submit(at, player, action.orders, by)

    def close(self, at: Day, cause: CloseCause) -> Closing[StoneState]:
        return nightfall.close(at)

    def judge(self, at: Day) -> Verdict[StoneState]:
        return judgement.judge(at)

    def waiting_for(self, state: StoneState) -> list[PlayerId]:
        return [player for player, seat in state.seats.items() if seat.orders is None]

    def offers(self, at: Day, player: PlayerId) -> list[Offer]:
        return orders.offers(at, player)

    def view(
        self, state: StoneState, player: PlayerId | None, *, secrets: bool, over: bool
    ) -> Model:
        return views.view(state, player, secrets)

    def prizes(self, result: judgement.StoneResult) -> dict[PlayerId, dict[str, int]]:
        return {row.player_id: {GARNETS: row.garnets_won} for row in result.standings}

    def upgrade_events(self, stored_format: int, events: list[Json]) -> None:
        format_1.upgrade(events)
