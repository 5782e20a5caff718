"""A head can be larger than one item of DynamoDB, since every set of limits must fit."""

import json
from random import Random

import pytest

from atua_api.store.table import ConditionFailed, Item, Key, Put
from tests.support import SEALED

RNG = Random(0)


def noise(length):
    return "".join(chr(RNG.randrange(0x30000, 0xE0000)) for _ in range(length))


def sort_keys(cloud, partition):
    return [item.key.sk for item in cloud.runtime.store.scan(partition)]


def test_a_match_at_many_limits_at_once_is_played_and_erased(api, cloud):
    api.checks_contract = False
    roster = [{"name": noise(40), "external_id": noise(128)} for _ in range(20)]
    match = api.lobby(SEALED, roster)

    def send(method, path, body, who="host"):
        return match.call(who, method, path, json.dumps(body, ensure_ascii=False).encode())

    values = {f"value {n}": {"start": [noise(38)]} for n in range(12)}
    deals = [{"value": "value 0", "cards": [noise(38) for _ in range(200)], "replaces": True}]
    field = {"name": "y", "kind": "text"}
    questions = [{"text": noise(280), "fields": [field], "of": [seat]} for seat in match.seats]
    for settings in ({"values": values, "rules": noise(5000)}, {"questions": questions}):
        send("PATCH", "", {"settings": settings}).ok
    send("PATCH", "", {"settings": {"deals": deals}}).ok
    match.started()
    for _ in range(480):
        send("PATCH", "/players/p1", {"name": noise(40)}).ok
    send("POST", "/host-actions", {"type": "ask", "round": 1, "rules": noise(5000)}).ok
    for _ in range(15):
        send("POST", "/host-actions", {"type": "tell", "round": 1, "text": noise(2000)}).ok
    # moto is slow, so the match moves there only now.
    cloud.table.transact([Put(api.table.get(Key(match.id, "head")))])
    api.table.table = cloud.table
    written = {seat: noise(2000) for seat in match.seats}
    for seat, text in written.items():
        send("POST", "/actions", {"type": "submit", "round": 1, "answers": {"y": text}}, seat).ok
    assert 1 < sum("parts#" in key for key in sort_keys(cloud, match.id)) < 4
    match.close(1)
    match.reopen(1).ok
    answers = match.view()["state"]["answers"]
    assert {seat: given["answers"]["y"] for seat, given in answers.items()} == written
    match.call("host", "DELETE").ok
    assert api.work((match.id, "erasure")) and sort_keys(cloud, match.id) == []


def test_a_large_write_that_loses_its_race_leaves_the_winners_whole(cloud):
    table, key = cloud.table, Key("m_1", "head")
    winner, loser = (Item(key, noise(200_000)) for _ in range(2))
    table.transact([Put(winner, expect=0)])
    stored = sort_keys(cloud, key.pk)
    with pytest.raises(ConditionFailed):
        table.transact([Put(loser, expect=0)])
    assert table.get(key) == winner and sort_keys(cloud, key.pk) == stored
