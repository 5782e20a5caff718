"""Changes players' values. Every deal, update, gift and close goes through here (S10)."""

from collections.abc import Collection, Iterable, Mapping

from atua_engine.game import GARNETS, Code, Move, Refusal, counted, in_quotes, secret
from atua_engine.games.sealed_orders import events, faults, limits, news, play
from atua_engine.games.sealed_orders.state import Adjustment, Dealing, Round, SealedState
from atua_engine.games.sealed_orders.values import Amount
from atua_engine.model import PlayerId

# New amounts, by player and by the name of the value.
Amounts = Mapping[PlayerId, Mapping[str, Amount]]


def change(at: Round, wanted: Amounts, reason: events.Reason) -> Move[SealedState]:
    """Sets values to the `wanted` amounts, and tells those who may know.

    Raises `Refusal` if an amount is not allowed. Voids any answer whose player no longer has what
    the answer needs.
    """
    state = silently(at, wanted, reason)
    given = state.open.answers
    # One player's cards can change what another is asked, but their numbers cannot.
    has_cards = any(isinstance(new, tuple) for own in wanted.values() for new in own.values())
    affected = (player for player in given if has_cards or player in wanted)
    voided = voiding(at, state, affected, "values")
    return Move(voided.state, [*news.between(at.state, voided.state, reason), *voided.notices])


def silently(at: Round, wanted: Amounts, reason: events.Reason) -> SealedState:
    """Changes values as `change` does, but makes no notices and voids no answers."""
    state = at.state
    for player in play.seated(state, wanted):
        _check(at, player, wanted[player], reason)
        state = _with_amounts(state, player, wanted[player])
        if at.rules_version >= 3:
            state = _recording(at.state, state, player)
    return state


def voiding(
    at: Round, state: SealedState, affected: Iterable[PlayerId], reason: events.VoidReason
) -> Move[SealedState]:
    """Voids those answers of the `affected` players that are no longer legal in `state`."""
    given = state.open.answers
    void = [player for player in affected if not play.stands(at, state, player, given[player])]
    return without_answers(state, void, reason)


def without_answers(
    state: SealedState, void: Collection[PlayerId], reason: events.VoidReason
) -> Move[SealedState]:
    kept = {player: given for player, given in state.open.answers.items() if player not in void}
    told = [secret(events.AnswerVoided(player_id=player, reason=reason), player) for player in void]
    return Move(state.with_open(answers=kept), told)


def changed_in_round(state: SealedState) -> dict[PlayerId, dict[str, Amount]]:
    """Returns the present amount of each value that differs from when the round opened."""
    return {
        player: {name: new for name, new in state.values_of(player).items() if name in old}
        for player, old in play.in_order(state, state.values_at_opening).items()
        if old
    }


def noting(state: SealedState, made: Dealing | Adjustment) -> SealedState:
    """Adds a deal or an update to the open round's record, so that a replay can repeat it."""
    changes, most = (*state.open.changes, made), limits.BYTES_OF_CHANGES_IN_A_ROUND
    if limits.bytes_of(*changes) > most:
        raise Refusal(Code.NOT_ALLOWED, f"A round's deals and updates can have {most:,} bytes.")
    return state.with_open(changes=changes)


def _check(at: Round, player: PlayerId, own: Mapping[str, Amount], reason: events.Reason) -> None:
    held, who = at.state.values_of(player), at.name(player)
    for name, new in own.items():
        old = held.get(name)
        if type(old) is not type(new):
            raise Refusal(Code.NOT_ALLOWED, f"There is no such value as {in_quotes(name)}.")
        if not isinstance(old, int) or not isinstance(new, int):
            continue
        if name == GARNETS and new < 0:
            raise Refusal(Code.NOT_ENOUGH_GARNETS, f"{who} has only {counted(old, 'garnet')}.")
        # Refusing a gift as too large would tell the giver what the receiver has.
        if abs(new) > limits.MAX_AMOUNT and reason in ("update", "file"):
            too_much = f"{who} can have at most {limits.MAX_AMOUNT:,} {in_quotes(name)}."
            raise Refusal(Code.NOT_ALLOWED, too_much)
    if not faults.cards_fit({**held, **own}.values()):
        raise Refusal(
            Code.NOT_ALLOWED,
            f"{who} can have {limits.CARDS_IN_A_VALUE} cards in a value, and"
            f" {limits.BYTES_OF_A_PLAYERS_CARDS:,} bytes of them in all.",
        )


def _with_amounts(state: SealedState, player: PlayerId, own: Mapping[str, Amount]) -> SealedState:
    others = dict(own)
    if isinstance(garnets := others.pop(GARNETS, None), int):
        state = state.but(purse=state.purse.plus(player, garnets - state.purse[player]))
    if others:
        state = state.but(values=state.values | {player: state.values[player] | others})
    return state


def _recording(before: SealedState, after: SealedState, player: PlayerId) -> SealedState:
    """Returns `after` with `values_at_opening` brought up to date for one player."""
    opening = before.values_of(player) | before.values_at_opening.get(player, {})
    now = after.values_of(player)
    differing = {name: old for name, old in opening.items() if old != now[name]}
    return after.but(values_at_opening=after.values_at_opening | {player: differing})
