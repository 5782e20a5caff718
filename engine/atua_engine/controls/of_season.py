"""The forms of a season's commands."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from atua_engine.catalogue import GAMES
from atua_engine.controls import fields
from atua_engine.errors import passes
from atua_engine.game import GARNETS, MAX_NAME, MAX_SENTENCE, AnyGame, Form, Recipe
from atua_engine.game.fields import Field, Fixed, Group, ListOf, Number, Text, Tick
from atua_engine.game.file_judging import file_field
from atua_engine.game.forms import TABLE_TICKS, message_form
from atua_engine.season import ledger, matches, roster
from atua_engine.season.state import Member, Season
from atua_engine.tables import MAX_TABLE


def paste(season: Season) -> Form:
    first = season.members[0] if season.members else None
    row = f"{first.name}\t{first.holdings.get(GARNETS, 0)}" if first else "Ana\t3"
    example = f"Name\tgarnets\n{row}"
    asked = {
        "table": Text("Names and holdings", MAX_TABLE, [example], "table"),
        **TABLE_TICKS,
        "new_members": Tick("Add the names that are new, as members", default=not season.members),
        "reason": Text("Why", MAX_SENTENCE, ["The result of week 3"]),
    }
    confirm = "Apply this table to the roster and the ledger?"
    return Form("Paste a table", asked, [*TABLE_TICKS, "new_members", "reason"], confirm=confirm)


def change(season: Season) -> Form:
    name = Text("Name of the season", MAX_NAME, [season.name], default=season.name)
    return Form("Rename the season", {"name": name})


def announce(season: Season) -> Form:
    return message_form("Announce", {member.id: member.called for member in season.members})


def new_match(season: Season, now: datetime) -> Iterator[Form]:
    for game in GAMES.values():
        label, asked, optional = f"New match of {game.title}", *_of_any_match(season, game, now)
        settings = fields.settings(game, {}, fields.settings_that_a_season_fixes(game))
        yield Form(label, {**asked, "settings": settings}, optional)
        if game.file_judging:
            from_a_file = {"settings": Group("Settings", {"file": file_field()}), **asked}
            yield Form(f"{label}, from a game file", from_a_file, optional)
        if game.recipes:
            yield from _from_recipes(season, game, label, asked, optional)


def _from_recipes(
    season: Season, game: AnyGame, label: str, asked: dict[str, Field], optional: list[str]
) -> Iterator[Form]:
    """Yields the forms that start a match from a recipe, with a jury once somebody is out (L7)."""
    usual = [each for each in game.recipes if not (each.uses_a_jury and season.out)]
    yield Form(f"{label}, from a recipe", {"recipe": fields.recipe(usual), **asked}, optional)
    fitting = [
        each
        for each in sorted(game.recipes, key=lambda each: not each.uses_a_jury)
        if not _takes_garnets(game, each) and (each.uses_a_jury or not each.judges_itself)
    ]
    everybody = [member.id for member in season.members]
    seated = season.out and _who_plays(game, "Who plays, and who votes?", season.members, everybody)
    if seated and fitting:
        with_a_jury = {"recipe": fields.recipe(fitting), **asked, "members": seated}
        yield Form(f"{label}, with a jury", with_a_jury, {*optional} - {"members"})


def _of_any_match(
    season: Season, game: AnyGame, now: datetime
) -> tuple[dict[str, Field], list[str]]:
    """Returns the fields of a new match, and the names of those that are optional."""
    sizes = matches.sizes_for(game, len(season.still_in))
    fits_all = not sizes or len(season.still_in) in sizes  # Too few can wait in the lobby for more.
    title = "Who plays? If you name nobody, all who are in." if fits_all else "Who plays?"
    members = _who_plays(game, title, season.still_in)
    asked = {
        "game": Fixed(game.id),
        "name": fields.match_name(None),
        **({"members": members} if members else {}),
        "schedule": fields.pace(game.default_schedule),
        "starts_at": fields.moment("Starts by itself at", now),
        "close_early": Tick(f"Close each {game.words.round_name} once everybody has acted"),
    }
    optional = ["name", "schedule", "starts_at", "close_early"]
    return asked, [*optional, "members"] if fits_all else optional


def _who_plays(
    game: AnyGame, title: str, members: Sequence[Member], ticked: Sequence[str] = ()
) -> ListOf | None:
    sizes, player = matches.sizes_for(game, len(members)), fields.one_of("Player", members)
    if not sizes:
        return None
    default = list(ticked) if len(ticked) in sizes else None
    return ListOf(title, player, sizes[0], sizes[-1], distinct=True, default=default)


def _takes_garnets(game: AnyGame, recipe: Recipe) -> bool:
    settings = game.shapes.settings.model_validate(recipe.settings)
    return recipe.takes_garnets or bool(game.most_staked(settings))


def add_member(season: Season) -> Form:
    asked = {
        "name": fields.person_name("New member's name", season.members),
        "garnets": Number("Garnets to start with", 0, ledger.MAX_AMOUNT),
    }
    return Form("Add a member", asked, optional=["garnets"])


def eliminate(season: Season) -> Iterator[Form]:
    wins = " The other member then wins the season." if len(season.still_in) == 2 else ""
    confirm = f"Put them out of the season? They also lose any seat in a lobby.{wins}"
    tied = {"tied": Tick("They share the place of whoever went out last")} if season.out else {}
    asked = {"heir": fields.one_of("Who gets their garnets, if anybody", season.still_in), **tied}
    if any(match.status == "finished" for match in season.unsettled):
        confirm += " Naming an heir first settles their matches that have ended."
    can_go = [each for each in season.members if passes(roster.check_elimination, season, each)]
    can_bequeath = [each for each in can_go if passes(roster.check_heir, season, each)]
    if len(can_bequeath) == len(can_go):
        yield Form("Eliminate", asked, [*asked], confirm=confirm)
        return
    why = "Somebody whose garnets a running match still holds cannot have an heir."
    yield Form("Eliminate", tied, [*tied], why, confirm=confirm)
    if can_bequeath:
        who = {"member_id": fields.one_of("Who", can_bequeath)}
        yield Form("Eliminate, with an heir", {**who, **asked}, [*asked], confirm=confirm)


def reinstate(season: Season) -> Form:
    warning = "Bring them back in? The season then has no winner."
    return Form("Reinstate", confirm=warning if season.winner else None)


def change_member(season: Season) -> Iterator[Form]:
    yield Form("Rename", {"name": fields.person_name("New name", season.members)})
    yield Form("Label", {"label": Text("A few words that everybody sees", MAX_NAME, ["Immune"])})
    if labelled := [member for member in season.members if member.label]:
        who = fields.one_of("Who", labelled)
        yield Form("Clear the label", {"member_id": who, "label": Fixed("")})


def substitute(season: Season) -> Form:
    return Form(
        "Substitute",
        {"name": fields.person_name("Substitute's name", season.members)},
        confirm="Give away this place, with its holdings and seats? Its old link stops working."
        " The newcomer can read all that the member was told in private.",
    )
