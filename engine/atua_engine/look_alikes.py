"""Whether two names can be told apart by eye, going by Unicode's own data.

That data takes a while to load, and ASCII needs none of it, so it is imported where it is used.
"""

import re
from functools import cache, lru_cache
from unicodedata import normalize

_FLAG = re.compile(r"\U0001f3f4[\U000e0020-\U000e007f]+")
_VISIBLE_ASCII = re.compile(r"[!-~]")


def look_alike(one: str, other: str) -> bool:
    # Unicode also takes "rn" for "m" and "I" for "l", which would refuse ordinary names.
    if one.isascii() and other.isascii():
        return one.lower().split() == other.lower().split()
    ours, theirs = _skeletons(one), _skeletons(other)
    return ours[0] == theirs[0] or ours[1] == theirs[1]


def plain_letters(text: str) -> str:
    """Returns the text without invisible characters, and with look-alikes turned into ASCII."""
    return text if text.isascii() else towards_ascii(_visible(text))


def is_blank(text: str) -> bool:
    return not _VISIBLE_ASCII.search(text) and not _visible(text)


def towards_ascii(text: str) -> str:
    """Replaces each character from outside ASCII by the usual one that it resembles."""
    return "".join(char if char.isascii() else _prototypes().get(char, char) for char in text)


def _visible(text: str) -> str:
    import regex

    # England's flag and Scotland's differ by invisible tags alone, so those are spelt out.
    spelt = _FLAG.sub(lambda flag: flag[0][0] + ascii(flag[0][1:]), text)
    invisible = r"[\p{Default_Ignorable_Code_Point}\p{Cf}\N{BRAILLE PATTERN BLANK}]"
    return " ".join(regex.sub(invisible, "", spelt).split())


@lru_cache(maxsize=1024)
def _skeletons(name: str) -> tuple[str, str]:
    """Returns a name's skeletons with the case folded first, and with the case folded last.

    A letter can have a look-alike in one case only: Cyrillic Ve resembles B but not b. The result
    is cached because each name on a roster is compared with every other.
    """
    visible = _visible(name)
    return _skeleton(visible.casefold()), _skeleton(visible).casefold()


def _skeleton(text: str) -> str:
    """Returns the text's skeleton (Unicode report 39), which is the same for all look-alikes."""
    prototypes = _prototypes()
    # Some look-alikes are found only before decomposing.
    # An accent typed as an apostrophe would otherwise become a space and a combining mark.
    plain = normalize("NFKD", "".join("'" if prototypes.get(c) == "'" else c for c in text))
    return normalize("NFD", plain.translate(_translation()))


@cache
def _translation() -> dict[int, str]:
    return str.maketrans(_prototypes())


@cache
def _prototypes() -> dict[str, str]:
    """Maps each character that has look-alikes to the one that stands for them all."""
    from confusable_homoglyphs.confusables import confusables_data

    # The data lists both directions, and wraps right-to-left letters in direction marks.
    doubles = {
        text.strip("\u200e"): [double["c"].strip("\u200e") for double in found]
        for text, found in confusables_data.items()
    }

    def rank(text: str) -> tuple[int, bool, bool, str]:
        return -len(doubles[text]), len(text) == 1, not text.isascii(), text

    return {char: min(char, *doubles[char], key=rank) for char in doubles if len(char) == 1}
