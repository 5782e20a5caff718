"""What the host shows: texts, tables and boards that stay in the briefings (S16)."""

from atua_engine.game import Board, Code, Move, Refusal, folded, in_quotes, public, secret
from atua_engine.games.sealed_orders import changing, events, limits, play
from atua_engine.games.sealed_orders.state import Round, SealedState, Shown


def show(at: Round, new: Shown) -> Move[SealedState]:
    """Shows a text or a figure in place of the one with its name. An empty `new` removes that."""
    new = new.but(to=new.to and play.seated(at.state, new.to))
    shown = _replacing(at.state.shown, new)
    if len(shown) > limits.MAX_SHOWN or limits.bytes_of(*shown) > limits.BYTES_SHOWN:
        raise Refusal(
            Code.NOT_ALLOWED,
            f"Up to {limits.MAX_SHOWN} things can be shown at one time, of"
            f" {limits.BYTES_SHOWN:,} bytes in all.",
            hint="Take something away first.",
        )
    if shown == at.state.shown:
        return Move(at.state)
    told = events.HostShowed(
        name=new.name, private=bool(new.to), text=new.text, figure=new.figure, by_file=new.by_file
    )
    voided = changing.voiding(at, at.state.but(shown=shown), at.state.open.answers, "question")
    return Move(voided.state, [secret(told, *new.to) if new.to else public(told), *voided.notices])


def require_shown(state: SealedState, unwanted: Shown) -> None:
    """Refuses to take away what is not shown, since its name has probably been misspelt."""
    if _replacing(state.shown, unwanted) == state.shown:
        whom = "in private to those players" if unwanted.to else "to anybody"
        raise Refusal(Code.NOT_ALLOWED, f"{in_quotes(unwanted.name)} is not shown {whom}.")


def boards_in_use(state: SealedState) -> tuple[Shown, ...]:
    """Returns the outlines of the boards that the open round's questions use, for the record.

    A replay needs only to know which squares were free. The marks themselves may be secret.
    """
    fields = (field for question in state.questions for field in question.fields)
    used = {field.board_used for field in fields if field.board_used}
    asked = {player for player in state.players if used and state.question_for(player) is not None}
    return tuple(
        Shown(
            name=each.name,
            to=each.to and tuple(player for player in each.to if player in asked),
            figure=_outline(each.figure) if isinstance(each.figure, Board) else None,
        )
        for each in state.shown
        if folded(each.name) in used and (each.to is None or asked.intersection(each.to))
    )


def _outline(board: Board) -> Board:
    return board.but(marks=dict.fromkeys(board.marks, "?"), shades={})


def _replacing(shown: tuple[Shown, ...], new: Shown) -> tuple[Shown, ...]:
    """Returns `shown` with `new` in the position of the item that had its name."""
    kept, unplaced = [], [] if new.is_empty else [new]
    for old in shown:
        if folded(old.name) != folded(new.name):
            kept.append(old)
        elif old.to == new.to:
            kept += unplaced
            unplaced = []
        elif new.to and old.to is None:
            kept.append(old)
        elif new.to and (others := tuple(p for p in old.to or () if p not in new.to)):
            kept.append(old.but(to=others))
    return (*kept, *unplaced)
