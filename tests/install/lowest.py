"""Prints the run-time dependencies, each held at the lowest version that pyproject.toml allows."""

import tomllib

from tests.support.sites import ROOT


def requirements():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    unbounded = [dependency for dependency in dependencies if ">=" not in dependency]
    assert not unbounded, f"no lower bound: {unbounded}"
    return [dependency.replace(">=", "==") for dependency in dependencies]


if __name__ == "__main__":
    print(*requirements(), sep="\n")
