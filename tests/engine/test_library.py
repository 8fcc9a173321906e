"""The engine on its own: the examples in its docstrings and its manual."""

import doctest
import importlib
import json
import pkgutil
import re
import subprocess
import sys

import games.engine
from games.cli.replay import summary

from .tables import ROOT


def test_docstring_examples():
    modules = pkgutil.iter_modules(games.engine.__path__, "games.engine.")
    results = [doctest.testmod(importlib.import_module(module.name)) for module in modules]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


def test_the_manuals_example_needs_only_the_standard_library():
    script = "import doctest, games.cli.replay; print(*doctest.testfile('docs/engine.md', False, encoding='utf-8'))"
    # -S hides every installed package, Django among them.
    run = subprocess.run([sys.executable, "-S", "-E", "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert re.fullmatch(r"0 [1-9]\d*\n", run.stdout), run.stdout + run.stderr


def test_the_record_in_the_manual_ends_as_the_manual_says():
    record, line = re.findall(r"```json\n(.*?)```", (ROOT / "docs/records.md").read_text("utf-8"), re.DOTALL)
    *_, last = games.engine.steps(games.engine.read_record(record.encode()))
    assert summary(last.state) == json.loads(line)
