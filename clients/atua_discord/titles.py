"""Puts a refusal into the words of the form that was sent, in place of its JSON's names."""

import re
from typing import Any

from atua_client import Json, Problem
from atua_discord import fields


def in_the_forms_words(problem: Problem, schema: Json, body: Json) -> str:
    if not problem.errors:
        return problem.detail
    fault, field, siblings, value = problem.errors[0], schema, {}, body
    for step in fault["pointer"].split("/")[1:]:
        variants = field.get("oneOf", ()) if isinstance(value, dict) else ()
        field = next((variant for variant in variants if fields.fits(value, variant)), field)
        siblings = field.get("properties", {})
        inner = field.get("items") if step.isdecimal() and "items" in field else siblings.get(step)
        if inner is None:
            return problem.detail
        field, value = inner, _part_of(value, step)
    if "title" not in field or fault["pointer"] == "/answers":  # A game file words its own check.
        return problem.detail

    def title(found: re.Match[str]) -> str:
        own = siblings.get(found[1], {}).get("title")
        return f"“{own}”" if own else found[0]

    detail = re.sub(r"`(\w+)`", title, fault["detail"])
    return f"“{field['title']}” {detail}."


def _part_of(value: Any, step: str) -> Any:
    if isinstance(value, list):
        return value[int(step)] if step.isdecimal() and int(step) < len(value) else None
    return value.get(step) if isinstance(value, dict) else None
