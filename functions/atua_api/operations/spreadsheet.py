"""CSV that a spreadsheet opens correctly, with users' text as text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from aws_lambda_powertools.event_handler import Response

from atua_engine.match.roster import Player
from atua_engine.match.state import Match
from atua_engine.model import Json

# A spreadsheet that splits at semicolons starts a cell after each, and after each line break.
_FORMULA = re.compile(r"(^|[;\n])(?=(?:[^\S\n]|\")*[=+\-@\uff1d\uff0b\uff0d\uff20])")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+"
# Read as a number, date or truth value, "007" would lose its zeros and a long id its last digits.
_NOT_TEXT = re.compile(
    rf"(?=.*\d)(?:[\d\s.,/:%$€£()e+-]|{_MONTH}|[ap]m)+|true|false", re.IGNORECASE
)


def standings(match: Match, *, for_host: bool) -> list[Json]:
    match.require("finished")
    assert match.result is not None
    view = match.rules.view(match.state, None, secrets=True, over=True)
    rows = for_each_player(match, match.rules.words.sheet(view, match.result), for_host=for_host)
    return [row | {"winner": row["player_id"] in match.result.winners} for row in rows]


def for_each_player(match: Match, given: Iterable[Json], *, for_host: bool) -> list[Json]:
    """Adds to each of a game's rows whom it is about, and a bare row for whoever has none."""
    rows = {row["player_id"]: row for row in given}
    rows |= {player.id: {} for player in match.players if player.id not in rows}

    def person(player: Player) -> Json:
        known_as = {"external_id": player.external_id} if for_host else {}
        return {"player_id": player.id, "name": player.name, **known_as}

    return [person(match.roster.player(player)) | row for player, row in rows.items()]


def csv_download(rows: Iterable[Json], name: str, columns: Sequence[str] = ()) -> Response[str]:
    """Without `columns`, the first row says which there are."""
    if not columns:
        rows = list(rows)
        columns = list(rows[0])
    out = io.StringIO()
    out.write("\ufeff")  # Without this mark, Excel reads the file in the machine's old code page.
    writer = csv.DictWriter(out, fieldnames=columns)
    writer.writeheader()
    for row in rows:
        writer.writerow({k: as_text(v) if isinstance(v, str) else v for k, v in row.items()})
    return download(f"{name}.csv", "text/csv; charset=utf-8", out.getvalue())


def download(file_name: str, media_type: str, text: str) -> Response[str]:
    headers: Json = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    return Response(200, media_type, text, headers)


def as_text(text: str) -> str:
    guarded = _FORMULA.sub(r"\1'", text)
    return f"'{guarded}" if _NOT_TEXT.fullmatch(guarded) else guarded
