"""Push delivery: an outbox over the log, so that nothing is sent before it is committed."""
