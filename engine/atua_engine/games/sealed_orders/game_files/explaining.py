"""Puts an error from the sandbox into words for somebody who barely programs."""

import re
from collections.abc import Mapping, Sequence

from atua_engine.game.sandbox import MOST_BYTES, MOST_NESTED_CALLS, MOST_PRINTED, Stop
from atua_engine.games.sealed_orders.game_files.lacks import suggestion
from atua_engine.games.sealed_orders.game_files.source import GAMES_OWN, PLAYERS_OWN

_LONGEST_MESSAGE = 500
_KEYWORDS = (
    "label optional default count when within spends among oneself least most total exact options"
    " max_length marks shades holes hex columns rows winners losers garnets prizes key"
)
_OF_NONE = (
    "Something here is None. An answer is None if its player was silent or was not asked it: give"
    " the field a `default`, or test for `is None` first."
)
# What to add to Python's own words, if they match.
_ADVICE = {
    r"NoneType|\bNone\b": _OF_NONE,
    r"not supported between.*_Player": "Players have no order. Give a `key`, or use most(…).",
    r"can only concatenate str|expected str instance": 'Build the text as f"{this} and {that}".',
    r"^KeyError": "The dictionary has no such key. Use `get`, or test with `in` first.",
    r"^IndexError": "The list is empty, or shorter than that.",
    r"^ZeroDivisionError": "Test for zero first.",
    r"^StopIteration": "Nothing fitted. Give `next` a second argument, such as None.",
    r"empty sequence|iterable argument is empty": "The list is empty. Test for that first.",
    r"^UnboundLocalError": "Set it earlier in this function, or keep it on `game`.",
    r"^NotImplementedError": "Write it in another way.",
}


def explained(stop: Stop, known: Mapping[str, Sequence[str]], seconds: float) -> str:
    """Returns a message that tells a file's author why their file stopped.

    `known` has the attributes of the game, a player and an answer, to suggest in place of a typo.
    """
    message = stop.message[:_LONGEST_MESSAGE]
    if stop.cause == "time":
        return f"This ran for over {seconds:g} seconds. Look for a loop that never ends."
    if stop.cause == "lost worker":
        return "The sandbox stopped while it ran this. Look for something very large or deep."
    if stop.error == "RuntimeError":
        return message  # The prelude's errors are in our own words already.
    if stop.error == "MemoryError":
        if str(MOST_PRINTED) in message:
            return f"This prints too much. A call can print {MOST_PRINTED:,} bytes."
        return f"This needs over {MOST_BYTES // 2**20} MB. Look for a huge list, text or number."
    if stop.error == "RecursionError":
        return f"Over {MOST_NESTED_CALLS} calls are nested. Look for a function that calls itself."
    if found := re.search(r"'(_\w+)' object (has no|takes no new) attribute '(.*)'", message):
        return _of_an_attribute(found[1], found[3], known, is_being_set=found[2] != "has no")
    if found := re.search(r"unexpected keyword argument '(\w+)'", message):
        return f"There is no argument `{found[1]}` here.{suggestion(found[1], _KEYWORDS.split())}"
    said = f"{stop.error}: {message}".rstrip(".: ")
    advice = next((each for pattern, each in _ADVICE.items() if re.search(pattern, said)), "")
    return f"{re.sub(r'(?<![A-Za-z0-9])_(?=[A-Z][a-z])', '', said)}. {advice}".strip()


def _of_an_attribute(
    kind: str, name: str, known: Mapping[str, Sequence[str]], *, is_being_set: bool
) -> str:
    own = {"_Game": GAMES_OWN, "_Player": PLAYERS_OWN, "_Host": ("answer", "ask")}
    maybe = suggestion(name, [*own.get(kind, ()), *known.get(kind, ())])
    if kind == "_Answer":
        return f"No question has a field `{name}`.{maybe}"
    if kind == "_Player" and name == "name":
        return 'A file never gets a name. Put the player in the text, as in f"{player} wins."'
    if kind == "_Player" and name == "garnets":
        return "Write `GARNETS = True` at the top, so that the players have garnets."
    whose = {"_Game": "The game", "_Player": "A player", "_Host": "The host"}.get(kind, "This")
    first = "Only `start` can make a new one, so set it there first."
    usual = f" {first}" if is_being_set else " If it is your own, set it in `start` first."
    return f"{whose} has no `{name}`.{maybe or usual}"
