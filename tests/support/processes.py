"""Finding, starting and stopping the programs that tests run against."""

import fcntl
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest

_OTHER_NAMES = {"chromium": ("chromium-browser", "google-chrome")}


def is_site_setting(name):
    return name.startswith("UNO_") or name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL")


def find(program):
    # Debian keeps PostgreSQL's server programs off the PATH.
    folders = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    path = os.pathsep.join([*folders, os.environ["PATH"], "/usr/sbin"])
    return next(
        filter(None, (shutil.which(name, path=path) for name in (program, *_OTHER_NAMES.get(program, ())))), None
    )


def missing_programs(*programs):
    return [program for program in programs if not find(program)]


def need(*programs):
    if missing := missing_programs(*programs):
        pytest.skip(f"not installed: {', '.join(missing)}")


_reserved = []


def free_port():
    """A port that stays this process's, also before a server binds it and while a test keeps that server down.

    The system would hand a port of its own choosing to the next asker, so these come from below its range, and a lock
    on a file keeps parallel test runs apart.
    """
    folder = Path(tempfile.gettempdir(), f"unosite-ports-{os.geteuid()}")
    folder.mkdir(exist_ok=True)
    for port in range(21000, 32000):
        claim = (folder / str(port)).open("w")
        try:
            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            claim.close()
        else:
            _reserved.append(claim)
            return port
    raise AssertionError("no free port")


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for(condition, what="the condition", seconds=40):
    """The first true value of ``condition()``. The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.05)
    return value


class Process:
    """A program in a process group of its own, which can be stopped, killed, frozen and started again."""

    def __init__(self, command, log, port=None, **options):
        self.command, self.log, self.port, self.options = [str(word) for word in command], Path(log), port, options
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True, **self.options
            )
        if self.port:
            wait_for(lambda: self.popen.poll() is not None or listening(self.port), f"port {self.port}", 90)
            assert self.popen.poll() is None, self.output()

    def output(self):
        return self.log.read_text(errors="replace")

    def send(self, number):
        if self.popen.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self.popen.pid, number)

    def stop(self, number=signal.SIGTERM):
        self.popen.send_signal(number)
        self.popen.wait(60)

    def kill(self):
        self.send(signal.SIGKILL)
        self.popen.wait()
