"""Sealed Orders: for any game that a host can judge. S1 to S6 are the rulings in docs/rules.md."""

from collections.abc import Mapping

from atua_engine.game import Closing, DailySchedule, Entry, Game, Move, Offer, Shapes, Verdict
from atua_engine.games.sealed_orders import models, play
from atua_engine.games.sealed_orders.models import SealedSettings, SealedState, Submit
from atua_engine.games.sealed_orders.play import Round
from atua_engine.games.sealed_orders.words import SealedWords
from atua_engine.model import CloseCause, Model, PlayerId, Proxy


class SealedOrders(Game[SealedSettings, SealedState, Submit]):
    id = "sealed-orders"
    title = "Sealed Orders"
    designer = "Atua"
    summary = "For a game of your own. Players hand in secret texts on time, and the host judges."
    shapes = Shapes(
        settings=SealedSettings,
        state=SealedState,
        view=models.SealedView,
        action=(Submit,),
        host_action=(models.Tell, models.Judge),
        offer=(models.SubmitOffer,),
        outcome=models.SealedOutcome,
        result=models.SealedResult,
        summary=models.SealedSummary,
        explanation=models.TextsOpened,
        events=(models.TextSubmitted, models.HostTold),
    )
    words, hosting = SealedWords(), play.SealedHosting()
    repairs, recorder = play.SealedRepairs(), play.SealedRecorder()
    default_schedule = DailySchedule.model_construct(type="daily")
    is_judged_by_host = opening_is_public = True
    version, earlier_versions = 2, (1,)  # In version 1, judging always played the open round.

    def begin(
        self, settings: SealedSettings, roster: Mapping[PlayerId, Entry], opening: Model
    ) -> SealedState:
        return SealedState(written=dict.fromkeys(roster, 0))

    def waiting_for(self, state: SealedState) -> list[PlayerId]:
        return [player for player in state.written if player not in state.open.texts]

    def offers(self, at: Round, player: PlayerId) -> list[Offer]:
        return [models.SubmitOffer(round=at.round, max_length=play.longest_text(at.state, player))]

    def act(
        self, at: Round, player: PlayerId, action: Submit, by: Proxy | None
    ) -> Move[SealedState]:
        return play.submit(at.state, player, models.SealedText(text=action.text, entered_by=by))

    def close(self, at: Round, cause: CloseCause) -> Closing[SealedState]:  # S3
        state, unplayed = at.state, at.state.open.unplayed
        silent = () if unplayed else tuple(self.waiting_for(state))  # S5
        texts, verdict = state.open.texts, state.open.verdict
        written = state.written | {p: state.written[p] + len(texts[p].text) for p in texts}
        return Closing(
            state.but(written=written, open=models.SealedRound(), verdict=verdict),
            ends_match=verdict is not None or at.round >= models.MAX_ROUNDS,
            outcome=models.SealedOutcome(silent=silent),
            summary=models.SealedSummary(played=False) if unplayed else None,
            explanation=models.TextsOpened(texts=texts, silent=silent) if texts or silent else None,
            unplayed=unplayed,
            awaits_host=at.settings.wait_for_host,
        )

    def judge(self, at: Round) -> Verdict[SealedState]:
        return Verdict(at.state, at.state.verdict or models.SealedResult(winners=()))

    def view(
        self, state: SealedState, player: PlayerId | None, *, secrets: bool, over: bool
    ) -> Model:
        texts = state.open.texts
        return models.SealedView(
            your_text=texts.get(player) if player else None, texts=texts if secrets else None
        )

    def payout(self, state: SealedState) -> dict[PlayerId, int]:
        return state.verdict.garnets if state.verdict else {}
