import pytest

from tests.support.processes import need

from .stack import FullStack, Stack


@pytest.fixture(scope="package")
def _full(tmp_path_factory):
    need("postgres", "redis-server")
    stack = FullStack(tmp_path_factory.mktemp("full"))
    yield stack
    stack.remove()


@pytest.fixture(scope="package")
def _single(tmp_path_factory):
    stack = Stack(tmp_path_factory.mktemp("single"))
    yield stack
    stack.remove()


@pytest.fixture
def full(_full):
    """PostgreSQL, Redis, two servers, two workers, two beats and SMTP."""
    return _full.begin()


@pytest.fixture
def single(_single):
    """One process on SQLite, and SMTP."""
    return _single.begin()


@pytest.fixture(params=["single", pytest.param("full", marks=pytest.mark.slow)])
def either(request):
    return request.getfixturevalue(request.param)
