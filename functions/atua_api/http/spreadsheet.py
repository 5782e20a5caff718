"""A finished match's standings as CSV that a spreadsheet opens correctly."""

import csv
import io
import re

from atua_engine.match.state import Match

# A spreadsheet that splits at semicolons starts a cell after each one, quoted or not.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+"
# Read as a number, date or truth value, "007" would lose its zeros and a long id its last digits.
_NOT_TEXT = re.compile(
    rf"(?=.*\d)(?:[\d\s.,/:%$€£()e+-]|{_MONTH}|[ap]m)+|true|false", re.IGNORECASE
)


def standings_csv(match: Match) -> str:
    match.require("finished")
    assert match.result is not None
    rows = []
    view = match.rules.view(match.state, None, secrets=True, over=True)
    standings = {row["player_id"]: row for row in match.rules.words.sheet(view, match.result)}
    standings |= {p.id: {"player_id": p.id} for p in match.players if p.id not in standings}
    for standing in standings.values():
        player = match.player(standing["player_id"])
        person = {"name": as_text(player.name), "external_id": as_text(player.external_id or "")}
        won = player.id in match.result.winners
        cells = {k: as_text(v) if isinstance(v, str) else v for k, v in standing.items()}
        rows.append({"player_id": player.id, **person, **cells, "winner": won})
    out = io.StringIO()
    writer = csv.DictWriter(out, fieldnames=list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    # Without the byte-order mark, Excel reads the file in the machine's old code page.
    return "\ufeff" + out.getvalue()


def as_text(text: str) -> str:
    guarded = _FORMULA.sub(r"\1'", text)
    return f"'{guarded}" if _NOT_TEXT.fullmatch(guarded) else guarded
