"""A field's own check agrees with the schema that it gives."""

from random import Random

import jsonschema_rs
import pytest

from atua_engine.bots import fill_in
from atua_engine.game.fields import Choice, Fixed, Group, ListOf, Number, OneOf, Text, Tick
from atua_engine.testing import Referee
from tests.support import STONE

COLOUR = Choice("Colour", [("red", "Red"), ("blue", "Blue"), (1, "One")])
FIELDS = [
    Fixed(1),
    Tick("Yes?"),
    Number("Bid", 0, 2),
    Text("Word", 3, ["red"]),
    COLOUR,
    ListOf("Any", COLOUR, 1, 2),
    ListOf("Different", COLOUR, 0, 2, distinct=True),
    Group("Both", {"a": COLOUR, "b": Number("Bid", 0, 2)}, optional=["b"]),
    OneOf("Either", [Group("A", {"a": Fixed("red")}), Group("B", {"b": Fixed(1)})]),
]
VALUES = [
    *(None, True, False, -1, 0, 1, 2, 3, 1.5, "", "red", "blue", "1"),
    *([], ["red"], ["red", "red"], ["red", "blue"], ["red", "blue", 1], ["green"], [True]),
    *({}, {"a": "red"}, {"b": 1}, {"a": "blue", "b": 2}, {"a": "blue", "b": 3}, {"a": 7}),
]


@pytest.mark.parametrize("field", FIELDS, ids=lambda field: field.title or "Fixed")
def test_a_field_finds_a_fault_exactly_where_its_schema_does(field):
    for value in [*VALUES, *(fill_in(field.schema(), Random(seed)) for seed in range(9))]:
        assert (not any(field.faults(value))) == jsonschema_rs.is_valid(field.schema(), value), (
            value
        )


def test_a_fault_names_its_place():
    field = Group("All", {"a/b": ListOf("Some", COLOUR, 0, 2)})
    assert [place for place, _ in field.faults({"a/b": ["red", 2], "c": 1})] == ["/c", "/a~1b/1"]


def test_a_copy_refuses_a_field_that_does_not_exist():
    with pytest.raises(TypeError, match="puased"):
        Referee(STONE, 9).match.clock.but(puased=True)
