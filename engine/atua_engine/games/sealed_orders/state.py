"""The state of a match, and the record and outcome of each round."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

from pydantic import Field

from atua_engine.game import GARNETS, Board, Figure, Gifts, Notice, Position, Purse, Result, folded
from atua_engine.games.sealed_orders.questions import Label, Question
from atua_engine.games.sealed_orders.settings import SealedSettings
from atua_engine.games.sealed_orders.values import Amount, Deal, Group, holds
from atua_engine.model import (
    CloseCause,
    Json,
    Model,
    PlayerId,
    Proxy,
    omitted_when_empty,
    omitted_when_false,
    omitted_when_none,
)


class SealedText(Model):
    text: str
    entered_by: Proxy | None


class SealedAnswer(Model):
    question: int = Field(description="The index of the question among the round's questions.")
    answers: Json
    entered_by: Proxy | None = omitted_when_none()


class HostMessage(Model):
    to: tuple[PlayerId, ...] | None = Field(description="Null if it was sent to everybody.")
    together: bool = omitted_when_false("The recipients were told who else got it.")
    text: str
    figures: tuple[Figure, ...] = omitted_when_empty()


class Shown(Model):
    """A text or a figure that stays in the briefings, as the section of its name."""

    name: str
    to: tuple[PlayerId, ...] | None = omitted_when_none("Without it, everybody sees it.")
    text: str | None = omitted_when_none()
    figure: Figure | None = omitted_when_none()
    by_file: bool = omitted_when_false("A game file shows it, and not a host.")

    @property
    def is_empty(self) -> bool:
        return self.text is None and self.figure is None


class EarlierAnswer(Model):
    """What a player answered in a round that has closed. A long text is shortened."""

    round: int
    fields: tuple[Label, ...]
    answers: Json
    was_silent: bool = omitted_when_false("These are the defaults that they were given.")


class Dealing(Model):
    type: Literal["deal"] = "deal"
    number: int = Field(description="Unique in the match, so that no two deals shuffle alike.")
    deal: Deal
    dealt: dict[PlayerId, tuple[str, ...]]


class Adjustment(Model):
    """The changes that an `update` made. A number was added, and a list replaced the cards."""

    type: Literal["update"] = "update"
    changes: dict[PlayerId, dict[str, Amount]]
    adds: str | None = omitted_when_none("For a table with `add`, a hash of its amounts.")


class SealedResult(Result):
    losers: tuple[PlayerId, ...] = ()
    garnets: dict[PlayerId, int] = {}
    prizes: dict[PlayerId, dict[str, int]] = omitted_when_empty({}, description="All but garnets.")
    out_of_room: bool = omitted_when_false("The match ended because its record was full.")


class Mend(Model):
    """A new game file, or the host's going on by hand."""

    settings: SealedSettings | None = Field(description="Null if the file was dropped.")
    attributes: dict[str, tuple[str, ...]] = omitted_when_empty(
        {}, description="What the new file's `start` sets on the game and on a player."
    )


class Mends(Model):
    """The mends of a match so far. They survive a reopening (F4)."""

    settings: SealedSettings | None = None
    attributes: dict[str, tuple[str, ...]] = {}
    is_dropped: bool = False
    count: int = 0
    hashes: tuple[str, ...] = ()
    size: int = 0
    """The bytes that their files take in an export."""


class FileQuestion(Model):
    """What only the game file knows of one of its questions."""

    check: str | None = None
    options: dict[str, Json] = {}
    """By field: each option that the file gave as something else than this text."""


class FileState(Model):
    """What a game file has kept, and has said of the open round. No viewer sees it."""

    kept: str = "{}"
    attributes: dict[str, tuple[str, ...]] = {"game": (), "player": ()}
    last_answers: Json = {}
    last_silent: tuple[PlayerId, ...] = ()
    asked: tuple[FileQuestion, ...] = ()
    host_question: Question | None = None
    then: str | None = None
    talk: str | None = None
    minutes: float | None = None
    closes_early: bool = False
    news_of_the_start: tuple[HostMessage, ...] = ()
    failed_close: CloseCause | None = None
    """The cause of the close whose call has failed, and is to be made again."""
    failed_checks: tuple[PlayerId, ...] = ()
    """The players for one of whose answers the check itself has failed."""
    has_waited: bool = False
    """Whether the match has paused for those players."""


