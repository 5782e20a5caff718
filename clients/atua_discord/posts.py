"""What a channel's post says, and which steps of a match belong in the same post.

A step is the public events of one commit, such as a round's close with the next one's opening. A
post has the news of its steps, then the standings and whatever else is prominent, and last a live
part, which says how things stand now.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from atua_client import Json, position
from atua_discord import figures, text

Step = Sequence[Json]

_FIRST_EVENTS = ("match_created", "season_created")
_ENDS_A_PAUSE = {"match_resumed", "deadline_moved"}
_ALWAYS_BEGINS_A_POST = {"match_started", "match_finished", "round_reopened"}
# A post of turns shows what began it, and this many of the latest steps.
_LATEST_TURNS = 6


def number_of(event: Json) -> int:
    """Returns the number of the public commit that an event belongs to, taken from its id."""
    return position(event["id"])[0]


def steps_in(events: Sequence[Json]) -> list[Step]:
    return [list(step) for _, step in groupby(events, number_of)]


def takes(post: Sequence[Step], step: Step, *, in_turns: bool) -> bool:
    """Returns whether a step belongs in the newest post, and not in one of its own.

    `in_turns` says whether the round before the step was somebody's turn.
    """
    types = types_of(step)
    if types & _ALWAYS_BEGINS_A_POST:
        return False
    if not any(map(_is_news, step)) or (types == {"match_changed"} and not step[0]["round"]):
        return True
    if _is_judging(post):
        return "round_closed" not in types
    if not in_turns or types & {"match_paused", *_ENDS_A_PAUSE}:
        return False
    # What a host says between turns must not scroll away with them.
    return leaves_a_turn(step) is True if "round_closed" in types else "host_told" not in types


def leaves_a_turn(events: Sequence[Json]) -> bool | None:
    """Returns whether it is somebody's turn after these events, or None if they do not say."""
    deciding = [e for e in events if e["type"] == "round_opened" or "turn" in e["data"]]
    return bool(deciding[-1]["data"].get("turn")) if deciding else None


def ends_the_judging(post: Sequence[Step], step: Step) -> bool:
    return _is_judging(post) and bool(types_of(step) & _ENDS_A_PAUSE)


def extended(post: Sequence[Step], step: Step) -> list[Step]:
    """Returns a post's steps with `step` added, and without its oldest turns if it has too many."""
    steps = [*post, step]
    turns = [n for n, each in enumerate(steps) if n and "round_closed" in types_of(each)]
    if len(turns) > _LATEST_TURNS:
        del steps[turns[0] : turns[-_LATEST_TURNS]]
    return steps


def closed_round(step: Step) -> int:
    return next((event["round"] for event in step if event["type"] == "round_closed"), 0)


def news(post: Sequence[Step]) -> Iterator[str]:
    """Yields a post's lines of news, without those that its closing status lines would repeat."""
    was_judged = _is_judging(post[:1])
    edits = [event for step in post for event in step if _is_lobbys_edit(event)]
    for step in post:
        for event in filter(_is_news, step):
            is_pause = was_judged and event["type"] in ("match_paused", "match_resumed")
            if not (is_pause or _is_routine(event, step) or _is_lobbys_edit(event)):
                yield from figures.of_event(event)
    if edits:
        yield f"The host last changed this lobby on {text.moment(edits[-1]['at'])}."


def _is_routine(event: Json, step: Step) -> bool:
    """Returns whether an event only says that one turn has followed another."""
    if event["type"] == "round_opened":
        return "turn" in event["data"]
    was_answered = event["type"] == "round_closed" and event["data"]["closed_by"] == "players"
    has_other_news = bool(types_of([*filter(_is_news, step)]) - {"round_closed", "round_opened"})
    return was_answered and has_other_news and leaves_a_turn(step) is True


def _is_news(event: Json) -> bool:
    return bool(event["notable"]) or event["type"] in _FIRST_EVENTS


def _is_lobbys_edit(event: Json) -> bool:
    return bool(event["type"] == "match_changed" and not event["round"])


def types_of(step: Step) -> set[str]:
    return {event["type"] for event in step}


def _is_judging(post: Sequence[Step]) -> bool:
    waits = any(event["data"].get("awaits_host") for step in post[:1] for event in step)
    return waits and not any(types_of(step) & _ENDS_A_PAUSE for step in post)
