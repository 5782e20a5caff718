"""examples/chat, with people who answer its questions at random."""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from random import Random
from threading import Event, Thread

import httpx
import pytest

from atua_engine.catalogue import GAMES
from bot import Bot
from live import follow
from tests.support import ROOT
from tests.support.client import eventually

PLAYERS = ["Ana", "Bo", "李雷"]


class Room:
    def __init__(self):
        self.rng, self.said, self.whispered = Random(0), [], defaultdict(list)

    def say(self, text):
        self.said.append(text)

    def whisper(self, person, text):
        self.whispered[person].append(text)

    def ask(self, person, question):
        if question.endswith("(yes or no)"):
            return "yes"
        if wanted := self.wanted and re.search(rf"^(\d+)\. {self.wanted}", question, re.MULTILINE):
            self.wanted = None
            return wanted[1]
        if bounds := re.search(r"\((\d+)-(\d+)\)$", question):
            return str(self.rng.randint(*map(int, bounds.groups())))
        return question.partition("such as: ")[2]


@pytest.mark.parametrize("game", GAMES)
def test_the_bot_plays_every_game_and_tells_each_person_their_own_feed(server, game):
    room = Room()
    bot = Bot(
        httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {server.key}"}), room
    )
    following = Thread(target=follow, args=(bot, server.key, stop := Event()), daemon=True)
    following.start()
    bot.hear("Host", f"new {game} {json.dumps(dict(GAMES[game].words.short_match))}")
    for person in PLAYERS:
        bot.hear(person, "join")

    def choose(person, command, label):
        room.wanted = label
        bot.hear(person, command)

    choose("Host", "desk", "Start")

    def briefing(person):
        return bot.call("GET", f"{bot.match}/briefing", person=person)

    for _ in range(300):
        if "close_round" not in briefing("")["can"]:
            break
        if GAMES[game].is_judged_by_host and bot.call("GET", bot.match)["round"] > 2:
            choose("Host", "desk", "Judge")
            room.whispered["Host"] = [
                w for w in room.whispered["Host"] if "nothing was done" not in w
            ]
        elif awaited := [person for person in PLAYERS if briefing(person)["awaited"]]:
            choose(awaited[0], "act", briefing(awaited[0])["actions"][0]["label"])
        else:
            choose("Host", "desk", "Close")
    last = bot.call("GET", f"{bot.match}/events?limit=200")["next_cursor"]
    eventually(lambda: bot.cursor == last)
    stop.set()
    following.join()

    def feed(person):
        page = bot.call("GET", f"{bot.match}/events?limit=200", person=person)
        assert not page["has_more"]
        return sorted(event["text"] for event in page["data"])

    assert bot.call("GET", bot.match)["status"] == "finished"
    for person in PLAYERS:
        assert sorted(room.said + room.whispered[person]) == feed(person)
    assert sorted(room.said + room.whispered["Host"]) == feed("")
    choose("Host", "desk", "Play again")
    assert "3 players in the lobby" in briefing("Ana")["headline"]
    bot.hear("Ana", "look")
    assert room.whispered["Ana"][-1].startswith(briefing("Ana")["headline"])


def test_the_bot_is_short_and_has_no_word_about_any_game():
    assert len((ROOT / "examples/chat/bot.py").read_text("utf-8").splitlines()) < 100
    source = "".join(file.read_text("utf-8") for file in ROOT.glob("examples/chat/*.py")).lower()
    assert not re.search("never|stone|charm|garnet|order|coin|announce|loner|sealed", source)


def test_the_terminal_speaks_for_everybody(server):
    typed = "Ana: new i-never\nAna: join\nBo: join\nBo: join\nBo: desk\nAna: desk\n1\nBo: look\n"
    variables = os.environ | {"ATUA_URL": server.url, "ATUA_API_KEY": server.key}
    command = [sys.executable, ROOT / "examples/chat/terminal.py"]
    output = subprocess.run(
        command, input=typed, env=variables, capture_output=True, text=True, timeout=60
    ).stdout
    assert "Bo has joined." in output and "(to Bo) Somebody here is already called Bo" in output
    assert "(to Bo) Round 1." in output
