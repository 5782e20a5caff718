"""Answering a socket's messages, and telling followers of a commit."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from atua_api.delivery.inboxes import fetching, registry
from atua_api.http import parsing, problems
from atua_api.live import messages
from atua_api.live.switchboard import INBOX, Follower, Message, SocketId, Switchboard, require_room
from atua_api.live.updates import Renderer, Update
from atua_api.service import access, cycle, keys
from atua_api.service.runtime import Runtime
from atua_api.service.vault import Token
from atua_api.service.visits import Credential, Ticket, Visit
from atua_api.store.items import BEGINNING, EventId, StoredInbox
from atua_api.store.seasons import SeasonHead
from atua_api.telemetry import measure
from atua_engine.errors import Code, Refusal
from atua_engine.model import StreamId
from atua_engine.validation import validated


def receive(runtime: Runtime, board: Switchboard, socket: SocketId, raw: bytes) -> None:
    document: Any = None
    try:
        document = parsing.json_document(raw, messages.MAX_INCOMING)
        message = validated(_incoming().validate_python, document)
        if isinstance(message, messages.Ping):
            board.reply(socket, messages.Pong().model_dump_json())
        else:
            _follow(runtime, board, socket, message)
    except Exception as error:
        named = document if isinstance(document, dict) else {}
        about = {k: named[k] for k in ("id", "player", "host") if isinstance(named.get(k), str)}
        board.reply(socket, _problem(error, about))


def wake(runtime: Runtime, board: Switchboard, stream_id: StreamId) -> None:
    def attempt() -> None:
        if followers := board.followers(stream_id):
            board.push(followers, _news(runtime, followers))

    runtime.store.retry_races(attempt)
    if stream_id.startswith(SeasonHead.prefix):
        _end_followings_of_dead_tokens(runtime, board, stream_id)


def too_slow() -> str:
    return _problem(Refusal(Code.TOO_SLOW, "Nothing was followed in time, so this socket closes."))


def _follow(
    runtime: Runtime, board: Switchboard, socket: SocketId, wanted: messages.Follow
) -> None:
    bearer = wanted.credential.strip()
    credential = access.authenticate(runtime, bearer)
    follower = Follower(
        socket=socket,
        stream_id=wanted.id,
        credential=credential if isinstance(credential, Token) else keys.hashed(bearer),
        player=wanted.player,
        host=wanted.host,
        cursor=EventId(wanted.after or BEGINNING),
        serial=secrets.token_hex(6),
        digest="",
    )
    if wanted.id.startswith(INBOX):
        follower = follower.but(inbox=wanted.id.removeprefix(INBOX))
        follower = follower.but(stream_id=_inbox(runtime, follower).id)
        require_room(board, follower)
        board.add(follower)  # That wakes the subscriber, which says if anything is waiting.
        return
    visit = cycle.enter(runtime, Ticket(credential, wanted.id, wanted.player, wanted.host))
    if wanted.after is None:
        follower = follower.but(cursor=visit.head.last_event(visit.caller))
    if isinstance(credential, Token) or wanted.host is not None:
        follower = follower.but(season_id=visit.head.parent_id)
    require_room(board, follower)
    first = cycle.read(visit, lambda current: Renderer().update(current, follower))
    assert first is not None
    board.reply(socket, first.text)
    board.add(follower.but(cursor=first.cursor, digest=first.digest, first_version=first.version))


def _inbox(runtime: Runtime, follower: Follower) -> StoredInbox:
    key = access.require_key(runtime, _credential(runtime, follower), publishable_too=False)
    if follower.player is not None or follower.host is not None:
        raise Refusal(Code.FORBIDDEN, "Only the API key itself can follow an inbox.")
    return registry.working(runtime, key.owner, follower.inbox or "")


def _if_gained(runtime: Runtime, follower: Follower) -> Update | None:
    inbox = _inbox(runtime, follower)
    if inbox.id != follower.stream_id:
        raise Refusal(Code.NOT_FOUND, "This inbox has been deleted, and another has its name.")
    digest = fetching.digest(runtime, inbox)
    text = messages.Waiting.model_validate(follower.about).model_dump_json()
    return Update(text, follower.cursor, digest, 0) if digest not in ("", follower.digest) else None


def _end_followings_of_dead_tokens(
    runtime: Runtime, board: Switchboard, season_id: StreamId
) -> None:
    """Ends the followings of a season's matches whose credentials the season no longer accepts."""
    reading = runtime.remembering_reads()
    for match_id in board.followed_matches(season_id):
        for follower in board.followers(match_id):
            try:
                _admit(reading, follower)
            except Refusal as refusal:
                board.end(follower, _problem(refusal, follower.about))
            runtime.store.timer.give_way()


def _admit(runtime: Runtime, follower: Follower) -> Visit:
    credential = _credential(runtime, follower)
    ticket = Ticket(credential, follower.stream_id, follower.player, follower.host)
    return access.admit(runtime, ticket)


def _news(runtime: Runtime, followers: Sequence[Follower]) -> Iterator[Message]:
    reading = runtime.remembering_reads()  # Most followers need the same few items.
    updates: dict[object, Update | None] = {}
    renderer = Renderer()
    for follower in followers:
        alike = (
            follower.credential,
            follower.player,
            follower.host,
            follower.cursor,
            follower.digest,
        )
        try:
            if alike not in updates:
                runtime.store.timer.give_way()
                if follower.inbox:
                    updates[alike] = _if_gained(reading, follower)
                else:
                    updates[alike] = renderer.update(_admit(reading, follower), follower)
        except Refusal as refusal:
            yield Message(follower, _problem(refusal, follower.about), None)
        else:
            if update := updates[alike]:
                after = follower.but(cursor=update.cursor, digest=update.digest)
                yield Message(follower, update.text, after)


def _credential(runtime: Runtime, follower: Follower) -> Credential:
    if isinstance(follower.credential, Token):
        return follower.credential
    if key := keys.by_hash(runtime.store, follower.credential):
        return key
    raise access.unauthorized()


def _problem(error: Exception, about: Mapping[str, str] = {}) -> str:
    problem = problems.describe(error)
    if problem.status >= 500:
        measure("LiveFailures")
    told = problem.model_dump(include={"status", "code", "detail", "request_id"})
    return messages.LiveProblem.model_validate({"id": None, **about, **told}).model_dump_json()


@cache
def _incoming() -> TypeAdapter[messages.Follow | messages.Ping]:
    return TypeAdapter(Annotated[messages.Follow | messages.Ping, Field(discriminator="type")])
