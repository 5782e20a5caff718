"""Whole games: in practice, by keyboard, in WebKit, and one that the page has never met."""

import os
import signal
import subprocess
import sys
from contextlib import closing, suppress

import httpx
import pytest
from playwright.sync_api import expect

from tests.support import NEVER, ROOT
from tests.support.client import eventually
from tests.support.phones import (
    Phones,
    button,
    choose,
    news,
    press,
    shown,
)
from tests.support.server import Server, free_port

pytestmark = pytest.mark.web


def test_one_tap_starts_practice_and_the_bots_play_their_part(phones):
    page = phones.open(phones.play_link)
    press(page, "Practise Romancing the Stone")
    shown(page, "Day 1 of 2.")
    press(page, "How to play Romancing the Stone")
    shown(page, "You hold desirable charms")
    phones.look(page, "how-to-play")
    press(page, "Back")
    for day in (1, 2):
        shown(page, f"Day {day} of 2. Your orders are awaited.")
        choose(page, "Order", "Destroy one of my charms")
        press(page, "Hand in")
    shown(page, "The last day has closed")

    page.get_by_role("link", name="Atua").click()
    press(page, "Practise I Never")
    button(page, "Skip my turn").or_(button(page, "Never")).click()
    shown(page, "Round 2.")


def test_a_whole_game_by_keyboard_alone(phones, server):
    match = server.lobby(NEVER, 1, settings={"coins": 1, "order": "listed"})
    page = phones.open(phones.page_link)

    def reach(target):
        target.click(trial=True)  # Only waits until it can be used.
        for _ in range(40):
            if target.evaluate("element => element === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail("Tab never gets there")

    def enter(label, text):
        reach(page.get_by_label(label))
        page.wait_for_timeout(600)
        page.keyboard.type(f"{text}\n")

    enter("Join code or link", match.code)
    enter("Your name", "Ana")
    shown(page, "2 players")
    match.started()
    for round in range(1, 10):
        if round % 2:
            assert match.act("p1", "announce", round, statement="I never ran").ok
            reach(button(page, "I have"))
            page.keyboard.press("Space")
        else:
            enter("Something that", "I never swam")
            shown(page, "Ana says")
            assert match.act("p1", "answer", round, have=False).ok
        shown(page, f"Round {round + 1}." if round < 9 else "Player 1 wins.")
    phones.look(page, "result")


def test_a_game_without_a_board_is_played_from_its_briefing(browser, tmp_path):
    script = (
        "from atua_loner import Loner; from atua_engine.catalogue import GAMES;"
        " from atua_api.cli import main\nwith GAMES.including(Loner()): main()"
    )
    variables = os.environ | {"PYTHONPATH": str(ROOT / "examples/loner")}
    with (
        Server(tmp_path / "data", command=[sys.executable, "-c", script], env=variables) as server,
        closing(Phones(browser, server.play_link)) as phones,
    ):
        page = phones.open(phones.play_link)
        press(page, "Practise Loner")
        page.get_by_role("spinbutton").fill("3")
        phones.look(page, "no-board")
        page.locator(".turn button").click()
        expect(news(page)).to_contain_text("closed")


@pytest.fixture
def webkit():
    """Gives a function that runs a script in the page, by plain WebDriver."""
    port = free_port()
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    process = subprocess.Popen(command, process_group=0, stderr=subprocess.DEVNULL)
    driver = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False)

    def is_up():
        with suppress(httpx.TransportError):
            return driver.get("/status").is_success

    try:
        eventually(is_up, 60)
        session = driver.post("/session", json={"capabilities": {}}).json()["value"]["sessionId"]
        yield lambda path, **body: driver.post(f"/session/{session}/{path}", json=body).json()[
            "value"
        ]
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def test_a_game_in_webkit(server, webkit):
    def find(path):
        found = eventually(lambda: webkit("elements", using="xpath", value=path), 60)
        return f"element/{next(iter(found[0].values()))}"

    def tap(label):
        assert webkit(find(f"//button[.='{label}'][not(@aria-disabled)]") + "/click") is None

    match = server.never(2, settings={"coins": 1})
    webkit("url", url=f"{server.url}/play#match={match.id}&token={match.tokens['p2']}")
    find("//*[@id='connection'][.='Live']")
    for round in range(1, 10):
        if round % 2:
            assert match.act("p1", "announce", round, statement="I never ran").ok
            tap("I have")
        else:
            webkit(find("//section//input") + "/value", text="I never swam")
            tap("Announce")
            find("//p[contains(., 'Player 2 says: “I never swam')]")
            assert match.act("p1", "answer", round, have=False).ok
    find("//p[contains(., 'Player 1 wins.')]")
