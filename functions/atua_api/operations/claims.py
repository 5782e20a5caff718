"""Claims: asking for a seat by the join code, and the answers of the host and of that seat."""

import hmac
import re
from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from atua_api.operations.declaring import MATCH, SEASON, Request, Routes
from atua_api.service import access, claims, credentials, cycle, receipts
from atua_api.service.deadlines import catch_up
from atua_api.service.vault import STREAM_ID
from atua_api.service.visits import Snapshot, Visit, Who
from atua_api.service.work import AnyStep, Work
from atua_api.store import items
from atua_engine import claims as rules
from atua_engine.callers import SPECTATOR
from atua_engine.claims import Claim, ClaimInfo
from atua_engine.errors import Code, Refusal
from atua_engine.game import Form, as_name
from atua_engine.model import Input, Model, StreamId, omitted_when_none
from atua_engine.text import Name

routes = Routes("Claims")
_CLAIMS = "/v1/invitations/{code}/claims"
_APPROVABLE = "A host can approve it from then on. A pause or a later deadline can put that off."
# Making a claim and approving it both try to hand the seat over, so both can be refused for these.
_OF_A_HAND_OVER = (Code.NOT_ALLOWED, Code.NAME_TAKEN, Code.WRONG_STATUS, Code.RATE_LIMITED)


class Claimable(Model):
    id: StreamId = Field(description="The id of the match or the season.")


@routes.add(f"GET {_CLAIMS}", Who.PUBLIC, refusals=(Code.NOT_FOUND,))
def get_claimable(request: Request, code: str) -> Claimable:
    """Find where a join code leads, even when guests can no longer join"""
    return Claimable(id=credentials.invited(request.runtime, code).id)


class NewClaim(Input):
    name: Name = Field(description="The name of the person whose seat it is.")
    new_name: Name | None = Field(None, description="Give it to take over as their substitute.")


class MadeClaim(Model):
    claim_id: str
    secret: str = Field(description="The credential with which to ask what has become of it.")
    check: str = Field(description="Four digits to tell the host, who sees them too.")
    approvable_at: datetime = Field(description=_APPROVABLE)


@routes.add(f"POST {_CLAIMS}", Who.PUBLIC, status=201, refusals=(Code.NOT_FOUND, *_OF_A_HAND_OVER))
def make_claim(request: Request, code: str, body: NewClaim) -> MadeClaim:
    """Ask for somebody's seat

    It works during play too. That seat and the hosts are told. The claim lapses after a day, or
    when the seat's token or the join code is replaced, or a rematch is made.
    """
    runtime, vault = request.runtime, request.runtime.vault

    def check_of(claim_id: str) -> str:
        return f"{int(vault.keyed_hash('check', claim_id), 16) % 10_000:04}"

    def plan() -> Work:
        head, now = credentials.invited(runtime, code), runtime.now()
        head.require_rules()
        head = catch_up(Snapshot(runtime, head, now))
        stream = Snapshot(runtime, head, now)
        names = stream.kind.plain_names(head)
        person = rules.claimed(((each, names[each]) for each in head.people), body.name)
        stream.kind.hand_over(head, person, body.new_name)  # It refuses what no host could approve.
        work = Work(stream, SPECTATOR)
        work.made = claim_id = runtime.random_id("c")
        claim = Claim(
            id=claim_id,
            person_id=person,
            new_name=body.new_name,
            check=check_of(claim_id),
            made_at=now,
            generation=head.generation(person) or 0,
            code_generation=head.generation(items.GUESTS) or 0,
            address=vault.keyed_hash("address", head.id, request.address)[:12],
            was_slow=stream.kind.is_slow(head, now),
        )
        rules.check_room(claims.waiting(head, now), claim)
        today = rules.counted(head.replaced_today, claim)
        work.note(claims=(*claims.holding(head, now), claim), replaced_today=today)
        work.take(stream.kind.empty_step(head).telling(rules.telling_of(claim, names[person])))
        return work

    aim = vault.invitation(code)
    key = receipts.request_key(runtime, None, request.idempotency_key, body, aim)
    done = cycle.execute_from_outside(runtime, plan, key, lambda *_: SPECTATOR, aim)
    head, now, claim_id = done.visit.head, done.visit.now, done.made or ""
    # A request that is repeated may find its claim refused since.
    claim = next((each for each in head.claims if each.id == claim_id), None)
    return MadeClaim(
        claim_id=claim_id,
        secret=vault.claim_secret(head.id, claim_id, code),
        check=check_of(claim_id),
        approvable_at=claims.approvable_at(head, claim, SPECTATOR, now) if claim else now,
    )


class ClaimStatus(Model):
    status: Literal["waiting", "refused", "approved"]
    token: str | None = Field(
        default=None, description="It can be had for a day after the approval."
    )
    approvable_at: datetime | None = omitted_when_none(f"It is there while it waits. {_APPROVABLE}")


