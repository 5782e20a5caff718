"""For a game's own tests: the engine without a store, and the suite that every game must pass."""

import pytest

pytest.register_assert_rewrite("atua_engine.testing.suite", "atua_engine.testing.referee")

from atua_engine.callers import BLIND_HOST, HOST, SPECTATOR  # noqa: E402
from atua_engine.testing.referee import Referee, refused, seat  # noqa: E402
from atua_engine.testing.suite import GameSuite  # noqa: E402

__all__ = ["BLIND_HOST", "HOST", "SPECTATOR", "GameSuite", "Referee", "refused", "seat"]
