"""Reading what version 0.2 stored. A head is written in today's format at its next commit.

Format 2 kept the commits that told only secrets among the public ones. They stay there, and the
feed passes over those that its viewer may not see.
"""

from atua_engine.model import Json


def upgraded_head(head: Json) -> Json:
    if head.get("from_publishable_key"):
        (head.get("match") or head["season"])["allowance"] = {}
    return head
