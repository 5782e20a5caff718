"""Live updates: a subscriber that pushes each follower what has changed for them."""
