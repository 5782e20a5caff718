"""A stream's tokens and join code. Each is derived from its holder and a generation."""

from datetime import datetime
from typing import TypeVar

from atua_api.service.runtime import Runtime
from atua_api.service.vault import Token
from atua_api.store import items
from atua_api.store.heads import Head
from atua_api.store.items import Pointer
from atua_api.store.matches import MatchHead
from atua_engine.callers import Caller
from atua_engine.errors import Code, Refusal
from atua_engine.model import StreamId

H = TypeVar("H", bound=Head)

REPLACEMENTS_A_DAY = 100
_REMATCHES_FOLLOWED = 100


def of(runtime: Runtime, head: Head, holder: str) -> str:
    generation = head.generations.get(holder, 0)
    if holder == items.GUESTS:
        return runtime.vault.join_code(head.id, generation)
    return runtime.vault.write_token(Token(head.id, holder, generation))


def holder_of(caller: Caller) -> str:
    return caller.person or (caller.host.id if caller.host else caller.role)


def first_invitation(runtime: Runtime, stream_id: StreamId) -> str:
    return runtime.vault.invitation(runtime.vault.join_code(stream_id, 0))


def count_replacement(head: H, holder: str, now: datetime) -> H:
    """Counts a replacement against the holder's own daily limit, which no other can use up."""
    too_many = f"This credential can be replaced {REPLACEMENTS_A_DAY} times a day."
    counts = head.replaced_today.plus_one(holder, now, limit=REPLACEMENTS_A_DAY, refusal=too_many)
    return head.but(replaced_today=counts)


def replaced(runtime: Runtime, head: H, holder: str) -> H:
    generation = head.generations.get(holder, 0)
    head = head.but(generations={**head.generations, holder: generation + 1})
    if holder != items.GUESTS:
        return head
    return head.but(invitation=runtime.vault.invitation(of(runtime, head, holder)))


def invited(runtime: Runtime, code: str) -> Head:
    """Returns the stream that a join code leads to, however the code was typed.

    It leads on to each rematch, so that one link serves a whole evening. A rematch whose own code
    has been replaced is meant to keep somebody out, and so ends that.
    """
    invitation = runtime.vault.invitation(code)
    pointer = runtime.store.get(items.invitation_key(invitation), Pointer)
    head = runtime.streams.load(pointer.stream_id) if pointer else None
    head = head if head and head.invitation == invitation else None
    for _ in range(_REMATCHES_FOLLOWED):
        if not isinstance(head, MatchHead) or not head.match.ending.next_match_id:
            break
        if (rematch := runtime.streams.load(head.match.ending.next_match_id)) is None:
            break  # It has been deleted.
        head = rematch if rematch.generation(items.GUESTS) == 0 else None
    if head is None:
        raise Refusal(Code.NOT_FOUND, "No match has this join code. The host may have replaced it.")
    return head
