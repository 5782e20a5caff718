"""Whether two names can be told apart by eye, going by Unicode's own data.

That data takes a while to load, and ASCII needs none of it, so it is imported where it is used.
"""

import re
from functools import cache
from unicodedata import normalize

_FLAG = re.compile(r"\U0001f3f4[\U000e0020-\U000e007f]+")
_VISIBLE_ASCII = re.compile(r"[!-~]")


def look_alike(one: str, other: str) -> bool:
    # Unicode also takes "rn" for "m" and "I" for "l", which would part ordinary names.
    if one.isascii() and other.isascii():
        return one.lower().split() == other.lower().split()
    one, other = _visible(one), _visible(other)
    # A letter can have a double in one case only, as Cyrillic Ve is a B but not a b.
    return _skeleton(one.casefold()) == _skeleton(other.casefold()) or (
        _skeleton(one).casefold() == _skeleton(other).casefold()
    )


def is_blank(text: str) -> bool:
    return not _VISIBLE_ASCII.search(text) and not _visible(text)


def towards_ascii(text: str) -> str:
    """With each character from outside ASCII replaced by the usual one that it resembles."""
    return "".join(char if char.isascii() else _prototypes().get(char, char) for char in text)


def _visible(text: str) -> str:
    import regex

    # England's flag and Scotland's differ by invisible tags alone, so those are spelt out.
    spelt = _FLAG.sub(lambda flag: flag[0][0] + ascii(flag[0][1:]), text)
    invisible = r"[\p{Default_Ignorable_Code_Point}\p{Cf}\N{BRAILLE PATTERN BLANK}]"
    return " ".join(regex.sub(invisible, "", spelt).split())


def _skeleton(text: str) -> str:
    """As in Unicode's report 39. Some look-alikes are only found before decomposing."""
    prototypes = _prototypes()
    plain = normalize("NFKD", "".join(_before_decomposing(char) for char in text))
    return normalize("NFD", "".join(prototypes.get(char, char) for char in plain))


def _before_decomposing(char: str) -> str:
    """An accent typed as an apostrophe would otherwise become a space and a combining mark."""
    return "'" if _prototypes().get(char) == "'" else char


@cache
def _prototypes() -> dict[str, str]:
    """For each character that has doubles, the one that stands for them all."""
    from confusable_homoglyphs.confusables import confusables_data

    # The data lists both directions, and wraps right-to-left letters in direction marks.
    doubles = {
        text.strip("\u200e"): [double["c"].strip("\u200e") for double in found]
        for text, found in confusables_data.items()
    }

    def rank(text: str) -> tuple[int, bool, bool, str]:
        return -len(doubles[text]), len(text) == 1, not text.isascii(), text

    return {char: min(char, *doubles[char], key=rank) for char in doubles if len(char) == 1}
