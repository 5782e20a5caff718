"""`round.csv`: its columns, and what pasting it back does (S13 and S14)."""

import csv
import io

import pytest

from tests.support import SEALED

VALUES = {"points": {"start": 0, "public": True}, "hand": {"start": []}}
WITH_GARNETS = {"takes_garnets": True, "garnet_transfers": True, "wait_for_host": False}


def downloaded(match, query="", file="round.csv"):
    text = match.call("host", "GET", f"/{file}{query}").text
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def copied(rows):
    """A spreadsheet copies with tabs, and quotes only a cell that has a line break or a tab."""

    def cell(text):
        return '"{}"'.format(text.replace('"', '""')) if {"\n", "\t"} & set(text) else text

    headers = list(dict.fromkeys(header for row in rows for header in row))
    lines = [headers, *([row.get(header, "") for header in headers] for row in rows)]
    return "\n".join("\t".join(map(cell, line)) for line in lines)


def saved(rows):
    out = io.StringIO()
    writer = csv.DictWriter(out, list(dict.fromkeys(header for row in rows for header in row)))
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def paste(match, table, **options):
    return match.host_act("update", match.view()["round"], table=table, **options)


def values(match, name):
    return [own[name] for own in match.view()["state"]["values"].values()]


def asking(api, *fields, **settings):
    return api.sealed(settings={"questions": [{"text": "Well?", "fields": fields}], **settings})


@pytest.fixture
def market(api):
    return api.sealed(settings=WITH_GARNETS | {"values": VALUES | {"garnets": {"start": 10}}})


@pytest.mark.parametrize("as_text", [copied, saved])
def test_only_the_cells_that_the_host_changed_count(market, as_text):
    rows = downloaded(market)
    assert list(rows[0])[-1] == "stamp"
    market.act("p1", "transfer_garnets", 1, to="p2", amount=5).ok
    market.host_act("deal", 1, value="hand", cards=["A", "A", "A"]).ok
    rows[0]["points"], rows[2]["garnets"], rows[1]["garnets"] = "4", "7", "10.00"
    paste(market, as_text(rows[::-1])).ok
    assert values(market, "garnets") == [5, 15, 7] and values(market, "points") == [4, 0, 0]
    assert values(market, "hand") == [["A"]] * 3


def test_a_value_that_changed_on_both_sides_is_refused_by_name(market):
    rows = downloaded(market)
    market.act("p1", "transfer_garnets", 1, to="p2", amount=5).ok
    rows[0]["points"], rows[1]["garnets"] = "4", "12"
    refusal = paste(market, copied(rows))
    assert refusal.code == "unclear_table" and not refusal.json["columns"]
    assert "“garnets” for “Player 2”" in refusal.json["detail"] and "15" in refusal.json["detail"]
    assert values(market, "points") == [0, 0, 0]


def test_a_sheet_from_before_a_reopening_does_not_redo_what_was_undone(market):
    market.close(1)
    paste(market, "Name,points\nPlayer 1,3").ok
    rows = downloaded(market)
    market.reopen(1).ok
    paste(market, copied(rows)).ok
    assert values(market, "points") == [0, 0, 0]


def test_a_stamp_holds_when_the_host_names_the_columns(market):
    rows = [row | {"Won": "2"} for row in downloaded(market)]
    market.act("p1", "transfer_garnets", 1, to="p2", amount=5).ok
    guesses = paste(market, copied(rows)).json["columns"]
    paste(market, copied(rows), columns=guesses | {"points": "ignore", "Won": "points"}).ok
    assert values(market, "garnets") == [5, 15, 10] and values(market, "points") == [2, 2, 2]


def test_a_stamp_in_the_wrong_row_is_unclear_and_one_of_another_match_is_no_stamp(api, market):
    rows, next_week = downloaded(market), api.sealed(settings=WITH_GARNETS | {"values": VALUES})
    paste(next_week, copied(rows)).ok
    assert values(next_week, "garnets") == [10, 10, 10]
    rows[0]["stamp"] = rows[1]["stamp"]
    assert paste(market, copied(rows)).code == "unclear_table"


@pytest.mark.parametrize("as_text", [copied, saved])
@pytest.mark.parametrize(
    "hand", [["\N{EM DASH}"], ["'=1"], ['"Ace'], ["007", "1"], ["a;'=b", "'tis"], ["A  B"], ["(5)"]]
)
def test_an_unchanged_sheet_leaves_odd_cards_as_they_are(api, hand, as_text):
    match = api.sealed(settings={"values": {"stamp": {"start": hand}}})
    paste(match, as_text(downloaded(match))).ok
    assert values(match, "stamp") == [hand] * 3 and not match.events("host", "values_changed")


def test_a_seasons_standings_do_not_undo_a_later_gift(api):
    season = api.season()
    match = season.lobby(SEALED, settings={"takes_garnets": True}).started()
    match.host_act("judge", 1, winners=["p1"], garnets={"p1": 3}).ok
    rows = downloaded(match, file="export.csv")
    match.post("/settle").ok
    season.give("u1", "u2", 4).ok
    rows[2]["closing_garnets"] = "6"
    season.post("/table", {"table": copied(rows)}).ok
    assert season.garnets() == [4, 9, 6]


