"""Runs `planning.py` in a process that has the libraries which compile plans."""

import sys
from pathlib import Path

import pytest

from tests.support import ROOT, run
from tests.support.graphs import GRAPH_RELEASES, plan_environment


@pytest.mark.parametrize("version", GRAPH_RELEASES)
def test_plans_are_built_saved_and_checked(version):
    checks = Path(__file__).with_name("planning.py")
    command = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", checks)
    run(*command, cwd=ROOT, env=plan_environment(version))
