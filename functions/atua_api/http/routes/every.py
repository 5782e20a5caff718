"""Every route, in the contract's order."""

from atua_api.http.routes import (
    games,
    hosting,
    invitations,
    live,
    matches,
    members,
    pages,
    play,
    seasons,
    seats,
    webhooks,
)

OPERATIONS = [
    operation
    for module in (
        play,
        live,
        matches,
        invitations,
        seats,
        hosting,
        seasons,
        members,
        games,
        webhooks,
        pages,
    )
    for operation in module.routes.operations
]
