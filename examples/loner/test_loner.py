from atua_engine.testing import GameSuite
from atua_loner import Loner


class TestLoner(GameSuite):
    game = Loner()
