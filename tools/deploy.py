"""Deploys the built bundle with the SAM CLI: `make deploy`."""

import os
import sys
from importlib.metadata import distributions
from typing import Any

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from atua_api import aws
from atua_engine.catalogue import GROUP
from tools import external

# Fifty players who answer at once need as many functions running.
_ENOUGH_CONCURRENCY = 100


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


def dropped_games(cloudformation: Any, stack: str) -> set[str]:
    """Those that the stack has now, and the bundle lacks."""
    try:
        [described] = cloudformation.describe_stacks(StackName=stack)["Stacks"]
    except ClientError:  # This is the first deploy, or the one that follows will say what is wrong.
        return set()
    noted = {p["ParameterKey"]: p["ParameterValue"] for p in described.get("Parameters", ())}
    return set(noted.get("Games", "none").split("+")) - {"none"} - bundled_games()


def deploy(stack: str, parameters: list[str]) -> None:
    session: Any = boto3.Session(region_name=aws.region())
    limit = session.client("lambda").get_account_settings()["AccountLimit"]["ConcurrentExecutions"]
    dropped = dropped_games(session.client("cloudformation"), stack)
    if dropped := dropped - set(os.environ.get("DROP_GAMES", "").split()):
        sys.exit(
            f"The stack has the game {min(dropped)}, and this bundle does not. Name its package in"
            f" GAMES, or give up its matches with DROP_GAMES={min(dropped)}."
        )
    parameters = [*parameters, f"Games={'+'.join(sorted(bundled_games()))}"]
    print(f"Deploying the stack {stack} in {session.region_name}.", flush=True)
    if status := external.run(
        *("sam", "deploy", "--template-file", "infra/template.yaml", "--stack-name", stack),
        *("--region", session.region_name, "--capabilities", "CAPABILITY_IAM", "--resolve-s3"),
        *("--no-confirm-changeset", "--no-fail-on-empty-changeset"),
        *("--parameter-overrides", *parameters),
    ):
        sys.exit(status)
    [described] = session.client("cloudformation").describe_stacks(StackName=stack)["Stacks"]
    outputs = {output["OutputKey"]: output["OutputValue"] for output in described["Outputs"]}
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
        sys.exit(f"Cannot deploy: {error}")
