"""Inboxes: subscriptions that are fetched, for a program with no public address and no store."""