@routes.add(f"GET {_CLAIMS}/{{claim_id}}", Who.CLAIMANT)
def get_claim(request: Request, code: str, claim_id: str) -> ClaimStatus:
    """Find what has become of your claim

    One that has lapsed counts as refused.
    """
    runtime = request.runtime
    head = runtime.streams.load(_stream_of_the_claim(request, code, claim_id))
    holding = claims.holding(head, runtime.now()) if head else []
    claim = next((each for each in holding if each.id == claim_id), None)
    if head is None or claim is None:
        return ClaimStatus(status="refused")
    if claim.approved_at is None:
        approvable_at = claims.approvable_at(head, claim, SPECTATOR, runtime.now())
        return ClaimStatus(status="waiting", approvable_at=approvable_at)
    return ClaimStatus(status="approved", token=credentials.of(runtime, head, claim.person_id))


@routes.add(f"DELETE {_CLAIMS}/{{claim_id}}", Who.CLAIMANT, status=204)
def withdraw_claim(request: Request, code: str, claim_id: str) -> None:
    """Withdraw your claim

    That seat and the hosts are told. Nothing happens if it is no longer waiting.
    """
    runtime, stream_id = request.runtime, _stream_of_the_claim(request, code, claim_id)

    def attempt() -> None:
        head, now = runtime.streams.load(stream_id), runtime.now()
        waiting = claims.waiting(head, now) if head else []
        if head and (claim := next((each for each in waiting if each.id == claim_id), None)):
            stream = Snapshot(runtime, head, now)
            work, name = Work(stream, SPECTATOR), stream.kind.plain_names(head)[claim.person_id]
            work.note(claims=tuple(each for each in head.claims if each.id != claim_id))
            told = rules.telling_of_withdrawal(claim, name)
            work.take(stream.kind.empty_step(head).telling(told))
            work.commit(None)

    runtime.store.retry_races(attempt)


def _stream_of_the_claim(request: Request, code: str, claim_id: str) -> StreamId:
    """Checks a claimant's secret, and returns the id of the match or season that it names."""
    secret = request.bearer or ""
    parts = re.fullmatch(rf"atua_claim_({STREAM_ID})_[0-9a-f]{{32}}", secret)
    stream_id = StreamId(parts[1] if parts else "")
    expected = request.runtime.vault.claim_secret(stream_id, claim_id, code)
    if not parts or not hmac.compare_digest(secret, expected):
        raise access.unauthorized()
    return stream_id


def _waiting(visit: Visit, claim_id: str) -> ClaimInfo:
    for claim in visit.claims:
        if claim.id == claim_id:
            return claim
    hint = "It may have been answered, or have lapsed."
    raise Refusal(Code.NOT_FOUND, "There is no such claim.", hint=hint)


def _in_words(visit: Visit) -> dict[str, str]:
    return {c.id: f"{as_name(c.name)}'s seat, with the digits {c.check}" for c in visit.claims}


def _check_approving(visit: Visit, claim_id: str) -> None:
    claim = _waiting(visit, claim_id)
    rules.check_approving(claim, visit.now)
    visit.kind.hand_over(visit.head, claim.person_id, claim.new_name)


_APPROVING: dict[str, Any] = {
    "bar": _check_approving,
    "targets": _in_words,
    "form": Form(
        "Approve a claim",
        confirm=(
            "Has the right person told you these digits? The seat's old link stops working,"
            " and everybody is told."
        ),
    ),
    "refusals": _OF_A_HAND_OVER,
}


@routes.add(
    f"POST {SEASON}/claims/{{claim_id}}/approve", Who.HOST, "approve_season_claim", **_APPROVING
)
@routes.add(f"POST {MATCH}/claims/{{claim_id}}/approve", Who.HOST, **_APPROVING)
def approve_claim(visit: Visit, work: Work, claim_id: str) -> AnyStep:
    """Approve a claim in the {noun}

    It replaces the seat's token, and only the claimant gets the new one. A blind host who could not
    take that token has to wait until `approvable_at`.
    """
    claim, head = _waiting(visit, claim_id), visit.head
    work.replace_credential(claim.person_id)
    generation = work.granted.pop(claim.person_id)
    others = (each for each in claims.holding(head, visit.now) if each.id != claim_id)
    [approved] = (each for each in head.claims if each.id == claim_id)
    work.note(claims=(*others, approved.but(approved_at=visit.now, generation=generation)))
    if claim.approvable_at == claim.made_at:
        # The host may be the claimant, so this counts as their having had the token.
        work.head = visit.kind.after_granting(work.head, visit.caller, [claim.person_id])
    step: AnyStep = visit.kind.hand_over(head, claim.person_id, claim.new_name)
    return step


_REFUSING: dict[str, Any] = {"bar": _waiting, "targets": _in_words, "form": Form("Refuse a claim")}


@routes.add(
    f"DELETE {SEASON}/claims/{{claim_id}}", Who.HOST_OR_PLAYER, "refuse_season_claim", **_REFUSING
)
@routes.add(f"DELETE {MATCH}/claims/{{claim_id}}", Who.HOST_OR_PLAYER, **_REFUSING)
def refuse_claim(visit: Visit, work: Work, claim_id: str) -> None:
    """Refuse a claim in the {noun}

    A host can, and so can the seat that it asks for.
    """
    work.note(claims=tuple(claim for claim in visit.head.claims if claim.id != claim_id))
