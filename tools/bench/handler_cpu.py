"""CPU for one action, against a bare Powertools route that makes the same two calls."""

import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import boto3
from aws_lambda_powertools.event_handler import APIGatewayHttpResolver

from atua_api import aws
from atua_api.handlers import http
from atua_api.local.gateway import LocalContext
from atua_api.store.dynamodb import DynamoTable
from atua_api.store.sqlite import SqliteTable
from atua_engine.model import Json
from tools.bench.canned import answer_for, http_answer
from tools.bench.rig import ORDERS, STONE, Figure, Rig, ratio, request, side_by_side


def measure(scratch: Path) -> Iterator[Figure]:
    table = SqliteTable(Path(":memory:"))
    rig = Rig(table)
    match = rig.started(STONE, 9)
    for player in list(match.tokens)[2:]:
        match.client.call("POST", f"{match.path}/actions", match.tokens[player], ORDERS)
    body = json.dumps(ORDERS).encode()
    event = request("POST", f"{match.path}/actions", match.tokens["p1"], body)

    calls: dict[str, Json] = {}
    answers: dict[str, bytes] = {}

    spent = {"answering": 0.0, "reads_back": False}

    def respond(request: Any, event_name: str, **_: Any) -> Any:
        started, operation = time.process_time(), event_name.split(".")[-1]
        if operation not in answers:
            calls[operation] = json.loads(request.body)
            answers[operation] = answer_for(table, operation, calls[operation])
        elif operation == "TransactWriteItems" and spent["reads_back"]:
            head = json.loads(request.body)["TransactItems"][0]["Put"]["Item"]
            answers["GetItem"] = json.dumps({"Item": head}).encode()
        spent["answering"] += time.process_time() - started
        return http_answer(answers[operation])

    stock, tuned = boto3.client("dynamodb"), aws.new_client("dynamodb")
    for client in (stock, tuned):
        client.meta.events.register("before-send", respond)
    rig.runtime.store.table = DynamoTable(tuned, "atua")

    def bare_route(client: Any) -> Callable[[Json, Any], Json]:
        app = APIGatewayHttpResolver()

        @app.post("/v1/matches/<match_id>/actions")
        def act(match_id: str) -> Json:
            client.get_item(**calls["GetItem"])
            client.transact_write_items(**calls["TransactWriteItems"])
            return {"id": match_id}

        return app.resolve

    def cpu(handler: Callable[[Json, Any], Json], reads_back: bool = False) -> float:
        """With `reads_back`, each read gives the head that the last call wrote."""
        first_head = answers["GetItem"]
        spent.update(answering=0, reads_back=reads_back)
        started = time.process_time()
        for _ in range(50):
            assert handler(event, LocalContext())["statusCode"] == 200
        answers["GetItem"] = first_head
        return (time.process_time() - started - spent["answering"]) / 50

    http.handler(event, LocalContext())
    on_own, on_others, on_stock, on_tuned = side_by_side(
        31,
        partial(cpu, http.handler, reads_back=True),
        *(partial(cpu, each) for each in (http.handler, bare_route(stock), bare_route(tuned))),
    )
    yield ratio("CPU for submit_orders, on this process's own head", on_own, on_stock)
    yield ratio("The same, on a head that another wrote", on_others, on_stock)
    yield ratio("The first, with the bare route on Atua's client", on_own, on_tuned)
