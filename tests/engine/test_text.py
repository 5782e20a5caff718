import pytest
from pydantic import TypeAdapter, ValidationError

from atua_engine.game.words import Scene, facts
from atua_engine.look_alikes import look_alike
from atua_engine.text import Name, Sentence

name, sentence = TypeAdapter(Name).validate_python, TypeAdapter(Sentence).validate_python


@pytest.mark.parametrize(
    "clean",
    ["Zoë", "李雷", "می\u200cخواهم", "👩\u200d👩\u200d👧", "❤️", "O'Neil <b>", "=1+1", "🙂" * 40],
)
@pytest.mark.parametrize("wrap", ["{}", "  {}\r\n", "\u00a0{}\u3000", "\ufeff\u202a{}\u202c\u200b"])
def test_padding_goes_and_the_name_stays(clean, wrap):
    assert name(wrap.format(clean)) == clean


def test_length_is_counted_in_nfc():
    assert name("e\u0301" * 40) == "é" * 40
    assert len(sentence("x" * 280 + " " * 5000)) == 280


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        *((blank, "blank") for blank in ("", "  ", "\u200b", "\u200d", "\u3164")),
        ("x" * 41, "at most 40"),
        ("a" + "\u0301\u0316" * 30_000, "at most 40"),
        ("a\nb", "U\\+000A"),
        ("a\0", "U\\+0000"),
        ("a\u202eb", "U\\+202E"),
    ],
    ids=lambda value: ascii(value[:8]),
)
def test_refused_names(typed, fault):
    with pytest.raises(ValidationError, match=fault):
        name(typed)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ana", "ANA"),
        ("Ana 🏴", "A\u200dna 🏴"),
        ("Ana", "Ａｎａ"),
        ("Straße", "STRASSE"),
        ("A B", "A  B"),
        ("Ana", "A\u200dna"),
    ],
)
def test_names_that_look_alike_compare_equal(one, other):
    assert look_alike(one, other)


def test_accents_tell_names_apart():
    assert not look_alike("Ana", "Ána")


def test_flags_tell_names_apart():
    england, scotland = (
        "🏴" + "".join(chr(0xE0000 + ord(c)) for c in f"{region}\x7f")
        for region in ("gbeng", "gbsct")
    )
    assert not look_alike(name(f"Sam {england}"), name(f"Sam {scotland}"))


def test_an_empty_list_is_worded_as_none():
    assert list(facts(Scene(None, 1, {}), {"cards": []})) == ["Cards: none."]
