"""The table in an SQLite file, which several processes can share."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from atua_api.store.table import (
    ABSENT,
    FULL_PAGE,
    Broken,
    ConditionFailed,
    Contended,
    Delete,
    Item,
    Key,
    TableError,
    Write,
)

T = TypeVar("T")

BUSY_SECONDS, _LOCK_TRIED_EVERY = 2, 0.001
_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS items (
    pk TEXT NOT NULL, sk TEXT NOT NULL, version INTEGER NOT NULL, format INTEGER NOT NULL,
    due_shard INTEGER NOT NULL, due_at INTEGER, expires INTEGER, body TEXT NOT NULL,
    PRIMARY KEY (pk, sk)
);
CREATE INDEX IF NOT EXISTS due ON items (due_shard, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX IF NOT EXISTS expiry ON items (expires) WHERE expires IS NOT NULL;
"""
_SELECT = "SELECT pk, sk, body, version, due_at, expires, format FROM items WHERE pk = ? AND sk "
_UPSERT = """
INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (pk, sk) DO UPDATE SET
    version = excluded.version, format = excluded.format, due_at = excluded.due_at,
    expires = excluded.expires, body = excluded.body
"""
# Setting a column writes its index's page, even with the same value. This leaves them alone.
_REWRITE = """
UPDATE items SET version = ?, format = ?, body = ?
WHERE pk = ? AND sk = ? AND due_at IS ? AND expires IS ?
"""


class SqliteTable:
    """A reader never waits for a writer, and sees a commit only once it has reached the disk."""

    def __init__(self, path: Path) -> None:
        self._lock, self._reading = threading.Lock(), threading.Lock()
        with _TranslatingErrors():
            self._db, self._turn = _connect(path), _connect(_lock_file(path))
            # FULL syncs the log at each commit, so that a power cut loses nothing either. On macOS
            # only fullfsync makes a sync reach the disk.
            self._db.executescript(
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;"
            )
            self._turn.executescript("PRAGMA journal_mode = MEMORY; PRAGMA busy_timeout = 0")
            # Each connection to a database in memory would have a database of its own.
            self._reader = None if path.name == ":memory:" else _connect(path)
        with self._writing():
            # From now on a writer that meets a lock tries again by itself, and can serve meanwhile.
            self._db.executescript(f"{_SCHEMA} PRAGMA busy_timeout = 0")
        self._log_holds_deleted_text = True  # The last process may have died too soon to scrub it.

    def get(self, key: Key) -> Item | None:
        row = self._select(sqlite3.Cursor.fetchone, _SELECT + "= ?", *key)
        return _item(row) if row else None

    def query(
        self, pk: str, first: str, last: str, *, limit: int, reverse: bool = False
    ) -> list[Item]:
        sql = f"{_SELECT} BETWEEN ? AND ? ORDER BY sk {'DESC' if reverse else 'ASC'} LIMIT ?"
        return self._select(_page, sql, pk, first, last, limit)

    def due(self, shard: int, until: int) -> Iterator[Key]:
        sql = "SELECT pk, sk FROM items WHERE due_shard = ? AND due_at <= ? ORDER BY due_at"
        return map(Key._make, self._select(sqlite3.Cursor.fetchall, sql, shard, until))

    def transact(self, writes: Sequence[Write]) -> None:
        _keep_trying(self.try_to_begin)
        [failed] = self.stage([writes])
        self.sync()
        if failed:
            raise failed

    # A batch of transactions is committed in three steps: `try_to_begin`, `stage` and `sync`. Only
    # the last one waits, and any thread can take it.

    def try_to_begin(self) -> bool:
        """Begins a transaction, unless somebody else is writing."""
        # Even with the lock, another program such as SQLite's shell may be writing.
        return self._try_to_lock() and _begins(self._db, otherwise=self._unlock)

    def _try_to_lock(self) -> bool:
        """Becomes the only writer among all threads and processes, unless another is writing.

        Checkpoints need the lock too: before 3.51.3, SQLite can lose pages if one starts during
        another's commit. It is the lock of a second, empty database, which works wherever SQLite
        does.
        """
        has_the_threads_lock = self._lock.acquire(blocking=False)
        return has_the_threads_lock and _begins(self._turn, self._lock.release)

    def stage(self, batch: Sequence[Sequence[Write]]) -> list[ConditionFailed | None]:
        """Makes each transaction's writes, which nobody sees yet.

        A failed condition stops only its own transaction, and is returned in that one's place. Any
        other error undoes the whole batch, and unlocks.
        """
        try:
            with _TranslatingErrors():
                return list(map(self._stage_one, batch))
        except BaseException:
            self._unlock()
            raise

    def sync(self) -> None:
        """Commits what is staged, waits until the disk has it, and unlocks."""
        try:
            with _TranslatingErrors():
                self._db.commit()
            self._empty_the_log()
        finally:
            self._unlock()

    def scrub(self) -> None:
        """Empties the write-ahead log if a veto or an erasure lingers in it.

        It waits for no reader, such as a backup. If one is in the way, a later call does the work.
        """
        if self._log_holds_deleted_text:
            with suppress(TableError), self._writing():
                self._empty_the_log()

    def commits_by_others(self) -> int:
        """Returns a number that changes when another connection has committed."""
        with self._lock, _TranslatingErrors():
            return int(self._db.execute("PRAGMA data_version").fetchone()[0])

    def drop_expired(self, now: int) -> None:
        """Does what DynamoDB's time to live does by itself."""
        with self._writing():
            self._db.execute("DELETE FROM items WHERE expires <= ?", [now])

    @contextmanager
    def _writing(self) -> Iterator[None]:
        _keep_trying(self._try_to_lock)
        try:
            with _TranslatingErrors():
                yield
        finally:
            self._unlock()

    def _unlock(self) -> None:
        try:
            with _TranslatingErrors():
                self._db.rollback()
        finally:
            self._turn.rollback()
            self._lock.release()

    def _empty_the_log(self) -> None:
        if self._log_holds_deleted_text:
            with suppress(sqlite3.DatabaseError):
                [(blocked, *_)] = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                self._log_holds_deleted_text = bool(blocked)

    def _stage_one(self, writes: Sequence[Write]) -> ConditionFailed | None:
        """Checks every condition before it writes anything, so there is never anything to undo."""
        for write in (each for each in writes if each.expect is not None):
            row = self._db.execute("SELECT version FROM items WHERE pk = ? AND sk = ?", write.key)
            if (row.fetchone() or [ABSENT])[0] != write.expect:
                return ConditionFailed("an item is not at the expected version")
        for write in writes:
            self._apply(write)
        return None

    def _apply(self, write: Write) -> None:
        if isinstance(write, Delete):
            self._db.execute("DELETE FROM items WHERE pk = ? AND sk = ?", write.key)
            self._log_holds_deleted_text |= write.expect is None
            return
        item, key = write.item, write.key
        rewritten = (item.version, item.format, item.body, *key, item.due, item.expires)
        if item.version == 1 or not self._db.execute(_REWRITE, rewritten).rowcount:
            row = (item.version, item.format, key.shard, item.due, item.expires, item.body)
            self._db.execute(_UPSERT, (*key, *row))

    def _select(self, take: Callable[[sqlite3.Cursor], T], sql: str, *parameters: str | int) -> T:
        """Runs a query, and returns what `take` reads from its cursor.

        It uses the writer's connection, which has the pages cached, or the reader's during a write.
        """
        if self._lock.acquire(blocking=self._reader is None):
            connection, lock = self._db, self._lock
        else:
            connection, lock = cast(sqlite3.Connection, self._reader), self._reading
            lock.acquire()
        try:
            with _TranslatingErrors(), closing(connection.execute(sql, parameters)) as rows:
                return take(rows)
        finally:
            lock.release()


