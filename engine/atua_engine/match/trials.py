"""Bots play a game file, to find its slips before anybody has joined (F10)."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from pydantic import ValidationError

from atua_engine.bots import fill_in
from atua_engine.errors import Invalid, Refusal
from atua_engine.events import Notice, public
from atua_engine.game import AnyGame, Move, Position, Scene, Sight, Stuck, counted
from atua_engine.game.sandbox import BadGameFile, FileFailure, Files, Program, Ran
from atua_engine.game.shapes import NoOpening
from atua_engine.match import playing
from atua_engine.match.events import MatchFinished, RoundOpened
from atua_engine.model import Json, PlayerId

GARNETS_OF_A_BOT, ROUNDS_OF_A_TRIAL, SECONDS_OF_A_TRIAL, TRIES_OF_A_BOT = 10, 30, 5, 20
_SHARE_OF_SILENCES, _LONGEST_ACCOUNT = 1 / 3, 700


def before_play(rules: AnyGame, settings: Any, files: Files) -> tuple[int, ...]:
    """Has bots play a new file, and returns the lines that never ran. Raises `BadGameFile`."""
    seats, until, ran = rules.seats(settings), files.clock() + SECONDS_OF_A_TRIAL, set[int]()
    for seed, players in enumerate((min(seats), max(seats)) * 2):
        trial = Trial(rules, settings, files, players, seed, has_silences=seed >= 2)
        try:
            for _ in trial.steps(ROUNDS_OF_A_TRIAL):
                if files.clock() > until:
                    break
        except FileFailure as failure:
            raise BadGameFile(failure, trial.what_the_bots_did()) from None
        ran |= trial.lines_run
        if files.clock() > until:
            break
    return tuple(line for line in settings.untried_lines if line not in ran)


class BadScript(Exception):
    """An answer that a trial was given is refused."""


@dataclass
class Trial:
    """One match of bots. It has no clock and no host, but for a bot that answers for them."""

    rules: AnyGame
    settings: Any
    files: Files
    players: int
    seed: int
    has_silences: bool = False
    script: Sequence[Mapping[str, Json]] | None = None
    """Each round's answers by player, in place of the bots'. Whoever is left out is silent."""
    garnets: int = GARNETS_OF_A_BOT
    """What each bot brings, if the file takes garnets."""
    notices: list[Notice] = field(default_factory=list)
    lines_run: set[int] = field(default_factory=set)
    result: Any = None
    """The result, once the match has ended."""

    def __post_init__(self) -> None:
        self._rng, self._done = Random(self.seed), list[str]()
        self.names = {PlayerId(f"p{n}"): f"Bot {n}" for n in range(1, self.players + 1)}
        garnets = self.garnets if self.rules.most_staked(self.settings) else 0
        entry = self.rules.shapes.entry.model_validate({"name": "Bot", "garnets": garnets})
        self.at: Position[Any, Any] = Position(
            self.settings,
            round=0,
            state=self.rules.begin(self.settings, dict.fromkeys(self.names, entry), NoOpening()),
            rules_version=self.rules.version,
            names=self.names,
            plain_names=self.names,
            seed=f"trial {self.seed}",
            files=replace(self.files, run=self._noting_lines, reports_every_line=True),
        )

    def steps(self, rounds: int) -> Iterator[None]:
        """Plays the match, and yields after each call of the file. Raises `FileFailure`."""
        try:
            move = playing.set_up(self.rules, replace(self.at, round=1))
        except BadGameFile as refused:
            raise refused.failure from None
        self._open(move.state, move.notices)
        while self.result is None and self.at.round <= rounds:
            self._done = []
            yield from self._answers()
            self._close()
            yield

    def scene(self, round: int) -> Scene[Any]:
        version = self.rules.version
        return Scene(
            self.settings, round, self.names, plain_names=self.names, rules_version=version
        )

    def ending(self) -> str:
        """Returns how the match came out, without names, so that like outcomes can be counted."""
        if self.result is None:
            return f"had not ended after {counted(self.at.round - 1, 'round')}"
        winners = len(self.result.winners)
        who = "one winner" if winners == 1 else "several winners" if winners else "no winner"
        return f"ended with {'everybody winning' if 1 < winners == self.players else who}"

    def what_the_bots_did(self) -> str:
        when = f"in round {self.at.round}" if self.at.round else "at the start"
        done = " ".join(self._done)
        cut = f"{done[:_LONGEST_ACCOUNT]}…" if len(done) > _LONGEST_ACCOUNT else done
        return f"It happened {when} of a trial with {counted(self.players, 'bot')}. {cut}".strip()

    def _answers(self) -> Iterator[None]:
        host: list[PlayerId | None] = [None] if self.rules.hosting.is_awaited(self.at.state) else []
        for player in (*host, *self.rules.waiting_for(self.at.state)):
            who = self.names[player] if player else "The host"
            for action in self._tries(player):
                said = json.dumps(action["answers"], ensure_ascii=False)
                self._done.append(f"{who} answered {said}.")
                refusal = self._act(player, action)
                yield
                if refusal is None:
                    break
                if self.script is not None:
                    raise BadScript(f"Round {self.at.round}, {player or 'host'}: {refusal.detail}")
                self._done.pop()
            else:
                self._done.insert(0, f"{who} was silent.")

    def _tries(self, player: PlayerId | None) -> Iterator[Json]:
        """Yields the actions to try for a player, or with None for the host."""
        if player and self.has_silences and self._rng.random() < _SHARE_OF_SILENCES:
            return
        form = self._form(player)
        if self.script is None:
            yield from (fill_in(form, self._rng) for _ in range(TRIES_OF_A_BOT))
        elif (given := self.script[self.at.round - 1].get(player or "host")) is not None:
            yield fill_in(form, self._rng) | {"answers": given}

    def _form(self, player: PlayerId | None) -> Json:
        rules, at = self.rules, self.at
        view = rules.view(at.state, player, secrets=player is None, over=False)
        scene = self.scene(at.round)
        sight = Sight(
            **vars(scene),
            view=view,
            me=player,
            awaited=True,
            result=None,
            last_close=scene,
            seed="",
        )
        if player is None:
            type = rules.hosting.offers(at)[0]
            form = rules.words.host_form(sight, type, rules.shapes.host_action_types[type])
        else:
            type = (offer := rules.offers(at, player)[0]).type
            form = rules.words.form(sight, offer, rules.shapes.action_types[type])
        return form.schema({"type": type, "round": at.round})

    def _act(self, player: PlayerId | None, given: Json) -> Refusal | None:
        shapes = self.rules.shapes
        try:
            if player is None:
                action = shapes.any_host_action.validate_python(given)
                move: Move[Any] = playing.act_as_host(self.rules, self.at, action)
            else:
                own = shapes.any_action.validate_python(given)
                move = playing.act(self.rules, self.at, player, own, None)
        except ValidationError:
            return Invalid({"/answers": "must be an object"})
        except Refusal as refusal:
            return refusal
        if move.failure:
            raise move.failure
        self._tell(move.notices)
        self.at = replace(self.at, state=move.state)
        return move.refusal

    def _close(self) -> None:
        try:
            closing = playing.close(self.rules, self.at, "host")
        except Stuck as stuck:
            self._tell(stuck.move.notices)
            raise stuck.failure or stuck from None
        self._tell(closing.notices)
        if closing.ends_match:
            self.result = self.rules.judge(replace(self.at, state=closing.state)).result
            self._tell([public(MatchFinished(ended_by="rules", result=self.result))])
        else:
            self._open(closing.state, closing.next_notices)

    def _open(self, state: Any, notices: Sequence[Notice]) -> None:
        self.at = replace(self.at, round=self.at.round + 1, state=state)
        title, turn = self.rules.round_title(state), self.rules.turn(state)
        self._tell([public(RoundOpened(deadline=None, title=title, turn=turn)), *notices])

    def _tell(self, notices: Sequence[Notice]) -> None:
        self.notices += (replace(notice, round=self.at.round) for notice in notices)

    def _noting_lines(self, program: Program) -> Ran:
        ran = self.files.run(program)
        self.lines_run.update(ran.reported_lines)
        return ran
