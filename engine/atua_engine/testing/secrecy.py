"""Checks for leaks. A world is a copy of a match, and the worlds differ in one secret.

They must all look the same to anybody who may not know that secret.
"""

from collections.abc import Callable, Sequence
from itertools import combinations

from atua_engine.callers import BLIND_HOST, HOST, SPECTATOR, Caller
from atua_engine.match.step import Step
from atua_engine.model import Json, PlayerId
from atua_engine.testing.random_play import as_offered
from atua_engine.testing.referee import Referee, seat


def outsiders(referee: Referee, *insiders: PlayerId) -> list[Caller]:
    return [SPECTATOR, BLIND_HOST, *(seat(p) for p in referee.players if p not in insiders)]


def require_alike(worlds: Sequence[Referee], viewers: Sequence[Caller], rule: str) -> None:
    for viewer in viewers:
        first, *others = (world.all_seen_by(viewer) for world in worlds)
        for other in others:
            if part := next((part for part in first if first[part] != other[part]), None):
                who = viewer.person or ("a blind host" if viewer.blind else "a spectator")
                shown = f"The {part} of {who} is either\n{first[part]}\nor\n{other[part]}"
                raise AssertionError(f"{rule}\n{shown}")


def check_action(referee: Referee, player: PlayerId, actions: Sequence[Json]) -> None:
    """Checks that outsiders cannot tell which of the actions the player took, if any."""
    worlds = [referee.branch(f"seed {n}") for n in range(len(actions) + 1)]
    steps = [w.take(as_offered(w, player, a)) for w, a in zip(worlds, actions, strict=False)]
    if any(step.closed for step in steps):
        return
    if referee.match.traits.waiting_is_public:
        worlds.pop()  # Everybody may know that the player has acted.
    told = {
        person for step in steps for notice in step.notices for person in notice.audience.players
    }
    named = [other for other in referee.players if other in told and repr(other) in repr(actions)]
    require_alike(
        worlds,
        outsiders(referee, player, *named),
        f"An action, and any draw in it, must change nothing for the others, but {actions[0]} does."
        " Hide it, or list its type in `public_actions`.",
    )


def check_draws(worlds: Sequence[Referee]) -> None:
    """Checks that no secret draw leaks, in worlds that differ only in their seed.

    A viewer who gets the same events in two worlds must also get the same view and briefing.
    """
    for one, other in combinations(worlds, 2):
        if "finished" in (one.match.status, other.match.status) or _told(one) == _told(other):
            continue
        viewers = [v for v in outsiders(one) if _told(one, v) == _told(other, v)]
        rule = (
            "A draw that is told to one player in secret must change nothing for the others."
            " Hide it in `view`, or tell what all may know of it in a public notice."
        )
        require_alike([one, other], viewers, rule)


def with_other_draws(referee: Referee, step: Callable[[Referee], Step]) -> list[Referee]:
    worlds = [referee.branch(f"seed {n}") for n in range(4)]
    for world in worlds:
        world.take(step(world))
    return worlds


def _told(world: Referee, viewer: Caller = HOST) -> list[Json]:
    return [event | {"seed_hash": None} for event in world.feed(viewer)]
