"""Deploys the built bundle with the SAM CLI: `make deploy`.

CloudFormation replaces the functions one by one, and an older one refuses what a newer one writes.
So a change of the store's format is made in maintenance, in which nothing is written. A deploy that
fails then rolls back to code that can still read everything.
"""

import os
import sys
import time
from importlib.metadata import distributions
from typing import Any

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from atua_api import aws
from atua_api.store.table import FORMAT
from atua_engine.catalogue import GROUP
from tools import external
from tools.stack import Stack

# Fifty players who answer at once need as many functions running.
_ENOUGH_CONCURRENCY = 100
# A stopped event source may deliver for a minute more, and its function may then run for another.
SECONDS_TO_DRAIN = 120
# Stacks noted no format before 3. Any earlier one needs the same care.
_FORMAT_IF_NOT_NOTED = "2"
# This item says that a deploy turned maintenance on, so that the next one ends it if need be.
_UPGRADING = {"pk": {"S": "deploy"}, "sk": {"S": "upgrading"}}


def quota_warning(limit: int) -> str | None:
    if limit >= _ENOUGH_CONCURRENCY:
        return None
    return (
        f"Warning: this account can run only {limit} Lambda functions together, so players who act"
        ' at once may be refused. Ask for more "Concurrent executions" in Service Quotas.'
    )


def bundled_games() -> set[str]:
    packages = distributions(path=[str(external.ROOT / "build/lambda")])
    return {
        entry.name for package in packages for entry in package.entry_points.select(group=GROUP)
    }


def dropped_games(stack: Stack | None) -> set[str]:
    """Returns the games that the stack has now, and the bundle lacks."""
    noted = stack.parameters.get("Games", "none") if stack else "none"
    return set(noted.split("+")) - {"none"} - bundled_games()


def existing(name: str) -> Stack | None:
    try:
        stack = Stack(name)
    except ClientError as error:
        if "does not exist" in str(error):
            return None
        raise
    return stack if stack.outputs else None  # Without them, its first deploy has failed.


def run_sam(name: str, parameters: list[str]) -> int:
    region = boto3.Session(region_name=aws.region()).region_name
    print(f"Deploying the stack {name} in {region}.", flush=True)
    notes = [f"Games={'+'.join(sorted(bundled_games()))}", f"StoreFormat={FORMAT}"]
    return external.run(
        *("sam", "deploy", "--template-file", "infra/template.yaml", "--stack-name", name),
        *("--region", region, "--capabilities", "CAPABILITY_IAM", "--resolve-s3"),
        *("--no-confirm-changeset", "--no-fail-on-empty-changeset"),
        *("--parameter-overrides", *parameters, *notes),
    )


def upgrade(name: str, stack: Stack, parameters: list[str]) -> int:
    """Deploys over a stack, in maintenance if the format changes. Gives the SAM CLI's status."""
    stored_format = int(stack.parameters.get("StoreFormat", _FORMAT_IF_NOT_NOTED))
    if stored_format > FORMAT:
        sys.exit(f"The stack stores format {stored_format}, which this older Atua cannot read.")
    table: Any = boto3.client("dynamodb", aws.region())
    where = {"TableName": stack.outputs["TableName"]}
    was_interrupted = "Item" in table.get_item(**where, Key=_UPGRADING, ConsistentRead=True)
    if stored_format == FORMAT and not was_interrupted:
        return run_sam(name, parameters)
    ends_maintenance = was_interrupted or not stack.in_maintenance
    if ends_maintenance:
        table.put_item(**where, Item=_UPGRADING)
    stack.set_maintenance(True)
    print("Waiting for the work that is under way.", flush=True)
    time.sleep(SECONDS_TO_DRAIN)
    others = [given for given in parameters if not given.startswith("Maintenance=")]
    status = run_sam(name, [*others, "Maintenance=true"])
    if status == 0 and others != parameters:
        ends_maintenance = "Maintenance=false" in parameters
    # While a rollback is under way or stuck, CloudFormation refuses this, and nothing is served.
    Stack(name).set_maintenance(not ends_maintenance)
    table.delete_item(**where, Key=_UPGRADING)
    return status


def deploy(name: str, parameters: list[str]) -> None:
    functions: Any = boto3.client("lambda", aws.region())
    limit = functions.get_account_settings()["AccountLimit"]["ConcurrentExecutions"]
    stack = existing(name)
    if dropped := dropped_games(stack) - set(os.environ.get("DROP_GAMES", "").split()):
        sys.exit(
            f"The stack has the game {min(dropped)}, and this bundle does not. Name its package in"
            f" GAMES, or give up its matches with DROP_GAMES={min(dropped)}."
        )
    if status := upgrade(name, stack, parameters) if stack else run_sam(name, parameters):
        sys.exit(status)
    outputs = Stack(name).outputs
    print(f"\nAtua is at {outputs['Url']}, and its docs at {outputs['Url']}/docs")
    print("Make the first API key, and check the deployment with it:")
    create = f".venv/bin/atua keys create --name my-app --table {outputs['TableName']}"
    print(f"  export ATUA_API_KEY=$({create})")
    print(f"  .venv/bin/atua smoke {outputs['Url']}")
    if warning := quota_warning(limit):
        print(f"\n{warning}")


if __name__ == "__main__":
    try:
        deploy(sys.argv[1], sys.argv[2:])
    except (BotoCoreError, ClientError) as error:
        sys.exit(f"Cannot deploy: {error}\nRun it again, and it goes on from there.")
