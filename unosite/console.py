"""What a starting command tells the operator, before logging is set up."""

import sys
from typing import NoReturn


def refuse(reason: str) -> NoReturn:
    raise SystemExit(f"unosite: {reason}")


def warn(reason: str) -> None:
    print(f"unosite: warning: {reason}", file=sys.stderr, flush=True)
