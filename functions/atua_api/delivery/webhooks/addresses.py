"""Where a webhook may point. Unless allowed otherwise, only at https on the public internet."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from atua_engine.errors import Invalid

_PRIVATE_NAME = re.compile(r"(^|\.)(localhost|local|internal)\.?$")
_UNLESS = ", unless the service runs with --allow-private-webhooks"
_GLOBAL_UNICAST = ip_network("2000::/3")


def is_public(address: str) -> bool:
    ip = ip_address(address)
    # Outside this range, and in the two tunnels, an IPv6 address can stand for a private IPv4 one.
    if isinstance(ip, IPv6Address) and (ip not in _GLOBAL_UNICAST or ip.sixtofour or ip.teredo):
        return False
    return ip.is_global and not ip.is_multicast


def check_url(url: str, allow_private: bool, pointer: str = "/url") -> None:
    """Refuses a URL that is wrong without a DNS look-up. The sender checks the addresses."""
    if fault := _fault(url, allow_private):
        raise Invalid({pointer: fault})


def _fault(url: str, allow_private: bool) -> str | None:
    try:
        parts = urlsplit(url)
        host, _ = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return "must be a URL with a valid host and port"
    if parts.scheme not in (("https", "http") if allow_private else ("https",)) or not host:
        return f"must be an https:// URL{_UNLESS}"
    if parts.username is not None:
        return "must not hold a user name or password; check the signature instead"
    if not allow_private and _is_plainly_private(host):
        return f"must point to a public address{_UNLESS}"
    return None


def _is_plainly_private(host: str) -> bool:
    with suppress(OSError):  # inet_aton also reads spellings such as 0x7f.1.
        host = str(IPv4Address(socket.inet_aton(host)))
    with suppress(ValueError):
        return not is_public(host)
    return bool(_PRIVATE_NAME.search(host))
