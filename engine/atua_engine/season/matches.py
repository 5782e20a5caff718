"""L3 and L4: a season's matches, and the garnets that go in and come back."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import Field

from atua_engine.errors import Invalid, Refusal
from atua_engine.events import public
from atua_engine.game import AnyGame, Entry
from atua_engine.match import lobby
from atua_engine.match.lobby import MatchOptions, NewMatch
from atua_engine.match.parts import rules_of
from atua_engine.match.state import Match, SeasonTie, Step
from atua_engine.model import Input, Json, MatchId, MemberId, PlayerId
from atua_engine.people import PlayerRef
from atua_engine.season import events, ledger
from atua_engine.season.state import GARNETS, Member, Season, SeasonMatch, SeasonStep

MAX_MATCHES = 200
MAX_UNSETTLED = 10


class NewSeasonMatch(MatchOptions):
    members: tuple[PlayerRef, ...] | None = Field(
        None,
        min_length=2,
        max_length=100,
        description="Without it, all who are in. They fill every seat.",
    )


class SeatForMember(Input):
    """In the lobby of a season's match, this takes the place of a roster entry."""

    member_id: PlayerRef


def has_room(season: Season) -> bool:
    return len(season.matches) < MAX_MATCHES and len(season.unsettled) < MAX_UNSETTLED


def create(season: Season, match_id: MatchId, wanted: NewSeasonMatch, now: datetime) -> Step:
    rules = rules_of(wanted.game)
    if wanted.blind_host:
        raise Invalid({"/blind_host": "must be false, since a season's host does not play"})
    for name in wanted.settings.model_fields_set.intersection(rules.settings_outside_seasons):
        raise Invalid({f"/settings/{name}": "must be left out, since the season gives the garnets"})
    if not has_room(season):
        raise Refusal(
            "not_allowed",
            f"A season can have {MAX_MATCHES} matches, and {MAX_UNSETTLED} that are unsettled.",
        )
    members = list(map(season.member, wanted.members)) if wanted.members else season.still_in
    if len({member.id for member in members}) < len(members):
        raise Invalid({"/members": "must name each member once"})
    for member in members:
        _require_in(season, member)

    options: Json = {name: getattr(wanted, name) for name in MatchOptions.model_fields}
    players = tuple(_entry(rules, member) for member in members)
    settings = lobby.with_seats(rules, wanted.settings, len(members))
    options |= {"players": players, "settings": settings}
    step = lobby.create(
        match_id,
        NewMatch.model_construct(**options),
        now,
        from_publishable_key=season.allowance is not None,
    )
    seats = {
        player.id: member.id for player, member in zip(step.match.players, members, strict=True)
    }
    hides_garnets = bool(rules.max_stake) and not season.open_holdings  # L2
    return step.changing(season=SeasonTie(id=season.id, members=seats, hides_garnets=hides_garnets))


def seat(season: Season, match: Match, member: Member) -> Step:  # L6
    match.require("lobby")
    assert match.season is not None
    _require_in(season, member)
    if member.id in match.seats_of_members:
        raise Refusal("not_allowed", f"{member.called} has a seat already.")
    settings = lobby.with_seats(match.rules, match.settings, len(match.players) + 1)
    step = lobby.add_player(match.but(settings=settings), _entry(match.rules, member))
    members = {**match.season.members, step.match.players[-1].id: member.id}
    return step.changing(season=match.season.but(members=members))


def unseat(match: Match, seat: PlayerId, now: datetime) -> Step:
    """Takes a member out of a lobby. Those who stay still fill every seat."""
    step = lobby.remove_player(match, seat, "host", now)
    settings = lobby.with_seats(match.rules, match.settings, len(step.match.players))
    return step.changing(settings=settings)


def after_elimination(match: Match, member: Member, now: datetime) -> Step | None:  # L5
    """Gives what becomes of an unsettled match when this member goes out, if anything does."""
    assert match.season is not None
    seat = match.seats_of_members.get(member.id)
    if seat is None or seat in match.dismissed:
        return None
    if match.status == "active":
        raise Refusal(
            "not_allowed",
            f"{member.called} sits in a match that is under way.",
            hint="Eliminate them when it is over.",
        )
    if match.status == "lobby":
        return unseat(match, seat, now)
    return Step(match.but(season=match.season.but(eliminated=(*match.season.eliminated, seat))))


def after_reinstatement(match: Match, member: Member) -> Step | None:
    """A match that has ended can be reopened again once all its players are back in."""
    assert match.season is not None
    seat = match.seats_of_members.get(member.id)
    if seat not in match.season.eliminated:
        return None
    still_out = tuple(other for other in match.season.eliminated if other != seat)
    return Step(match.but(season=match.season.but(eliminated=still_out)))


