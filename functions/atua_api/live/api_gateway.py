"""The switchboard on AWS: followers are items, and API Gateway holds the sockets.

Only the function that the table wakes sends anything after a follower's first update. It runs
once at a time for a stream, so the messages are in order, and it alone writes their progress.
A socket that takes no more is closed, so that it holds up nobody. Its client connects again.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from botocore.exceptions import ClientError, ReadTimeoutError

from atua_api.live import subscriber
from atua_api.live.switchboard import MAX_FOLLOWED, SECONDS_TO_FOLLOW, Follower, Message, SocketId
from atua_api.service.jobs import HangUp
from atua_api.service.runtime import Runtime
from atua_api.store import items
from atua_api.store.items import EventId, Pointer
from atua_api.store.store import milliseconds, parse, put, replacing
from atua_api.store.table import Delete, Key, Put, Write
from atua_engine.model import Model, StreamId

# API Gateway closes a socket after two hours, and does not always say so.
_KEPT_FOR = timedelta(hours=3)
_SENDING_AT_ONCE = 10
_WRITES_AT_ONCE = 100


class _Socket(Model):
    following: tuple[Key, ...] = ()


class _Progress(Model):
    """All of a stream's followers share this item, so that a commit costs one write."""

    by_serial: dict[str, tuple[EventId, str]] = {}


class GatewayBoard:
    def __init__(self, runtime: Runtime, client: Callable[[], Any]) -> None:
        self._runtime, self._store, self._client = runtime, runtime.store, client

    def connect(self, socket: SocketId) -> None:
        write = self._expiring(put(items.socket_key(socket), _Socket()))
        due = milliseconds(self._runtime.now() + timedelta(seconds=SECONDS_TO_FOLLOW))
        self._store.write([Put(write.item._replace(due=due))])

    def hang_up(self, job: HangUp) -> None:
        """Closes a socket that has followed nothing in time."""
        if (item := self._store.item(job.key)) and item.due is not None:
            socket = SocketId(job.socket)
            if self._send(socket, subscriber.too_slow()):
                self._close(socket)
            self._store.write([Delete(job.key)])

    def disconnect(self, socket: SocketId) -> None:
        where = items.socket_key(socket)
        following = self._store.versioned(where, _Socket()).value.following
        self._write([*map(Delete, following), Delete(where)])

    def followers(self, stream_id: StreamId) -> list[Follower]:
        found = list(self._store.scan(stream_id, items.FOLLOWER, items.FOLLOWERS_PROGRESS))
        has_progress = found and found[-1].key.sk == items.FOLLOWERS_PROGRESS
        progress = parse(found.pop(), _Progress).by_serial if has_progress else {}
        now, followers = self._runtime.now().timestamp(), []
        for follower in (parse(item, Follower) for item in found if (item.expires or 0) > now):
            cursor, digest = progress.get(follower.serial, (follower.cursor, follower.digest))
            followers.append(follower.but(cursor=cursor, digest=digest))
        return followers

    def followed(self, socket: SocketId) -> int:
        following = self._store.versioned(items.socket_key(socket), _Socket()).value.following
        return len(self._without_ended(following))

    def followed_matches(self, season_id: StreamId) -> list[StreamId]:
        pointers = self._store.under(season_id, items.FOLLOWED_MATCH, Pointer)
        return [pointer.stream_id for pointer in pointers]

    def end(self, follower: Follower, text: str) -> None:
        self._send(follower.socket, text)
        self._store.write([Delete(self._key(follower))])

    def add(self, follower: Follower) -> None:
        """Stores a follower. DynamoDB Streams then has their first update sent."""
        key, where = self._key(follower), items.socket_key(follower.socket)

        writes = [put(key, follower)]
        if season_id := follower.season_id:
            followed = Key(season_id, items.FOLLOWED_MATCH + follower.stream_id)
            writes.append(put(followed, Pointer(stream_id=follower.stream_id)))

        def attempt() -> None:
            known, version = self._store.versioned(where, _Socket())
            following = dict.fromkeys([*self._without_ended(known.following), key])
            noted = replacing(where, _Socket(following=tuple(following)), version)
            self._store.commit([self._expiring(write) for write in (noted, *writes)])

        self._store.retry_races(attempt)

    def reply(self, socket: SocketId, text: str) -> None:
        self._send(socket, text)

    def push(self, followers: Sequence[Follower], messages: Iterable[Message]) -> None:
        if not (messages := list(messages)):
            return
        self._client()  # It is made here, since making one is not safe on several threads.
        with ThreadPoolExecutor(_SENDING_AT_ONCE) as pool:
            sending = [pool.submit(self._send, m.to.socket, m.text) for m in messages]
        progress = {f.serial: (f.cursor, f.digest) for f in followers}
        writes: list[Write] = []
        for (follower, _, after), sent in zip(messages, sending, strict=True):
            if sent.exception():
                continue  # They stay where they were, and are sent it again.
            if after and sent.result():
                progress[follower.serial] = (after.cursor, after.digest)
            else:
                del progress[follower.serial]
                writes.append(Delete(self._key(follower)))
        where = Key(followers[0].stream_id, items.FOLLOWERS_PROGRESS)
        kept = _Progress(by_serial=progress)
        self._write([self._expiring(put(where, kept)) if progress else Delete(where), *writes])
        for sent in sending:
            sent.result()

    def _send(self, socket: SocketId, text: str) -> bool:
        """Sends a message. Returns False if the socket is gone, or was closed for not reading."""
        try:
            self._client().post_to_connection(ConnectionId=socket, Data=text.encode())
        except ReadTimeoutError:
            self._close(socket)
        except ClientError as error:
            # A 429 means that this client has stopped reading, or that the whole API is over its
            # rate. In the second case closing is refused too, and the record is tried again.
            if _status(error) == HTTPStatus.TOO_MANY_REQUESTS:
                self._close(socket)
            elif _status(error) != HTTPStatus.GONE:
                raise
        else:
            return True
        return False

    def _close(self, socket: SocketId) -> None:
        try:
            self._client().delete_connection(ConnectionId=socket)
        except ClientError as error:
            if _status(error) != HTTPStatus.GONE:
                raise

    def _without_ended(self, following: tuple[Key, ...]) -> Sequence[Key]:
        """Drops the followings that have ended. Each costs a read, so only a full socket does."""
        if len(following) < MAX_FOLLOWED:
            return following
        return list(filter(self._store.item, following))

    def _key(self, follower: Follower) -> Key:
        identity = hashlib.sha256(repr(follower.identity).encode()).hexdigest()[:24]
        return Key(follower.stream_id, items.FOLLOWER + identity)

    def _expiring(self, write: Put) -> Put:
        expires = int((self._runtime.now() + _KEPT_FOR).timestamp())
        return write._replace(item=write.item._replace(expires=expires))

    def _write(self, writes: Sequence[Write]) -> None:
        for start in range(0, len(writes), _WRITES_AT_ONCE):
            self._store.write(writes[start : start + _WRITES_AT_ONCE])


def _status(error: ClientError) -> int:
    return int(error.response["ResponseMetadata"]["HTTPStatusCode"])
