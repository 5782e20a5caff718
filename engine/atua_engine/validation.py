"""Validating what a caller wrote, with each fault named in the terms of JSON."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails, InitErrorDetails

from atua_engine.errors import Invalid

T = TypeVar("T")

# The keys and indexes that lead to a part of a document.
FieldPath = tuple[str | int, ...]
# Each fault is the place of something that is wrong, and a phrase that says why.
Faults = Iterator[tuple[FieldPath, str]]
_MOST_FAULTS = 20
# pydantic's own words for these speak of Python's types.
_IN_JSON_TERMS = {
    "extra_forbidden": "is not a known field",
    "missing": "is required",
    "union_tag_not_found": "is required",
    "model_type": "must be an object",
    "model_attributes_type": "must be an object",
    "dict_type": "must be an object",
    "tuple_type": "must be an array",
    "too_short": "must have at least {min_length} item(s)",
    "too_long": "must have at most {max_length} items",
    "union_tag_invalid": "must be one of {expected_tags}",
    "value_error": "{error}",
}


def validated(validate: Callable[[object], T], document: object, under: str = "") -> T:
    """Returns `validate(document)`, or raises `Invalid`. `under` prefixes each JSON pointer."""
    try:
        return validate(document)
    except ValidationError as invalid:
        faults: dict[str, str] = {}
        for error in invalid.errors(include_url=False)[:_MOST_FAULTS]:
            pointer = under + _pointer(error, document)
            # An array whose only item is wrong is also called too short, which misleads.
            if not any(known.startswith(f"{pointer}/") for known in faults):
                faults.setdefault(pointer, _detail(error))
        raise Invalid(faults) from None


def faults_below(step: str | int | FieldPath, faults: Iterable[tuple[FieldPath, str]]) -> Faults:
    """Prefixes each fault's path with the key, index or path of the part that was checked."""
    steps = step if isinstance(step, tuple) else (step,)
    return (((*steps, *place), fault) for place, fault in faults)


def raise_faults(faults: Iterable[tuple[FieldPath, str]]) -> None:
    """Raises a pydantic `ValidationError` with each fault at its path, if there are any faults."""
    errors = [
        InitErrorDetails(type="value_error", loc=place, input=None, ctx={"error": ValueError(why)})
        for place, why in faults
    ]
    if errors:
        raise ValidationError.from_exception_data("faults", errors)


def _detail(error: ErrorDetails) -> str:
    wording = _IN_JSON_TERMS.get(error["type"])
    return wording.format_map(error.get("ctx", {})) if wording else error["msg"]


def _pointer(error: ErrorDetails, document: object) -> str:
    """Returns an error's JSON pointer, without the union branches that pydantic's path has."""
    steps, node, may_be_branch = [], document, True
    for step in error["loc"]:
        tags = (node.get("type"), node.get("kind")) if isinstance(node, dict) else ()
        if may_be_branch and step in tags:
            may_be_branch = False
            continue
        if step in ("<list>", "<number>", "<object>", "<word>"):
            continue
        steps.append(str(step))
        may_be_branch = True
        if isinstance(node, dict):
            node = node.get(step)
        elif isinstance(node, list) and isinstance(step, int) and step < len(node):
            node = node[step]
    if error["type"].startswith("union_tag"):
        steps.append(error["ctx"]["discriminator"].strip("'"))
    return "".join("/" + step.replace("~", "~0").replace("/", "~1") for step in steps)
