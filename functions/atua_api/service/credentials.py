"""A stream's tokens and join code. Each is derived from its holder and a generation."""

from typing import TypeVar

from atua_api.service.runtime import Runtime
from atua_api.service.vault import Token
from atua_api.store import items
from atua_api.store.heads import Head
from atua_api.store.items import Pointer
from atua_engine.errors import Refusal
from atua_engine.model import StreamId

H = TypeVar("H", bound=Head)

MAX_REPLACEMENTS = 100


def of(runtime: Runtime, head: Head, holder: str) -> str:
    generation = head.generations.get(holder, 0)
    if holder == items.GUESTS:
        return runtime.vault.join_code(head.id, generation)
    return runtime.vault.write_token(Token(head.id, holder, generation))


def first_invitation(runtime: Runtime, stream_id: StreamId) -> str:
    return runtime.vault.invitation(runtime.vault.join_code(stream_id, 0))


def replaced(runtime: Runtime, head: H, holder: str) -> H:
    generation = head.generations.get(holder, 0)
    # A person's new token is an intervention, and limited as such.
    if holder in items.SHARED_HOLDERS and generation >= MAX_REPLACEMENTS:
        raise Refusal("not_allowed", f"This credential can be replaced {MAX_REPLACEMENTS} times.")
    head = head.but(generations={**head.generations, holder: generation + 1})
    if holder != items.GUESTS:
        return head
    return head.but(invitation=runtime.vault.invitation(of(runtime, head, holder)))


def invited(runtime: Runtime, code: str) -> Head:
    """Where a join code leads, however it was typed."""
    invitation = runtime.vault.invitation(code)
    pointer = runtime.store.get(items.invitation_key(invitation), Pointer)
    head = runtime.streams.load(pointer.stream_id) if pointer else None
    if head is None or head.invitation != invitation:
        raise Refusal("not_found", "No match has this join code. The host may have replaced it.")
    return head
