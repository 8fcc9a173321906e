import os

import pytest

from tests.support.processes import need
from tests.support.receivers import Receiver
from tests.support.services import Mailbox, Postgres, Redis
from tests.support.sites import Site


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
