"""What a game file's failure does, and who is told of it (F3, F8)."""

from collections.abc import Iterator
from contextlib import contextmanager

from atua_engine.game import Code, Move, Notice, Refusal, Stuck, for_every_host, secret
from atua_engine.game.sandbox import BadGameFile, FileFailure
from atua_engine.games.sealed_orders import events, opening
from atua_engine.games.sealed_orders.state import Round
from atua_engine.model import CloseCause


@contextmanager
def at_line(line: int | None) -> Iterator[None]:
    """Turns the refusal of a host's action into a failure of the file at this line."""
    try:
        yield
    except Refusal as refusal:
        raise FileFailure(refusal.detail.replace("The host can", "A file can"), line) from None
    except FileFailure as failure:
        failure.line = failure.line or line
        raise


def of_printing(printed: str) -> list[Notice]:
    return [secret(events.FilePrinted(text=printed))] if printed else []


def to_the_hosts(failure: FileFailure) -> list[Notice]:
    """Returns the notices of a failure, for the hosts who see secrets."""
    told = events.FileFailed(line=failure.line, message=failure.message)
    return [*of_printing(failure.printed), secret(told)]


def of_a_close(at: Round, cause: CloseCause, failure: FileFailure) -> Stuck:
    """Returns the exception that pauses a match whose file has failed to close the round.

    Nobody can then change their answers, so that the same call can be made again.
    """
    assert at.state.file
    notices = [*(() if at.state.has_failed else opening.as_they_stand(at)), *to_the_hosts(failure)]
    if at.host_is_blind:
        notices.append(for_every_host(events.FileFailed(line=failure.line, message=None)))
    return Stuck(Move(at.state.but(file=at.state.file.but(failed_close=cause)), notices), failure)


def of_the_start(at: Round, failure: FileFailure) -> Refusal:
    if at.host_is_blind:
        said = "The game file has failed."
        failure = FileFailure(said, failure.line, is_passing=failure.is_passing)
    return BadGameFile(failure, "The match was not started.", Code.GAME_FILE_FAILED)
