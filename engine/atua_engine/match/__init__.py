"""A match of any game: its lobby, rounds, clock, views and record."""
