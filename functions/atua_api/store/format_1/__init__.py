"""Reading what version 0.1 stored. Nothing else in the service knows how that looked."""
