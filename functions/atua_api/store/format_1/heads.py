"""A match is upgraded in one transaction, when its head is first read."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

from atua_api.store import feed, format_2, items
from atua_api.store.heads import EventCounts
from atua_api.store.items import Announced, Delivery, Endpoint, Endpoints, EventId
from atua_api.store.matches import MatchHead
from atua_api.store.store import Store, at_once, parse, put, replacing
from atua_api.store.table import ABSENT, FORMAT, Delete, Item, Key, Put, Write
from atua_engine.match import events
from atua_engine.match.records import Intervention
from atua_engine.match.roster import FormerName


def upgrade(store: Store, item: Item) -> None:
    """Rewrites a head of format 1. This may lose a race, also to another upgrade."""
    old, match_id = json.loads(item.body), item.key.pk
    if old["deleting"]:
        store.commit([Delete(item.key, item.version), at_once(Key(match_id, items.ERASURE))])
        return
    match = old["match"] | {
        "rules_version": None if old["match"]["status"] == "lobby" else 1,
        "countdown": _countdown(old["match"]),
    }
    head = MatchHead.model_validate(format_2.upgraded_head(old | {"match": match}))
    head = _with_its_people(store, head)
    told = (event for entry in feed.log(store, head, head.epoch) for event in entry.events)
    head = head.but(counts=EventCounts().plus(event.audience for event in told))
    writes: list[Write] = [
        Put(item._replace(body=head.stored(), format=FORMAT), expect=item.version),
        *(put(key, row) for key, row in head.list_rows().items()),
    ]
    # It is there if a server that had yet to be upgraded wrote the head once more.
    if store.item(announced := Key(match_id, items.ANNOUNCED)) is None:
        writes += [replacing(announced, Announced(cursors=head.cursors), ABSENT)]
        writes += _deliveries(store, head)
    store.commit(writes)


def _with_its_people(store: Store, head: MatchHead) -> MatchHead:
    """Adds former names and dismissed players to the head. Format 1 had them only in the log."""
    lobby = takewhile(
        lambda entry: not any(e.round for e in entry.events), feed.log(store, head, 1)
    )
    happenings = [(entry.version, e.type, 0, e.data) for entry in lobby for e in entry.events]
    for item in store.scan(head.id, items.INTERVENTION, items.INTERVENTION + "~"):
        if (note := parse(item, Intervention)).round:
            version = int(item.key.sk.removeprefix(items.INTERVENTION))
            happenings.append((version, note.type, note.round, note.data))

    names: dict[str, str] = {}
    dismissed, versions = [], []
    former: list[FormerName] = []
    for version, type, round, data in happenings:
        player = data.get("player_id", "")
        if type in (events.PlayerRemoved.type, events.PlayerSubstituted.type):
            former.append(FormerName(player_id=player, name=names[player], round=round))
            versions.append(version)
        if type in (events.PlayerJoined.type, events.PlayerSubstituted.type):
            names[player] = data["name"]
        elif type == events.RoundReopened.type:
            former = [name.but(round=min(name.round, round)) for name in former]
        elif type == events.PlayerDismissed.type:
            dismissed.append(player)
    roster = head.match.roster.but(former_names=tuple(former), dismissed=tuple(dismissed))
    return head.but(match=head.match.but(roster=roster), names_changed_at=tuple(versions))


def _countdown(match: dict[str, Any]) -> dict[str, Any] | None:
    if match["deadline"] is None:
        return None
    deadline = datetime.fromisoformat(match["deadline"])
    # The start was not kept. The reminder was at three quarters, until it had gone out.
    length = timedelta(seconds=match["schedule"].get("seconds", 24 * 3600))
    if match["remind_at"]:
        length = 4 * (deadline - datetime.fromisoformat(match["remind_at"]))
    return {
        "start": deadline - length,
        "deadline": deadline,
        "reminders": [match["remind_at"]] if match["remind_at"] else [],
    }


def _deliveries(store: Store, head: MatchHead) -> Iterator[Write]:
    """Yields writes that upgrade the deliveries, and delete the idle ones that format 1 kept."""
    match_id = head.match.id
    stored = {i.key: i for i in store.scan(match_id, items.DELIVERY, items.DELIVERY + "~")}
    registered = store.versioned(items.endpoints_key(head.owner), Endpoints()).value
    for endpoint in registered.by_id.values():
        key = Key(match_id, items.DELIVERY + endpoint.id)
        old = json.loads(stored[key].body) if key in stored else {}
        cursor = old.get("cursor") or _last_event_before(store, head, endpoint)
        until = head.cursors[endpoint.scope]
        if cursor != until and endpoint.status != "disabled":
            due, failures = old.get("due") or head.match.created_at, old.get("failures", 0)
            delivery = Delivery(cursor=cursor, until=until, due=due, failures=failures)
            version = stored.pop(key).version if key in stored else ABSENT
            yield replacing(key, delivery, version, delivery.due)
    # A transaction surely holds this many. Any others are erased with the match.
    yield from map(Delete, list(stored)[:30])


def _last_event_before(store: Store, head: MatchHead, endpoint: Endpoint) -> EventId:
    told = feed.events_after(store, head, items.SCOPES[endpoint.scope], items.BEGINNING)
    earlier = takewhile(lambda seen: seen.commit.at < endpoint.created_at, told)
    return [items.BEGINNING, *(seen.id for seen in earlier)][-1]
