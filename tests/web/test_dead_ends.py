"""People who lose links, go offline, use two devices and come late."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import NEVER, SEALED
from tests.support.client import eventually
from tests.support.phones import agree, button, choose, confirmed, join, open_fold, press, shown

pytestmark = pytest.mark.web

DOOR = {"name": "door", "label": "Door", "kind": "choice", "options": ["Red", "Blue"]}
DOORS = {"questions": [{"text": "Which door?", "fields": [DOOR]}]}
POINTS = {"values": {"points": {"start": 0, "public": True}}}


def form(page, label):
    return page.locator("details", has=page.locator("summary", has_text=label)).last


def door_of(match):
    return (match.view("p1")["state"].get("your_answer") or {}).get("answers", {}).get("door")


def test_during_play_the_desk_has_the_way_back_in_and_a_claim_can_be_withdrawn(phones, server):
    match = server.stone(blind_host=True)
    host = phones.seat(match, "host")
    open_fold(host, "Somebody has lost their link")
    expect(button(host, "New join code")).to_be_visible()
    phones.look(host, "way-back")
    lost = phones.open(host.get_by_label("Join link").input_value())
    lost.get_by_label("The name that you play under").fill("Player 1")
    press(lost, "That's me")
    shown(lost, "The host can approve from")
    shown(host, "asks for Player 1's seat")
    phones.look(lost, "claim-waiting")
    press(lost, "Never mind")
    expect(host.get_by_role("heading", name="asks for Player 1's seat")).to_have_count(0)


def test_each_roles_credential_is_kept_apart(phones, server):
    match = server.stone(blind_host=True, hosts=[{"name": "Kim"}])
    page = phones.open(phones.link(match, "host", "p1"))
    shown(page, "Host's desk")
    desk = page.url
    page.goto(phones.link(match, "h1"))
    expect(page.locator(".chips")).to_contain_text("Kim")
    match.post("/players/p1/token", who="key").ok
    match.call("key", "DELETE", "/hosts/h1").ok
    page.goto(desk)
    shown(page, "Host's desk")


def test_an_edit_that_is_not_sent_shows_at_the_top_and_wherever_one_scrolls(phones, server):
    match = server.sealed(settings=DOORS | {"rules": "A long rule.\n" * 60})
    page = phones.seat(match, "p1")
    page.evaluate("scrollTo(0, 99999)")
    press(page, "Your move")
    choose(page, "Door", "Red")
    press(page, "Hand in")
    shown(page, "Your answer is in.")
    page.locator("summary").filter(has_text=re.compile("Hand in|Replace|Change")).first.click()
    choose(page, "Door", "Blue")
    expect(page.locator(".headline")).to_contain_text("that change is not sent")
    page.evaluate("scrollTo(0, 99999)")
    expect(button(page, "Your change is not sent")).to_be_in_viewport()
    phones.look(page, "unsent")


def test_what_a_phone_queued_offline_never_replaces_a_laptops_newer_answer(phones, server):
    match = server.sealed(settings=DOORS)
    phone = phones.seat(match, "p1")
    phone.context.set_offline(True)
    choose(phone, "Door", "Red")
    press(phone, "Hand in")
    shown(phone, "for as long as this page is open")
    phone.wait_for_timeout(5000)
    match.act("p1", "submit", 1, answers={"door": "Blue"}).ok
    phone.context.set_offline(False)
    shown(phone, "something newer from another device")
    assert door_of(match) == "Blue"


def test_an_answer_shows_as_in_though_the_socket_has_gone_dead(phones, server):
    match, is_dead = server.sealed(settings=DOORS), []

    def dying(socket):
        socket.connect_to_server().on_message(lambda said: is_dead or socket.send(said))

    page = phones.seat(match, "p1", lambda page: page.route_web_socket(re.compile(""), dying))
    expect(page.locator("#connection")).to_have_text("Live")
    is_dead.append(True)
    choose(page, "Door", "Red")
    press(page, "Hand in")
    expect(page.locator(".headline")).to_contain_text("Your answer is in.", timeout=10_000)


def test_a_practice_says_when_the_real_match_begins_and_outlives_a_lost_seat(phones, server):
    match = server.lobby(NEVER, 2)
    page = phones.open(f"{phones.page_link}#join={match.code}")
    join(page, "Zoe")
    press(page, "Practise while you wait")
    shown(page, "Practice: ")
    match.started()
    page.get_by_role("link", name="Your real match is on").click()
    expect(page.locator(".chips")).to_contain_text("Zoe")
    match.call("key", "DELETE", "/players/p3").ok
    page.goto(phones.page_link)
    page.get_by_role("button", name="Practise I Never").click()
    shown(page, "Practice: ")


def test_a_late_guest_gets_a_seat_as_soon_as_the_host_allows_it(phones, server):
    match = server.never()
    late = phones.open(f"{phones.page_link}#join={match.code}")
    shown(late, "ask the host to let you in")
    phones.look(late, "late")
    press(phones.seat(match, "host"), "Let latecomers join")
    join(late, "Zoe")
    expect(late.locator(".chips")).to_contain_text("Zoe")


def test_a_player_who_left_is_offered_no_rematch_that_would_refuse_them(phones, server):
    match = server.never(4)
    match.act("p4", "leave", None).ok
    match.post("/finish").ok
    match.post("/rematch").ok
    page = phones.seat(match, "p4")
    shown(page, "in which you have no seat")
    expect(button(page, "Go to the rematch")).to_have_count(0)


def test_a_member_who_went_out_is_no_longer_ticked(phones, server):
    season = server.season(4)
    host = phones.seat(season, "host")
    open_fold(host, "New match of I Never")
    making = form(host, "New match of I Never")
    for name in ("Member 1", "Member 2", "Member 3"):
        making.get_by_label(name).check()
    season.post("/members/u3/eliminate", {}).ok
    expect(making.get_by_label("Member 3")).to_have_count(0)
    press(host, "New match of I Never")
    [made] = eventually(lambda: season.view()["matches"])
    assert sorted(made["seats"].values()) == ["u1", "u2"]


def test_an_announcement_stays_in_sight_in_the_seasons_matches_until_it_is_read(phones, server):
    season = server.season()
    match = season.stone()
    page = phones.open(f"{phones.link(season, 'u1')}&in={match.id}")
    season.post("/announcements", {"text": "The vote is on Friday."}).ok
    expect(page.get_by_text("The vote is on Friday.")).to_be_in_viewport()
    phones.look(page, "announcement")
    press(page, "I have read this")
    expect(page.get_by_text("The vote is on Friday.")).to_have_count(0)


def test_a_verdict_is_confirmed_in_words(phones, server):
    host = phones.seat(server.sealed(), "host")
    open_fold(host, "Judge")
    for title, name in (("Winners", "Player 1"), ("Losers", "Player 2")):
        host.get_by_role("group", name=title).get_by_label(name).check()
    press(host, "Judge")
    lines = host.get_by_role("dialog").locator("p")
    expect(lines).to_have_text(["Winners: Player 1", "Losers: Player 2"])


@pytest.mark.parametrize("in_a_season", [False, True])
def test_a_table_survives_its_dialogs_and_goes_once_it_is_applied(phones, server, in_a_season):
    stream = server.season(20) if in_a_season else server.sealed(20, settings=POINTS)
    noun, value = ("Member", "garnets") if in_a_season else ("Player", "points")
    host = phones.seat(stream, "host")
    open_fold(host, "Paste a table")
    box = form(host, "Paste a table").locator("textarea")
    table = "Name, Foo, Bar\n" + "\n".join(f"{noun} {n}, 7, 8" for n in range(1, 21))
    box.fill(table)
    press(host, "Paste a table")
    expect(host.get_by_role("dialog")).to_contain_text(value)
    agree(host, "Back")
    expect(box).to_have_value(table)
    box.fill(f"Name, {value}\n" + "\n".join(f"{noun} {n}, 7" for n in range(1, 21)))
    press(host, "Paste a table")
    expect(host.get_by_role("dialog").get_by_role("heading")).to_be_in_viewport()
    agree(host, "Paste a table")
    expect(box).to_have_value("")


def test_start_warns_of_what_is_not_sent_and_a_recipe_drops_old_drafts(phones, server):
    host = phones.seat(server.lobby(SEALED, 2), "host")
    open_fold(host, "Change the settings")
    rules = host.get_by_label("The rules of your game")
    rules.fill("Half written")
    press(host, "Start with 2 players")
    shown(host.get_by_role("dialog"), "You have not sent “Change the settings”")
    agree(host, "Back")
    open_fold(host, "Use a recipe")
    choose(host, "Recipe", "Duel")
    confirmed(host, "Use a recipe")
    expect(rules).to_have_value(re.compile("Share out your soldiers"))


def test_a_refusal_uses_the_forms_own_words(phones, server):
    host = phones.seat(server.lobby(SEALED, 2), "host")
    open_fold(host, "Change the settings")
    host.get_by_label("Players can give garnets away").check()
    press(host, "Change the settings")
    expect(host.locator(".problem")).to_contain_text("needs “Players bring their garnets in”")


def test_the_first_close_counts_the_days_and_your_time_follows_a_clock_change(phones, server):
    page = phones.open(phones.play_link, timezone_id="America/New_York")
    open_fold(page, "Host Sealed Orders")
    with page.expect_request(re.compile("first-deadline.*every_days=3")):
        form(page, "Host Sealed Orders").get_by_label("Days that a round lasts").fill("3")
    said = page.evaluate("""async () => {
        const { dailyTime } = await import(atuaPage.addressOf("forms/pace.js"));
        const schedule = { type: "daily", at: "20:00", time_zone: "Europe/Paris" };
        return dailyTime(schedule, Date.parse("2027-03-13T22:00:00Z"));
    }""")
    assert "15:00 your time" in said  # New York moves its clocks that night, and Paris does not.


def test_a_right_to_left_name_turns_no_line_round(phones, server):
    match = server.never([{"name": "דנה"}, {"name": "Bo"}])
    page = phones.seat(match, "p2")
    shown(page, "דנה")
    turned = "(all) => all.filter((each) => getComputedStyle(each).direction === 'rtl').length"
    assert page.locator("p").evaluate_all(turned) == 0


def test_the_home_screens_icon_is_a_png_and_its_manifest_waits_for_a_seat(phones, server):
    page = phones.open(phones.page_link)
    shown(page, "Join a match")
    expect(page.locator("link[rel=manifest]")).to_have_count(0)
    width = page.evaluate("""async () => {
        const icon = new Image();
        icon.src = document.querySelector("link[rel=apple-touch-icon]").href;
        await icon.decode();
        return icon.naturalWidth;
    }""")
    assert width == 512


def test_a_fault_is_shown_at_its_own_field_and_not_at_one_whose_name_begins_alike(phones):
    page = phones.open(phones.play_link)
    is_shown = page.evaluate("""async () => {
        const { fieldset } = await import(atuaPage.addressOf("forms/widgets.js"));
        return ["/answers/shot", "/answers/shot/1", "/answers/shots"].map((pointer) => {
            const binding = { pointer: "/answers/shot", fault: { pointer, message: "No." } };
            return JSON.stringify(fieldset({ title: "Shot" }, binding, [])).includes("No.");
        });
    }""")
    assert is_shown == [True, True, False]
