"""Every route, in the contract's order."""

from atua_api.http.routes import (
    games,
    hosting,
    invitations,
    live,
    matches,
    pages,
    play,
    seats,
    webhooks,
)

OPERATIONS = [
    operation
    for module in (play, live, matches, invitations, seats, hosting, games, webhooks, pages)
    for operation in module.routes.operations
]
