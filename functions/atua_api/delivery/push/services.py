"""The browsers' push services, and the encrypted, signed requests that they take."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import datetime, timedelta
from functools import cache
from urllib.parse import urlsplit

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid

from atua_api.service.vault import Vault
from atua_api.store.items import PushSubscription
from atua_engine.errors import Invalid

# Any player can name an endpoint, so these are the only hosts that Atua sends to: Chrome's,
# Firefox's, Safari's and Edge's.
_ENDPOINT = re.compile(
    r"https://(fcm\.googleapis\.com|jmt17\.google\.com"
    r"|([a-z0-9-]+\.)+(push\.services\.mozilla\.com|push\.apple\.com|notify\.windows\.com))(:443)?/[!-~]*"
)
_SIGNATURE_LASTS = timedelta(hours=12)


def is_a_browsers(endpoint: str) -> bool:
    return _ENDPOINT.fullmatch(endpoint) is not None


def check_keys(p256dh: str, auth: str) -> None:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decoded(p256dh))
        is_right = len(_decoded(p256dh)) == 65 and len(_decoded(auth)) == 16
    except ValueError:
        is_right = False
    if not is_right:
        raise Invalid({"/keys": "must be the keys that the browser gave"})


def public_key(vault: Vault) -> str:
    point = _own_key(vault).public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).decode().rstrip("=")


def sealed(
    vault: Vault, to: PushSubscription, message: bytes, now: datetime, lasts: timedelta
) -> tuple[dict[str, str], bytes]:
    """Returns the headers and the body of a request, by RFC 8291 and RFC 8292."""
    body = http_ece.encrypt(
        message,
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=_decoded(to.p256dh),
        auth_secret=_decoded(to.auth),
    )
    service, expiry = urlsplit(to.endpoint), int((now + _SIGNATURE_LASTS).timestamp())
    said = {"aud": f"{service.scheme}://{service.netloc}", "sub": to.contact, "exp": expiry}
    signed = Vapid(_own_key(vault), conf={"no-strict": True}).sign(said)
    headers = {
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(int(lasts.total_seconds())),
    }
    return headers | signed, body


@cache
def _own_key(vault: Vault) -> ec.EllipticCurvePrivateKey:
    """Derives the signing key from the deployment's secret, so that there is none to set up."""
    return ec.derive_private_key(vault.push_seed(), ec.SECP256R1())


def _decoded(text: str) -> bytes:
    return urlsafe_b64decode(f"{text}==")
