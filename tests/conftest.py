import logging

import pytest
from hypothesis import settings

from tests.support import faults
from tests.support.services import postgres_server, s3_server
from tests.support.site import running_sites

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_faults(request):
    faults.seen.clear()
    logging.getLogger().addHandler(collector := faults.Collector())
    yield
    logging.getLogger().removeHandler(collector)
    for site in running_sites:
        site.collect_faults()
    if unexpected := faults.unexpected(request.node):
        pytest.fail("\n".join(unexpected), pytrace=False)


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server.url


@pytest.fixture(scope="module")
def s3():
    with s3_server() as server:
        yield server


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The longest files start first, so that no process is left working alone at the end."""
    longest = (
        "test_default_run.py",
        "test_faults.py",
        "test_postgresql.py",
        "test_bert.py",
        "test_scale_out.py",
        "test_site.py",
    )
    items.sort(key=lambda item: item.path.name not in longest)