class SealedRound(Model):
    """What has been done in a round."""

    texts: dict[PlayerId, SealedText] = {}
    answers: dict[PlayerId, SealedAnswer] = omitted_when_empty({})
    messages: tuple[HostMessage, ...] = ()
    questions: tuple[Question, ...] | None = omitted_when_none("Present if the host changed them.")
    rules: str | None = omitted_when_none("Present if the host changed them.")
    title: str | None = omitted_when_none()
    asked_in: int | None = omitted_when_none("The round whose record has the questions.")
    boards: tuple[Shown, ...] = omitted_when_empty(
        description="The outlines of the shown boards on which squares were picked."
    )
    changes: tuple[Dealing | Adjustment, ...] = omitted_when_empty()
    gifts: Gifts = omitted_when_empty({})
    values: dict[PlayerId, dict[str, Amount]] = omitted_when_empty(
        {}, description="The new amount of each changed value, if the host ended the match here."
    )
    mend: Mend | None = omitted_when_none("Present if the game file was changed.")
    hosts_answer: Json | None = omitted_when_none("The host's answer to the game file.")
    verdict: SealedResult | None = None
    unplayed: bool = omitted_when_false("The verdict came while the match waited for the host.")


class SealedSummary(Model):
    played: bool
    turn: PlayerId | None = omitted_when_none("Whose turn the round was.")


class SealedOutcome(Model):
    silent: tuple[PlayerId, ...]
    defaults: dict[PlayerId, Json] = omitted_when_empty({})
    fields: dict[str, bool] = omitted_when_empty(
        {}, description="For each field that was asked, whether its answers are players."
    )
    values: dict[PlayerId, dict[str, Amount]] = omitted_when_empty(
        {}, description="The new amount of each value that changed in this round."
    )
    news: tuple[HostMessage, ...] = omitted_when_empty(description="What a game file told.")
    verdict: SealedResult | None = omitted_when_none("A game file's verdict.")


