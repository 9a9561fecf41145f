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
