"""With a fake resolver and loopback receivers only."""

import logging
import ssl
import threading

import pytest
import trustme

from atua_api.delivery.webhooks import sender
from atua_api.delivery.webhooks.sender import NotDelivered, Sender
from tests.support.receiver import Receiver


def to_loopback(host, port):
    return ["127.0.0.1"]


@pytest.fixture
def authority():
    return trustme.CA()


@pytest.fixture
def secure_receiver(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("hooks.example").configure_cert(context)
    with Receiver(context) as receiver:
        yield receiver


def trusting(authority):
    context = ssl.create_default_context()
    authority.configure_trust(context)
    return lambda: context


def test_a_public_looking_name_that_resolves_to_a_private_address_is_not_called(
    secure_receiver, authority
):
    strict = Sender(False, resolve=to_loopback, tls=trusting(authority))
    with pytest.raises(NotDelivered, match="private address"):
        strict.post(f"https://hooks.example:{secure_receiver.port}/", {}, b"{}")
    assert secure_receiver.posts == []


def test_the_address_that_was_checked_is_the_one_connected_to(
    secure_receiver, authority, monkeypatch
):
    monkeypatch.setattr(sender, "is_public", lambda address: address == "127.0.0.1")
    answers = [["127.0.0.1"], ["127.0.0.2"], ["127.0.0.1", "127.0.0.2"]]
    strict = Sender(False, resolve=lambda *_: answers.pop(0), tls=trusting(authority))
    url = f"https://hooks.example:{secure_receiver.port}/é?a=b%20c"
    assert strict.post(url, {}, b"{}") == 200
    for _ in range(2):
        with pytest.raises(NotDelivered, match="private address"):
            strict.post(url, {}, b"{}")
    [post] = secure_receiver.posts
    assert (post.path, post.headers["Host"]) == (
        "/%C3%A9?a=b%20c",
        f"hooks.example:{secure_receiver.port}",
    )


def test_the_certificate_must_be_trusted_and_name_the_host(secure_receiver, authority):
    trusted = Sender(True, resolve=to_loopback, tls=trusting(authority))
    for client, host in ((Sender(True, resolve=to_loopback), "hooks"), (trusted, "other")):
        with pytest.raises(NotDelivered, match="SSLCertVerificationError"):
            client.post(f"https://{host}.example:{secure_receiver.port}/", {}, b"{}")


def test_plain_http_is_not_sent_by_default(receiver):
    with pytest.raises(NotDelivered, match="plain http"):
        Sender(False).post(receiver.url, {}, b"{}")


def test_a_redirect_is_not_followed(receiver):
    receiver.status = 307
    assert Sender(True).post(receiver.url, {}, b"{}") == 307
    assert len(receiver.posts) == 1


@pytest.mark.parametrize("stalling", ["hang", "drip"])
def test_a_receiver_that_never_finishes_is_cut_off(receiver, stalling):
    receiver.status = stalling
    with pytest.raises(NotDelivered, match="TimeoutError"):
        Sender(True).post(receiver.url, {}, b"{}", 0.3)


def test_an_ipv6_address_is_the_host_and_not_a_port(receiver):
    host = f"[::ffff:7f00:1]:{receiver.port}"
    assert Sender(True, resolve=to_loopback).post(f"http://{host}/", {}, b"{}") == 200
    assert receiver.posts[0].headers["Host"] == host


def test_early_hints_are_not_the_answer(receiver):
    receiver.status = "hints"
    assert Sender(True).post(receiver.url, {}, b"{}") == 204


def test_a_name_server_that_hangs_is_cut_off(receiver):
    answered = threading.Event()

    def hanging(host, port):
        receiver.released.wait(60)
        answered.set()
        return []

    with pytest.raises(NotDelivered, match="TimeoutError"):
        Sender(True, resolve=hanging).post(receiver.url, {}, b"{}", 0.1)
    assert not answered.is_set()


def test_the_second_address_is_tried_when_the_first_refuses(receiver):
    sender = Sender(True, resolve=lambda *_: ["127.0.0.2", "127.0.0.1"])
    assert sender.post(f"http://hooks.example:{receiver.port}/", {}, b"{}") == 200


def test_no_library_logs_a_webhooks_url(receiver, caplog):
    with caplog.at_level(logging.DEBUG):  # Lambda's JSON log format puts the root logger at INFO.
        assert Sender(True).post(f"{receiver.url}/hunter2?token=hunter3", {}, b"{}") == 200
    assert "hunter" not in caplog.text