class SealedState(Model):
    written: dict[PlayerId, int]
    """The characters in each seat's texts of closed rounds."""
    jury: tuple[PlayerId, ...] = ()
    values: dict[PlayerId, dict[str, Amount]] = {}
    """Each player's values except garnets, which are in the purse. Only `changing` sets them."""
    values_at_opening: dict[PlayerId, dict[str, Amount]] = {}
    """For each value that has changed in the open round, what it was when the round opened."""
    public_values: tuple[str, ...] = ()
    purse: Purse = Purse.model_construct()
    questions: tuple[Question, ...] = ()
    last_fields: tuple[str, ...] = ()
    """The fields of the last round that was played, whose spreadsheet may be pasted back."""
    asked_in: int | None = None
    """The round in which the questions were set. Only version 3 of the rules keeps it."""
    last_turn: PlayerId | None = None
    """Whose turn the last round was, if it was one."""
    unanswered_turns: int = 0
    """How many turns, or public questions of a file, have passed in a row without an answer."""
    file: FileState | None = None
    """It is None if the match has no game file, or has dropped it."""
    mends: Mends = Mends.model_construct()
    mends_at_opening: int = 0
    shown: tuple[Shown, ...] = ()
    earlier_answers: dict[PlayerId, tuple[EarlierAnswer, ...]] = {}
    rules: str | None = None
    """The host's rules, once they have been changed during play."""
    open: SealedRound = SealedRound.model_construct()
    verdict: SealedResult | None = None
    # How much of each limit is used up
    messages: int = 0
    told: int = 0
    """The characters in the host's messages."""
    host_changes: int = 0
    """The number of asks, shows, deals and updates. No reopening lowers it."""
    recorded: int = 0

    @property
    def players(self) -> list[PlayerId]:
        return list(self.written)

    @property
    def takes_texts(self) -> bool:
        return not self.questions and self.file is None

    @property
    def has_failed(self) -> bool:
        return bool(self.file and self.file.failed_close)

    @property
    def may_close_early(self) -> bool:  # S7
        if self.taking_turns or self.has_failed:
            return False
        if any(self.question_for(p) != given.question for p, given in self.open.answers.items()):
            return False  # S10: somebody has yet to see the question that a new card has brought.
        asked = [self.question_for(player) is not None for player in self.players]
        are_public = all(question.public for question in self.questions)
        return self.takes_texts or all(asked) or (are_public and any(asked))

    def judged_by(self, settings: SealedSettings) -> SealedSettings:
        """Returns the settings of the game file as it was last mended."""
        return self.mends.settings or settings

    def check_of(self, question: int) -> str | None:
        """Returns the name of the function with which the game file checks a question."""
        return self.file.asked[question].check if self.file else None

    def values_of(self, player: PlayerId) -> dict[str, Amount]:
        own = self.values.get(player, {})
        return {GARNETS: self.purse[player], **own} if self.purse.balances else own

    def players_in(self, group: Group) -> list[PlayerId]:
        if isinstance(group, dict):
            [(name, card)] = group.items()
            return [p for p in self.written if holds(self.values_of(p).get(name), card)]
        if isinstance(group, tuple):
            return [player for player in self.written if player in group]
        # Where nobody is out of a season, everybody is a juror and a finalist alike.
        return [p for p in self.written if not self.jury or (p in self.jury) == (group == "jury")]

    @property
    def taking_turns(self) -> list[PlayerId]:  # S17
        """The players who take turns to answer. It is empty unless the question has `turns`."""
        if not self.questions or not self.questions[0].turns:
            return []
        group = self.questions[0].of
        return self.players_in(group) if group else self.players

    @property
    def turn(self) -> PlayerId | None:
        """Whose turn it is: the next of those who take turns, after whoever had the last."""
        among, seats = self.taking_turns, self.players
        later = seats[seats.index(self.last_turn) + 1 :] if among and self.last_turn else []
        return next((player for player in (*later, *among) if player in among), None)

    def shown_to(self, player: PlayerId | None) -> list[Shown]:  # S16
        """Returns the texts and figures that a player sees. A private one hides a public namesake.

        The private ones are sorted by name, since the order of showing depends on others' secrets.
        """
        public = [each for each in self.shown if each.to is None]
        own = [each.but(to=(player,)) for each in self.shown if player in (each.to or ())]
        in_order = (*public, *sorted(own, key=lambda each: each.name))
        return [*{folded(each.name): each for each in in_order}.values()]

    def boards_of(self, player: PlayerId | None) -> dict[str, Board]:
        """Returns the boards that a player is shown, by their folded names."""
        seen = self.shown_to(player)
        return {folded(each.name): each.figure for each in seen if isinstance(each.figure, Board)}

    def is_for(self, question: Question, player: PlayerId) -> bool:
        if question.turns:
            return player == self.turn
        return question.of is None or player in self.players_in(question.of)

    def question_for(self, player: PlayerId) -> int | None:  # S7
        """Returns the index of the question that a player is asked, or None if there is none."""
        fitting = [n for n, question in enumerate(self.questions) if self.is_for(question, player)]
        return min(fitting, key=lambda n: self.questions[n].of is None, default=None)

    def with_open(self, **changes: object) -> Self:
        return self.but(open=self.open.but(**changes))


Round = Position[SealedSettings, SealedState]


class Called(NamedTuple):
    """What a call of the game file has come to."""

    state: SealedState
    """Its open round is the one that the call has opened."""
    news: tuple[HostMessage, ...] = ()
    verdict: SealedResult | None = None
    notices: Sequence[Notice] = ()
    next_notices: Sequence[Notice] = ()
    """These tell of the round that opens."""
