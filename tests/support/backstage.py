"""A way behind the scenes of a site of real processes, quick enough to poll."""

import json
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import count
from threading import Barrier

from django.conf import settings
from django.db import connections

from .remote import Remote
from .sites import ROOT, UNOSITE

_numbers = count(1)


def serve(module):
    """Runs inside the site. Each line of input names one of the module's functions, with its arguments."""
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    for line in sys.stdin:
        name, args, options = json.loads(line)
        try:
            answer = {"value": getattr(import_module(module), name)(*args, **options)}
        except Exception:
            answer = {"error": traceback.format_exc()}
        connections.close_all()
        print(json.dumps(answer), flush=True)


class Inside:
    """Any function of ``module`` is a method here, and runs in one long-lived process with the site's settings."""

    def __init__(self, site, module):
        code = f"from tests.support.backstage import serve; serve({module!r})"
        command = [*UNOSITE, "shell", "--no-imports", "-v0", "-c", code]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.popen = subprocess.Popen(command, env=site.env, cwd=ROOT, **pipes)

    def call(self, function, /, *args, **options):
        print(json.dumps([function, args, options]), file=self.popen.stdin, flush=True)
        answer = json.loads(self.popen.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer["value"]

    def __getattr__(self, function):
        return partial(self.call, function)

    def close(self):
        self.popen.kill()
        self.popen.communicate()


class Backstage(Inside):
    """The functions of `stage.py`, and people who are logged in at the site."""

    def __init__(self, site):
        super().__init__(site, "tests.support.stage")
        self.site, self.remotes = site, []

    def browser(self, name, session, url=None):
        remote = Remote(url or self.site.url, name)
        for cookie, value in self.site.cookies(session).items():
            remote.http.cookies.set(cookie, value, domain="127.0.0.1")
        self.remotes.append(remote)
        return remote

    def person(self, name, url=None, **fields):
        """Somebody new, logged in. A number after the name lets many tests share a site."""
        name = f"{name}{next(_numbers)}"
        return self.browser(name, self.call("person", name, **fields), url)

    def people(self, *names, **fields):
        return [self.person(name, **fields) for name in names]

    def game(self, *people, **table):
        """The path of a game in which the second person is on turn."""
        return self.dealt(*(one.name for one in people), **table)

    def close(self):
        for remote in self.remotes:
            remote.http.close()
        super().close()


@contextmanager
def served(site):
    """The site's `Backstage`, for as long as its server runs."""
    stage = Backstage(site.migrated())
    try:
        site.serve()
        yield stage
    finally:
        stage.close()
        site.stop()


def at_once(*actions):
    """The results of the actions, each run in a thread of its own from a common start."""
    start = Barrier(len(actions))

    def run(action):
        start.wait()
        return action()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))
