"""Who sits in a match, and what each was called at any time."""

from typing import Self

from pydantic import ConfigDict

from atua_engine.errors import Code, Refusal
from atua_engine.model import Model, PlayerId, omitted_when_empty, omitted_when_none
from atua_engine.quoting import as_name
from atua_engine.remembering import remember_last


class Player(Model):
    """A seat and its holder. Any further fields are what the game's roster entry added."""

    model_config = ConfigDict(extra="allow")

    id: PlayerId
    name: str
    external_id: str | None = None
    joined_late: bool | None = omitted_when_none("True for somebody who came during play.")


class FormerName(Model):
    """The name that a seat had until a substitution, a renaming or its removal."""

    player_id: PlayerId
    name: str
    round: int
    """The rounds before this one closed under that name."""


class Roster(Model):
    players: tuple[Player, ...] = ()
    ids_given: int = 0
    """An id is never given twice, so that an old token can lead to nobody else's seat."""
    former_names: tuple[FormerName, ...] = ()
    dismissed: tuple[PlayerId, ...] = ()
    """The players who lost their tokens during play, and stay only in the standings.

    The host removed them, or they left and a latecomer has taken their seat.
    """
    jury: tuple[PlayerId, ...] = omitted_when_empty()
    """The seats whose members were out of the season when the match started."""

    @property
    def present(self) -> list[Player]:
        """The players who still hold a token."""
        return [player for player in self.players if player.id not in self.dismissed]

    @property
    def names(self) -> dict[PlayerId, str]:
        """Each player's name for a sentence, in quotation marks if it could be misread."""
        return _names(self.players)

    @property
    def plain_names(self) -> dict[PlayerId, str]:
        return _plain_names(self.players)

    def names_after(self, changes: int) -> dict[PlayerId, str]:
        """Returns the typed names as of the first `changes` name changes, with removed players."""
        gone = {former.player_id: former.name for former in self.former_names}
        then = {former.player_id: former.name for former in reversed(self.former_names[changes:])}
        return gone | self.plain_names | then

    def names_at_close(self, round: int) -> dict[PlayerId, str]:
        return self.names_after(sum(former.round <= round for former in self.former_names))

    def player(self, player_id: PlayerId) -> Player:
        for player in self.players:
            if player.id == player_id:
                return player
        raise Refusal(Code.NOT_FOUND, "This match has no such player.")

    def replacing(self, old: Player, new: Player | None, round: int) -> Self:
        """Replaces `old` with `new` from this round on, or removes the seat if `new` is None."""
        players = (new if player is old else player for player in self.players)
        former = FormerName(player_id=old.id, name=old.name, round=round)
        staying = tuple(filter(None, players))
        return self.but(players=staying, former_names=(*self.former_names, former))


@remember_last
def _names(players: tuple[Player, ...]) -> dict[PlayerId, str]:
    return {player.id: as_name(player.name) for player in players}


@remember_last
def _plain_names(players: tuple[Player, ...]) -> dict[PlayerId, str]:
    return {player.id: player.name for player in players}
