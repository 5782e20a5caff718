"""A season in a browser."""

import pytest
from playwright.sync_api import expect

from tests.support.phones import agree, choose, confirmed, join, news, open_fold, press, shown

pytestmark = pytest.mark.web

ROSTERS = [
    'Season 3\n\nName\tGarnets\n"Ana\nLee"\t1200\nO\'Neil\n李雷\t3\nTotal\t1203',
    "Ana Lee\t1200\nO'Neil\t\n李雷\t3",
    "\ufeffName\tGarnets\r\n Ana Lee \t1,200\r\nO'Neil\r\n\r\n李雷\t３\r\n\t\r\n",
    'garnets,Player,Notes\n"1,200","Ana Lee","likes ""tea"", a lot"\n,O\'Neil,\n3.0,李雷,4',
    "#;Member;E-mail;Balance\n1;Ana Lee;a@b.example;1.200\n2;O'Neil;;\n3;李雷;;3,00",
    "1\tAna Lee\t1\u00a0200\n2\tO'Neil\n3\t\u200b李雷\t3 garnets",
]


def test_a_roster_is_read_the_same_however_it_was_pasted(phones):
    page = phones.open(phones.page_link)

    def read(pasted):
        module = "(await import(atuaPage.addressOf('roster.js')))"
        script = f"async (text) => {module}.readRoster(text, ['bo'])"
        return [
            (row["name"], row["garnets"], row["fault"], row["isIn"])
            for row in page.evaluate(script, pasted)
        ]

    for pasted in ROSTERS:
        assert [row[:3] for row in read(pasted)] == [
            ("Ana Lee", 1200, None),
            ("O'Neil", None, None),
            ("李雷", 3, None),
        ], pasted
    assert read("Bo\n007") == [("Bo", None, None, True), ("007", None, None, False)]
    for listed in ("Di, Ed, Flo", "1. Di\n2) Ed\n- Flo"):
        assert [row[0] for row in read(listed)] == ["Di", "Ed", "Flo"]
    assert all(row[2] for row in read("Ana\t1\nana\t2\nBo\t2.5\nCy\t-1\n\t4")[1:])


def test_a_host_runs_a_season_and_a_member_and_a_spectator_follow_it(phones):
    host = phones.open(phones.play_link)
    open_fold(host, "Host a season")
    host.get_by_label("Name of the season").fill("Season 3")
    press(host, "Create the season")
    open_fold(host, "Paste a roster")
    host.get_by_label("Names, with").fill("Name\tGarnets\nAna\t6\nBo\t1,000")
    expect(host.get_by_role("group", name="How it was read")).to_contain_text("Bo1,000New")
    phones.look(host, "season-roster")
    press(host, "Add 2 members")
    ana = phones.open(host.get_by_label("Ana", exact=True).input_value())
    confirmed(host, "Done")
    open_fold(host, "Invite by code")
    cy = phones.open(host.get_by_label("Join link").input_value())
    join(cy, "Cy")
    shown(cy, "You hold 0 garnets.")

    open_fold(ana, "Give garnets")
    choose(ana, "To", "Cy")
    ana.get_by_label("How many").fill("2")
    press(ana, "Give garnets")
    expect(ana.get_by_role("dialog")).to_contain_text("To: CyHow many: 2")
    agree(ana, "Give garnets")
    expect(news(cy)).to_contain_text("A gift from Ana")
    open_fold(host, "Give or take")
    choose(host, "Member", "Ana")
    host.get_by_label("What", exact=True).fill("Token of life")
    host.get_by_label("How many").fill("1")
    host.get_by_label("Why", exact=True).fill("Won week 1")
    confirmed(host, "Give or take")
    shown(ana, "You hold 4 garnets and 1 “token of life”.")

    open_fold(host, "New match of Romancing")
    press(host, "New match of Romancing the Stone")
    press(host, "Start with 3 players")
    shown(ana, "Your orders are awaited.")
    open_fold(ana, "Ledger")
    phones.look(ana, "season-member")
    ana.get_by_role("link", name="Romancing the Stone").click()
    choose(ana, "Order", "Destroy one of my charms")
    press(ana, "Hand in")
    shown(ana, "You have 4 garnets.")
    shown(ana, "Your orders are in.")
    confirmed(host, "Close day 1")
    open_fold(host, "End or delete")
    confirmed(host, "End the match now")
    ana.get_by_role("link", name="The season").click()
    shown(ana, "You hold 7 garnets")

    host.get_by_role("link", name="The season").click()
    open_fold(host, "Members")
    press(host, "Bo")
    open_fold(host, "Eliminate")
    choose(host, "Who gets their garnets, if anybody", "Cy")
    confirmed(host, "Eliminate")
    shown(cy, "You hold 1,002 garnets.")
    phones.look(host, "season-host")
    open_fold(host, "Spectators")
    press(host, "Spectator link")
    watcher = phones.open(host.get_by_role("dialog").get_by_label("Link", exact=True).input_value())
    shown(watcher, "2 of 3 members still in.")
    shown(watcher, "won by Ana")
    expect(watcher.locator("main")).not_to_contain_text("1,002")
    phones.look(watcher, "season-spectator")


def test_a_member_who_is_added_across_a_reload_keeps_their_link(phones, server):
    season = server.season(2)
    host = phones.seat(season, "host")
    host.route("**/members", lambda route: route.abort())
    open_fold(host, "Paste a roster")
    host.get_by_label("Names, with").fill("Di,4\nEd,2")
    press(host, "Add 2 members")
    shown(host, "Not sent yet. It will go by itself.")
    host.unroute_all(behavior="wait")
    host.reload()
    link = host.get_by_role("textbox", name="Di", exact=True).input_value()
    open_fold(host, "Paste a roster")
    press(host, "Add 1 member")
    expect(host.get_by_role("textbox", name="Ed", exact=True)).to_be_visible()
    shown(phones.open(link), "You hold 4 garnets.")
    assert season.garnets() == [5, 5, 4, 2]
