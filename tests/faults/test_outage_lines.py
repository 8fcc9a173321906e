"""Only an outage is cut down to a line: every other error keeps its traceback."""

import logging

import psycopg
import pytest
import redis
from django.db import OperationalError

from unosite import logs


@pytest.fixture
def log():
    outages = logs.Outages()

    def write(error, logger="one"):
        try:
            raise OperationalError("as Django wraps it") from error
        except OperationalError as wrapped:
            record = logging.LogRecord(logger, logging.ERROR, "", 0, "failed", (), (type(wrapped), wrapped, None))
        return logs.Formatter().format(record) if outages.filter(record) else None

    return write


@pytest.mark.parametrize(
    ("error", "line"),
    [
        (psycopg.OperationalError("refused\n\tIs it running?"), "PostgreSQL is unreachable: refused Is it running?"),
        (psycopg.errors.AdminShutdown("stopping"), "PostgreSQL is unreachable: stopping"),
        (psycopg.errors.DiskFull("no room"), "PostgreSQL cannot save: no room"),
        (redis.ConnectionError("refused"), "Redis is unreachable: refused"),
        (redis.TimeoutError("no answer"), "Redis is unreachable: no answer"),
    ],
)
def test_an_outage_is_one_line_from_each_logger_every_half_minute(log, monkeypatch, error, line):
    assert [log(error), log(error), log(error, "another")] == [line, None, line]
    later = logs.time.monotonic() + 31
    monkeypatch.setattr(logs.time, "monotonic", lambda: later)
    assert log(error) == line


@pytest.mark.parametrize(
    "error", [psycopg.errors.DeadlockDetected(), psycopg.errors.UniqueViolation(), redis.ResponseError(), KeyError()]
)
def test_other_errors_are_written_in_full_every_time(log, error):
    assert all(type(error).__name__ in log(error) for _ in range(2))
