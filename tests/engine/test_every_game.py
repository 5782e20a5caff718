"""The shared suite on each installed game. No game is named here."""

import pytest

from atua_engine.catalogue import GAMES
from atua_engine.testing import GameSuite


class TestEveryGame(GameSuite):
    @pytest.fixture(autouse=True, params=list(GAMES))
    def _installed(self, request):
        self.game = GAMES[request.param]
