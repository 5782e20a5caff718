import json

from atua_api.delivery.webhooks.sender import Sender


class Recording(Sender):
    """Opens no connection. `answer(url, seconds)` gives each status."""

    def __init__(self, answer=lambda url, seconds: 204):
        self.answer, self.events = answer, []

    def post(self, url, headers, body, seconds=15):
        self.events.append(json.loads(body))
        return self.answer(url, seconds)
