"""A deployed stack: what it was given, what it made, and its maintenance."""

from typing import Any

import boto3

from atua_api import aws

# A waiter's default gives up before a large restore is done.
FOR_A_DAY = {"Delay": 10, "MaxAttempts": 8640}


class Stack:
    def __init__(self, name: str) -> None:
        self._client: Any = boto3.client("cloudformation", aws.region())
        self._name = name
        [stack] = self._client.describe_stacks(StackName=name)["Stacks"]
        given, made = stack.get("Parameters", ()), stack.get("Outputs", ())
        self.parameters: dict[str, str] = {p["ParameterKey"]: p["ParameterValue"] for p in given}
        self.outputs: dict[str, str] = {out["OutputKey"]: out["OutputValue"] for out in made}

    @property
    def in_maintenance(self) -> bool:
        return self.parameters["Maintenance"] == "true"

    def set_maintenance(self, on: bool) -> None:
        """Changes nothing else: the stack keeps its template and its code."""
        if on == self.in_maintenance:
            return
        print(f"Turning maintenance {'on' if on else 'off'}.", flush=True)
        self.parameters["Maintenance"] = str(on).lower()
        self._client.update_stack(
            StackName=self._name,
            UsePreviousTemplate=True,
            Parameters=[
                {"ParameterKey": key, "ParameterValue": value}
                for key, value in self.parameters.items()
            ],
            Capabilities=["CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"],
        )
        waiter = self._client.get_waiter("stack_update_complete")
        waiter.wait(StackName=self._name, WaiterConfig=FOR_A_DAY)
