"""Nothing here opens a connection."""

import pytest

from atua_api.delivery.webhooks.addresses import is_public


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1"),
        *("169.254.1.1", "224.0.0.1", "::1", "fe80::1", "fd00::1", "ff02::1"),
        *("::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::", "::127.0.0.1"),
    ],
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


def test_public_addresses():
    assert is_public("93.184.215.14") and is_public("2606:2800:21f:cb07::1")


@pytest.mark.parametrize(
    "url",
    [
        *("http://a.example", "ftp://a.example", "a.example", "https://", "https://a.example:x"),
        *("https://localhost", "https://LOCALHOST./", "https://db.internal", "https://127.0.0.1"),
        *("https://[::1]", "https://2130706433", "https://0x7f.1", "https://１２７.0.0.1"),
        *("https://me:pw@a.example", "https://a.example/\r\nX: y", "https://[", "https://a..b"),
    ],
)
def test_a_url_is_refused_by_default(api, url):
    assert api.call("POST", "/v1/webhooks", api.key, {"url": url}).pointers == ["/url"]
