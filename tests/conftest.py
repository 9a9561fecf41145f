import pytest
from hypothesis import settings

from tests.support.services import postgres_server

pytest.register_assert_rewrite("tests.support.site")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server.url


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The longest files start first, so that no process is left working alone at the end."""
    longest = ("test_faults.py", "test_postgresql.py", "test_backups.py")
    items.sort(key=lambda item: item.path.name not in longest)
