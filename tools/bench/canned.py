"""Answers for botocore at the HTTP layer, so that signing and parsing still happen."""

import base64
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from botocore.awsrequest import AWSResponse
from botocore.compat import HTTPHeaders

from atua_api.store.dynamodb import attributes
from atua_api.store.table import Key, Table
from atua_engine.model import Json
from tools.bench.rig import SECRET


class _Raw:
    def __init__(self, body: bytes) -> None:
        self._body = body

    def stream(self) -> Iterator[bytes]:
        yield self._body


def http_answer(body: bytes, status: int = 200) -> AWSResponse:
    raw: Any = _Raw(body)
    return AWSResponse("", status, HTTPHeaders(), raw)


def answer_for(table: Table, operation: str, call: Json) -> bytes:
    """What AWS would say. Reads come from `table`, and writes succeed without changing it."""
    answer: Json = {}
    if operation == "GetSecretValue":
        answer = {"SecretString": SECRET.decode()}
    elif operation == "GetItem":
        item = table.get(Key(call["Key"]["pk"]["S"], call["Key"]["sk"]["S"]))
        answer = {"Item": attributes(item)} if item else {}
    elif operation == "Query":
        pk, first, last = (value["S"] for value in call["ExpressionAttributeValues"].values())
        answer = {"Items": list(map(attributes, table.query(pk, first, last, limit=call["Limit"])))}
    return json.dumps(answer, default=lambda raw: base64.b64encode(raw).decode()).encode()


@contextmanager
def loopback_aws(table: Table) -> Iterator[str]:
    """The same answers for another process. Gives the endpoint's URL."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            body = answer_for(table, self.headers["X-Amz-Target"].split(".")[1], call)
            self.send_response_only(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
