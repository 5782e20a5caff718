"""A stream's claims as they stand at a moment."""

from datetime import datetime

from atua_api.service.kinds import kind_of
from atua_api.store import items
from atua_api.store.heads import Head
from atua_engine.callers import Caller
from atua_engine.claims import Claim, ClaimInfo, wait_for_a_blind_host


def holding(head: Head, now: datetime) -> list[Claim]:
    code = head.generation(items.GUESTS)
    return [
        claim for claim in head.claims if claim.holds(now, head.generation(claim.person_id), code)
    ]


def waiting(head: Head, now: datetime) -> list[Claim]:
    return [claim for claim in holding(head, now) if claim.approved_at is None]


def approvable_at(head: Head, claim: Claim, viewer: Caller, now: datetime) -> datetime:
    """Returns when a claim can be approved: by the viewer if a host, or else by the host token."""
    kind = kind_of(head)
    if not kind.must_wait_to_approve(head, viewer if viewer.is_host else kind.host(head)):
        return claim.made_at
    return claim.made_at + wait_for_a_blind_host(claim, is_slow=kind.is_slow(head, now))


def shown_to(head: Head, viewer: Caller, now: datetime) -> list[ClaimInfo]:
    return [
        ClaimInfo(
            **claim.model_dump(include={"id", "person_id", "new_name", "check", "made_at"}),
            name=kind_of(head).plain_names(head)[claim.person_id],
            approvable_at=approvable_at(head, claim, viewer, now),
        )
        for claim in waiting(head, now)
        if viewer.is_host or claim.person_id == viewer.person
    ]
