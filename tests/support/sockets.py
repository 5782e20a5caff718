"""A follower's socket: a real one, and one of an API Gateway that is played here."""

import json
from collections import defaultdict
from contextlib import ExitStack
from itertools import count

from botocore.exceptions import ClientError
from websockets.sync.client import connect

from tests.support.contract import check_schema


class Socket:
    def follow(self, match, who, **more):
        """Gives the one message that answers."""
        self.send({"type": "follow", "id": match.id, "credential": match.tokens[who], **more})
        [answer] = self.news()
        return answer

    def send(self, message):
        self.send_text(message if isinstance(message, str | bytes) else json.dumps(message))

    def _checked(self, text):
        check_schema("LiveMessage", message := json.loads(text))
        return message


class RealSocket(Socket):
    def __init__(self, client, **options):
        url, stack = client.call("GET", "/v1/live").ok["url"], ExitStack()
        self.connection = stack.enter_context(connect(url, proxy=None, **options))
        self.send_text, self.close = self.connection.send, stack.close

    def receive(self, timeout=20):
        return self._checked(self.connection.recv(timeout))

    def news(self):
        """All that the server had to say when a ping reached it."""
        self.send({"type": "ping"})
        return list(iter(self.receive, {"type": "pong"}))


class GatewaySocket(Socket):
    _ids = count()

    def __init__(self, cloud):
        self._cloud, self.id = cloud, f"socket-{next(self._ids)}="
        cloud.gateway.open.add(self.id)
        self._event("CONNECT")

    def _event(self, type, **more):
        context = {"eventType": type, "connectionId": self.id, "requestId": "r"}
        answer = self._cloud.run("LiveFunction", {"requestContext": context, **more})
        assert answer == {"statusCode": 200}

    def send_text(self, text):
        self._event("MESSAGE", body=text)

    def close(self):
        self._cloud.gateway.open.discard(self.id)
        self._event("DISCONNECT")

    def news(self):
        assert self._cloud.run_stream() == []
        return list(map(self._checked, self._cloud.gateway.sent.pop(self.id, [])))


class Gateway:
    """Stands for the client of API Gateway's management API."""

    def __init__(self, record):
        self.open, self.sent, self._record = set(), defaultdict(list), record
        self.not_reading, self.failing, self.is_over_its_rate = set(), set(), False

    def post_to_connection(self, ConnectionId, Data):
        self._reach("POST", ConnectionId)
        if ConnectionId in self.not_reading | self.failing:
            raise refusal(429 if ConnectionId in self.not_reading else 500)
        assert len(Data) <= 128 * 1024
        self.sent[ConnectionId].append(Data)

    def delete_connection(self, ConnectionId):
        self._reach("DELETE", ConnectionId)
        self.open.remove(ConnectionId)

    def _reach(self, method, socket):
        self._record(method)
        if self.is_over_its_rate or socket not in self.open:
            raise refusal(429 if self.is_over_its_rate else 410)


def refusal(status):
    return ClientError({"ResponseMetadata": {"HTTPStatusCode": status}}, "PostToConnection")