def _begins(connection: sqlite3.Connection, otherwise: Callable[[], None]) -> bool:
    """Begins a transaction, or returns False if the database is locked.

    It calls `otherwise` whenever it does not begin one.
    """
    try:
        with _TranslatingErrors():
            connection.execute("BEGIN IMMEDIATE")
    except TableError as error:
        otherwise()
        if isinstance(error, Contended):
            return False
        raise
    return True


def _keep_trying(attempt: Callable[[], bool]) -> None:
    began = time.monotonic()
    while not attempt():
        time.sleep(pause_before_next_try(began))


def pause_before_next_try(first_tried_at: float) -> float:
    """Returns how long a writer who met the lock should wait. Raises if they should give up."""
    if time.monotonic() - first_tried_at > BUSY_SECONDS:
        raise Contended("SQLite: database is locked")
    return _LOCK_TRIED_EVERY


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(
        path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )


def _lock_file(path: Path) -> Path:
    if path.name == ":memory:":
        return path
    lock = path.with_name(f"{path.name}-lock")
    with suppress(FileExistsError):
        lock.touch(mode=0o600, exist_ok=False)
    return lock


def _page(rows: sqlite3.Cursor) -> list[Item]:
    page, size = list[Item](), 0
    for item in map(_item, rows):
        page.append(item)
        size += len(item.body)
        if size >= FULL_PAGE and len(page) > 1:
            break
    return page


def _item(row: Any) -> Item:
    return Item(Key(row[0], row[1]), *row[2:])


class _TranslatingErrors(AbstractContextManager[None]):
    """Raises the table's errors in place of SQLite's. A class is faster than `contextmanager`."""

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, sqlite3.DatabaseError):
            busy = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
            raise (Contended if busy else Broken)(f"SQLite: {error}") from None
