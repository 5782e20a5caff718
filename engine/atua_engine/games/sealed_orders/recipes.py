"""Settings that a host can start from."""

import re
from functools import cache
from importlib.resources import files

from atua_engine.game import Recipe
from atua_engine.model import Json

_POINTS = {"points": {"start": 0, "public": True}}


def _question(text: str, *fields: Json, **more: object) -> Json:
    return {"text": text, "fields": list(fields), **more}


def _field(name: str, kind: str, **more: object) -> Json:
    return {"name": name, "label": name.capitalize(), "kind": kind, **more}


VOTE = Recipe(
    name="Vote",
    summary="Everybody names another player in secret, and the totals are shown.",
    settings={
        "rules": "Vote for another player. The totals are shown, but not who voted for whom.",
        "questions": [_question("Whom do you vote for?", _field("vote", "player"), shows="totals")],
    },
)

JURY = Recipe(
    name="Jury's vote",
    uses_a_jury=True,
    summary="Members who are out of the season choose among the finalists, who make their case.",
    settings={
        "rules": "Each juror votes once for a finalist. The finalist with the most votes wins.",
        "questions": [
            _question(
                "Which finalist should win?",
                _field("vote", "player", among="finalists"),
                of="jury",
                public=True,
                shows="totals",
            ),
            _question(
                "Have you any last words?",
                _field("words", "text", label="Last words", optional=True),
                of="finalists",
                public=True,
                shows="answers",
            ),
        ],
    },
)

MINORITY = Recipe(
    name="Minority game",
    summary="Everybody takes one of two doors, and the smaller group scores.",
    settings={
        "rules": "Take a door. Whoever is in the smaller group gets a point, and a tie gives none.",
        "values": _POINTS,
        "questions": [
            _question(
                "Which door do you take?",
                _field("door", "choice", options=["Red", "Blue"], default_random=True),
                shows="answers",
            )
        ],
    },
)

AUCTION = Recipe(
    name="Sealed auction",
    summary="Everybody bids garnets in secret. The host charges the buyer.",
    settings={
        "rules": (
            "Bid for the lot that the host names. The highest bidder buys it, and pays their bid."
        ),
        "takes_garnets": True,
        "garnet_transfers": True,
        "values": {"garnets": {"start": 10}, "lots": {"start": [], "public": True}},
        "questions": [
            _question(
                "How many garnets do you bid?",
                _field("bid", "number", default=0) | {"from": "garnets"},
            )
        ],
    },
)

HIDDEN_ROLES = Recipe(
    name="Hidden roles",
    summary="A wolf and a seer are dealt in secret, and each has a question of their own.",
    settings={
        "rules": "One of you is the wolf, and one the seer. Each round the wolf picks a victim, the"
        " seer learns one player's role, and the others name a suspect.",
        "values": {"role": {"start": []}},
        "deals": [{"value": "role", "cards": ["Wolf", "Seer"], "rest": "Villager"}],
        "questions": [
            _question("Who is your victim?", _field("victim", "player"), of={"role": "Wolf"}),
            _question(
                "Whose role do you want to learn?",
                _field("watched", "player", label="Player"),
                of={"role": "Seer"},
            ),
            _question("Whom do you suspect?", _field("suspect", "player")),
        ],
    },
)

HAND = Recipe(
    name="Cards from a hand",
    summary="Everybody has the cards 1 to 5, and plays each of them once.",
    settings={
        "rules": "Play one card a round. The highest card that nobody else played gets a point.",
        "values": {**_POINTS, "hand": {"start": ["1", "2", "3", "4", "5"]}},
        "questions": [
            _question(
                "Which card do you play?",
                _field("card", "choice", spends=True, default_random=True) | {"from": "hand"},
                shows="answers",
            )
        ],
    },
)

DUEL = Recipe(
    name="Duel",
    summary="Each player shares ten soldiers out among three fronts, once and for all.",
    settings={
        "rules": "Share out your soldiers. Whoever has the most at a front takes it, and whoever"
        " takes the most fronts wins the round.",
        "values": _POINTS,
        "questions": [
            _question(
                "Where do your ten soldiers go?",
                _field(
                    "soldiers",
                    "allocation",
                    options=["Left", "Centre", "Right"],
                    total=10,
                    exact=True,
                    default_random=True,
                ),
                final=True,
                shows="answers",
            )
        ],
    },
)


@cache
def every() -> tuple[Recipe, ...]:
    """Returns the recipes that a host judges, and then those in `recipe_files`, by name."""
    folder = files(__package__) / "recipe_files"
    texts = [each.read_text("utf-8") for each in folder.iterdir() if each.name.endswith(".py")]
    of_files = sorted(map(_of_a_file, texts), key=lambda recipe: recipe.name)
    return VOTE, JURY, MINORITY, AUCTION, HIDDEN_ROLES, HAND, DUEL, *of_files


def _of_a_file(text: str) -> Recipe:
    """Returns a game file as a recipe, named by its title and summed up by its first paragraph."""
    title, summary, *_ = text.split('"""')[1].split("\n\n")
    [players] = re.findall(r"^PLAYERS = (?:range\(\d+, (\d+)\)|(\d+))$", text, re.MULTILINE)
    return Recipe(
        name=title,
        summary=" ".join(summary.split()),
        settings={"file": text},
        judges_itself=True,
        takes_garnets="\nGARNETS = True" in text,
        most_players=int(players[0]) - 1 if players[0] else int(players[1]),
        uses_a_jury="game.jury" in text,
    )
