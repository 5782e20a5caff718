"""Romancing the Stone, by Chargestone96. R1 to R17 are the rulings in docs/rules.md."""

from collections.abc import Mapping, Sequence
from random import Random

from atua_engine.errors import Refusal
from atua_engine.game import Closing, Game, Json, Move, Offer, Shapes, Verdict
from atua_engine.games.romancing_the_stone import (
    actions,
    bot,
    events,
    judgement,
    nightfall,
    orders,
    views,
)
from atua_engine.games.romancing_the_stone.orders import Day
from atua_engine.games.romancing_the_stone.settings import StoneEntry, StoneSettings
from atua_engine.games.romancing_the_stone.state import (
    Charms,
    Seat,
    StoneOpening,
    StoneOutcome,
    StoneState,
    StoneStood,
)
from atua_engine.model import CloseCause, Model, PlayerId, Proxy
from atua_engine.schedule import DailySchedule


class RomancingTheStone(Game[StoneSettings, StoneState]):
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
        action=(actions.SubmitOrders, actions.TransferGarnets),
        offer=(actions.SubmitOrdersOffer, actions.TransferGarnetsOffer),
        stood=StoneStood,
        outcome=StoneOutcome,
        result=judgement.StoneResult,
        explanation=events.RoundExplained,
        events=(events.OrdersSubmitted, events.CharmsTold, events.GarnetsChanged),
    )
    default_schedule = DailySchedule.model_construct(type="daily")
    refusals = {
        "invalid_target": "The target is the player themselves, or nobody.",
        "swap_on_cooldown": "This player ordered a swap yesterday.",
        "not_enough_garnets": "The player cannot pay for this.",
    }
    secret_actions = ("submit_orders",)
    short_match = {"seats": 3, "rounds": 2}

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
            raise Refusal("not_allowed", "The first day's order does not fit the roster.")
        hand = Charms(desirable=settings.desirable, undesirable=settings.undesirable)
        seats = {
            player: Seat(
                charms=hand,
                garnets=settings.starting_garnets if entry.garnets is None else entry.garnets,
            )
            for player, entry in roster.items()
        }
        return StoneState(
            order=opening.order, seats=seats, destroyed=Charms(desirable=0, undesirable=0)
        )

    def act(
        self,
        at: Day,
        player: PlayerId,
        action: actions.SubmitOrders | actions.TransferGarnets,
        by: Proxy | None,
    ) -> Move[StoneState]:
        if isinstance(action, actions.SubmitOrders):
            return orders.submit(at, player, action.orders, by)
        return orders.transfer(at, player, action, by)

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

    def explain_unfinished(self, state: StoneState) -> events.RoundExplained | None:
        if not state.transfers:
            return None
        return events.RoundExplained(
            steps=(),
            hands={player: seat.charms for player, seat in state.seats.items()},
            destroyed=state.destroyed,
            charged={},
            transfers=state.transfers,
        )

    def sheet(self, state: StoneState, result: judgement.StoneResult) -> list[Json]:
        return [
            row.model_dump()
            | {
                "closing_garnets": state.seats[row.player_id].garnets,
                "loser": row.player_id in result.losers,
            }
            for row in result.standings
        ]

    def drop_open(self, state: StoneState) -> StoneState:
        seats = {p: seat.but(orders=None, entered_by=None) for p, seat in state.seats.items()}
        return state.but(seats=seats)

    def reopen(self, before: Day, since: StoneState) -> Move[StoneState]:
        refunds = events.garnet_changes(since, before.state, "round_reopened")
        return Move(before.state, [*refunds, *events.charms_told(before.state)])

    def stood(self, state: StoneState) -> Model:
        return orders.stood(state)

    def restage(self, at: Day, stood: StoneStood) -> StoneState:
        return orders.restage(at, stood)

    def improvise(self, offer: Json, rng: Random) -> Json:
        return bot.improvise(offer, rng)

    def narrate(self, event: Json) -> list[str]:
        return bot.narrate(event)
