"""Answering a socket's messages, and telling followers of a commit."""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Annotated, Any, NamedTuple

from pydantic import Field, TypeAdapter

from atua_api.http import parsing, problems
from atua_api.live import messages
from atua_api.live.switchboard import Follower, Message, SocketId, Switchboard, require_room
from atua_api.service import access, cycle, keys, queries, season_queries
from atua_api.service.access import Claim, Credential, Visit
from atua_api.service.runtime import Runtime
from atua_api.service.vault import Token
from atua_api.store import feed
from atua_api.store.heads import Head
from atua_api.store.items import BEGINNING, EventId
from atua_api.store.seasons import SeasonHead
from atua_api.telemetry import measure
from atua_engine.errors import Refusal
from atua_engine.model import StreamId

# More than these never fit into one message.
_MOST_EVENTS = 1000


class _Update(NamedTuple):
    text: str
    cursor: EventId
    digest: str
    version: int


def receive(runtime: Runtime, board: Switchboard, socket: SocketId, raw: bytes) -> None:
    document: Any = None
    try:
        document = parsing.json_document(raw, messages.MAX_INCOMING)
        message = parsing.validated(_incoming().validate_python, document)
        if isinstance(message, messages.Ping):
            board.reply(socket, messages.Pong().model_dump_json())
        else:
            _follow(runtime, board, socket, message)
    except Exception as error:
        named = document if isinstance(document, dict) else {}
        about = (
            value if isinstance(value, str) else None for value in map(named.get, ("id", "player"))
        )
        board.reply(socket, _problem(error, *about))


def wake(runtime: Runtime, board: Switchboard, stream_id: StreamId) -> None:
    followers = board.followers(stream_id)
    if followers and (news := runtime.store.retry_races(lambda: list(_news(runtime, followers)))):
        board.push(followers, news)
    if stream_id.startswith(SeasonHead.prefix):
        _end_followings_of_dead_tokens(runtime, board, stream_id)


def too_slow() -> str:
    return _problem(
        Refusal("too_slow", "Nothing was followed in time, so this socket closes."), None, None
    )


def _follow(
    runtime: Runtime, board: Switchboard, socket: SocketId, wanted: messages.Follow
) -> None:
    bearer = wanted.credential.strip()
    credential = access.authenticate(runtime, bearer)
    visit = cycle.enter(runtime, Claim(credential, wanted.id, "anyone", wanted.player))
    follower = Follower(
        socket=socket,
        stream_id=wanted.id,
        credential=credential if isinstance(credential, Token) else keys.hashed(bearer),
        player=wanted.player,
        cursor=EventId(wanted.after or BEGINNING)
        if wanted.after is not None
        else visit.head.last_event(visit.viewer),
        serial=secrets.token_hex(6),
        digest="",
    )
    require_room(board, follower)
    first = cycle.read(runtime, visit, lambda current: _update(runtime, current, follower, {}))
    assert first is not None
    board.reply(socket, first.text)
    board.add(follower.but(cursor=first.cursor, digest=first.digest, first_version=first.version))


def _end_followings_of_dead_tokens(
    runtime: Runtime, board: Switchboard, season_id: StreamId
) -> None:
    """A season's token is replaced in the season, so nothing wakes its matches' followers."""
    reading = runtime.remembering_reads()
    for match_id in board.followed_matches(season_id):
        for follower in board.followers(match_id):
            try:
                _admit(reading, follower)
            except Refusal as refusal:
                board.end(follower, _problem(refusal, match_id, follower.player))
            runtime.store.timer.give_way()


def _admit(runtime: Runtime, follower: Follower) -> Visit[Any]:
    claim = Claim(_credential(runtime, follower), follower.stream_id, "anyone", follower.player)
    return access.admit(runtime, claim)


def _news(runtime: Runtime, followers: Sequence[Follower]) -> Iterator[Message]:
    reading = runtime.remembering_reads()  # Most followers need the same few items.
    updates: dict[object, _Update | None] = {}
    worded: feed.Worded = {}
    for follower in followers:
        alike = (follower.credential, follower.player, follower.cursor, follower.digest)
        try:
            if alike not in updates:
                runtime.store.timer.give_way()
                updates[alike] = _update(reading, _admit(reading, follower), follower, worded)
        except Refusal as refusal:
            yield Message(follower, _problem(refusal, follower.stream_id, follower.player), None)
        else:
            if update := updates[alike]:
                yield Message(
                    follower, update.text, follower.but(cursor=update.cursor, digest=update.digest)
                )


def _update(
    runtime: Runtime, visit: Visit[Any], follower: Follower, worded: feed.Worded
) -> _Update | None:
    """None if nothing has changed for this follower."""
    head: Head = visit.head
    asking: Any = season_queries if isinstance(head, SeasonHead) else queries
    view, cursor = asking.view(runtime, visit), head.last_event(visit.viewer)
    # The briefing is the view in words, and whether the viewer is awaited.
    shown = f"{view.model_dump_json()}{asking is queries and queries.is_awaited(visit)}"
    digest = hashlib.sha256(shown.encode()).hexdigest()[:24]
    if (cursor, digest) == (follower.cursor, follower.digest):
        return None
    events, has_more = feed.page(
        runtime.store,
        head,
        visit.viewer,
        follower.cursor,
        _MOST_EVENTS,
        messages.MAX_OUTGOING,
        worded,
    )
    about: Any = {"id": head.id, "player": follower.player}
    if not has_more:
        briefing = asking.briefing(visit, view)
        text = messages.Update(
            **about, events=events, next_cursor=cursor, view=view, briefing=briefing
        ).model_dump_json()
        if len(text.encode()) <= messages.MAX_OUTGOING:
            return _Update(text, cursor, digest, head.version)
    return _Update(messages.Stale(**about).model_dump_json(), cursor, digest, head.version)


def _credential(runtime: Runtime, follower: Follower) -> Credential:
    if isinstance(follower.credential, Token):
        return follower.credential
    if key := keys.by_hash(runtime.store, follower.credential):
        return key
    raise access.unauthorized()


def _problem(error: Exception, stream_id: str | None, player: str | None) -> str:
    problem = problems.describe(error)
    if problem.status >= 500:
        measure("LiveFailures")
    told = problem.model_dump(include={"status", "code", "detail", "request_id"})
    return messages.LiveProblem.model_validate(
        {"id": stream_id, "player": player, **told}
    ).model_dump_json()


@cache
def _incoming() -> TypeAdapter[messages.Follow | messages.Ping]:
    return TypeAdapter(Annotated[messages.Follow | messages.Ping, Field(discriminator="type")])
