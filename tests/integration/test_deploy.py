"""`make deploy` across a change of the store's format, with canned answers for CloudFormation."""

from typing import ClassVar

import pytest

from atua_api.store.table import FORMAT
from tests.support.template import template
from tools import deploy


@pytest.fixture
def aws(cloud, monkeypatch):
    class Deployed:
        """Stands for `Stack`, and notes each change together with whether anything could run."""

        parameters: ClassVar = {"Maintenance": "false"}
        outputs: ClassVar = {"TableName": cloud.ids["Table"]}
        steps: ClassVar = []
        sam_status = 0

        def __init__(self, name="atua"):
            self.in_maintenance = self.parameters["Maintenance"] == "true"

        def set_maintenance(self, on):
            if on != (self.parameters["Maintenance"] == "true"):
                self.parameters["Maintenance"] = str(on).lower()
                self.steps.append("stop" if on else "serve")

    def run_sam(name, parameters):
        given = dict(parameter.split("=") for parameter in parameters)
        running = {Deployed.parameters["Maintenance"], given.get("Maintenance", "")} - {"true", ""}
        Deployed.steps.append("deploy while serving" if running else "deploy")
        if Deployed.sam_status is None:
            raise KeyboardInterrupt
        if Deployed.sam_status == 0:
            Deployed.parameters |= given | {"StoreFormat": str(FORMAT)}
        return Deployed.sam_status

    monkeypatch.setattr(deploy, "Stack", Deployed)
    monkeypatch.setattr(deploy, "run_sam", run_sam)
    monkeypatch.setattr(deploy.time, "sleep", lambda seconds: Deployed.steps.append("drain"))
    return Deployed


def upgrade(aws, *parameters):
    return deploy.upgrade("atua", aws(), list(parameters))


def test_the_template_notes_todays_format():
    assert template()["Parameters"]["StoreFormat"]["Default"] == FORMAT


def test_a_new_format_is_deployed_while_nothing_runs_and_the_next_deploy_stops_nothing(aws):
    assert upgrade(aws) == upgrade(aws) == 0
    assert aws.steps == ["stop", "drain", "deploy", "serve", "deploy while serving"]


def test_a_deploy_that_rolls_back_serves_the_old_code_again(aws):
    aws.sam_status = 1
    assert upgrade(aws) == 1
    assert aws.steps == ["stop", "drain", "deploy", "serve"] and "StoreFormat" not in aws.parameters


def test_an_interrupted_deploy_stays_in_maintenance_until_the_next_ends_it(aws):
    aws.sam_status = None
    with pytest.raises(KeyboardInterrupt):
        upgrade(aws)
    assert aws().in_maintenance
    aws.sam_status = 0
    assert upgrade(aws) == 0 and not aws().in_maintenance


def test_the_operators_own_maintenance_stays_until_they_end_it(aws):
    aws.parameters["Maintenance"] = "true"
    assert upgrade(aws) == 0 and aws().in_maintenance
    aws.parameters["StoreFormat"] = "2"
    assert upgrade(aws, "Maintenance=false") == 0
    assert aws.steps[-2:] == ["deploy", "serve"]


def test_an_older_atua_is_not_deployed_over_a_newer_format(aws):
    aws.parameters["StoreFormat"] = str(FORMAT + 1)
    with pytest.raises(SystemExit, match="cannot read"):
        upgrade(aws)
    assert aws.steps == []
