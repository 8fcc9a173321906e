"""Many turns overdue at once, passed by one worker that also mails everyone concerned."""

import time
from collections.abc import Iterator

import psycopg

from .stack import inside, stack

SIZES = (1_000, 10_000)
_GIVE_UP_SECONDS = 900


def _seconds_to_pass(count: int) -> float:
    with stack() as site, psycopg.connect(site.env["DATABASE_URL"], autocommit=True) as database:
        inside(site, "overdue", count)
        site.start("worker")
        site.start("beat")
        give_up = time.monotonic() + _GIVE_UP_SECONDS
        while time.monotonic() < give_up:
            time.sleep(1)
            passed, span = database.execute("SELECT count(*), max(at) - min(at) FROM games_loggedmove").fetchone()
            if passed >= count:
                return span.total_seconds()
    raise RuntimeError(f"only {passed} of {count} turns were passed")


def run() -> Iterator[str]:
    for count in SIZES:
        seconds = _seconds_to_pass(count)
        yield f"{count:,} overdue turns passed in {seconds:.1f} s ({1000 * seconds / count:.1f} ms each)"
