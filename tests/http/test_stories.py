"""The whole story of a match as one player reads it. ATUA_WRITE_STORIES=1 writes them anew."""

import os
from pathlib import Path

from tests.support.client import OWN_BAD, attack, swap

STORIES = Path(__file__).with_name("stories")


class Reader:
    def __init__(self, match, who):
        self.match, self.who, self.cursor, self.read = match, who, "", []

    def catch_up(self):
        events, self.cursor = self.match.poll(self.who, self.cursor)
        self.read += [event["text"].replace("\n", "\n  ") for event in events]

    def look(self):
        self.catch_up()
        briefing = self.match.briefing(self.who)
        shown = [briefing["headline"]]
        for section in briefing["sections"]:
            shown += [section["title"], *(f"  {line}" for line in section["lines"])]
        shown += [f"[{action['label']}]" for action in briefing["actions"]]
        shown += [f"({line})" for line in briefing["unavailable"]]
        self.read += ["", *(f"    | {line}" for line in shown), ""]

    def is_refused(self, answer):
        self.catch_up()
        self.read.append(f"    ! {answer.json['detail']}")

    def compare(self, name):
        story = "\n".join(self.read).strip() + "\n"
        if os.environ.get("ATUA_WRITE_STORIES"):
            (STORIES / f"{name}.txt").write_text(story, "utf-8")
        assert story == (STORIES / f"{name}.txt").read_text("utf-8")


def roster(*names):
    return [{"name": name} for name in names]


def test_romancing_the_stone(api):
    settings = {"rounds": 3, "starting_garnets": 5, "garnet_transfers": True, "max_winners": 1}
    match = api.stone(roster("Ana", "Bo", "Cy"), settings=settings, name="Season 3")
    ana = Reader(match, "p1")
    ana.look()
    assert match.order("p1", 1, swap("p2"), attack("p3")).ok
    assert match.order("p2", 1, attack("p3")).ok and match.order("p3", 1, OWN_BAD).ok
    ana.look()
    api.clock.advance(days=1)
    ana.is_refused(match.order("p1", 1))
    ana.is_refused(match.order("p1", 2, swap("p3")))
    ana.look()
    assert match.act("p1", "transfer_garnets", 2, to="p3", amount=1).ok
    assert match.reopen(1, "Bo's orders were still in my inbox").ok
    match.close(1)
    assert match.act("p2", "transfer_garnets", 2, to="p1", amount=2).ok
    match.tokens["p3"] = match.post("/players/p3/substitute", {"name": "Dee"}).ok["token"]
    assert match.order("p2", 2, OWN_BAD).ok and match.order("p3", 2, OWN_BAD).ok
    api.clock.advance(hours=19)
    assert api.run_schedule() == []
    api.clock.advance(hours=5)
    assert match.order("host", 3, OWN_BAD, player="p1").ok
    assert match.order("p2", 3, OWN_BAD).ok and match.order("p3", 3, OWN_BAD).ok
    match.close(3)
    ana.look()
    assert match.post("/reveal").ok
    ana.catch_up()
    ana.compare("romancing-the-stone")


def test_i_never(api):
    settings = {"coins": 1, "rating": "adult", "drinks": "both", "order": "listed"}
    minute = {"type": "interval", "seconds": 60}
    match = api.lobby(
        "i-never", roster("Ana", "Bo", "Cy", "Dee"), settings=settings, schedule=minute
    )
    bo = Reader(match, "p2")
    bo.look()
    match.started()

    def play(statement, **answers):
        view = match.view()
        assert match.act(
            view["state"]["announcer"], "announce", view["round"], statement=statement
        ).ok
        for player, have in answers.items():
            assert match.act(player, "answer", view["round"], have=have).ok

    bo.is_refused(match.act("p2", "skip", 1))
    play("I never flew a kite", p2=True, p3=True)
    bo.look()
    api.clock.advance(minutes=1)
    play("Something rude")
    assert match.act("p3", "veto", 2).ok
    play("I never baked bread!", p1=False, p3=True, p4=False)
    assert match.act("p3", "skip", 4).ok and match.act("p4", "leave", None).ok
    for _ in range(3):
        api.clock.advance(minutes=1)
        assert match.view()
    bo.look()
    assert (
        match.call("host", "PATCH", "", {"schedule": {"type": "manual"}}).ok
        and match.post("/resume").ok
    )
    assert match.call("host", "PATCH", "/players/p3", {"name": "Cyrus"}).ok
    while (view := match.view())["status"] == "active":
        others = (
            p
            for p in ("p1", "p2", "p3")
            if p not in (view["state"]["announcer"], *view["state"]["out"])
        )
        play(f"I never did thing {view['round']}", **{p: p != "p2" for p in others})
    bo.look()
    bo.compare("i-never")
