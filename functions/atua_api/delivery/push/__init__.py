"""Web Push: a channel to a browser, whose subscription lasts as long as its token."""
