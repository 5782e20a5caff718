"""The code in the docs, run as it stands."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from atua_api import operations
from atua_api.http import routes
from atua_api.operations import declaring, hosting, offering
from tests.support import ROOT

needs_curl_and_jq = pytest.mark.skipif(
    not (shutil.which("curl") and shutil.which("jq")), reason="needs curl and jq"
)


def code(page, language):
    text = (ROOT / page).read_text("utf-8")
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL))


def follow(page, server, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = {"ATUA_URL": server.url, "ATUA_API_KEY": server.key, "PATH": path}
    run = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", code(page, "sh")],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout.splitlines()


@needs_curl_and_jq
def test_the_readmes_match(server, tmp_path):
    result = json.loads(follow("README.md", server, tmp_path)[-1])
    assert (result["winners"], result["losers"]) == (["p1"], ["p2"])


@needs_curl_and_jq
def test_the_hosting_guide(server, tmp_path):
    output = follow("docs/hosting.md", server, tmp_path)
    assert {'["p3"]', '"host"', "Dee swaps hands with Ana."} <= set(output)
    assert "The host has made a correction." in output and '"lobby"' in output
    assert "Verified: 2 round(s) and the result follow from the rules." in output
    assert "Dee" in (tmp_path / "standings.csv").read_text("utf-8")
    assert server.call("GET", "/v1/matches", server.key).ok["data"] == []


@needs_curl_and_jq
def test_the_season_guide(server, tmp_path):
    assert follow("docs/seasons.md", server, tmp_path)[-2:] == [
        "3 of 4 members still in.",
        "You hold 4 garnets.",
    ]
    assert "Won the opening quiz" in (tmp_path / "ledger.csv").read_text("utf-8")


@needs_curl_and_jq
def test_the_guide_to_ones_own_game(server, tmp_path):
    output = follow("docs/own-games.md", server, tmp_path)
    assert "The host tells Ana, in private: “Your 5 won.”" in output
    assert output[-1].startswith("Verified: 2 round") and "host's word" in output[-1]


@pytest.mark.parametrize("file", ["atua_loner/__init__.py", "test_loner.py"])
def test_the_guides_game_is_the_example_package(file):
    assert (ROOT / "examples/loner" / file).read_text("utf-8") in code(
        "docs/adding-a-game.md", "python"
    )


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
        if anchor:
            heading = f"# {anchor.replace('-', ' ')}\n"
            assert heading in (page.parent / target).read_text("utf-8").lower().replace("'", "")


def test_the_architectures_example_adds_a_command_in_one_place(api, monkeypatch):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)
    added = declaring.Routes("Hosting")
    exec(code, vars(hosting) | {"routes": added})
    every = [*operations.every(), *added.operations]
    monkeypatch.setattr(routes, "OPERATIONS", [*routes.OPERATIONS, *added.operations])
    monkeypatch.setattr(operations, "every", lambda: every)
    monkeypatch.setattr(offering, "_for_role", offering._for_role.__wrapped__)
    api.checks_contract = False
    timed, untimed = api.stone(), api.never()
    assert "Give another hour" in [control["label"] for control in timed.briefing()["controls"]]
    assert timed.post("/extend").ok["deadline"] == "2027-01-05T21:00:00Z"
    assert timed.post("/extend", who="p1").code == "forbidden"
    assert "extend_round" not in untimed.briefing()["can"]
    assert untimed.post("/extend").code == "not_allowed"
