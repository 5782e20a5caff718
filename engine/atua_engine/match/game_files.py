"""Taking a game file into a match, and who may read it."""

import json
from functools import lru_cache
from typing import Any, cast

from atua_engine.callers import Caller
from atua_engine.errors import Code, Invalid, Refusal
from atua_engine.game import AnyGame, Move
from atua_engine.game.file_judging import FileJudging, FileSettings, Mend, is_from_the_file
from atua_engine.game.sandbox import BadGameFile, FileFailure, Files
from atua_engine.match.state import Match
from atua_engine.model import Input, Json, Model
from atua_engine.validation import validated


def accepted(
    rules: AnyGame, settings: Input, files: Files, match_id: str, *, drops_unknown: bool = False
) -> tuple[Input, Files]:
    """Reads and tries the file in a host's settings, if they have one (F10).

    Returns the settings that it makes, and `files` with its text, which is yet to be stored.
    """
    if not isinstance(settings, FileSettings):
        return settings, files
    for name, info in type(settings).model_fields.items():
        if is_from_the_file(info) and getattr(settings, name):
            raise Invalid({f"/settings/{name}": "must be left out, since it comes from the file"})
    if settings.options and settings.file is None:
        raise Invalid({"/settings/options": "must be left out, since it needs a `file`"})
    if settings.file is None:
        return settings, files
    made, text = _tried(rules, settings.stored(), files.run, files.clock, match_id, drops_unknown)
    return made, files.with_text(text)


# A command is planned again after a preview or a lost race. Each match has its own entries, so that
# the time which an answer takes says nothing of another's file.
@lru_cache(maxsize=32)
def _tried(
    rules: AnyGame, given: str, run: Any, clock: Any, match_id: str, drops_unknown: bool
) -> tuple[Input, str]:
    from atua_engine.match import trials  # Only a match with a file needs it.

    made, files = read(rules, json.loads(given), Files(run, clock=clock), drops_unknown)
    tried = made.but(untried_lines=trials.before_play(rules, made, files))
    return tried, files.text(match_id, made.file_hash)


def read(
    rules: AnyGame, given: Json, files: Files, drops_unknown: bool = False
) -> tuple[Any, Files]:
    """Returns the settings that a file makes, with no trial, and `files` with its text."""
    settings = validated(rules.shapes.settings.model_validate, given)
    try:
        made, text = _judging(rules).read(settings, files, drops_unknown=drops_unknown)
    except FileFailure as failure:
        raise BadGameFile(failure) from None
    return made, files.with_text(text)


def laid_over(usual: Json, given: Json) -> Json:
    """Returns the `usual` settings updated with those `given`. A new file replaces them all."""
    return given if "file" in given else usual | given


def current(match: Match) -> FileSettings:
    """Returns the settings of the match's file, as it was last mended."""
    settings: FileSettings = _judging(match.rules).current(match.settings, match.state)
    return settings


def text_of(match: Match) -> str:
    return match.files.text(match.id, current(match).file_hash or "")


def as_given(match: Match) -> Json:
    """Returns the settings that a host would send to make another match like this one."""
    if not match.traits.judges_itself:
        return match.settings.model_dump(mode="json", by_alias=True)
    return {"file": text_of(match), "options": current(match).chosen_options}


def every_text(match: Match) -> dict[str, str]:
    """Returns each file that the match has had, by its hash."""
    if not match.traits.judges_itself:
        return {}
    hashes = _judging(match.rules).hashes(match.settings, match.state)
    return {each: match.files.text(match.id, each) for each in hashes}


def may_read(match: Match, viewer: Caller) -> bool:  # F7, F8
    return viewer.is_host or match.options.blind_host or match.ending.revealed


def check_having(match: Match) -> None:
    if not match.traits.judges_itself:
        raise Refusal(Code.NOT_FOUND, "This match has no game file.")


def check_reading(match: Match, caller: Caller) -> None:
    if not may_read(match, caller):
        raise Refusal(Code.FORBIDDEN, "Until the reveal, only a host can read the game file.")


def check_blind_host(match: Match, *, blind: bool, what: str) -> None:  # F8
    """Refuses `what` to a host who may be playing in a match that a file judges."""
    if blind and match.traits.judges_itself:
        reason = f"The game file is the referee, and a host who can play cannot {what}."
        raise Refusal(Code.FORBIDDEN, reason, hint="The API key can.")


def mend(match: Match, action: Mend) -> tuple[Match, Move[Model]]:  # F4
    """Returns the match with the new file's text, and the move that puts that file in charge."""
    judging, new = _judging(match.rules), None
    judging.check_mending(match.position)
    if action.file is not None:
        given = {"file": action.file, "options": current(match).chosen_options}
        settings = match.rules.shapes.settings.model_validate(given)
        new, files = accepted(match.rules, settings, match.files, match.id, drops_unknown=True)
        match = match.but(files=files)
    return match, judging.mend(match.position, new)


def _judging(rules: AnyGame) -> FileJudging[Any, Any]:
    return cast("FileJudging[Any, Any]", rules.file_judging)
