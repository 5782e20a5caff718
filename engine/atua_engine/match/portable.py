"""Settings that can be carried to another match.

An id such as p2 means somebody else in the next match. So portable settings name each player as
`name:` and their name, and the match that receives them turns those back into its own ids.
"""

from atua_engine.errors import Code, Refusal
from atua_engine.match.state import Match
from atua_engine.model import Input, PlayerId
from atua_engine.people import BY_NAME, references_in, with_player_ids
from atua_engine.quoting import in_quotes
from atua_engine.text import folded


def by_names(match: Match, settings: Input) -> Input:
    """Returns the settings with `name:` and a name in place of each seated player's id."""
    names = {str(player.id): BY_NAME + player.name for player in match.players}
    names |= {member: names[seat] for member, seat in match.seats_of_members.items()}
    return with_player_ids(settings, lambda named: PlayerId(names.get(named, named)))


def with_known_names_seated(match: Match, settings: Input) -> Input:
    """Replaces each `name:` with that player's id. A name that has no seat yet stays."""
    ids = {folded(player.name): player.id for player in match.players}

    def look_up(named: str) -> PlayerId:
        name = folded(named.removeprefix(BY_NAME)) if named.startswith(BY_NAME) else None
        return ids[name] if name in ids else PlayerId(named)

    return with_player_ids(settings, look_up)


def with_everybody_seated(match: Match, settings: Input) -> Input:
    """Returns the settings with this match's player ids. Refuses if they name a stranger."""
    settings = with_player_ids(with_known_names_seated(match, settings), match.seat_of)
    if strangers := [named for named in references_in(settings) if named not in match.names]:
        stranger = in_quotes(strangers[0].removeprefix(BY_NAME))
        raise Refusal(Code.INVALID_TARGET, f"The settings name {stranger}, who has no seat here.")
    return settings
