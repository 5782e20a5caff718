"""Delivering events to those who are not connected: by webhook, by Web Push, or to an inbox.

`fan_out` notes what each subscription has yet to get, in a delivery item for each stream. `sending`
sends that through a channel, and an inbox waits for it to be fetched. Neither knows how a channel
works, so a new channel is a folder here and an entry in `Runtime.subscription_sources`.
"""
