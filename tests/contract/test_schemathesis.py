"""Generated requests against the running server: no 5xx, and no answer outside the contract."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import NEVER, STONE

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]


def schemathesis(server, folder, *options):
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.yaml"),
        *("--header", f"Authorization: Bearer {server.key}", "--checks", ",".join(CHECKS)),
        *("--seed", "1", "--generation-database", "none", "--no-color", "--max-redirects", "0"),
        *("--suppress-health-check", "all", *options),
    ]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
    assert run.returncode == 0, run.stdout[-8000:] + run.stderr
    assert "ERROR" not in server.output
    return run.stdout


# A generated URL could be anybody's, and a registered webhook would be called.
NO_WEBHOOKS = ("--exclude-operation-id", "create_webhook")


def test_every_operation(server, tmp_path):
    phases = ("--phases", "examples,coverage,fuzzing")
    schemathesis(server, tmp_path, *phases, "--max-examples", "20", *NO_WEBHOOKS)
    assert server.call("GET", "/v1/matches", server.key).ok["data"]


@pytest.mark.parametrize("kind", ["matches", "seasons"])
def test_the_links_from_what_was_created(server, tmp_path, kind):
    # Only the contract's own. With those that it infers, it begins at things that do not exist.
    (tmp_path / "schemathesis.toml").write_text("[phases.stateful.inference]\nalgorithms = []\n")
    only = ("--include-path-regex", f"^/v1/{kind}", "--mode", "positive")
    report = schemathesis(server, tmp_path, "--phases", "stateful", "--max-examples", "40", *only)
    assert re.search(r"API Links: +[1-9]\d* covered", report), report


@pytest.mark.parametrize("game", [STONE, NEVER])
@pytest.mark.parametrize("who", ["p1", "host"])
def test_the_routes_of_a_match_under_way(server, tmp_path, game, who):
    match = server.stone() if game == STONE else server.never()
    fixed = f'[parameters]\nmatch_id = "{match.id}"\n'
    (tmp_path / "schemathesis.toml").write_text(fixed)
    server.key = match.tokens[who]
    if who == "host":
        routes = ("--include-tag", "Hosting", "--exclude-operation-id", "finish_match")
    else:
        routes = ("--include-tag", "Play")
    schemathesis(server, tmp_path, "--phases", "coverage,fuzzing", "--max-examples", "30", *routes)
    assert '"status":422' in server.output


def test_registering_a_webhook(server, tmp_path):
    """With no match on this server there is no event, so no generated URL is ever called."""
    schemathesis(server, tmp_path, "--include-tag", "Webhooks", "--max-examples", "50")
    assert server.call("GET", "/v1/matches", server.key).ok["data"] == []