def summary(match: Match) -> SeasonMatch:
    assert match.season is not None
    members, result = match.season.members, match.result

    def as_members(players: Sequence[PlayerId]) -> tuple[MemberId, ...]:
        return tuple(members[player] for player in players)

    return SeasonMatch(
        id=match.id,
        game=match.game,
        name=match.name,
        status=match.status,
        settled=match.settled,
        seats={player.id: members[player.id] for player in match.players},
        winners=as_members(result.winners if result else ()),
        losers=as_members(getattr(result, "losers", ())),
    )


def to_settle_before(season: Season, match: Match) -> list[MatchId]:
    """The finished matches that this one's start settles: those with one of its players."""
    starting = set(summary(match).seats.values()) if match.rules.max_stake else set()
    return [
        other.id
        for other in season.unsettled
        if other.status == "finished" and starting & {*other.seats.values()}
    ]


def stake(step: SeasonStep, match: Match) -> tuple[SeasonStep, Match]:
    """A lobby takes its players' garnets in, just before it starts."""
    season, most, seats = step.season, match.rules.max_stake, summary(match).seats
    for member in (season.member(id) for id in seats.values() if id in season.out):
        raise Refusal(
            "not_allowed",
            f"{member.called} is out of the season.",
            hint="Remove them from the lobby.",
        )
    if not most:
        return step, match
    staked = {}
    for member in map(season.member, seats.values()):
        if any(member.id in others for others in season.stakes.values()):  # L6
            raise Refusal(
                "garnets_in_play", f"{member.called}'s garnets are in a match that is under way."
            )
        staked[member.id] = min(member.holdings.get(GARNETS, 0), most)
    players = tuple(player.but(garnets=staked[seats[player.id]]) for player in match.players)
    return step.changing(stakes={**season.stakes, match.id: staked}), match.but(players=players)


def follow(step: SeasonStep, match: Match) -> SeasonStep:
    """Brings the season up to date with one of its matches, which pays as it becomes settled."""
    season, new = step.season, summary(match)
    old = next((each for each in season.matches if each.id == match.id), None)
    about = {"match_id": match.id, "name": match.name or match.rules.title}
    if old is None:
        created = public(events.SeasonMatchCreated.model_validate(about))
        return step.changing(matches=(*season.matches, new)).telling(created)

    step = step.changing(matches=tuple(new if each is old else each for each in season.matches))
    if new.status == "active" != old.status:
        for member in map(season.member, new.seats.values()):
            step = step.with_member(member.but(has_played=True))
        started = events.SeasonMatchStarted.model_validate(
            about | {"reopened": old.status == "finished"}
        )
        step = step.changing(has_begun=True).telling(public(started))
    if new.status == "finished" != old.status:
        winners = {member: season.member(member).name for member in new.winners}
        step = step.telling(
            public(events.SeasonMatchFinished.model_validate(about | {"winners": winners}))
        )
    if new.settled and not old.settled:
        step = step.telling(public(events.SeasonMatchSettled.model_validate(about)))
        step = _pay(step, match, f"The result of {about['name']}")
    return step


def forget(step: SeasonStep, match: Match) -> SeasonStep:
    """It needs no rules, since a match whose game is gone can still be deleted."""
    season, step = step.season, _without_stakes(step, match.id)
    deleted = events.SeasonMatchDeleted(match_id=match.id, name=match.name or match.game)
    return step.changing(matches=tuple(m for m in season.matches if m.id != match.id)).telling(
        public(deleted)
    )


def _require_in(season: Season, member: Member) -> None:
    if member.id in season.out:
        raise Refusal("not_allowed", f"{member.called} is out of the season.")


def _entry(rules: AnyGame, member: Member) -> Entry:
    return rules.shapes.entry.model_construct(name=member.name, external_id=member.external_id)


def _pay(step: SeasonStep, match: Match, reason: str) -> SeasonStep:
    staked, paid = step.season.stakes.get(match.id, {}), match.rules.payout(match.state)
    step = _without_stakes(step, match.id)
    for player, member in summary(match).seats.items():
        step = ledger.enter(
            step, member, GARNETS, paid.get(player, 0) - staked.get(member, 0), reason
        )
    return step


def _without_stakes(step: SeasonStep, match_id: MatchId) -> SeasonStep:
    return step.changing(
        stakes={id: staked for id, staked in step.season.stakes.items() if id != match_id}
    )
