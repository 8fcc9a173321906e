"""How a starting command stops with its reason, before logging is set up."""

from typing import NoReturn


def refuse(reason: str) -> NoReturn:
    raise SystemExit(f"unosite: {reason}")
