"""The single fields of a form: how each is asked in Discord, and what it then holds."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import discord
from discord import ui

from atua_client import Json
from atua_discord import moments, naming, text
from atua_discord.screens import OPTIONS_IN_A_MENU, Item, in_batches

LONGEST_BOX = 4000
# What was entered, by each part's id. A text box gives one text, and a menu the chosen values.
Entered = Mapping[str, Sequence[Any]]


class Unfit(Exception):
    """What was entered is not valid. The message says why."""

    where: "Input | None" = None
    """Where several inputs are wrong together, this is the first of them."""


class Input(ABC):
    """Asks for one value. It has `parts` components, each of which takes a row of a modal."""

    parts = 1

    def __init__(self, id: str, schema: Json) -> None:
        self.id, self.schema = id, schema
        self.title, self.is_required = str(schema.get("title") or "Your choice"), False

    @abstractmethod
    def components(self) -> list[Item]: ...

    @abstractmethod
    def take(self, entered: Entered) -> None: ...

    @abstractmethod
    def value(self) -> Any:
        """Returns the value, or None if the input is empty. Raises `Unfit` for a bad one."""

    def said(self) -> str:
        return text.plain(str(self.value()))

    def hint(self) -> str:
        return str(self.schema.get("description", ""))

    def fault(self) -> str | None:
        try:
            self.value()
        except Unfit as unfit:
            return str(unfit)
        return None

    def is_empty(self) -> bool:
        return not self.fault() and self.value() is None

    def labelled(self) -> list[Item]:
        """Returns the components with labels, for a modal. A long title is repeated as the hint."""
        hint = f"{self.title}. {self.hint()}" if text.size(self.title) > 45 else self.hint()
        label, below = text.cut(self.title, 45), text.cut(hint, 100) or None
        return [ui.Label(text=label, description=below, component=c) for c in self.components()]


class Menu(Input):
    """A choice among `options`, which are (value, label) pairs, with 25 to each select menu."""

    def __init__(
        self, id: str, schema: Json, options: Sequence[tuple[Any, str]], most: int | None = None
    ) -> None:
        """With `most`, the value is a list of that many choices at most."""
        super().__init__(id, schema)
        self.options, self.most = options, most
        self.batches = in_batches(range(len(options)), OPTIONS_IN_A_MENU)
        self.parts, default = len(self.batches), schema.get("default")
        wanted = (default or []) if most else [default]
        self.chosen = [
            n for each in wanted for n, (value, _) in enumerate(options) if value == each
        ]

    def components(self, prefix: str = "") -> list[Item]:
        must = self.is_required and self.parts == 1 and self.schema.get("minItems", 1) > 0
        return [
            ui.Select(
                custom_id=f"{prefix}{self.id}.{part}",
                placeholder=text.cut(self._prompt(batch), 150),
                options=[self._option(n) for n in batch],
                min_values=int(must),
                max_values=min(self.most or 1, len(batch)),
                required=must,
            )
            for part, batch in enumerate(self.batches)
        ]

    def take(self, entered: Entered) -> None:
        before = set(self.chosen)
        for part, batch in enumerate(self.batches):
            if (values := entered.get(f"{self.id}.{part}")) is not None:
                # Those that stay keep their order, so a list that is left alone stays the same.
                picked = list(map(int, values))
                kept = [n for n in self.chosen if n not in batch or n in picked]
                self.chosen = kept + sorted(n for n in picked if n not in kept)
        if not self.most:  # A new choice in one menu replaces the old one in another.
            self.chosen = [n for n in self.chosen if n not in before] or self.chosen

    def value(self) -> Any:
        values = [self.options[n][0] for n in self.chosen]
        least = self.schema.get("minItems", 0)
        if len(values) > (self.most or 1):
            raise Unfit(f"Choose at most {self.most}." if self.most else "Choose in one menu only.")
        if values and len(values) < least:
            raise Unfit(f"Choose at least {least}.")
        if self.most:
            return values if values or (self.is_required and not least) else None
        return values[0] if values else None

    def said(self) -> str:
        return text.plain(", ".join(self.options[n][1] for n in self.chosen) or "none")

    def _option(self, n: int) -> discord.SelectOption:
        whole, ending = self.options[n][1], None
        if text.size(whole) > 100:  # Its number and its end tell it from others that begin alike.
            whole, ending = f"{n + 1}. {whole}", text.cut(whole[::-1], 100)[::-1]
        return discord.SelectOption(
            label=text.cut(whole, 100), description=ending, value=str(n), default=n in self.chosen
        )

    def _prompt(self, batch: Sequence[int]) -> str:
        first, last = (self.options[batch[end]][1] for end in (0, -1))
        return self.title if self.parts == 1 else f"{self.title}: {first} to {last}"


class Box(Input):
    """A text box. If the text may be longer than Discord allows, a file upload is offered too."""

    def __init__(self, id: str, schema: Json) -> None:
        super().__init__(id, schema)
        self.longest = schema.get("maxLength", LONGEST_BOX)
        self.typed = "" if schema.get("default") is None else str(schema["default"])
        self.parts = 2 if self.longest > LONGEST_BOX else 1

    def components(self) -> list[Item]:
        example = next(iter(self.schema.get("examples", ())), "")
        box: Item = ui.TextInput(
            custom_id=f"{self.id}.0",
            style=discord.TextStyle.paragraph if self.longest > 100 else discord.TextStyle.short,
            max_length=min(self.longest, LONGEST_BOX),
            placeholder=text.cut(str(example), 100) or None,
            default=self.typed if 0 < text.size(self.typed) <= LONGEST_BOX else None,
            required=self.is_required and self.parts == 1,
        )
        return [box, ui.FileUpload(custom_id=f"{self.id}.1", required=False)][: self.parts]

    def labelled(self) -> list[Item]:
        box, *files = super().labelled()
        return [box, *(ui.Label(text="Or a file", component=self.components()[1]) for _ in files)]

    def take(self, entered: Entered) -> None:
        typed, attached = entered.get(f"{self.id}.0"), entered.get(f"{self.id}.1")
        was_too_long_to_show = text.size(self.typed) > LONGEST_BOX
        if attached:
            self.typed = attached[0]
        elif typed is not None and (typed[0] or not was_too_long_to_show):
            self.typed = typed[0]

    def value(self) -> Any:
        return self.read(self.typed) if self.typed.strip() else None

    def read(self, typed: str) -> Any:
        if len(typed) > self.longest:
            raise Unfit(f"It can have {self.longest:,} characters.")
        return typed

    def said(self) -> str:
        if self.schema.get("format") in ("table", "game-file"):
            return f"{len(self.typed.strip().splitlines())} line(s)"
        return "\n│ ".join(text.plain(str(self.value())).splitlines())


class NumberBox(Box):
    def __init__(self, id: str, schema: Json) -> None:
        self.least, self.most = schema.get("minimum", -(10**9)), schema.get("maximum", 10**9)
        example = max(self.least, min(1, self.most))
        super().__init__(id, schema | {"maxLength": 20, "examples": [example]})

    def hint(self) -> str:
        return f"From {self.least:,} to {self.most:,}. {super().hint()}"

    def read(self, typed: str) -> int:
        return whole_number(typed, self.least, self.most)


def whole_number(typed: str, least: int, most: int) -> int:
    tidy = unicodedata.normalize("NFKC", typed).strip().replace("\N{MINUS SIGN}", "-")
    if parts := re.fullmatch(r"([-+]?(?:\d{1,15}|\d{1,3}(?:[, ]\d{3})+))(?:[.,]00?)?", tidy):
        number = int(re.sub("[, ]", "", parts[1]))
        if least <= number <= most:
            return number
    raise Unfit(f"It must be a whole number from {least:,} to {most:,}.")


class NamedChoice(Box):
    """A box in which to type a choice that has too many options for menus, such as a square."""

    def __init__(self, id: str, schema: Json) -> None:
        self.titles = {each["const"]: each["title"] for each in schema["oneOf"]}
        super().__init__(id, schema | {"maxLength": 100, "examples": [schema["oneOf"][0]["title"]]})

    def hint(self) -> str:
        first, last = (self.schema["oneOf"][end]["title"] for end in (0, -1))
        return f"From {first} to {last}. {super().hint()}".strip()

    def read(self, typed: str) -> Any:
        if (meant := _meant(typed, self.titles)) is None:
            raise Unfit(f"That is none of the choices. {self.hint()}")
        return meant


class Shares(Box):
    """A box with a line for each share, for an allocation with more options than fit a modal."""

    def __init__(self, id: str, schema: Json) -> None:
        self.titles = {key: field["title"] for key, field in schema["properties"].items()}
        held = schema.get("default") or {}
        lines = "\n".join(f"{title}: {held.get(key, 0)}" for key, title in self.titles.items())
        super().__init__(id, schema | {"default": lines})

    def hint(self) -> str:
        return f"A line for each share. {total_in_words(self.schema)}"

    def read(self, typed: str) -> dict[str, int]:
        shares: dict[str, int] = {}
        for line in filter(None, map(str.strip, typed.splitlines())):
            named, _, amount = line.rpartition(":" if ":" in line else " ")
            key = _meant(named, self.titles)
            if key is None or key in shares:
                raise Unfit(f"“{line}” must be an option that has no other line, and its amount.")
            shares[key] = whole_number(amount or "0", 0, self.schema["x-total"]["most"])
        check_total(self.schema, shares)
        return {key: amount for key, amount in shares.items() if amount}

    def said(self) -> str:
        shares = (f"{self.titles[key]}: {amount}" for key, amount in self.value().items())
        return text.plain(", ".join(shares) or "none")


def total_in_words(schema: Json) -> str:
    total = schema["x-total"]
    return f"They must add up to {'exactly' if total['exact'] else 'at most'} {total['most']:,}."


def check_total(schema: Json, shares: Mapping[str, int]) -> None:
    total, given = schema["x-total"], sum(shares.values())
    if given > total["most"] or (total["exact"] and given < total["most"]):
        raise Unfit(f"The shares come to {given:,}. {total_in_words(schema)}")


class MomentBox(Box):
    def __init__(self, id: str, schema: Json) -> None:
        super().__init__(id, schema | {"maxLength": 80})

    def hint(self) -> str:
        return "Such as 2027-01-05 20:00 Europe/Paris. With no time zone it is UTC."

    def read(self, typed: str) -> str:
        try:
            return moments.read(typed).isoformat()
        except moments.UnclearMoment as unclear:
            raise Unfit(f"{unclear} {self.hint()}") from None

    def said(self) -> str:
        return text.moment(self.value())


class Member(NamedTuple):
    id: int
    display_name: str
    bot: bool


class Somebody(Input):
    """A member of the server. Its value is their `external_id`."""

    member: Member | None = None

    def components(self) -> list[Item]:
        chosen = [discord.Object(self.member.id, type=discord.User)] if self.member else []
        return [ui.UserSelect(custom_id=f"{self.id}.0", required=True, default_values=chosen)]

    def take(self, entered: Entered) -> None:
        self.member = next(iter(entered.get(f"{self.id}.0", ())), self.member)

    def value(self) -> str | None:
        if self.member and self.member.bot:
            raise Unfit("A bot cannot take part.")
        return naming.in_atua(self.member.id) if self.member else None

    def said(self) -> str:
        return text.plain(self.member.display_name if self.member else "")


def _meant(typed: str, titles: Mapping[Any, str]) -> Any:
    """Returns the key of the only title that matches exactly, or else loosely. Otherwise None."""
    exact = [key for key, title in titles.items() if title == typed.strip()]
    fitting = exact or [key for key, title in titles.items() if _folded(title) == _folded(typed)]
    return fitting[0] if len(fitting) == 1 else None


def _folded(name: str) -> str:
    return re.sub(r"[\s“”\u2068\u2069]", "", unicodedata.normalize("NFKC", name)).casefold()