@pytest.mark.parametrize("as_text", [copied, saved])
@pytest.mark.parametrize(
    "texts",
    [
        ['"I start', "plain", 'I end"'],
        ['"', '"', '"'],
        ["x\np2\tPlayer 2\t\t\t\t99", "x\np3,Player 3,,,,99", "x\nPlayer 1\t99"],
        ['a\n"b', 'c\t"d', 'e"'],
    ],
)
def test_nothing_that_a_player_writes_changes_how_the_sheet_is_read(api, texts, as_text):
    match = api.sealed(settings={"values": VALUES})
    for player, text in zip(match.seats, texts, strict=True):
        match.act(player, "submit", 1, text=text).ok
    match.close(1)
    rows = downloaded(match)
    for number, row in enumerate(rows, start=1):
        row |= {"points": str(number), "Message": f"For {number} alone"}
    paste(match, as_text(rows)).ok
    assert values(match, "points") == [1, 2, 3]
    told = [[e["data"]["text"] for e in match.events(p, "host_told")] for p in match.seats]
    assert told == [["For 1 alone"], ["For 2 alone"], ["For 3 alone"]]


@pytest.mark.parametrize(
    "table",
    [
        'player_id\tname\ttext\tpoints\np1\tPlayer 1\t"a\t1\np2\tPlayer 2\tb"\t2',
        'points\tname\tMessage\n1\tPlayer 1\t"a\n2\tPlayer 2\tb"',
        'name\tMessage\thand\tpoints\nPlayer 1\t"a\tb"\t3',
    ],
)
def test_a_quoted_cell_that_runs_over_a_row_or_a_cell_is_unclear(api, table):
    assert "runs into another" in paste(api.sealed(settings={"values": VALUES}), table).text


def test_tables_are_read_as_spreadsheets_and_people_write_them(market):
    table = 'Name\tpoints\tMessage\nPlayer 1\t(5)\t"Hello" is the password\nPlayer 2\t3 Points\t"Hm'
    paste(market, table).ok
    assert values(market, "points") == [-5, 3, 0]
    told = [event["data"]["text"] for event in market.events("host", "host_told")]
    assert told == ['"Hello" is the password', '"Hm']
    wrong_unit = paste(market, "Name\tpoints\nPlayer 1\t5 garnets")
    assert wrong_unit.code == "unclear_table" and "column of “points”" in wrong_unit.json["detail"]


def test_each_pick_has_a_column(api):
    field = {"name": "picks", "kind": "choice", "options": ["a, b", "a", "b"], "count": [1, 2]}
    match = asking(api, field, values={"picks 2": {"start": 0}})
    match.act("p1", "submit", 1, answers={"picks": ["a, b"]}).ok
    match.act("p2", "submit", 1, answers={"picks": ["a", "b"]}).ok
    rows = downloaded(match)
    assert [(row["picks 1"], row["picks 2 (answer)"]) for row in rows] == [
        ("a, b", ""),
        ("a", "b"),
        ("", ""),
    ]
    assert "picks" not in rows[0] and paste(match, copied(rows)).ok


def test_fields_of_one_name_and_two_kinds_each_show_their_own_answer(api):
    questions = [
        {
            "text": "Who?",
            "of": ["p1", "p3"],
            "fields": [{"name": "it", "kind": "player", "default": "p2"}],
        },
        {"text": "What?", "fields": [{"name": "it", "kind": "text"}]},
    ]
    match = api.sealed(settings={"questions": questions})
    match.act("p1", "submit", 1, answers={"it": "p2"}).ok
    match.act("p2", "submit", 1, answers={"it": "p1"}).ok
    match.close(1)
    assert [row["it"] for row in downloaded(match)] == ["Player 2", "p1", "Player 2"]


def test_an_allocations_columns_stay_where_they_are_in_every_round(api):
    field = {"name": "go", "kind": "allocation", "options": ["10", "2", "1"], "total": 5}
    match = asking(api, field, wait_for_host=False)
    [form] = match.briefing("p1")["actions"]
    assert form["schema"]["properties"]["answers"]["properties"]["go"]["x-order"] == [
        "10",
        "2",
        "1",
    ]
    for round, shares in enumerate([{"1": 5}, {"2": 1, "10": 2}], start=1):
        match.act("p2", "submit", round, answers={"go": shares}).ok
        match.close(round)
    match.host_act("ask", 3, questions=[]).ok
    first, second = (downloaded(match, f"?round={round}") for round in (1, 2))
    assert list(first[0]) == list(second[0])
    assert [cell for header, cell in first[1].items() if header.startswith("go:")] == [
        "0",
        "0",
        "5",
    ]
    assert [cell for header, cell in second[1].items() if header.startswith("go:")] == [
        "2",
        "1",
        "0",
    ]


def test_a_sheet_can_be_corrected_and_pasted_again(api):
    match = api.sealed(settings={"values": VALUES, "wait_for_host": False})
    match.close(1)
    rows = downloaded(match)
    for row, points in zip(rows, ("7", "2"), strict=False):
        row["points"] = points
        paste(match, copied(rows)).ok
    assert values(match, "points") == [7, 2, 0]


def test_a_table_whose_amounts_were_taken_back_and_then_restored_counts_as_applied(api):
    match = api.sealed(settings={"values": VALUES})
    for points, add in ((5, True), (0, False), (5, False)):
        paste(match, f"Name\tpoints\nPlayer 1\t{points}", add=add).ok
    assert paste(match, "Name\tpoints\nPlayer 1\t5", add=True).code == "already_applied"
