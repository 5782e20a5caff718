"""Every route, in the contract's order."""

from atua_api import operations
from atua_api.http import live, pages

OPERATIONS = [*operations.every(), *live.routes.operations, *pages.routes.operations]
