"""Everything that is derived from the deployment's secret, so that none of it need be stored."""

import base64
import hmac
import re
import unicodedata
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

from atua_engine.look_alikes import towards_ascii
from atua_engine.model import StreamId

# Crockford's base 32, which has no letters that are mistaken for digits.
_CODE_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011")
STREAM_ID = r"[a-z]_[0-9a-f]{24}"
_TOKEN = re.compile(rf"atua_([a-z0-9]{{1,9}})_([0-9]{{1,9}})_({STREAM_ID})_[0-9a-f]{{32}}")
_LONGEST_TOKEN = 100


class Token(NamedTuple):
    stream_id: StreamId
    holder: str
    generation: int


class Vault:
    def __init__(self, fetch_secret: Callable[[], bytes]) -> None:
        self._fetch_secret = fetch_secret
        # The same few tokens come with request after request.
        self._checked = lru_cache(maxsize=2048)(self._check)

    @cached_property
    def _keyed(self) -> hmac.HMAC:
        return hmac.new(self._fetch_secret(), digestmod="sha256")

    def _sign(self, *parts: str | int) -> bytes:
        message = "".join([f"{len(text)}:{text}" for text in map(str, parts)])
        signer = self._keyed.copy()
        signer.update(message.encode(errors="surrogatepass"))
        return signer.digest()

    def keyed_hash(self, *parts: str | int) -> str:
        return self._sign("hash", *parts)[:16].hex()

    def write_token(self, token: Token) -> str:
        signature = self._sign("token", *token)[:16].hex()
        return f"atua_{token.holder}_{token.generation}_{token.stream_id}_{signature}"

    def read_token(self, text: str) -> Token | None:
        """Returns None unless this deployment issued the token. It may have been replaced since."""
        return self._checked(text) if len(text) <= _LONGEST_TOKEN else None

    def _check(self, text: str) -> Token | None:
        if not (parts := _TOKEN.fullmatch(text)):
            return None
        token = Token(StreamId(parts[3]), parts[1], int(parts[2]))
        return token if hmac.compare_digest(self.write_token(token), text) else None

    def join_code(self, stream_id: StreamId, generation: int) -> str:
        """Returns a code of ten characters, which is 50 bits."""
        signature = self._sign("join code", stream_id, generation)
        code = "".join(_CODE_ALPHABET[byte % 32] for byte in signature[:10])
        return f"{code[:5]}-{code[5:]}"

    def invitation(self, typed_code: str) -> str:
        """Returns the keyed hash of a join code, however it was typed."""
        code = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed_code[:100]))
        code = re.sub(r"\d", lambda digit: str(int(digit[0])), code)  # In any script.
        code = towards_ascii(code.upper()).upper()
        return self.keyed_hash("invitation", code.translate(_MISREAD))

    def claim_secret(self, stream_id: StreamId, claim_id: str, typed_code: str) -> str:
        """Returns a claim's secret. It names the stream, so it outlasts the join code."""
        signature = self._sign("claim", stream_id, claim_id, self.invitation(typed_code))
        return f"atua_claim_{stream_id}_{signature[:16].hex()}"

    def push_seed(self) -> int:
        """Returns the number from which the key for Web Push is made."""
        return int.from_bytes(self._sign("push")[:31]) + 1

    def webhook_secret(self, webhook_id: str) -> str:
        return "whsec_" + base64.b64encode(self._sign("webhook", webhook_id)).decode()
