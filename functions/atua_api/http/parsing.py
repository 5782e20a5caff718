"""From a request's bytes to validated models.

Powertools' own validation is not used: it would run before the credential is checked, and could
not choose a body's model by the match's game.
"""

import base64
import codecs
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2
from pydantic import ValidationError
from pydantic_core import ErrorDetails, from_json

from atua_engine.errors import Invalid, Refusal

T = TypeVar("T")

MAX_BODY = 64 * 1024
_MOST_FAULTS = 20
# pydantic's own words for these speak of Python's types.
_IN_JSON_TERMS = {
    "extra_forbidden": "is not a known field",
    "missing": "is required",
    "union_tag_not_found": "is required",
    "model_type": "must be an object",
    "model_attributes_type": "must be an object",
    "tuple_type": "must be an array",
    "too_short": "must have at least {min_length} item(s)",
    "too_long": "must have at most {max_length} items",
    "union_tag_invalid": "must be one of {expected_tags}",
    "value_error": "{error}",
}


def bearer_of(headers: Mapping[str, str]) -> str | None:
    scheme, _, bearer = headers.get("authorization", "").strip().partition(" ")
    return bearer.strip() if scheme.lower() == "bearer" else None


def json_body(event: APIGatewayProxyEventV2) -> Any:
    """Whatever the Content-Type says, so that a plain `curl -d` works. No body counts as {}."""
    text = event.body or ""
    raw = base64.b64decode(text) if event.is_base64_encoded else text.encode(errors="surrogatepass")
    return json_document(raw, MAX_BODY)


def json_document(raw: bytes, most_bytes: int) -> Any:
    if len(raw) > most_bytes:
        raise Refusal("too_large", f"A body can have {most_bytes} bytes.")
    try:
        document = from_json(
            raw.removeprefix(codecs.BOM_UTF8).strip() or b"{}", allow_inf_nan=False
        )
    except ValueError as error:
        raise Refusal("malformed_json", f"The body is not JSON in UTF-8: {error}.") from None
    return {} if document is None else _as_meant(document)


def _as_meant(node: Any) -> Any:
    """Generated clients send null for what is not given, and some languages write 3 as 3.0."""
    if isinstance(node, dict):
        return {key: _as_meant(value) for key, value in node.items() if value is not None}
    if isinstance(node, list):
        return list(map(_as_meant, node))
    return int(node) if isinstance(node, float) and node.is_integer() else node


def validated(validate: Callable[[Any], T], document: Any) -> T:
    try:
        return validate(document)
    except ValidationError as invalid:
        faults: dict[str, str] = {}
        for error in invalid.errors(include_url=False)[:_MOST_FAULTS]:
            pointer = _pointer(error, document)
            # An array whose only item is wrong is also called too short, which misleads.
            if not any(known.startswith(f"{pointer}/") for known in faults):
                faults.setdefault(pointer, _detail(error))
        raise Invalid(faults) from None


def _detail(error: ErrorDetails) -> str:
    wording = _IN_JSON_TERMS.get(error["type"])
    return wording.format_map(error.get("ctx", {})) if wording else error["msg"]


def _pointer(error: ErrorDetails, document: Any) -> str:
    """pydantic's location also names the branch of each union, which is no part of the body."""
    steps, node, may_be_branch = [], document, True
    for step in error["loc"]:
        if may_be_branch and isinstance(node, dict) and node.get("type") == step:
            may_be_branch = False
            continue
        steps.append(str(step))
        may_be_branch = True
        if isinstance(node, dict):
            node = node.get(step)
        elif isinstance(node, list) and isinstance(step, int):
            node = node[step]
    if error["type"].startswith("union_tag"):
        steps.append("type")
    return "".join("/" + step.replace("~", "~0").replace("/", "~1") for step in steps)
