"""Webhooks: a channel that sends each event as a signed POST."""
