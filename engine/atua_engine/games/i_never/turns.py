"""While a round is open: announcing, answering, vetoing, skipping, leaving and returning."""

from atua_engine.game import Code, Hosting, Move, Offer, Position, Refusal, public, secret
from atua_engine.games.i_never import actions, events
from atua_engine.games.i_never.settings import NeverSettings
from atua_engine.games.i_never.state import GivenAnswer, NeverState
from atua_engine.games.i_never.track import movable, moves_made
from atua_engine.model import PlayerId, Proxy

Round = Position[NeverSettings, NeverState]


class NeverHosting(Hosting[NeverSettings, NeverState]):  # N12
    blind_actions = ("veto",)

    def offers(self, at: Round) -> list[str]:
        return ["veto"] if at.state.statement else []

    def act(self, at: Round, action: actions.HostVeto) -> Move[NeverState]:
        _require_same_statement(at.state, action)
        return _veto(at.state)


def act(
    at: Round, player: PlayerId, action: actions.NeverAction, by: Proxy | None
) -> Move[NeverState]:
    state = at.state
    if player not in state.still_in:
        raise Refusal(Code.NOT_ALLOWED, "You are out of the game.")
    if isinstance(action, actions.Response):
        _require_same_statement(state, action)
    match action:
        case actions.Announce():
            _require_turn_to_announce(at, player)
            told = public(events.StatementAnnounced(player_id=player, entered_by=by))
            return Move(state.but(statement=action.statement), [told], restarts_clock=True)  # N9
        case actions.Skip():
            _require_turn_to_announce(at, player)
            told = public(events.TurnSkipped(player_id=player, entered_by=by))
            return Move(state, [told], closes_round=True)
        case actions.Answer():
            tile = action.from_tile if action.have else None
            return answer(state, player, GivenAnswer(have=action.have, from_tile=tile), by)
        case actions.Veto():
            return _veto(state)
        case actions.Leave():
            return leave(state, player, by)
        case actions.Return():
            return come_back(state, player, by)


def offers(at: Round, player: PlayerId) -> list[Offer]:
    state, round = at.state, at.round
    if player in state.places:
        return []
    is_away = state.is_away(player)
    offered: list[Offer] = [actions.ReturnOffer()] if is_away else []
    if state.statement is None and player == state.announcer and not is_away:
        offered += [actions.AnnounceOffer(round=round), actions.SkipOffer(round=round)]
    if state.statement is not None:
        if player != state.announcer and player not in state.sitting_out and not is_away:
            tiles = movable(state.tracks[player])
            offered.append(
                actions.AnswerOffer(round=round, statement=state.statement, from_tiles=tiles)
            )
        offered.append(actions.VetoOffer(round=round, statement=state.statement))
    return [*offered, actions.LeaveOffer()]


def answer(
    state: NeverState, player: PlayerId, given: GivenAnswer, by: Proxy | None
) -> Move[NeverState]:
    _require_present(state, player)
    if state.statement is None:
        raise Refusal("not_your_turn", "There is no statement to answer yet.")
    if player == state.announcer:
        raise Refusal("not_your_turn", "The announcer does not answer.")
    if player in state.sitting_out:
        raise Refusal("not_your_turn", "You answer from the next statement on.")
    if given.from_tile and given.from_tile not in (tiles := movable(state.tracks[player])):
        raise Refusal(
            "illegal_move",
            f"No coin can move from {given.from_tile}.",
            hint=f"One can from {' or '.join(tiles)}.",
        )
    notices = []
    if player not in state.answers:
        notices.append(public(events.AnswerGiven(player_id=player, entered_by=by)))
    elif by:  # N4: that a player changed their own mind is nobody's business.
        notices.append(secret(events.AnswerChanged(player_id=player, entered_by=by), player))
    state = state.but(answers={**state.answers, player: given})
    return Move(state, notices, closes_round=not state.unanswered)


def leave(state: NeverState, player: PlayerId, by: Proxy | None) -> Move[NeverState]:  # N8
    state = state.putting_out(player).without_answer(player).but(left=(*state.left, player))
    told = public(events.PlayerLeft(player_id=player, entered_by=by, place=state.places[player]))
    if len(state.still_in) == 1 or len(state.present) == 1:  # N14
        state = state.but(won_by_default=True)
    if player == state.announcer or state.won_by_default:
        return Move(state.without_statement(), [told], closes_round=True)
    return Move(state, [told], closes_round=state.statement is not None and not state.unanswered)


def come_back(state: NeverState, player: PlayerId, by: Proxy | None) -> Move[NeverState]:  # N14
    if player not in state.away:
        raise Refusal(Code.NOT_ALLOWED, "You are not away.")
    after = state.with_return_of(player)
    caught_up = moves_made(after.tracks[player]) - moves_made(state.tracks[player])
    told = events.PlayerReturned(player_id=player, entered_by=by, caught_up=caught_up)
    return Move(after, [public(told)])


def _require_present(state: NeverState, player: PlayerId) -> None:
    if player in state.away:
        raise Refusal("not_your_turn", "You are away.", hint="Return to the game first.")


def _veto(state: NeverState) -> Move[NeverState]:  # N7
    if state.statement is None:
        raise Refusal(Code.NOT_ALLOWED, "There is no statement to veto.")
    struck = state.excusing(*state.answers).without_statement()
    return Move(struck.but(vetoed=True), closes_round=True)


def _require_same_statement(state: NeverState, action: actions.Response) -> None:
    if action.statement not in (None, state.statement):
        raise Refusal(Code.WRONG_ROUND, "That statement is no longer open.")


def _require_turn_to_announce(at: Round, player: PlayerId) -> None:
    state = at.state
    _require_present(state, player)
    if player != state.announcer:
        raise Refusal("not_your_turn", f"It is {at.name(state.announcer)}'s turn to announce.")
    if state.statement is not None:
        raise Refusal("not_your_turn", "Your statement is waiting for its answers.")
