"""The games that come with Atua. Like any others, they are registered by entry points."""
