"""Holding real answers against openapi.yaml."""

import re
from functools import cache

import jsonschema_rs
import yaml

from tests.support import ROOT


@cache
def contract():
    return yaml.load((ROOT / "openapi.yaml").read_text("utf-8"), yaml.CSafeLoader)


def resolved(node):
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return contract()["components"][section][name]


def _closed(node):
    """The contract leaves room for new fields. An answer of today's code may have none."""
    if isinstance(node, list):
        return [_closed(inner) for inner in node]
    if not isinstance(node, dict):
        return node
    if "allOf" in node:  # An event is its envelope together with its own fields.
        parts = list(map(resolved, node["allOf"]))
        properties = {name: each for part in parts for name, each in part["properties"].items()}
        required = [name for part in parts for name in part["required"]]
        node = {"type": "object", "properties": properties, "required": required}
    if "oneOf" in node:  # Nor may it be of a later kind.
        node = node | {
            "oneOf": [one for one in node["oneOf"] if "Later" not in one.get("$ref", "")]
        }
    is_model = node.get("type") == "object" and "properties" in node
    shut = {"additionalProperties": False} if is_model else {}
    return shut | {key: _closed(value) for key, value in node.items()}


@cache
def _validator(reference):
    components = {"schemas": _closed(contract()["components"]["schemas"])}
    schema = {"$ref": reference, "components": components}
    return jsonschema_rs.Draft202012Validator(schema, validate_formats=True)


def check_schema(name, value):
    _validator(f"#/components/schemas/{name}").validate(value)


@cache
def _routes():
    return [
        (method.upper(), re.compile(re.sub(r"\{\w+\}", "[^/]+", path)), operation)
        for path, methods in contract()["paths"].items()
        for method, operation in methods.items()
    ]


def check_answer(method, path, answer):
    if method == "HEAD":
        assert answer.text == ""
        return
    found = [op for verb, pattern, op in _routes() if verb == method and pattern.fullmatch(path)]
    if not found:
        assert answer.status in (204, 302, 404, 405) or path.startswith(("/static/", "/play")), path
        return
    responses = found[0]["responses"]
    assert str(answer.status) in responses, f"{method} {path} gave {answer.status}: {answer.text}"
    documented = resolved(responses[str(answer.status)])
    assert {name.lower() for name in documented.get("headers", ())} <= set(answer.headers)
    if "content" not in documented:
        assert answer.text == ""
        return
    schema = documented["content"][answer.headers["content-type"].split(";")[0]]["schema"]
    if "$ref" in schema:
        _validator(schema["$ref"]).validate(answer.json)
    if answer.status >= 400:
        assert f"`{answer.code}`" in documented["description"], (path, answer.code)
