import gc
import os
import secrets
from hashlib import sha256
from tempfile import TemporaryDirectory

import pytest

from tests.support.processes import need
from tests.support.receivers import Receiver
from tests.support.services import Mailbox, Postgres, Redis
from tests.support.sites import Site

# These folders' tests cost seconds each, so `make test` runs only those that are marked `sample`.
SAMPLED = ["install", "stack", "stored", "faults", "browser"]
# In the environment, so that xdist's workers inherit it.
SEED = os.environ["SEED"] = os.environ.get("SEED") or str(secrets.randbelow(1_000_000))


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # xdist's workers share the first process's
        folder = TemporaryDirectory(prefix="unosite-run-")
        config.add_cleanup(folder.cleanup)
        os.environ["TEST_RUN_FOLDER"] = folder.name


def pytest_report_header():
    return f"order: SEED={SEED}"


def pytest_terminal_summary(terminalreporter, exitstatus):
    if exitstatus:
        terminalreporter.write_line(f"To run in this order again, set SEED={SEED}")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if folder_of(item) in SAMPLED and not item.get_closest_marker("sample"):
            item.add_marker("more")
    shuffle(items)
    yield  # to pytest and pytest-django, which group the tests that share a parameter or a kind of database
    items.sort(key=longest_first)


def folder_of(item):
    return item.nodeid.removeprefix("tests/").partition("/")[0]


def longest_first(item):
    """Place the folders with long files first, so that no worker is left with one when the others have finished."""
    return SAMPLED.index(folder_of(item)) if folder_of(item) in SAMPLED else len(SAMPLED)


def shuffle(items):
    """Shuffle folders, files and tests. Each stays together for its fixtures' sake, and a subset keeps its order."""

    def place(node):
        return sha256(f"{SEED} {node.nodeid}".encode()).digest()

    items.sort(key=lambda item: [place(node) for node in item.listchain()])


def pytest_collection_finish():
    # The collector would keep going over the modules, and over pages that are about to be dropped.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"In CI a skip is a failure: {report.longrepr}"
    return report


def pytest_runtest_setup(item):
    if os.environ.get("TEST_DATABASE") == "postgresql":
        need("postgres")


@pytest.fixture(scope="session")
def postgres():
    need("postgres")
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture
def redis_server(tmp_path):
    need("redis-server")
    server = Redis(tmp_path)
    yield server
    server.process.kill()


@pytest.fixture
def mailbox():
    box = Mailbox()
    yield box
    box.stop()


@pytest.fixture
def receiver():
    service = Receiver()
    yield service
    service.close()


@pytest.fixture
def new_site(tmp_path_factory):
    """Makes sites of real processes, given their environment, and stops them after the test."""
    sites = []

    def make(**env):
        sites.append(Site(tmp_path_factory.mktemp("site"), **env))
        return sites[-1]

    yield make
    for site in sites:
        site.stop()
