"""From a request's bytes to a JSON document.

Powertools' own validation is not used: it would run before the credential is checked, and could
not choose a body's model by the match's game.
"""

import base64
import codecs
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_network
from typing import Any

from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2
from pydantic_core import from_json

from atua_engine.errors import Code, Refusal

MAX_BODY = 64 * 1024


def bearer_of(headers: Mapping[str, str]) -> str | None:
    scheme, _, bearer = headers.get("authorization", "").strip().partition(" ")
    return bearer.strip() if scheme.lower() == "bearer" else None


def address_of(ip: str) -> str:
    """Returns the name under which an IP address is counted against limits.

    One home or machine has a whole network of IPv6 addresses, so those count as one.
    """
    address = ip.removeprefix("::ffff:")
    if ":" in address:
        with suppress(ValueError):
            return str(ip_network((address.partition("%")[0], 64), strict=False))
    return address


def json_body(event: APIGatewayProxyEventV2) -> Any:
    """Parses the body whatever its Content-Type, so that `curl -d` works. No body counts as {}."""
    text = event.body or ""
    raw = base64.b64decode(text) if event.is_base64_encoded else text.encode(errors="surrogatepass")
    return json_document(raw, MAX_BODY)


def json_document(raw: bytes, most_bytes: int) -> Any:
    if len(raw) > most_bytes:
        raise Refusal(Code.TOO_LARGE, f"A body can have {most_bytes} bytes.")
    text = raw.removeprefix(codecs.BOM_UTF8).strip()
    try:
        document = from_json(text or b"{}", allow_inf_nan=False)
    except ValueError as error:
        raise Refusal(Code.MALFORMED_JSON, f"The body is not JSON in UTF-8: {error}.") from None
    return {} if document is None else _as_meant(document)


def _as_meant(node: Any) -> Any:
    """Drops null fields and turns 3.0 into 3, since generated clients send both."""
    if isinstance(node, dict):
        return {key: _as_meant(value) for key, value in node.items() if value is not None}
    if isinstance(node, list):
        return list(map(_as_meant, node))
    return int(node) if isinstance(node, float) and node.is_integer() else node
