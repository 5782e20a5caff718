"""The account on which a request's time and memory are counted: a credential, or an address."""

from contextlib import suppress
from urllib.parse import unquote

from atua_api.http.parsing import address_of
from atua_api.local.turns import Account, SubAccount
from atua_api.service import access
from atua_api.service.runtime import Runtime
from atua_api.service.vault import Token
from atua_api.store.table import TableError
from atua_engine.errors import Refusal


def by_credential(runtime: Runtime, bearer: str | None, acting_for: str | None) -> Account | None:
    """Returns a credential's account, or None if it is not genuine: anybody can make those up."""
    with suppress(Refusal, TableError):
        credential = access.authenticate(runtime, bearer)
        if isinstance(credential, Token):
            return credential
        if credential.publishable:
            return credential.id
        return SubAccount(credential.id, unquote(acting_for or "").strip())
    return None


def by_address(client: tuple[str, int] | None) -> Account:
    return address_of(client[0] if client else "")
