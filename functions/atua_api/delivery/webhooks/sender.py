"""One signed POST, by the Standard Webhooks specification.

The libraries are imported where they are used, so that only the workers' cold starts pay for them.
"""

import socket
import ssl
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from atua_api.delivery.subscriptions import NotDelivered, TimedOut
from atua_api.delivery.webhooks.addresses import is_public

TIMEOUT = 15
_MOST_ADDRESSES = 2
_CONNECT_TIMEOUT = 4
_default_tls = cache(ssl.create_default_context)


def signed_headers(secret: str, message_id: str, body: bytes, now: datetime) -> dict[str, str]:
    from standardwebhooks import Webhook

    return {
        "content-type": "application/json",
        "user-agent": "Atua",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, now, body),
    }


def resolve(host: str, port: int) -> list[str]:
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


@dataclass(frozen=True)
class Sender:
    allow_private: bool
    resolve: Callable[[str, int], list[str]] = resolve
    tls: Callable[[], ssl.SSLContext] = _default_tls

    def post(self, url: str, headers: dict[str, str], body: bytes, seconds: float = TIMEOUT) -> int:
        """Returns the answer's status. No redirect is followed, and no body is read."""
        import asyncio

        import httpx

        try:
            # httpx's own time-outs start anew with each byte, so this bounds the whole exchange.
            return asyncio.run(asyncio.wait_for(self._post(url, headers, body), seconds))
        except TimeoutError:
            raise TimedOut("no answer (TimeoutError)") from None
        except (OSError, httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            raise NotDelivered(f"no answer ({type(_root_cause(error)).__name__})") from None

    async def _post(self, url: str, headers: dict[str, str], body: bytes) -> int:
        import httpx

        target = httpx.URL(url)
        if target.scheme != "https" and not self.allow_private:
            raise NotDelivered("plain http is not allowed")
        host = target.raw_host.decode()
        *others, last = await self._addresses(host, target.port or 443)
        timeout = httpx.Timeout(None, connect=_CONNECT_TIMEOUT)

        async with httpx.AsyncClient(verify=self.tls(), timeout=timeout, trust_env=False) as client:

            async def post_to(address: str) -> int:
                async with client.stream(
                    "POST",
                    target.copy_with(host=address),
                    content=body,
                    headers=headers | {"Host": target.netloc.decode()},
                    extensions={"sni_hostname": host},
                ) as answer:
                    return answer.status_code

            for address in others:
                with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                    return await post_to(address)
            return await post_to(last)

    async def _addresses(self, host: str, port: int) -> list[str]:
        """Resolves the host once, so that the addresses checked are the addresses used."""
        import asyncio

        # asyncio would wait for a thread of its own pool, however long the name server hangs.
        pool = ThreadPoolExecutor(1)
        lookup = pool.submit(self.resolve, host, port)
        pool.shutdown(wait=False)
        addresses = await asyncio.wrap_future(lookup)
        if not self.allow_private and not all(map(is_public, addresses)):
            raise NotDelivered("the host resolves to a private address")
        return addresses[:_MOST_ADDRESSES]


def _root_cause(error: BaseException) -> BaseException:
    """Returns the underlying error. httpx gives a refusal and a bad certificate the same type."""
    while not isinstance(error, OSError) and (cause := error.__cause__ or error.__context__):
        error = cause
    return error
