"""The forms for named hosts, in a match or a season."""

from atua_engine.controls import fields
from atua_engine.game import Form
from atua_engine.hosts import Hosts

REMOVE = Form("Remove a host", confirm="Stop them hosting? Everybody is told.")


def add(hosts: Hosts) -> Form:
    ask = "Make them a host? They see and do all that you can, and everybody is told."
    name = fields.person_name("New host's name", hosts.named)
    return Form("Add a host", {"name": name}, confirm=ask)
