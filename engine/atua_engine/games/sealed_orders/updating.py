"""The host's `update`: changing players' values by a pasted table (S10)."""

from atua_engine import tables
from atua_engine.game import Move, secret
from atua_engine.games.sealed_orders import actions, changing, sheets
from atua_engine.games.sealed_orders.state import Adjustment, Round, SealedState
from atua_engine.games.sealed_orders.values import Amount, without_cards
from atua_engine.model import PlayerId


def update(at: Round, action: actions.Update) -> tuple[Move[SealedState], tables.Table]:
    """Applies the table's amounts. Also returns the table, whose messages have yet to be sent."""
    table = _read(at, action)
    adjustment = _adjustment(at, table, add=action.add)
    if not action.again:
        _require_first_time(at.state, table, adjustment)
    move = changing.change(at, amounts_after(at.state, adjustment.changes), "update")
    state = changing.noting(move.state, adjustment) if adjustment.changes else move.state
    read = tables.TableRead(columns=table.columns, rows=len(table.rows), add=action.add)
    return Move(state, [secret(read), *move.notices]), table


def amounts_after(state: SealedState, changes: changing.Amounts) -> changing.Amounts:
    """Adds each number in `changes` to what the player has. A list of cards replaces theirs."""

    def after(old: Amount | None, change: Amount) -> Amount:
        return old + change if isinstance(old, int) and isinstance(change, int) else change

    return {
        player: {name: after(state.values_of(player).get(name), each) for name, each in own.items()}
        for player, own in changes.items()
    }


def _read(at: Round, pasted: tables.Pasted) -> tables.Table:
    values = at.settings.all_values
    numbers = [name for name, value in values.items() if not value.has_cards]
    expected = tables.Expected(
        people=at.plain_names,
        numbers=numbers,
        cards=[name for name in values if name not in numbers],
        usual=numbers[0] if len(values) == len(numbers) == 1 else None,
        passed_over=sheets.passed_over(at.state, values),
        stream_id=at.match_id,
        held={player: at.state.values_of(player) for player in at.state.players},
    )
    return tables.read(pasted, expected)


def _adjustment(at: Round, table: tables.Table, *, add: bool) -> Adjustment:
    """Returns a table's changes, with numbers as differences, which replay in any order."""
    changes: dict[PlayerId, dict[str, Amount]] = {}
    for row in table.rows:
        held, own = at.state.values_of(row.person), dict[str, Amount]()
        for name, old in held.items():
            if isinstance(old, int) and name in row.numbers:
                new = row.numbers[name] + (old if add else 0)
                if new != old:
                    own[name] = new - old
            elif isinstance(old, tuple) and name in row.cards:
                cards = (*(old if add else ()), *row.cards[name])
                if cards != old:
                    own[name] = cards
        if own:
            changes[row.person] = own
    adds = tables.fingerprint((row.person, row) for row in table.rows) if add else None
    return Adjustment(changes=changes, adds=adds)


def _require_first_time(state: SealedState, table: tables.Table, new: Adjustment) -> None:
    """Refuses `new` if this round has added the same amounts already, unless that was undone."""
    updates = [change for change in state.open.changes if isinstance(change, Adjustment)]
    same = [n for n, update in enumerate(updates) if new.adds and update.adds == new.adds]
    if same and not _is_undone(state, table, updates[same[-1]], updates[same[-1] + 1 :]):
        raise tables.already_applied("in this round")


def _is_undone(
    state: SealedState, table: tables.Table, update: Adjustment, later: list[Adjustment]
) -> bool:
    """Returns whether `later` updates have taken back every number and card that `update` added."""
    for row in table.rows:
        for name, added in row.numbers.items():
            changes = (each.changes.get(row.person, {}).get(name, 0) for each in later)
            left = added + sum(change for change in changes if isinstance(change, int))
            if left * added > 0:
                return False
        for name, cards in row.cards.items():
            then, now = update.changes.get(row.person, {}).get(name), state.values[row.person][name]
            assert isinstance(now, tuple)
            lost = without_cards(then, now) if isinstance(then, tuple) else ()
            if without_cards(cards, lost):
                return False
    return True
