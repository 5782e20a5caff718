"""Forms: JSON Schemas so plain that a front end or a bot can fill in any of them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from atua_engine.model import Input, Json

_JSON_TYPES = {bool: "boolean", int: "integer", str: "string"}
_KEPT = (
    *("type", "title", "description", "default", "examples", "const", "required"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("minLength", "maxLength", "minItems", "maxItems"),
)


@dataclass(frozen=True)
class Form:
    """The action's `type` and `round` are added for you."""

    label: str
    fields: Mapping[str, Json] = field(default_factory=dict)
    optional: Collection[str] = ()
    description: str | None = None
    confirm: str | None = None
    """A question to ask first, for what cannot be taken back."""
    ends_match: bool = False


def fixed(value: str | int | bool) -> Json:
    return {"type": _JSON_TYPES[type(value)], "const": value}


def choice(title: str, options: Iterable[tuple[str | int | bool, str]], **more: object) -> Json:
    """`options` are pairs of a value and its label."""
    entries = [fixed(value) | {"title": label} for value, label in options]
    return {"title": title, "oneOf": entries, **more}


def tick(title: str, **more: object) -> Json:
    return {"type": "boolean", "title": title, **more}


def number(title: str, least: int, most: int, **more: object) -> Json:
    return {"type": "integer", "title": title, "minimum": least, "maximum": most, **more}


def text(title: str, longest: int, examples: Sequence[str], **more: object) -> Json:
    bounds = {"minLength": 1, "maxLength": longest}
    return {"type": "string", "title": title, **bounds, "examples": list(examples), **more}


def group(
    title: str, fields: Mapping[str, Json], optional: Collection[str] = (), **more: object
) -> Json:
    required = [name for name in fields if name not in optional]
    return {
        "type": "object",
        "title": title,
        "properties": dict(fields),
        "required": required,
        **more,
    }


def one_of(title: str, groups: Iterable[Json]) -> Json:
    return {"title": title, "oneOf": list(groups)}


def list_of(title: str, item: Json, least: int, most: int, **more: object) -> Json:
    return {
        "type": "array",
        "title": title,
        "items": item,
        "minItems": least,
        "maxItems": most,
        **more,
    }


def fields_of(model: type[Input]) -> dict[str, Json]:
    """The fields of a form for this model, as far as its types and bounds say."""
    whole = model.model_json_schema()

    def plain(schema: Json) -> Json:
        if "$ref" in schema:
            target = whole["$defs"][schema["$ref"].rpartition("/")[2]]
            return plain(target | {k: v for k, v in schema.items() if k != "$ref"})
        kept = {key: schema[key] for key in _KEPT if key in schema}
        if branches := schema.get("anyOf") or schema.get("oneOf"):
            entries = [plain(branch) for branch in branches if branch.get("type") != "null"]
            titled = [{"title": entry.get("type", "")} | entry for entry in entries]
            return kept | {"oneOf": titled} if len(entries) > 1 else entries[0] | kept
        if "enum" in schema:
            options = ((value, str(value).replace("_", " ")) for value in schema["enum"])
            return choice("Choice", options) | kept
        if "properties" in schema:
            kept["properties"] = {
                name: plain(inner) for name, inner in schema["properties"].items()
            }
        if "items" in schema:
            kept["items"] = plain(schema["items"])
        if kept.get("type") == "string" and "const" not in kept:
            kept.setdefault("examples", [kept.get("title", "Text")[: kept.get("maxLength")]])
        return kept

    fields: dict[str, Json] = plain(whole)["properties"]
    return fields
