import pytest

from tests.support.sockets import GatewaySocket, RealSocket


@pytest.fixture(params=["server", "cloud"])
def live(request):
    """Either service, with `socket()` to open one."""
    service, opened = request.getfixturevalue(request.param), []

    def socket():
        opened.append((RealSocket if request.param == "server" else GatewaySocket)(service))
        return opened[-1]

    service.socket = socket
    yield service
    for each in opened:
        each.close()
