"""/play in Chromium, each player in a browser context of their own, at the size of a phone."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.client import eventually

pytestmark = pytest.mark.web

MARKUP = "<img src=x onerror=alert(1)>"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def shown(page, text):
    expect(page.get_by_role("main").get_by_text(text).first).to_be_visible()


def host_a_match(phones, game, settings):
    host = phones.open(phones.play_link)
    host.get_by_role("radio", name=game).check()
    phones.look(host, "home")
    host.get_by_text("Settings").click()
    for label, value in settings.items():
        control = host.get_by_label(label)
        if value is True:
            control.check()
        elif isinstance(value, int):
            control.fill(str(value))
        else:
            control.select_option(value)
    phones.look(host, "settings")
    press(host, "Create the match")
    return host, host.get_by_role("textbox", name="Join link").input_value()


def join(phones, link, name, **options):
    guest = phones.open(link, **options)
    guest.get_by_label("Your name").fill(name)
    phones.look(guest, "join")
    guest.keyboard.press("Enter")
    shown(guest, "Waiting for the host to start")
    return guest


def announce(page, statement):
    page.get_by_label("Something that you have never done").fill(statement)
    page.keyboard.press("Enter")


def test_i_never_is_played_to_the_end_on_three_phones(phones):
    ana, link = host_a_match(phones, "I Never", {"Coins each": 2, "Who starts": "listed"})
    assert not ana.evaluate("() => isSecureContext")
    ana.get_by_label("Your name").fill("Ana")
    press(ana, "Play too")
    shown(ana, "1 player")
    bo, cy = join(phones, link, "Bo"), join(phones, link, "Cy", color_scheme="dark")
    shown(ana, "3 players")
    assert ana.get_by_alt_text("QR code").evaluate("image => image.naturalWidth") > 0
    phones.look(ana, "lobby-host")
    phones.look(cy, "lobby-guest")
    press(ana, "Start with 3 players")

    announce(ana, MARKUP)
    shown(bo, MARKUP)
    assert bo.locator("main img").count() == 0
    press(bo, "Veto")
    shown(ana, "was vetoed")
    phones.look(ana, "never-announce")

    pages, moves, round = {"Ana": ana, "Bo": bo, "Cy": cy}, {"Bo": 0, "Cy": 0}, 2
    while len(pages) > 1:
        for announcer in list(pages):
            if announcer not in pages or len(pages) == 1:
                continue
            for page in pages.values():
                expect(page.get_by_text(f"Round {round}", exact=True)).to_be_visible()
            announce(pages[announcer], "I never slept under the stars")
            for name in [name for name in pages if name != announcer]:
                press(pages[name], "Never" if name == "Ana" else "I have")
                if (round, name) == (8, "Bo"):
                    shown(bo, "Only you can see your answer")
                    expect(cy.get_by_role("button", name="I have")).to_be_visible()
                    phones.look(bo, "never-answer")
                    phones.look(cy, "never-answer-dark")
                if name in moves:
                    moves[name] += 1
            pages = {name: page for name, page in pages.items() if moves.get(name) != 10}
            round += 1
    for page in (ana, bo, cy):
        expect(page.get_by_role("heading", name=re.compile("Ana.* won"))).to_be_visible()
    phones.look(ana, "never-result")


def test_a_day_of_romancing_the_stone_with_a_host_and_players(phones):
    settings = {"Days": 1, "Garnets to start": 5, "first day": "listed", "give garnets": True}
    host, link = host_a_match(phones, "Romancing the Stone", settings)
    ana, bo, _ = (join(phones, link, name) for name in ("Ana", "Bo", MARKUP))
    press(host, "Start with 3 players")

    expect(ana.get_by_role("timer")).to_contain_text("min left")
    ana.get_by_role("combobox", name="Order", exact=True).select_option("destroy_rival")
    press(ana, "Add an order for 4 garnets")
    expect(ana.get_by_role("button", name="Add an order")).to_be_hidden()
    phones.look(ana, "stone-orders")
    press(ana, "Hand in")
    shown(ana, "Your orders are in")

    bo.get_by_text("Give garnets away").click()
    bo.get_by_label("How many").fill("2")
    press(bo, "Give")
    shown(ana, "gave you 2 garnets")
    phones.look(ana, "stone-waiting")

    host.get_by_text("Help a player").click()
    host.get_by_role("combobox", name="Player").select_option("p2")
    press(host, "Act for them")
    press(host, "Hand in")
    shown(bo, "entered on your behalf")
    host.get_by_role("link", name="Back to the desk").click()
    shown(host, re.compile("Waiting for .<img"))
    press(host, "Preview the day")
    shown(host, re.compile("Ana. destroys one of .Bo.'s desirable"))
    phones.look(host, "stone-desk")

    press(host, "Close day 1")
    host.get_by_text("Reopen day 1").click()
    host.get_by_label("Why?").fill("One order was late")
    press(host, "Reopen it")
    shown(bo, "One order was late")
    press(host, "Close day 1")
    expect(bo.get_by_role("heading", name=re.compile("Ana.* won"))).to_be_visible()
    expect(bo.get_by_text("Everybody's secrets")).to_be_hidden()
    press(host, "Reveal the secrets")
    shown(bo, "Everybody's secrets")
    phones.look(bo, "stone-result")
    with host.expect_download() as download:
        press(host, "Standings (CSV)")
    assert download.value.path().read_text("utf-8").startswith("\ufeffplayer_id")
    phones.look(host, "stone-result-host")


def lose_answers(page, pattern):
    """The server gets the request, and the page never hears of it."""
    lost = []

    def swallow(route):
        lost.append(route.fetch(url=route.request.url.replace("atua.test", "127.0.0.1")).status)
        route.abort()

    page.route(pattern, swallow)
    return lost


def test_a_reload_or_a_lost_network_loses_neither_the_seat_nor_an_action(phones, server):
    match = server.lobby("i-never", 2, settings={"order": "listed"})
    page = phones.open(f"{phones.play_link.partition('#')[0]}#join={match.code}")
    lost = lose_answers(page, "**/join")
    page.get_by_label("Your name").fill("Cy")
    press(page, "Join")
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    page.unroute("**/join")
    page.reload()
    shown(page, re.compile("You are .Cy"))
    assert lost[0] == 201 and len(match.started().view()["players"]) == 3

    assert match.act("p1", "announce", 1, statement="flown").ok
    shown(page, "flown")
    page.context.set_offline(True)
    press(page, "I have")
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    phones.look(page, "offline")
    seat = page.url
    page.goto("about:blank")
    assert match.view()["waiting_for"] == ["p2", "p3"]
    page.context.set_offline(False)
    page.goto(seat)
    eventually(lambda: page.wait_for_timeout(50) or match.view()["waiting_for"] == ["p2"])
    expect(page.get_by_role("button", name="I have")).to_have_attribute("aria-pressed", "true")
    # Chromium itself reports each request that this test made fail.
    phones.errors[:] = [error for error in phones.errors if "net::ERR_" not in error]


def test_a_new_link_moves_a_seat_and_a_refusal_is_shown(phones):
    host, link = host_a_match(phones, "I Never", {})
    bo, _ = join(phones, link, "Bo"), join(phones, link, "Cy")
    twin = phones.open(link)
    twin.get_by_label("Your name").fill("bo")
    press(twin, "Join")
    expect(twin.get_by_role("alert")).to_contain_text("already called Bo")
    phones.look(twin, "refusal")

    press(host, "Start with 2 players")
    host.get_by_text("Help a player").click()
    press(host, "New link")
    new_link = host.get_by_role("textbox", name="Send this to").input_value()
    phones.look(host, "new-link")
    twin.goto(new_link)
    shown(twin, re.compile("You are .Bo"))
    assert "atua_" not in twin.url
    shown(bo, "no longer works")
    phones.look(bo, "seat-lost")
    phones.errors[:] = [error for error in phones.errors if not re.search("40[19]", error)]


def test_the_docs_render(phones):
    page = phones.open(phones.play_link.partition("/play")[0] + "/docs")
    page.get_by_text("Take an action").click()
    expect(page.get_by_text("Try it out")).to_be_visible()


def test_try_it_out_calls_the_api_behind_a_proxy_at_a_sub_path(phones, server):
    origin = phones.play_link.partition("/play")[0]
    page = phones.open("about:blank")

    def proxy(route):
        route.fulfill(
            response=route.fetch(url=route.request.url.replace(f"{origin}/atua", server.url))
        )

    page.route(f"{origin}/atua/**", proxy)
    page.goto(f"{origin}/atua/docs")
    page.get_by_text("Check that the service answers").click()
    press(page, "Try it out")
    with page.expect_response(f"{origin}/atua/health") as health:
        press(page, "Execute")
    assert health.value.json() == {"status": "ok"}


def test_a_page_outlasts_the_wrong_store_and_follows_a_restored_one(phones, server, tmp_path):
    match = server.stone()
    server.kill()
    shutil.copytree(server.data, tmp_path / "backup")
    server.start()
    match.close(1)
    link = f"{phones.play_link.partition('#')[0]}#match={match.id}&token={match.tokens['p1']}"
    page = phones.open(link)
    match.close(2)
    shown(page, "Day 3")

    def restart_on(folder):
        server.kill()
        shutil.rmtree(server.data)
        if folder:
            shutil.copytree(folder, server.data)
        server.start()

    restart_on(None)
    shown(page, "cannot get into this match")
    restart_on(tmp_path / "backup")
    press(page, "Try again")
    shown(page, "Day 1")
    match.close(1)
    shown(page, "Day 2")
    phones.errors[:] = [e for e in phones.errors if not re.search("net::ERR_|401|422", e)]


def test_the_desk_keeps_the_hosts_typing_and_focus_stays_on_the_right_player(phones, server):
    match = server.lobby("i-never", 2)
    link = f"{phones.play_link.partition('#')[0]}#match={match.id}&token={match.tokens['host']}"
    host = phones.open(link)
    host.get_by_role("button", name="Remove Player 2").focus()
    assert match.post("/players", {"name": "Cy"}).ok
    shown(host, "3 players")
    expect(host.get_by_role("button", name="Remove Player 2")).to_be_focused()

    press(host, "Start with 3 players")
    host.get_by_text("Help a player").click()
    host.get_by_role("combobox", name="Player").select_option("p3")
    host.get_by_label("The substitute's name").fill("Dee")
    match.close(1)
    shown(host, "Round 2")
    press(host, "Substitute")
    expect(host.get_by_role("textbox", name=re.compile("Send this to .Dee"))).to_be_visible()
    assert match.view()["players"][2]["name"] == "Dee"
