"""The examples in docstrings are right."""

import doctest
from importlib import import_module

import pytest

from tests.support import ROOT

WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT / folder).with_suffix("").parts)
    for folder in ("engine", "functions", "clients")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_a_modules_examples_hold(module):
    failed, attempted = doctest.testmod(import_module(module))
    assert attempted and not failed
