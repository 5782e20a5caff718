"""Opens the round that a game file's call has asked for."""

from collections.abc import Iterator, Sequence

from atua_engine.game import Board, Invalid, Move, Notice, public, secret
from atua_engine.game.placeholders import count_placeholders
from atua_engine.game.sandbox import FileFailure
from atua_engine.games.sealed_orders import answers, events, faults, limits, news, play
from atua_engine.games.sealed_orders.game_files import effects, failures
from atua_engine.games.sealed_orders.game_files.effects import Ask, Effect
from atua_engine.games.sealed_orders.questions import Question
from atua_engine.games.sealed_orders.state import FileQuestion, Round, SealedState
from atua_engine.model import Json, PlayerId

_SHORTEST_ROUND = 1 / 60


def open_round(at: Round, wanted: Sequence[Effect]) -> Move[SealedState]:
    asks = [each for each in wanted if isinstance(each, Ask)]
    # Of these, the last of each kind counts.
    last = {type(each): each for each in wanted}
    _require_one_kind_of_round(asks, last)
    state, file = at.state, at.state.file
    assert file
    put = [(each, question) for each in asks if (question := _question(at, each))]
    for_the_host = next((question for each, question in put if each.how == "host"), None)
    questions = () if for_the_host else tuple(question for _, question in put)
    _require_asked_once(state, put if questions else [])
    if limits.bytes_of(*questions) > limits.BYTES_OF_QUESTIONS:
        too_long = f"A round's questions can have {limits.BYTES_OF_QUESTIONS:,} bytes."
        raise FileFailure(too_long, asks[-1].line)
    file = file.but(asked=tuple(_as_asked(*pair) for pair in put), host_question=for_the_host)
    if not any(each.check for each in asks):
        file = file.but(last_answers={}, last_silent=())  # Only a check reads these again.
    for effect in last.values():
        match effect:
            case effects.Then():
                file = file.but(then=effect.function)
            case effects.Time():
                file = file.but(minutes=max(effect.minutes, _SHORTEST_ROUND))
            case effects.Wait():
                file = file.but(talk=effect.text)
            case effects.CloseEarly():
                file = file.but(closes_early=True)
            case effects.Title():
                state = state.with_open(title=effect.text)
    if questions != state.questions:
        state = state.but(questions=questions, asked_in=at.round).with_open(questions=questions)
    state = state.but(file=file)
    if file.closes_early and questions and not state.turn and not state.may_close_early:  # S7
        raise FileFailure(
            "Closing early would show when those who were asked in private have answered. Ask"
            " everybody something, or leave `close_early` out.",
            last[effects.CloseEarly].line,
        )
    return Move(state, list(_notices(state)))


def hosts_defaults(at: Round) -> Json:
    """Returns the default answer to the file's question to the host, who has not answered."""
    assert at.state.file and at.state.file.host_question
    seat = play.seat_of(at, at.state, None)
    return answers.defaults(at.state.file.host_question, seat, at.chance)


def check_marks(board: Board) -> None:
    if count_placeholders("".join(board.marks.values())):
        advice = 'Give each a sign, such as "X" or "O".'
        raise FileFailure(f"A player is too long for a square. {advice}")


def _require_one_kind_of_round(asks: Sequence[Ask], last: dict[type[Effect], Effect]) -> None:
    wait = last.get(effects.Wait)
    if not asks and not wait and effects.Then not in last:
        raise FileFailure(
            "This call neither asks anybody nor ends the match. Use game.ask(…), game.turn(…),"
            " game.wait(…) or game.end(…)."
        )
    if wait and asks:
        raise FileFailure("Nobody is asked in a round of game.wait(…). Leave one out.", wait.line)
    if len(asks) > 1 and any(each.how in ("turn", "host") for each in asks):
        raise FileFailure("A turn is the whole round, so nothing else can be asked.", asks[1].line)


def _require_asked_once(state: SealedState, put: Sequence[tuple[Ask, Question]]) -> None:
    asked: set[PlayerId] = set()
    for ask, question in put:
        players = {*(state.players_in(question.of) if question.of else state.players)}
        if asked & players:
            twice = "Somebody is asked twice in this round. Put all their fields in one question."
            raise FileFailure(twice, ask.line)
        asked |= players


def _question(at: Round, ask: Ask) -> Question | None:
    """Checks a question that the file asks, and returns it. It is None if nobody is asked."""
    if ask.question is None:
        return None
    is_public, is_a_turn = ask.how == "public", ask.how == "turn"
    question = ask.question.but(public=is_public, turns=is_a_turn, shows="nothing")
    if question in at.state.questions and ask.how != "host":
        return question  # It was checked in the round before.
    with failures.at_line(ask.line):
        play.seated(at.state, question.players_named)
        names_nobody = ask.how in ("private", "turn") and not question.of
        if names_nobody or not isinstance(question.of, tuple | None):
            raise FileFailure(effects.TAMPERED)
        for field in question.fields:
            if field.kind == "square" and isinstance(field.board, Board):
                check_marks(field.board)
        if ask.how == "host":
            _check_for_the_host(at, question)
        try:
            faults.refuse(faults.of_question(question, at.settings.all_values), under="/question")
        except Invalid as invalid:
            raise effects.failure_of(ask.model_dump(), invalid) from None
    return question


def _check_for_the_host(at: Round, question: Question) -> None:
    facts = at.state.judged_by(at.settings).facts
    if not facts or not facts.uses_the_host:
        raise FileFailure("Write this as game.host.ask(…).")
    for field in question.fields:
        if field.value_used or count_placeholders("".join(getattr(field, "options", None) or ())):
            reason = "The host has no values, and picks players with Player(…)."
            raise FileFailure(f"{reason} Change `{field.name}`.")


def _as_asked(ask: Ask, question: Question) -> FileQuestion:
    """Returns what is kept of a file's question: its check's name, and the options' own values."""
    options = {}
    for field in question.fields:
        texts = getattr(field, "options", None) or ()
        pairs = zip(texts, ask.options.get(field.name, ()), strict=False)
        if own := {text: given for text, given in pairs if given != text}:
            options[field.name] = own
    return FileQuestion(check=ask.check, options=options)


def _notices(state: SealedState) -> Iterator[Notice]:
    assert state.file
    if state.file.talk:
        yield public(events.HostTold(to=None, text=state.file.talk, by_file=True))
    if state.file.host_question:
        yield secret(events.HostAsked(text=state.file.host_question.text))
    if published := news.public_questions(state):
        yield public(events.QuestionsPublished(questions=published))
    for player in play.awaited(state):
        if not state.questions[state.question_for(player) or 0].public:
            yield news.of_own_question(state, player)
