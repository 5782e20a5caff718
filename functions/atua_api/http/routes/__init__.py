"""Each route's function is thin: the rules are in the engine, the cycle in the service."""
