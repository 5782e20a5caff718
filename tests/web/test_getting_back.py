"""Lost links, cleared browsers, rematches and practice."""

import pytest
from playwright.sync_api import expect

from tests.support import NEVER, STONE
from tests.support.client import Hosted
from tests.support.phones import (
    agree,
    button,
    choose,
    confirmed,
    create,
    join,
    open_fold,
    press,
    shown,
)

pytestmark = pytest.mark.web


def join_link(phones, match):
    return f"{phones.page_link}#join={match.code}"


def claim(page, name):
    page.get_by_label("The name that you play under").fill(name)
    press(page, "That's me")
    return page.locator(".code").inner_text()


@pytest.mark.parametrize("started", [False, True])
def test_a_player_who_lost_their_link_claims_their_seat(phones, server, started):
    match = server.lobby(NEVER, 3)
    if started:
        match.started()
    host, page = phones.seat(match, "host"), phones.open(join_link(phones, match))
    shown(page, "Lost your link?")
    phones.look(page, f"claiming-{started}")
    digits = claim(page, "player 2")
    page.reload()
    shown(host, f"Their digits are {digits}.")
    phones.look(host, f"claim-{started}")
    confirmed(host, "Approve")
    expect(page.locator(".chips")).to_contain_text("Player 2")


def test_a_claim_that_is_approved_and_then_refused_while_offline_is_refused(phones, server):
    match = server.never()
    host, page = phones.seat(match, "host"), phones.open(join_link(phones, match))
    shown(host, f"Their digits are {claim(page, 'Player 2')}.")
    host.context.set_offline(True)
    confirmed(host, "Approve")
    press(host, "Refuse")
    host.context.set_offline(False)
    shown(page, "Your claim was refused")


def test_the_seat_refuses_a_claim_that_a_blind_host_cannot_yet_approve(phones, server):
    match = server.stone(blind_host=True)
    host, owner = phones.seat(match, "host"), phones.seat(match, "p1")
    thief = phones.open(join_link(phones, match))
    claim(thief, "Player 1")
    shown(host, "first gets time to refuse")
    expect(button(host, "Approve")).to_have_count(0)
    shown(owner, "Somebody asks for your seat")
    press(owner, "Refuse")
    shown(thief, "Your claim was refused")


def test_whoever_creates_or_joins_is_asked_to_keep_the_link_and_told_the_ways_back(phones):
    host = phones.open(phones.play_link)
    guest = phones.open(create(host, "I Never"))
    join(guest, "Bo")
    shown(host, "atua link")
    kept = guest.get_by_label("Your private link").input_value()
    press(guest, "I have kept it")
    expect(guest.get_by_text("Keep your link")).to_have_count(0)
    bookmark = phones.open(guest.url)
    shown(bookmark, "That's me")
    shown(bookmark, "co-host")
    expect(phones.open(kept).locator(".chips")).to_contain_text("Bo")


def test_a_token_in_the_box_for_a_code_opens_its_seat(phones, server):
    match, page = server.never(), phones.open(phones.page_link)
    page.get_by_label("Join code or link").fill(f" my token is {match.tokens['p2']}.")
    press(page, "Find it")
    expect(page.locator(".chips")).to_contain_text("Player 2")
    assert "atua_" not in page.url


def test_a_playing_host_whose_host_token_is_replaced_keeps_their_seat(phones, server):
    match = server.never()
    link = phones.link(match, "host", "p2")
    page = phones.open(link)
    shown(page, "Host's desk")
    page.goto("about:blank")
    match.post("/host-token", who="key").ok
    page.go_back()
    for each in (page, phones.open(link)):
        expect(each.locator(".chips")).to_contain_text("Player 2")
        expect(each.get_by_text("Host's desk")).to_have_count(0)


def test_with_storage_blocked_the_page_works_and_says_so(phones, server):
    blocking = "Object.defineProperty(window, 'localStorage', { get() { throw new Error('no') } })"
    page = phones.seat(server.never(), "p1", lambda page: page.add_init_script(blocking))
    shown(page, "This browser blocks storage")
    press(page, "Skip my turn")
    shown(page, "Round 2.")


def played_again(server, match):
    match.post("/finish").ok
    return Hosted(server, match.post("/rematch").ok)


