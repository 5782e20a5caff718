"""/docs in a browser."""

import pytest
from playwright.sync_api import expect

from tests.support.phones import press

pytestmark = pytest.mark.web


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