def test_a_late_guest_joins_a_rematch_that_was_short_by_the_first_link(phones, server):
    first = server.lobby(STONE, 2)
    first.post("/start", {"seats": 2}).ok
    host = phones.seat(played_again(server, first), "host")
    join(phones.open(join_link(phones, first)), "Cy")
    open_fold(host, "Change the settings")
    host.get_by_label("Days, at most").fill("3")
    press(host, "Change the settings")
    press(host, "Start with 3 players")
    shown(host, "Day 1 of 3.")


def test_a_claim_can_be_put_right_and_is_made_again_in_a_rematch(phones, server):
    first = server.never()
    page = phones.open(join_link(phones, first))
    claim(page, "Player 1")
    press(page, "Never mind")
    claim(page, "Player 2")
    second = played_again(server, first)
    shown(page, "Your claim was refused, or has lapsed.")
    claim(page, "Player 2")
    second.post(f"/claims/{second.view()['claims'][0]['id']}/approve").ok
    shown(page, "3 players in the lobby")
    expect(page.locator(".chips")).to_contain_text("Player 2")


def test_the_rematchs_code_knows_a_player_of_an_earlier_game(phones, server):
    first = server.never()
    page = phones.seat(first, "p2")
    page.goto("about:blank")
    third = played_again(server, played_again(server, first).started())
    page.goto(join_link(phones, third))
    expect(page.locator(".chips")).to_contain_text("Player 2")
    shown(page, "3 players in the lobby")


def test_a_host_who_goes_back_keeps_their_new_seat(phones, server):
    match = server.never()
    host = phones.seat(match, "host")
    match.post("/finish").ok
    expect(button(host, "Play again")).to_be_in_viewport()
    confirmed(host, "Play again")
    join(host, "Hal")
    expect(host.locator(".headline")).to_have_text(
        "4 players in the lobby. Start when everybody is in."
    )
    host.goto(f"{phones.page_link}#seat={match.id}/host")
    press(host, "Go to the rematch")
    shown(host, "4 players in the lobby")
    expect(host.locator(".chips")).to_contain_text("Hal")


def test_a_phone_that_was_away_shows_the_result_before_the_rematch(phones, server):
    match = server.never()
    page = phones.seat(match, "p1")
    page.context.set_offline(True)
    expect(page.locator("#connection")).to_have_text("Reconnecting…")
    played_again(server, match)
    page.context.set_offline(False)
    shown(page, "The host has ended")
    press(page, "Go to the rematch")
    shown(page, "3 players in the lobby")


def test_the_list_of_seats_has_fresh_names_and_lines_that_differ_and_can_be_removed(phones, server):
    first, second = server.never(name="Party"), server.never(name="Party")
    page = phones.seat(first, "p1")
    page.goto(phones.link(second, "p1"))
    second.call("host", "PATCH", "/players/p1", {"name": "Ana"}).ok
    expect(page.locator(".chips")).to_contain_text("Ana")
    page.get_by_role("link", name="Atua").click()
    shown(page, "Party, as Ana")
    phones.look(page, "yours")
    button(page, "Remove Party").first.click()
    agree(page, "Remove")
    expect(page.get_by_role("link", name="Party")).to_have_text(["Party, as Player 1"])


def test_an_invited_guest_practises_and_goes_on_on_another_device_and_after_a_reopening(
    phones, server
):
    page = phones.open(join_link(phones, server.lobby(STONE)))
    press(page, "Practise first")
    press(page, "Move to another device")
    link = page.get_by_role("dialog").get_by_label("Link", exact=True).input_value()
    page.close()
    other = phones.open(link)
    choose(other, "Order", "Destroy one of my charms")
    press(other, "Hand in")
    shown(other, "Day 2 of 2.")
    open_fold(other, "Reopen day 1")
    other.get_by_label("Why?").fill("To try again")
    confirmed(other, "Reopen day 1")
    shown(other, "Day 1 of 2. Your orders are in.")
    confirmed(other, "Close day 1")
    shown(other, "Day 2 of 2. Your orders are awaited.")
    choose(other, "Order", "Destroy one of my charms")
    press(other, "Hand in")
    shown(other, "The last day has closed")
    assert len(server.call("GET", "/v1/matches", server.key).ok["data"]) == 1
